import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import { changesTo } from './changes.ts';
import { emptyDeployment, removeDeployments, timeRun, waitUntilQuiet } from './deployment.ts';
import { CLI, startServer, serveWorker, stopServers, type Env, type Server } from './processes.ts';
import { startSources, type Sources } from './sources.ts';
import { atLeast, printTable, formatNumber, formatVerdict } from './table.ts';

const DOCUMENT_COUNT = 10_000;
const CPU_SHARE = 0.2;
const SAMPLE_INTERVAL_MS = 10;
/** As with a cgroup's quota, CPU time that a worker leaves unused expires after this period. */
const PERIOD_MS = 100;
const PUBLISH_INTERVAL_MS = 1000;

/** Linux counts all of a process's threads, in ticks of 10 ms. */
function readCpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

/** Stops each worker whenever it has used over `CPU_SHARE` of a core, until `signal` aborts. */
async function limitCpu(workers: Server[], signal: AbortSignal): Promise<void> {
  await Promise.all(
    workers.map(async ({ pid }) => {
      let [cpuMs, resumeAt] = [readCpuMs(pid), performance.now()];
      while (!signal.aborted) {
        await sleep(SAMPLE_INTERVAL_MS);
        const usedMs = readCpuMs(pid) - cpuMs;
        cpuMs += usedMs;
        resumeAt = Math.max(resumeAt, performance.now() - PERIOD_MS) + usedMs / CPU_SHARE;
        if (resumeAt <= performance.now()) continue;
        process.kill(pid, 'SIGSTOP');
        await sleep(resumeAt - performance.now());
        process.kill(pid, 'SIGCONT');
      }
    }),
  );
}

async function timeLimitedReindex(services: Env, sources: Sources, workerCount: number) {
  const env = emptyDeployment(services, sources);
  const workers = await Promise.all(range(workerCount).map(() => serveWorker(env)));
  await waitUntilQuiet(env);
  await sources.reset();
  const finished = new AbortController();
  const limiter = limitCpu(workers, finished.signal);
  const { seconds, written } = await timeRun(env, 'reindex').finally(
    () => (finished.abort(), limiter),
  );
  assert.equal(written, sources.pageIds.length + sources.counts.venues);
  const { catalogue } = await sources.reset();
  console.error(
    `Scaling: ${workerCount} limited, ${formatNumber(seconds)} s, ${catalogue} Catalogue requests`,
  );
  await stopServers();
  await removeDeployments();
  return { seconds, catalogue };
}

/** Publishes a new page each second during a reindex into an empty index, and times each. */
async function timePublishes(
  services: Env,
  sources: Sources,
  workerCount: number,
  isLimited: boolean,
): Promise<number[]> {
  const env = emptyDeployment(services, sources);
  const workers = await Promise.all(range(workerCount).map(() => serveWorker(env)));
  const { newPage } = changesTo((await startServer(CLI, ['api'], env)).url, sources);
  await waitUntilQuiet(env);
  const finished = new AbortController();
  const limiter = limitCpu(isLimited ? workers : [], finished.signal);
  const reindex = timeRun(env, 'reindex');
  const publishes: Promise<number>[] = [];
  while (!(await Promise.race([reindex, sleep(PUBLISH_INTERVAL_MS)])))
    publishes.push(
      newPage()
        .then((page) => page.publish())
        .catch(() => Infinity),
    );
  const seconds = await Promise.all(publishes).finally(() => (finished.abort(), limiter));
  await stopServers();
  await removeDeployments();
  return seconds.sort((a, b) => a - b);
}

/** Compares one and four CPU-limited workers, and times publishes during a reindex. */
export async function measureScaling(services: Env, seed: number): Promise<void> {
  const sources = await startSources(DOCUMENT_COUNT, seed);
  try {
    // The search server's JIT and the sandbox's rendering start cold.
    const env = emptyDeployment(services, sources);
    await serveWorker(env);
    await timeRun(env, 'reindex');
    await stopServers();
    await removeDeployments();

    const one = await timeLimitedReindex(services, sources, 1);
    const four = await timeLimitedReindex(services, sources, 4);
    const requestRatio = four.catalogue / one.catalogue;
    printTable(
      `A reindex of ${formatNumber(DOCUMENT_COUNT)} documents, with each worker limited to 20% of a core`,
      ['', 'One worker', 'Four workers', 'Ratio', 'Target'],
      [
        ['Time (s)', one.seconds, four.seconds, ...atLeast(2.5, one.seconds / four.seconds)],
        [
          'Catalogue requests',
          one.catalogue,
          four.catalogue,
          `${formatNumber(requestRatio)}x`,
          formatVerdict('at most 1.5x', requestRatio <= 1.5),
        ],
      ],
    );

    const rows = [];
    for (const [label, workerCount, isLimited] of [
      ['One worker', 1, false],
      ['Four limited workers', 4, true],
    ] as const) {
      const seconds = await timePublishes(services, sources, workerCount, isLimited);
      const getPercentile = (fraction: number) =>
        seconds[Math.ceil(fraction * seconds.length) - 1] ?? NaN;
      rows.push([
        label,
        seconds.length,
        getPercentile(0.5),
        getPercentile(0.95),
        formatVerdict('under 2 s', getPercentile(0.95) < 2),
      ]);
    }
    printTable(
      'A publish during that reindex',
      ['', 'Publishes', 'Median (s)', '95th percentile (s)', 'Target'],
      rows,
    );
  } finally {
    await sources.stop();
  }
}
