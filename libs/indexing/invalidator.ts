import { throttle } from 'es-toolkit';
import { batchCalls } from '../batch.ts';
import type { Priority } from '../priority.ts';
import type { Invalidation, InvalidationChannel } from '../queue/queue.ts';
import type { Indexes } from './indexes.ts';

/** For bulk jobs with no run. Each refresh creates a segment, which slows indexing. */
const LOW_PRIORITY_REFRESH_MS = 2000;

/** Keeps the API's caches consistent with the live index. */
export interface Invalidator {
  /** Lists show a high-priority job's write when this resolves, and a bulk job's when its run ends. */
  invalidateRecords(keys: string[], job: { priority: Priority; hasParent: boolean }): Promise<void>;
  invalidateLists(): Promise<void>;
  invalidateAll(): Promise<void>;
}

export function createInvalidator(
  channel: InvalidationChannel,
  indexes: Indexes,
  signal: AbortSignal,
): Invalidator {
  // An API that cannot reach the queue stops caching, so a failed publish need not fail the job.
  const publish = (invalidation: Invalidation) =>
    channel.publishInvalidation(invalidation).catch(() => {});
  const invalidateKey = batchCalls({ maxSize: 1000, windowMs: 0 }, async (keys: string[]) => {
    await publish({ keys });
    return keys.map(() => undefined);
  });

  async function invalidateLists(): Promise<void> {
    // Refresh first, or the API would cache the old list again.
    await (await indexes.openLive()).refresh();
    await publish('lists');
  }
  const invalidateListsLater = throttle(
    () => void invalidateLists().catch(() => {}),
    LOW_PRIORITY_REFRESH_MS,
    { edges: ['trailing'], signal },
  );

  return {
    invalidateLists,
    invalidateAll: () => publish('all'),
    async invalidateRecords(keys, { priority, hasParent }) {
      await Promise.all(keys.map(invalidateKey));
      if (priority === 'high') await invalidateLists();
      else if (!hasParent) invalidateListsLater();
    },
  };
}
