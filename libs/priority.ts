import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';

/** Events have high priority. Bulk jobs have low priority, and leave capacity for events. */
export type Priority = 'high' | 'low';

export function mapPriorities<T>(create: (priority: Priority) => T): Record<Priority, T> {
  return { high: create('high'), low: create('low') };
}

/** The longest that one low-priority batch is delayed, so that constant events cannot starve it. */
const MAX_THROTTLE_MS = 400;

/** Bulk work saturates the event loop, which would delay every I/O step of an event. */
export interface BulkThrottle {
  runHighPriority<Value>(action: () => Promise<Value>): Promise<Value>;
  /** Admits one batch per event-loop iteration, and fewer while a high-priority action runs. */
  admitBatch(): Promise<void>;
}

export function createBulkThrottle(): BulkThrottle {
  const highPriority = new PQueue();
  const batches = new PQueue({ concurrency: 1 });
  return {
    runHighPriority: (action) => highPriority.add(action),
    admitBatch: () =>
      batches.add(async () => {
        await setImmediate();
        if (highPriority.pending > 0)
          await Promise.race([highPriority.onIdle(), sleep(MAX_THROTTLE_MS)]);
      }),
  };
}
