import { meanBy } from 'es-toolkit';
import { emptyDeployment, removeDeployment } from './deployment.ts';
import { runBaseline } from './indexing.ts';
import { SCRATCH } from './load.ts';
import { CLI, runScript, startServer, type Env, type Server } from './processes.ts';
import { runQuery, meanNdcg, meanReciprocalRank, SAMPLE_QUERIES } from './relevance.ts';
import { startSources, type SourcesStart } from './sources.ts';
import { printTable, formatVerdict, type Row } from './table.ts';
import { readTestCollection } from './test-collection.ts';

const HEAD = ['', 'Baseline', 'Cluster mode', 'Embedded mode', 'Target'];

/** Indexes the content and measures it with the baseline, in cluster mode and in embedded mode. */
async function measureEach<Result>(
  services: Env,
  content: SourcesStart['size'],
  measure: (origin: string) => Promise<Result>,
): Promise<Result[]> {
  const sources = await startSources(content, 0);
  const measureAndStop = (server: Server) => measure(server.url).finally(() => server.stop());
  async function start(env: Env): Promise<Server> {
    const server = await startServer(CLI, ['start'], env, /API docs +(\S+?)\/content/);
    await runScript(CLI, ['reindex', '--wait'], env);
    return server;
  }

  const env = emptyDeployment(services, sources);
  try {
    await runBaseline(env);
    return [
      await measureAndStop(await startServer('baseline/api.ts', [], env)),
      await measureAndStop(await start(env)),
      await measureAndStop(await start(emptyDeployment({ DATA_DIR: SCRATCH }, sources))),
    ];
  } finally {
    await Promise.all([sources.stop(), removeDeployment(env)]);
  }
}

/** Both modes must reach the target, and cluster mode the baseline too. */
function toRow(label: string, figures: number[], target?: number): Row {
  const [baseline = 0, cluster = 0, embedded = 0] = figures;
  const isMet = Math.min(cluster, embedded) >= (target ?? 0) && cluster >= baseline;
  const shown = figures.map((figure) => figure.toFixed(3));
  return [label, ...shown, target ? formatVerdict(String(target), isMet) : ''];
}

async function measureCollection(services: Env, directory: string): Promise<Row[]> {
  const { questions, mistyped } = readTestCollection(directory);
  const outcomes = await measureEach(services, { directory }, async (origin) => ({
    asked: await runQuery(origin, questions),
    mistyped: await runQuery(origin, mistyped),
  }));
  const asked = outcomes.map((outcome) => outcome.asked);
  const ndcgOfHalf = (half: number) =>
    asked.map((all) => meanNdcg(all.filter((_, n) => n % 2 === half)));
  const unanswered = asked.map((all) => meanBy(all, ({ hits }) => Number(hits.length === 0)));
  const ranks = outcomes.map(({ mistyped }) => meanReciprocalRank(mistyped));
  return [
    toRow(`${questions.length} questions: nDCG@10`, asked.map(meanNdcg), 0.4),
    toRow('The first, third and so on', ndcgOfHalf(0)),
    toRow('The second, fourth and so on', ndcgOfHalf(1)),
    toRow('The share with no result', unanswered),
    toRow(`${mistyped.length} mistyped titles: mean reciprocal rank`, ranks, 0.98),
  ];
}

/** Measures the sample, and the test collection in `directory` if there is one. */
export async function measureSearchQuality(services: Env, directory?: string): Promise<void> {
  const rows = directory ? await measureCollection(services, directory) : [];
  const ranks = await measureEach(services, 'sample', async (origin) =>
    meanReciprocalRank(await runQuery(origin, SAMPLE_QUERIES)),
  );
  const label = `${SAMPLE_QUERIES.length} model-labelled queries: mean reciprocal rank`;
  printTable('Search quality', HEAD, [...rows, toRow(label, ranks, 0.95)]);
}
