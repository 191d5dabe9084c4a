import { setTimeout as sleep } from 'node:timers/promises';
import { UnavailableError } from '../errors.ts';
import { IndexMissingError } from './store.ts';

/** A slower failure is a timeout or close to one, and a retry would double the client's wait. */
const MAX_RETRYABLE_MS = 1000;
const RETRY_DELAY_MS = 25;

/** Repeats `read` once after a prompt transient failure, such as a 429 or a connection reset. */
export async function retryRead<Result>(read: () => Promise<Result>): Promise<Result> {
  const startedAt = performance.now();
  try {
    return await read();
  } catch (error) {
    const isTransient = error instanceof UnavailableError && !(error instanceof IndexMissingError);
    if (!isTransient || performance.now() - startedAt > MAX_RETRYABLE_MS) throw error;
    await sleep(RETRY_DELAY_MS);
    return read();
  }
}
