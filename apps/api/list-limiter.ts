import PQueue from 'p-queue';
import { LIMITS } from '../../libs/limits.ts';
import { HttpError } from './errors.ts';

/** A read is queued as if it had arrived this much later for each read that its client has pending. */
const DELAY_PER_PENDING_MS = 50;
const OVERLOADED = 'Too many lists are waiting for the store. Try again shortly.';

/** Runs `read` for the client at `address`, unless `isNeeded` is false when it would start. */
export type ListLimiter = <Result>(
  address: string,
  isNeeded: () => boolean,
  read: () => Promise<Result>,
) => Promise<Result>;

/** Bounds concurrent list reads. Clients with few pending reads go first, and none is starved. */
export function createListLimiter(queueTimeoutMs: number): ListLimiter {
  const queue = new PQueue({ concurrency: LIMITS.concurrentLists });
  const pendingCounts = new Map<string, number>();

  return async (address, isNeeded, read) => {
    const pendingCount = pendingCounts.get(address) ?? 0;
    if (pendingCount >= LIMITS.pendingListsPerClient)
      throw new HttpError(429, `This client already has ${pendingCount} lists pending.`);
    if (queue.size >= LIMITS.queuedLists) throw new HttpError(503, OVERLOADED);

    pendingCounts.set(address, pendingCount + 1);
    const deadline = performance.now() + queueTimeoutMs;
    const readIfNeeded = () => {
      if (!isNeeded() || performance.now() > deadline) throw new HttpError(503, OVERLOADED);
      return read();
    };
    try {
      const priority = -(performance.now() + pendingCount * DELAY_PER_PENDING_MS);
      return await queue.add(readIfNeeded, { priority });
    } finally {
      const remaining = (pendingCounts.get(address) ?? 1) - 1;
      if (remaining > 0) pendingCounts.set(address, remaining);
      else pendingCounts.delete(address);
    }
  };
}
