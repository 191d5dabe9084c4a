// What each of the store's threads runs: one connection, and a whole SQLite store on it.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { WritesHeldError, type Store } from '../../store.ts';
import { openDatabase, type Database, type DatabaseFile } from '../database.ts';
import { createSqliteStore } from '../sqlite-store.ts';
import { asJson, serializeValue, deserializeValue } from './serialization.ts';

/** One call of a method, such as `works.get`. With `index`, the path starts at that index. */
export interface Call {
  index?: string;
  path: string[];
  args: unknown[];
}

let opened: { db: Database; store: Store } | undefined;
let lastLock: { error: Error; at: bigint } | undefined;
const iterators = new Map<number, AsyncIterator<unknown>>();
let lastIteratorId = 0;

/** At the first call, so that a file that will not open fails calls and is tried again. */
function open(): { db: Database; store: Store } {
  if (opened) return opened;
  const db = openDatabase(workerData as DatabaseFile);
  try {
    return (opened = { db, store: createSqliteStore(db) });
  } catch (error) {
    db.close();
    throw error;
  }
}

function invoke({ index, path, args }: Call): unknown {
  const { store } = open();
  let owner: unknown;
  let member: unknown = index === undefined ? store : store.index(index);
  for (const name of path) [owner, member] = [member, (member as Record<string, unknown>)[name]];
  return Reflect.apply(member as () => unknown, owner, args);
}

const functions = {
  read: async (call: Call) => open().db.snapshot(() => invoke(call)),

  async write(call: Call, requestedAt: bigint) {
    // Those that queued behind a write that gave up have waited with it, and do not start again.
    if (lastLock && requestedAt < lastLock.at) throw lastLock.error;
    try {
      return await invoke(call);
    } catch (error) {
      if (error instanceof WritesHeldError) lastLock = { error, at: process.hrtime.bigint() };
      throw error;
    }
  },

  startIterating(call: Call) {
    const iterable = invoke(call) as AsyncIterable<unknown>;
    iterators.set(++lastIteratorId, iterable[Symbol.asyncIterator]());
    return lastIteratorId;
  },
  async next(id: number): Promise<unknown> {
    return asJson(await iterators.get(id)?.next());
  },
  stopIterating: (id: number) => void iterators.delete(id),

  close: () => opened?.db.close(),
};
export type ThreadFunctions = typeof functions;

const port = parentPort as MessagePort;
createBirpc(functions, {
  post: (message) => port.postMessage(message),
  on: (listener) => port.on('message', listener),
  serialize: serializeValue,
  deserialize: deserializeValue,
});
