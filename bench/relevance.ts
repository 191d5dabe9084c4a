import { meanBy, range, sum } from 'es-toolkit';
import { queries } from './search-queries.ts';

const DEPTH = 10;

export interface JudgedQuery {
  query: string;
  /** The ids of the pages that answer it. All count alike. */
  relevant: string[];
}

/** For each of a query's first ten results, whether it is relevant. */
export interface Outcome {
  hits: boolean[];
  relevantCount: number;
}

export const SAMPLE_QUERIES: JudgedQuery[] = queries.map(({ query, expected }) => ({
  query,
  relevant: [expected],
}));

export async function runQuery(origin: string, judged: JudgedQuery[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const { query, relevant } of judged) {
    const response = await fetch(`${origin}/content/v0/all?query=${encodeURIComponent(query)}`);
    // An error is a search that found nothing. The baseline gives one for the longest questions.
    const body = await response.text();
    const { results = [] } = (response.ok ? JSON.parse(body) : {}) as {
      results?: { id: string }[];
    };
    const hits = results.slice(0, DEPTH).map(({ id }) => relevant.includes(id));
    outcomes.push({ hits, relevantCount: new Set(relevant).size });
  }
  return outcomes;
}

/** The mean of 1/rank of the first relevant result, counting 0 if there is none. */
export function meanReciprocalRank(outcomes: Outcome[]): number {
  return meanBy(outcomes, ({ hits }) => (hits.includes(true) ? 1 / (hits.indexOf(true) + 1) : 0));
}

/** Normalised discounted cumulative gain: the results' gain, over that of the best possible ten. */
export function meanNdcg(outcomes: Outcome[]): number {
  const gainAt = (position: number) => 1 / Math.log2(position + 2);
  return meanBy(outcomes, ({ hits, relevantCount }) => {
    const best = sum(range(Math.min(relevantCount, DEPTH)).map(gainAt));
    return best && sum(hits.map((isHit, position) => (isHit ? gainAt(position) : 0))) / best;
  });
}
