import assert from 'node:assert/strict';
import { median, range } from 'es-toolkit';
import { emptyDeployment, removeDeployments, timeRun, waitUntilQuiet } from './deployment.ts';
import type { Options } from './options.ts';
import { runScript, serveWorker, type Env } from './processes.ts';
import type { CallCounts, Sources } from './sources.ts';
import { atLeast, printTable, formatNumber, formatVerdict, type Row } from './table.ts';

interface Round extends CallCounts {
  first: number;
  again: number;
  megabytes: number;
}

export async function runBaseline(env: Env): Promise<{ seconds: number; megabytes: number }> {
  return JSON.parse((await runScript('baseline/indexer.ts', [], env)).stdout) as never;
}

async function baselineRound(env: Env, sources: Sources): Promise<Round> {
  console.error('Indexing: the baseline');
  // The stand-in renders its answers at the first request, which the baseline must not pay for.
  await (await fetch(`${env.PRISMIC_ENDPOINT}/documents/search?graphQuery&page=1`)).arrayBuffer();
  await sources.reset();
  await waitUntilQuiet(env);
  const first = await runBaseline(env);
  const calls = await sources.reset();
  await waitUntilQuiet(env);
  const again = await runBaseline(env);
  const megabytes = Math.max(first.megabytes, again.megabytes);
  return { first: first.seconds, again: again.seconds, megabytes, ...calls };
}

async function productRound(env: Env, sources: Sources): Promise<Round> {
  await removeDeployments(env);
  const worker = await serveWorker(env);
  await sources.reset();
  await waitUntilQuiet(env);
  const first = await timeRun(env, 'reindex');
  assert.equal(first.written, sources.pageIds.length + sources.counts.venues);
  const calls = await sources.reset();
  await waitUntilQuiet(env);
  const again = await timeRun(env, 'reindex');
  assert.equal(again.written, 0, 'A run rewrote pages though nothing had changed.');
  const megabytes = worker.peakMegabytes();
  await worker.stop();
  return { first: first.seconds, again: again.seconds, megabytes, ...calls };
}

/** Returns the settings of its last round, whose indexes are full. */
export async function measureIndexing(
  services: Env,
  sources: Sources,
  { rounds, oursOnly }: Options,
): Promise<Env> {
  // The search server's JIT and the sandbox start cold. Neither side should pay for that.
  const warmUps = Math.min(rounds - 1, 2);
  const ours: Round[] = [];
  let env: Env = {};
  for (const n of range(-warmUps, rounds)) {
    env = emptyDeployment(services, sources);
    const round = await productRound(env, sources);
    console.error(
      `Indexing, ${n < 0 ? 'warm-up' : `round ${n + 1} of ${rounds}`}:`,
      `${formatNumber(round.first)} s, then ${formatNumber(round.again)} s with nothing changed`,
    );
    if (n >= 0) ours.push(round);
  }
  const theirs = oursOnly ? undefined : await baselineRound(env, sources);

  function faster(label: string, figure: keyof Round, target: number): Row {
    const [baseline, product] = [theirs?.[figure] ?? NaN, median(ours.map((r) => r[figure]))];
    return [label, baseline, product, ...atLeast(target, baseline / product)];
  }
  function peak(label: string, figure: keyof Round, limit?: number): Row {
    const product = Math.max(...ours.map((round) => round[figure]));
    const judged = limit ? formatVerdict(`at most ${limit}`, product <= limit) : '';
    return [label, theirs?.[figure] ?? NaN, product, '', judged];
  }
  printTable(
    'Indexing',
    ['', 'Baseline', 'content-api', 'Ratio', 'Target'],
    [
      faster('All four collections, into an empty index (s)', 'first', 15),
      faster('The same, nothing changed (s)', 'again', 20),
      faster('Catalogue requests in a run', 'catalogue', 50),
      peak('Catalogue requests at once', 'catalogueAtOnce', 16),
      peak('Prismic requests in a run', 'prismic'),
      peak('Peak memory of a worker (MB)', 'megabytes', 350),
    ],
  );
  return env;
}
