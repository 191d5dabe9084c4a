import assert from 'node:assert/strict';
import { median, range, uniq } from 'es-toolkit';
import pWaitFor from 'p-wait-for';
import { heading, prismicDocument, textSlice, workUrl } from '../apps/sandbox/sample/fields.ts';
import { assertPopulated } from './answers.ts';
import { clearRequestCache, emptyDeployment, removeDeployments } from './deployment.ts';
import { generateLoad, SCRATCH } from './load.ts';
import type { Options } from './options.ts';
import { CLI, runScript, startServer, serveWorker, stopServers, type Env } from './processes.ts';
import { startSources, type Sources } from './sources.ts';
import { orReport, printTable, formatNumber, formatVerdict } from './table.ts';

export const MODES = ['cluster', 'embedded'];

type Figures = Map<string, number>;

/** Times every command and route as a user meets it, start-up included. */
export async function measureSizes(services: Env, { seed, sizes, modes }: Options): Promise<void> {
  const columns = new Map(modes.map((mode): [string, Figures[]] => [mode, []]));
  for (const size of sizes) {
    const sources = await startSources(size, seed);
    for (const [mode, figures] of columns) {
      const env = emptyDeployment(mode === 'cluster' ? services : { DATA_DIR: SCRATCH }, sources);
      const column: Figures = new Map();
      await orReport(`${mode} mode, ${size} documents`, measure(env, sources, column));
      figures.push(column);
      printSizes(mode, sizes.slice(0, figures.length), figures);
      await stopServers();
      await removeDeployments();
    }
    await sources.stop();
  }
}

/** Ten times the size may take 12 times as long, and 1.5 times the memory. */
function printSizes(mode: string, sizes: number[], columns: Figures[]): void {
  const isTenfold = sizes.at(-1) === (sizes.at(-2) ?? NaN) * 10;
  const rows = uniq(columns.flatMap((column) => [...column.keys()])).map((label) => {
    const values = columns.map((column) => column.get(label) ?? NaN);
    const [smaller, larger] = [values.at(-2) ?? NaN, values.at(-1) ?? NaN];
    const growth = label.endsWith('/s)') ? smaller / larger : larger / smaller;
    if (Number.isNaN(growth)) return [label, ...values, ''];
    const limit = label.endsWith('(MB)') ? 1.5 : 12;
    const judged = isTenfold ? ` (${formatVerdict(`${limit}x`, growth <= limit)})` : '';
    return [label, ...values, `${formatNumber(growth)}x${judged}`];
  });
  printTable(
    `By number of pages, in ${mode} mode`,
    ['', ...sizes.map(formatNumber), 'Growth in cost, last two'],
    rows,
  );
}

async function measure(env: Env, sources: Sources, figures: Figures): Promise<void> {
  const isCluster = 'REDIS_URL' in env;
  /** A command that exits 1, as `status` does at a problem, is reported and has no figure. */
  async function command(label: string, ...args: string[]): Promise<void> {
    const run = await orReport(label, runScript(CLI, args, env));
    figures.set(label, (run?.durationMs ?? NaN) / 1000);
  }

  const worker = isCluster ? await serveWorker(env) : undefined;
  await command('`reindex --wait`, empty index (s)', 'reindex', '--wait');
  if (worker) {
    figures.set('Peak memory of the worker after that (MB)', worker.peakMegabytes());
    figures.set('`worker`, start-up (s)', worker.startMs / 1000);
    await command('`reindex --wait`, nothing changed (s)', 'reindex', '--wait');
  }
  await command('`reindex ID --wait` (s)', 'reindex', sources.pageIds[0] ?? '', '--wait');
  await command(
    '`refresh-works ID --wait` (s)',
    'refresh-works',
    sources.workIds.at(-1) ?? '',
    '--wait',
  );
  await command('`rebuild --wait` (s)', 'rebuild', '--wait');
  for (const name of ['verify', 'links', 'retry']) await command(`\`${name}\` (s)`, name);

  const uncached = { ...env, CACHE_MB: '0' };
  const api = isCluster
    ? await startServer(CLI, ['api'], uncached)
    : await startServer(CLI, ['start'], uncached, /API docs +(\S+?)\/content/);
  figures.set(`\`${isCluster ? 'api' : 'start'}\`, start-up (s)`, api.startMs / 1000);
  if (!isCluster) {
    const startedAt = performance.now();
    await pWaitFor(() => api.output().includes('full run has finished'), { timeout: 300_000 });
    figures.set('Its full run, nothing changed (s)', (performance.now() - startedAt) / 1000);
    figures.set('Peak memory of `start` after that (MB)', api.peakMegabytes());
  }
  // It counts a missing worker as a problem, so it comes while one is running.
  await command('`status` (s)', 'status');
  await worker?.stop();
  await assertPopulated(api.url, sources);
  await measureRates(api.url, env, sources, figures);
  await measureCalls(api.url, env, sources, figures);
}

/** A slow route answers too few requests in one second for a rate. */
async function rateOf(origin: string, paths: string[]): Promise<number> {
  const rate = await generateLoad(origin, paths, 1);
  return rate > 50 ? rate : generateLoad(origin, paths.toReversed(), 3);
}

async function measureRates(
  origin: string,
  env: Env,
  sources: Sources,
  figures: Figures,
): Promise<void> {
  const { paths, eventIds, articleIds } = sources;
  const lists = (route: string) =>
    range(1, 101).map(
      (n) => `/content/v0/${route}?page=${1 + (n % 5)}&pageSize=${1 + Math.ceil(n / 5)}`,
    );
  const byId = (route: string, ids: string[]) =>
    ids.slice(0, 5000).map((id) => `/content/v0/${route}/${id}`);
  const routes = Object.entries({
    '`/all/{id}`': paths.byId,
    '`/articles/{id}`': byId('articles', articleIds),
    '`/events/{id}`': byId('events', eventIds),
    '`/venues`': ['/content/v0/venues', '/content/v0/venues?title=library,deepstore'],
    'Reverse lookup': paths.reverse,
    '`/all`, a plain list': lists('all'),
    '`/articles`, a plain list': lists('articles'),
    '`/events`, a plain list': lists('events'),
    '`/articles`, two facets': paths.articles,
    '`/events`, six facets': paths.events,
    'Search, two words': paths.search,
    'Search, mistyped': paths.mistyped,
    'Search, a long question': paths.questions,
  });
  // One warm-up for all, of requests from the far end of each list.
  await generateLoad(
    origin,
    range(1, 101).flatMap((n) => routes.map(([, list]) => list.at(-n % list.length) ?? '')),
    3,
  );
  for (const [label, list] of routes) {
    if ('REDIS_URL' in env) await clearRequestCache(env);
    const rate = await orReport(label, rateOf(origin, list));
    figures.set(`${label}, cache off (requests/s)`, rate ?? NaN);
    // What was asked as the load ended is still being answered.
    await (await fetch(origin + list[0])).arrayBuffer();
  }
}

async function saveDraft({ url, workIds }: Sources): Promise<string> {
  const body = workIds.slice(0, 8).map((id) => textSlice(`[A Work](${workUrl(id)})`));
  const draft = prismicDocument({
    id: 'draft',
    type: 'articles',
    data: { title: heading('Draft'), body },
  });
  const response = await fetch(`${url}/sandbox/drafts/draft`, {
    method: 'PUT',
    body: JSON.stringify(draft),
  });
  return ((await response.json()) as { ref: string }).ref;
}

async function measureCalls(
  origin: string,
  env: Env,
  sources: Sources,
  figures: Figures,
): Promise<void> {
  const headers = { authorization: `Bearer ${env.ADMIN_TOKEN}` };
  const bodies: Record<string, object> = {
    '/webhooks/prismic': {
      secret: env.PRISMIC_WEBHOOK_SECRET,
      documents: sources.pageIds.slice(0, 1),
    },
    '/webhooks/works': { ids: sources.workIds.slice(-1) },
  };
  const routes = [
    '/admin/status',
    '/admin/metrics',
    '/admin/links',
    '/management/ready',
    '/content/v0/linked-works.js',
    `/content/v0/preview/draft?ref=${encodeURIComponent(await saveDraft(sources))}`,
  ];
  for (const path of [...routes, ...Object.keys(bodies)]) {
    const body = JSON.stringify(bodies[path]);
    const times: number[] = [];
    while (times.length < 3) {
      const startedAt = performance.now();
      const response = await fetch(origin + path, { method: body ? 'POST' : 'GET', headers, body });
      assert.equal(response.status, 200, `${path}: ${await response.text()}`);
      times.push(performance.now() - startedAt);
    }
    figures.set(`\`${path.replace(/draft\?.*/, '{id}')}\` (ms)`, median(times));
  }
}
