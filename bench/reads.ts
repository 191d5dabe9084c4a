import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { median, range } from 'es-toolkit';
import { assertFindsAsOften, assertPopulated, assertSameTotals, fetchTotals } from './answers.ts';
import { clearRequestCache, waitUntilQuiet } from './deployment.ts';
import { generateLoad, SCRATCH } from './load.ts';
import type { Options } from './options.ts';
import { CLI, startServer, type Env, type Server } from './processes.ts';
import type { Sources } from './sources.ts';
import { atLeast, orReport, printTable, formatNumber, formatVerdict, type Row } from './table.ts';

/** Faceted lists are large, so a warm cache is asked for only this many. */
const WARM_LISTS = 200;
const CHECKED_SEARCHES = 200;

/** One kind of request, with the targets for an API whose cache is off and for a warm one. */
interface Read {
  label: string;
  paths: string[];
  cold?: number;
  warm?: number;
  warmPaths?: string[];
  isSearch?: boolean;
}

function readsOf({ paths }: Sources): Read[] {
  const faceted = (label: string, list: string[]): Read => ({
    label,
    paths: list,
    cold: 2,
    warm: 20,
    warmPaths: list.slice(0, WARM_LISTS),
  });
  return [
    faceted('`/events`, 25 results and six facets', paths.events),
    faceted('`/articles`, 25 results and two facets', paths.articles),
    { label: 'By id', paths: paths.byId, cold: 2, warm: 12 },
    { label: 'Reverse lookup', paths: paths.reverse, warm: 5 },
    { label: 'Search, two words', paths: paths.search, cold: 2.5, isSearch: true },
    { label: 'Search, mistyped', paths: paths.mistyped, cold: 1, isSearch: true },
    { label: 'Search, a long question', paths: paths.questions, cold: 1, isSearch: true },
  ];
}

export async function measureReads(env: Env, sources: Sources, options: Options): Promise<void> {
  const { rounds, seconds, oursOnly, only } = options;
  const baseline = oursOnly ? undefined : await startServer('baseline/api.ts', [], env);
  const cached = await startServer(CLI, ['api'], { ...env, PORT: '0' });
  const uncached = await startServer(CLI, ['api'], { ...env, PORT: '0', CACHE_MB: '0' });
  await assertPopulated(uncached.url, sources);
  await waitUntilQuiet(env);

  /** The servers take turns, after a warm-up each, so that drift affects all alike. */
  async function rates(...turns: [Server | undefined, string[]][]): Promise<number[]> {
    const samples = turns.map((): number[] => []);
    for (const round of range(rounds + 1)) {
      for (const [n, [server, list]] of turns.entries()) {
        if (!server) continue;
        // Each round starts further on, so that no search is asked twice.
        const start = Math.floor((round * list.length) / (rounds + 1));
        const turned = [...list.slice(start), ...list.slice(0, start)];
        await clearRequestCache(env);
        samples[n]?.push(
          await generateLoad(server.url, turned, round === 0 ? seconds * 2 : seconds),
        );
      }
    }
    return samples.map((sample) => median(sample.slice(1)));
  }

  async function compare({ paths, isSearch }: Read): Promise<string> {
    if (!baseline) return '';
    const checked = isSearch ? paths.slice(0, CHECKED_SEARCHES) : paths;
    const [theirs, ours] = await Promise.all([
      fetchTotals(baseline.url, checked),
      fetchTotals(uncached.url, checked),
    ]);
    return (isSearch ? assertFindsAsOften : assertSameTotals)(checked, theirs, ours);
  }

  async function measure(read: Read): Promise<Row[]> {
    const { label, paths, cold, warm, warmPaths = paths } = read;
    const answers = (await orReport(`${label}: the answers differ`, compare(read))) ?? 'DIFFERENT';
    if (warm) await fetchTotals(cached.url, warmPaths);
    const [theirs = NaN, coldRate = NaN, warmRate = NaN] = await rates(
      [baseline, paths],
      // Searches never repeat, so with default settings only their documents are cached.
      [cold ? (read.isSearch ? cached : uncached) : undefined, paths],
      [warm ? cached : undefined, warmPaths],
    );
    const row = (state: string, ours: number, target?: number): Row[] =>
      target
        ? [[`${label}, ${state}`, theirs, ours, ...atLeast(target, ours / theirs), answers]]
        : [];
    return [
      ...row(read.isSearch ? 'default settings' : 'cache off', coldRate, cold),
      ...row('warm', warmRate, warm),
    ];
  }

  async function measureCeiling(label: string): Promise<Row[]> {
    const { byId } = sources.paths;
    const bodies: [string, string][] = [];
    for (const path of byId) bodies.push([path, await (await fetch(cached.url + path)).text()]);
    await writeFile(join(SCRATCH, 'bodies.json'), JSON.stringify(bodies));
    const bare = await startServer('bare-server.ts', [join(SCRATCH, 'bodies.json')], {});
    const [ceiling = NaN, ours = NaN] = await rates([bare, byId], [cached, byId]);
    await bare.stop();
    return [[label, ceiling, ours, ...atLeast(0.5, ours / ceiling), '']];
  }

  async function measureMemory(label: string): Promise<Row[]> {
    // Distinct searches fill the cache, which is the API's worst case for memory.
    await generateLoad(cached.url, sources.paths.search, seconds * 3);
    const ours = Math.max(cached.peakMegabytes(), uncached.peakMegabytes());
    return [
      [
        label,
        baseline?.peakMegabytes() ?? NaN,
        ours,
        '',
        formatVerdict('at most 220', ours <= 220),
        '',
      ],
    ];
  }

  const measurements: [string, (label: string) => Promise<Row[]>][] = [
    ...readsOf(sources).map((read): [string, () => Promise<Row[]>] => [
      read.label,
      () => measure(read),
    ]),
    ['A cached page, against bare `node:http`', measureCeiling],
    ['Peak memory of the API (MB)', measureMemory],
  ];
  const rows: Row[] = [];
  for (const [label, run] of measurements.filter(([label]) => only.test(label))) {
    for (const row of (await orReport(label, run(label))) ?? []) {
      const [name, , ours, ratio] = row;
      console.error(`${name}: ${formatNumber(Number(ours))} ${ratio}`);
      rows.push(row);
    }
  }
  printTable(
    'Reads (requests a second)',
    ['', 'Baseline', 'content-api', 'Ratio', 'Target', 'Answers'],
    rows,
  );
}
