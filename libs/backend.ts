import type { Queue as BullQueue } from 'bullmq';
import { throttle } from 'es-toolkit';
import type { Settings } from './config/settings.ts';
import { formatError } from './errors.ts';
import type { Queue } from './queue/queue.ts';
import type { Store } from './store/store.ts';
import type { Logger } from './telemetry/log.ts';

/** The two seams. Nothing above them knows which mode it runs in. */
export interface Backend {
  store: Store;
  queue: Queue;
  /** For the dashboard, in cluster mode. */
  bullQueues?: BullQueue[];
  close(): Promise<void>;
}

/** Loads only the mode's own drivers, which keeps start-up quick. */
export async function openBackend(settings: Settings, log: Logger): Promise<Backend> {
  const { cluster, indexName, timing } = settings;
  let backend: Omit<Backend, 'close'>;

  if (cluster) {
    const [{ createElasticsearchStore }, { createBullmqQueue }] = await Promise.all([
      import('./store/elasticsearch/elasticsearch-store.ts'),
      import('./queue/bullmq/bullmq-queue.ts'),
    ]);
    const queue = createBullmqQueue({
      retryDelayMs: timing.jobRetryDelayMs,
      url: cluster.redisUrl,
      prefix: indexName,
      onError: throttle((error: Error) => log.warn(formatError(error)), 10_000, {
        edges: ['leading'],
      }),
    });
    const store = createElasticsearchStore(
      cluster.elasticsearch,
      indexName,
      settings.site.contents,
    );
    backend = { store, queue, bullQueues: Object.values(queue.bullQueues) };
  } else {
    const [{ createThreadedStore }, { createMemoryQueue }] = await Promise.all([
      import('./store/sqlite/threads/threaded-store.ts'),
      import('./queue/memory/memory-queue.ts'),
    ]);
    const store = createThreadedStore({ directory: settings.dataDir, name: indexName });
    backend = { store, queue: createMemoryQueue(store.notes, timing.jobRetryDelayMs) };
  }

  return {
    ...backend,
    async close() {
      await backend.queue.close();
      await backend.store.close();
    },
  };
}
