import { uniq } from 'es-toolkit';
import type { CountedBucket, FacetQuery, ListQuery } from './list-query.ts';
import { all, anyOf } from './predicate.ts';
import type { Search } from './search.ts';
import type { Store } from '../store/store.ts';
import {
  sortFacetValues,
  mergeBuckets,
  toAggregation,
  type Bucket,
} from '../collections/facets.ts';
import type { ListPlan, PlannedFacet } from './plan-list.ts';

/** Within the 65,535 buckets that a search server allows. */
const MAX_BUCKETS = 40_000;

export interface ListPage {
  total: number;
  keys: string[];
  aggregations?: Record<string, object>;
}

/** Every list of every collection is read here. Its facets obey the same search as its results. */
export async function runList(
  store: Pick<Store, 'list'>,
  plan: ListPlan,
  search?: Search,
): Promise<ListPage> {
  const query = { ...plan.query, search };
  const { total, keys, facets, filterCounts } = await store.list(query);
  if (plan.facets.length === 0) return { total, keys };

  /** Counts all the values on the few records that have these, which is cheaper than picking them out. */
  async function countEach(
    ids: string[],
    facet: FacetQuery,
    within: Pick<ListQuery, 'search' | 'where'>,
  ): Promise<Bucket[]> {
    const { field } = facet;
    const found = await store.list({
      collection: query.collection,
      refinement: all(),
      isRanked: false,
      sorts: [],
      filterCounts: [],
      from: 0,
      size: 0,
      search: within.search,
      where: all(within.where, facet.where, anyOf(field, ids)),
      facets: [{ field, where: all(), size: MAX_BUCKETS }],
    });
    return mergeBuckets(found.facets.flat()).filter(({ id }) => ids.includes(id));
  }

  /** A selected value may be too rare for the top, or be on no result, and its label elsewhere. */
  async function withSelected(
    { facet, query: facetQuery, selected }: Extract<PlannedFacet, { query: FacetQuery }>,
    top: CountedBucket[],
  ): Promise<Bucket[]> {
    const buckets = mergeBuckets(top);
    const findMissing = () =>
      uniq(selected).filter((id) => !buckets.some((found) => found.id === id));
    if (top.length === facet.size && findMissing().length > 0)
      buckets.push(...(await countEach(findMissing(), facetQuery, query)));
    if (!facet.dropsEmpty && findMissing().length > 0) {
      const elsewhere = await countEach(findMissing(), { ...facetQuery, where: all() }, plan.scope);
      buckets.push(...elsewhere.map((bucket) => ({ ...bucket, count: 0 })));
    }
    return sortFacetValues(buckets);
  }

  const aggregations = plan.facets.map(async (planned) => {
    const buckets =
      'query' in planned
        ? await withSelected(planned, facets.shift() ?? [])
        : planned.facet.buckets.map(({ data }) => ({ data, count: filterCounts.shift() ?? 0 }));
    return [planned.name, toAggregation(buckets)] as const;
  });
  return { total, keys, aggregations: Object.fromEntries(await Promise.all(aggregations)) };
}
