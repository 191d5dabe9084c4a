// Checks that what is timed is real work, and the same work on both sides.
import assert from 'node:assert/strict';
import { mapValues, meanBy } from 'es-toolkit';
import PQueue from 'p-queue';
import { request } from 'undici';
import type { Sources } from './sources.ts';
import { formatNumber } from './table.ts';

interface Body {
  id?: string;
  linkedWorks?: { id: string }[];
  totalResults?: number;
  results?: object[];
  aggregations?: Record<string, { buckets: { count: number; data: { id?: string } }[] }>;
}

async function fetchBody(url: string): Promise<Body> {
  const { statusCode, body } = await request(url);
  const text = await body.text();
  assert.equal(statusCode, 200, `${url}: ${text}`);
  return JSON.parse(text) as Body;
}

/** Of a facet, the 20 highest counts: ties fall differently, and we list a selected value too. */
function toTotals({ id, linkedWorks, totalResults = 0, results, aggregations = {} }: Body) {
  return {
    id,
    works: linkedWorks && [...new Set(linkedWorks.map((work) => work.id))].sort(),
    totalResults,
    results: results?.length,
    facets: mapValues(aggregations, ({ buckets }) =>
      buckets
        .flatMap(({ count }) => count || [])
        .sort((a, b) => b - a)
        .slice(0, 20),
    ),
  };
}
export type Totals = ReturnType<typeof toTotals>;

export function fetchTotals(origin: string, paths: string[]): Promise<Totals[]> {
  return new PQueue({ concurrency: 32 }).addAll(
    paths.map((path) => async () => toTotals(await fetchBody(origin + path))),
  );
}

export function assertSameTotals(paths: string[], theirs: Totals[], ours: Totals[]): string {
  paths.forEach((path, n) => assert.deepEqual({ path, ...ours[n] }, { path, ...theirs[n] }));
  const results = meanBy(ours, (totals) => totals.results ?? 1);
  return ours[0]?.id ? 'Equal' : `Equal; ${formatNumber(results)} results each`;
}

/** The two sides match words by different rules, so a search's totals cannot be equal. */
export function assertFindsAsOften(paths: string[], theirs: Totals[], ours: Totals[]): string {
  paths.forEach((path, n) =>
    assert.ok(
      ours[n]?.totalResults !== 0 || !theirs[n]?.totalResults,
      `Only the baseline finds ${path}`,
    ),
  );
  const mean = (all: Totals[]) => formatNumber(meanBy(all, ({ totalResults }) => totalResults));
  return `${mean(theirs)} and ${mean(ours)} matches each`;
}

/** Every collection has its pages, every facet has values, and each value works as a filter. */
export async function assertPopulated(origin: string, sources: Sources): Promise<void> {
  const { pageIds, eventIds, articleIds, counts, paths } = sources;
  const get = (path: string) => fetchBody(`${origin}/content/v0/${path}`);
  assert.equal((await get('all')).totalResults, pageIds.length - counts.children);
  assert.equal((await get('venues')).results?.length, counts.venues);

  for (const [route, total] of [
    ['events', eventIds.length - counts.children],
    ['articles', articleIds.length],
  ] as const) {
    const facets = new URL(paths[route][0] ?? '', origin).searchParams.get('aggregations') ?? '';
    const { totalResults, aggregations } = await get(`${route}?aggregations=${facets}`);
    assert.equal(totalResults, total);
    for (const facet of facets.split(',')) {
      const buckets = aggregations?.[facet]?.buckets ?? [];
      assert.ok(buckets.length > 1, `The facet ${facet} of /${route} has under two values.`);
      const { count = 0, data } = buckets.at(-1) ?? {};
      const filtered = await get(`${route}?${facet}=${data?.id ?? 'true'}`);
      assert.ok(count > 0 && count < total, `The facet ${facet} of /${route} divides nothing.`);
      assert.equal(
        filtered.totalResults,
        count,
        `The filter ${facet} of /${route} differs from its facet.`,
      );
    }
  }
}
