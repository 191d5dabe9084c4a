import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { pick } from 'es-toolkit';
import { UnavailableError } from '../../../errors.ts';
import type { DatabaseFile } from '../database.ts';
import { deserializeValue } from './serialization.ts';
import type { ThreadFunctions } from './thread-main.ts';

/** The extension is `.ts` in a checkout and `.js` in the package. */
const THREAD_MAIN = new URL(`thread-main${extname(import.meta.url)}`, import.meta.url);

type Remote = BirpcReturn<ThreadFunctions>;

/** A thread that starts when it is first used, and again if it has died. */
export class StoreThread {
  readonly #file: DatabaseFile;
  #running?: { worker: Worker; remote: Remote };
  #users = 0;
  #isClosed = false;

  constructor(file: DatabaseFile) {
    this.#file = file;
  }

  async use<Result>(call: (remote: Remote) => Promise<Result>): Promise<Result> {
    if (this.#isClosed) throw new UnavailableError('The database is closed.');
    const { worker, remote } = (this.#running ??= this.#start());
    // Only a call in flight keeps the process alive.
    if (this.#users++ === 0) worker.ref();
    try {
      return await call(remote);
    } finally {
      if (--this.#users === 0) worker.unref();
    }
  }

  /** Calls that were made before it finish first. */
  async close(): Promise<void> {
    if (this.#isClosed) return;
    const worker = this.#running?.worker;
    const closing = worker && this.use((remote) => remote.close());
    this.#isClosed = true;
    await closing;
    await worker?.terminate();
  }

  #start(): { worker: Worker; remote: Remote } {
    const worker = new Worker(THREAD_MAIN, {
      workerData: this.#file,
      // Whatever the process preloads, such as a tracing agent, would load again in each thread.
      execArgv: [],
      env: pick(process.env, ['NODE_COMPILE_CACHE']),
      // Little outlives a call, and the default would let each thread grow by 48 MB.
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
    });
    const remote = createBirpc<ThreadFunctions>(
      {},
      {
        post: (message) => worker.postMessage(message),
        on: (listener) => worker.on('message', listener),
        deserialize: deserializeValue,
        // SQLite bounds the only wait, which is for a lock.
        timeout: -1,
      },
    );
    let reason = 'it was stopped';
    worker.on('error', ({ message }: Error) => (reason = message));
    worker.on('exit', () => {
      this.#running = undefined;
      remote.$close(new UnavailableError(`A database thread ended: ${reason}.`));
    });
    return { worker, remote };
  }
}
