import { mapValues } from 'es-toolkit';
import PQueue from 'p-queue';
import { WritesHeldError, type PageIndex, type Store, type Write } from '../../store.ts';
import type { DatabaseFile } from '../database.ts';
import { DamagedFileError, DiskError } from '../errors.ts';
import { INDEX_ROUTES, STORE_ROUTES, type Route, type Routes } from './routes.ts';
import { asJson } from './serialization.ts';
import type { Call } from './thread-main.ts';
import { StoreThread } from './thread.ts';

/** A write of at most this many rows, such as a publish, goes ahead of a reindex's batches. */
const MAX_PRIORITY_ROWS = 10;
/** At most this many writes are serialized to the writer thread. The rest wait without a copy. */
const MAX_PENDING_WRITES = 2;

/** The SQLite store on four threads, so that a slow search or a lock wait delays nothing else. */
export function createThreadedStore(file: DatabaseFile): Store {
  const writer = new StoreThread(file);
  const keyReader = new StoreThread(file);
  const lister = new StoreThread(file);
  const scanner = new StoreThread(file);
  const writes = new PQueue({ concurrency: MAX_PENDING_WRITES });

  // Most calls touch only part of the file, so `check` repeats their errors.
  let damage: Error | undefined;
  let writeError: Error | undefined;

  function recordDamage(error: unknown): never {
    if (error instanceof DamagedFileError) damage = error;
    throw error;
  }

  async function write(call: Call): Promise<unknown> {
    const rows = call.path.at(-1) === 'put' ? (call.args[0] as Write<unknown>[]) : undefined;
    const requestedAt = process.hrtime.bigint();
    const send = () => {
      const args = rows ? [rows.map(withValueAsJson)] : call.args;
      return writer.use((remote) => remote.write({ ...call, args }, requestedAt));
    };
    try {
      const result = await writes.add(send, {
        priority: rows && rows.length > MAX_PRIORITY_ROWS ? 0 : 1,
      });
      if (rows && (result as unknown[]).some((item) => item !== 'conflict')) writeError = undefined;
      return result;
    } catch (error) {
      if (error instanceof DiskError || error instanceof WritesHeldError) writeError = error;
      throw error;
    }
  }

  const readOn = (thread: StoreThread) => (call: Call) =>
    thread.use((remote) => remote.read(call)).catch(recordDamage);

  async function* iterate(call: Call): AsyncIterable<unknown> {
    const id = await scanner.use((remote) => remote.startIterating(call)).catch(recordDamage);
    try {
      for (;;) {
        const step = await scanner.use((remote) => remote.next(id)).catch(recordDamage);
        const { done, value } = step as IteratorResult<unknown, undefined>;
        if (done) return;
        yield value;
      }
    } finally {
      await scanner.use((remote) => remote.stopIterating(id));
    }
  }

  const senders: Record<Route, (call: Call) => unknown> = {
    write: (call) => write(call).catch(recordDamage),
    key: readOn(keyReader),
    list: readOn(lister),
    scan: readOn(scanner),
    iterate,
  };

  /** Returns an object whose methods run on the threads that `routes` names. */
  function createClient<Part>(routes: Routes<Part>, index?: string, parents: string[] = []): Part {
    return mapValues(routes as Record<string, Route | object>, (route, name) => {
      const path = [...parents, name];
      if (typeof route === 'object') return createClient(route, index, path);
      return (...args: unknown[]) => senders[route]({ index, path, args });
    }) as Part;
  }

  const store = createClient<Omit<Store, 'index' | 'close'>>(STORE_ROUTES);
  return {
    ...store,
    index: (name) => createClient<PageIndex>(INDEX_ROUTES, name),
    async check() {
      if (damage) throw damage;
      await store.check();
      if (writeError) throw writeError;
    },
    async close() {
      await Promise.all([keyReader, lister, scanner].map((thread) => thread.close()));
      await writes.onIdle();
      // The last connection to close folds the log into the file.
      await writer.close();
    },
  };
}

function withValueAsJson(write: Write<unknown>): Write<unknown> {
  return { ...write, value: asJson(write.value) };
}
