import type { FastifyInstance, onResponseHookHandler } from 'fastify';
import {
  AggregatorRegistry,
  Counter,
  Histogram,
  Registry,
  type PrometheusContentType,
} from 'prom-client';
import type { Queue } from '../../libs/queue/queue.ts';

export interface ApiMetrics {
  registry: Registry;
  createCacheCounter(cache: string): (result: string) => void;
}

/** Counts in plain numbers until it is scraped, which avoids hashing labels for each request. */
function createCounter<A extends string, B extends string>(
  registry: Registry,
  { name, help, labels }: { name: string; help: string; labels: [A, B] },
): (first: string, second: string | number) => void {
  const counts = new Map<string, Map<string | number, number>>();
  new Counter({
    name,
    help,
    labelNames: labels,
    registers: [registry],
    collect() {
      for (const [first, row] of counts) {
        for (const [second, count] of row) this.labels(first, String(second)).inc(count);
      }
      counts.clear();
    },
  });
  return (first, second) => {
    const row = counts.get(first) ?? new Map<string | number, number>();
    counts.set(first, row.set(second, (row.get(second) ?? 0) + 1));
  };
}

export function registerMetrics(app: FastifyInstance): ApiMetrics {
  const registry = new Registry();
  const countRequest = createCounter(registry, {
    name: 'content_api_requests_total',
    help: 'HTTP requests to known routes.',
    labels: ['route', 'status'],
  });
  const countRead = createCounter(registry, {
    name: 'content_api_cache_reads_total',
    help: 'Reads of the cache: hit, miss, or stale (expired, and served because the store is slow or failing).',
    labels: ['cache', 'result'],
  });
  const seconds = new Histogram({
    name: 'content_api_request_seconds',
    help: 'Response time.',
    labelNames: ['route'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2],
    registers: [registry],
  });

  // Each route gets a hook that knows its name, since `request.routeOptions` is built at each use.
  app.addHook('onRoute', (options) => {
    const route = options.url;
    const routeSeconds = seconds.labels(route);
    const count: onResponseHookHandler = (_request, reply, done) => {
      countRequest(route, reply.statusCode);
      routeSeconds.observe(reply.elapsedTime / 1000);
      done();
    };
    options.onResponse = [options.onResponse ?? [], count].flat();
  });
  return { registry, createCacheCounter: (cache) => (result) => countRead(cache, result) };
}

interface ReportedMetric {
  values: { labels: object }[];
}

/** This API's own metrics, each worker's under its id, and the state that they all share. */
export async function renderMetrics(
  { registry }: ApiMetrics,
  queue: Queue,
  shared: Registry,
): Promise<string> {
  const workers = await queue.listWorkers().catch(() => []);
  const fromWorkers = AggregatorRegistry.aggregate<PrometheusContentType>(
    workers.map(({ id, metrics }) =>
      (metrics as ReportedMetric[]).map((metric) => ({
        ...metric,
        values: metric.values.map((value) => ({
          ...value,
          labels: { ...value.labels, worker: id },
        })),
      })),
    ),
  );
  return Registry.merge([registry, fromWorkers, shared]).metrics();
}
