import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { estypes } from '@elastic/elasticsearch';
import { Redis } from 'ioredis';
import { openBackend, type Backend } from '../libs/backend.ts';
import { readSettings } from '../libs/config/settings.ts';
import { TIMING } from '../libs/config/timing.ts';
import { runAndWait } from '../libs/jobs/enqueue.ts';
import type { RunSummary } from '../libs/jobs/results.ts';
import { createLog } from '../libs/telemetry/log.ts';
import { WELLCOME } from '../libs/presets/wellcome/index.ts';
import { serveWorker, type Env } from './processes.ts';
import { NO_LATENCY, type Sources } from './sources.ts';

const QUIET_TIMEOUT_MS = 10_000;

export type RunName = 'reindex' | 'rebuild' | 'verify' | 'poll-prismic' | 'poll-catalogue';

const deployments = new Set<Env>();

/** Settings for an empty index, with nothing scheduled that could disturb a measurement. */
export function emptyDeployment(services: Env, sources: Sources): Env {
  const INDEX_NAME = `bench-${randomBytes(4).toString('hex')}`;
  const env = {
    ...services,
    ...sources.env,
    INDEX_NAME,
    POLL_SECONDS: '0',
    WORK_POLL_SECONDS: '0',
    REINDEX_CRON: '0 0 29 2 *',
  };
  deployments.add(env);
  return env;
}

/** An indexed deployment, for a part that does not time the indexing. */
export async function filledDeployment(services: Env, sources: Sources): Promise<Env> {
  const env = emptyDeployment(services, sources);
  const worker = await serveWorker(env);
  await sources.reset(NO_LATENCY);
  await timeRun(env, 'reindex');
  await Promise.all([sources.reset(), worker.stop()]);
  return env;
}

/** The servers may be someone's own, so only what has this deployment's random name goes. */
export async function removeDeployment(env: Env): Promise<void> {
  const { ELASTICSEARCH_URL, REDIS_URL, INDEX_NAME } = env;
  if (!deployments.delete(env) || !REDIS_URL) return;
  const found = await fetch(`${ELASTICSEARCH_URL}/${INDEX_NAME}*/_alias`);
  for (const index of Object.keys((await found.json()) as object))
    await fetch(`${ELASTICSEARCH_URL}/${index}`, { method: 'DELETE' });
  const redis = new Redis(REDIS_URL);
  for await (const keys of redis.scanStream({ match: `${INDEX_NAME}:*`, count: 1000 }))
    for (const key of keys as string[]) await redis.del(key);
  redis.disconnect();
}

/** Left in place, earlier indexes fill the search server's heap until it refuses writes. */
export async function removeDeployments(except?: Env): Promise<void> {
  for (const env of deployments) if (env !== except) await removeDeployment(env);
}

export async function runWithBackend<Value>(
  env: Env,
  use: (backend: Backend) => Promise<Value>,
): Promise<Value> {
  const settings = readSettings(env, WELLCOME);
  const backend = await openBackend(settings, await createLog(settings));
  return backend.queue
    .check()
    .then(() => use(backend))
    .finally(() => backend.close());
}

/** Times a run, from queueing it to its result being searchable. Throws if any of it fails. */
export function timeRun(env: Env, name: RunName): Promise<RunSummary & { seconds: number }> {
  return runWithBackend(env, async ({ queue }) => {
    const startedAt = performance.now();
    const summary = await runAndWait(queue, { name, payload: {} }, TIMING);
    if (summary.failed > 0) throw new Error(`The run failed: ${summary.failures[0]?.reason}`);
    return { ...summary, seconds: (performance.now() - startedAt) / 1000 };
  });
}

/** The search server keeps answers to requests that it has seen, as a cache in the API does. */
export async function clearRequestCache({ ELASTICSEARCH_URL, INDEX_NAME }: Env): Promise<void> {
  const url = `${ELASTICSEARCH_URL}/${INDEX_NAME}*/_cache/clear?request=true`;
  const response = await fetch(url, { method: 'POST' });
  if (!response.ok) throw new Error(`The request cache was not cleared: ${await response.text()}`);
}

/** A run leaves the search server merging and compiling, which the next run must not pay for. */
export async function waitUntilQuiet({ ELASTICSEARCH_URL, INDEX_NAME }: Env): Promise<void> {
  async function cpuMs(): Promise<number> {
    const response = await fetch(`${ELASTICSEARCH_URL}/_nodes/stats/process`);
    const { nodes } = (await response.json()) as estypes.NodesStatsResponse;
    return Object.values(nodes)[0]?.process?.cpu?.total_in_millis ?? 0;
  }
  await fetch(`${ELASTICSEARCH_URL}/${INDEX_NAME}*/_flush`, { method: 'POST' });
  const deadline = performance.now() + QUIET_TIMEOUT_MS;
  for (let before = -Infinity, now = await cpuMs(); now - before > 100; now = await cpuMs()) {
    if (performance.now() > deadline) return console.error('The search server is still busy.');
    before = now;
    // The server renews this figure once a second.
    await sleep(1200);
  }
}
