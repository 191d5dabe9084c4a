import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import type { Addressable } from '../libs/addressables/addressable.ts';
import { changesTo } from './changes.ts';
import { emptyDeployment, timeRun, waitUntilQuiet } from './deployment.ts';
import type { Options } from './options.ts';
import { CLI, startServer, serveWorker, type Env } from './processes.ts';
import type { Sources } from './sources.ts';
import { printTable, formatVerdict, type Row } from './table.ts';

const SAMPLE_EVERY_MS = 500;
const KINDS = ['Publish', 'Work change', 'Unpublish'] as const;

export async function measureFreshness(
  services: Env,
  sources: Sources,
  options: Options,
): Promise<void> {
  console.error('Freshness');
  const env = emptyDeployment(services, sources);
  await serveWorker(env);
  const api = await startServer(CLI, ['api'], env);
  const { read, change, newPage } = changesTo(api.url, sources);

  async function lifeOfAPage(): Promise<number[]> {
    const { publish, retitleWork, unpublish } = await newPage();
    return [await publish(), await retitleWork(), await unpublish()];
  }

  async function sample(when: string): Promise<Row[]> {
    const lives = await Promise.all(
      range(options.seconds * 20).map((n) => sleep(n * SAMPLE_EVERY_MS).then(lifeOfAPage)),
    );
    return KINDS.map((kind, n) => {
      const times = lives.map((life) => life[n] ?? NaN).sort((a, b) => a - b);
      const at = (share: number) => times[Math.ceil(share * times.length) - 1] ?? NaN;
      const label = `${kind}, ${when}`;
      const verdicts = [
        ...(label === 'Publish, idle' ? [formatVerdict('median 0.4 s', at(0.5) <= 0.4)] : []),
        formatVerdict('95th percentile 2 s', at(0.95) <= 2),
      ];
      return [label, at(0.5), at(0.95), verdicts.join('; ')];
    });
  }

  // Full runs follow one another, the first into an empty index, for as long as sampling lasts.
  let isSampling = true;
  const [busy] = await Promise.all([
    sample('during full runs').finally(() => (isSampling = false)),
    (async () => {
      while (isSampling) await timeRun(env, 'reindex');
    })(),
  ]);
  await waitUntilQuiet(env);
  const idle = await sample('idle');

  const [popular] = sources.workIds;
  const citing = (page: number) =>
    read<{ results: Addressable[]; totalPages: number; totalResults: number }>(
      `all?linkedWork=${popular}&pageSize=100&page=${page}`,
    );
  const { totalPages, totalResults } = await citing(1);
  await sources.reset();
  const seconds = await change('PUT', `works/${popular}`, { title: 'Retitled' }, async () => {
    for (const page of range(totalPages, 0, -1)) {
      const { results } = await citing(page);
      if (
        !results.every(({ linkedWorks }) => linkedWorks.some(({ title }) => title === 'Retitled'))
      )
        return false;
    }
    return true;
  });
  const { catalogue } = await sources.reset();

  printTable(
    'From webhook to response (s)',
    ['', 'Median', '95th percentile', 'Target'],
    [
      ...idle,
      ...busy,
      [
        `A Work on ${totalResults} listed pages, once (${catalogue} Catalogue requests meanwhile)`,
        seconds,
        '',
        formatVerdict('5 s', seconds <= 5),
      ],
    ],
  );
}
