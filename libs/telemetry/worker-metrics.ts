import { Counter, Histogram, Registry } from 'prom-client';

export interface WorkerMetrics {
  registry: Registry;
  jobs: Counter<'name' | 'outcome'>;
  sourceCalls: Histogram<'source' | 'status'>;
  eventToIndex: Histogram;
}

export function createWorkerMetrics(): WorkerMetrics {
  const registry = new Registry();
  const registers = [registry];
  return {
    registry,
    jobs: new Counter({
      name: 'content_api_jobs_total',
      help: 'Job attempts, by how they ended.',
      labelNames: ['name', 'outcome'],
      registers,
    }),
    sourceCalls: new Histogram({
      name: 'content_api_source_call_seconds',
      help: 'Calls to Prismic and the Catalogue.',
      labelNames: ['source', 'status'],
      buckets: [0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
      registers,
    }),
    eventToIndex: new Histogram({
      name: 'content_api_event_to_index_seconds',
      help: 'From a webhook to the change being in the index.',
      buckets: [0.25, 0.5, 1, 2, 5, 15, 60, 600],
      registers,
    }),
  };
}
