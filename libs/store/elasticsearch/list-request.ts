import type { estypes } from '@elastic/elasticsearch';
import type { ListQuery } from '../../search/list-query.ts';
import { isAlways } from '../../search/predicate.ts';
import type { Scope } from '../../search/search.ts';
import { getRecordPaths } from '../record-paths.ts';
import { toAggregations } from './facets.ts';
import { toFilter, toSort } from './predicates.ts';
import { toSearchQuery } from './text-query.ts';

type Query = estypes.QueryDslQueryContainer;

/** The records that a collection lists, and that pass `where`. */
export function toScopeFilters({ collection, where }: Scope): Query[] {
  const membership = { term: { [getRecordPaths(collection).isListed.join('.')]: true } };
  return isAlways(where) ? [membership] : [membership, toFilter(collection, where)];
}

export function toListRequest(list: ListQuery): estypes.SearchSearchRequestBody {
  const { collection, search, refinement, from, size } = list;
  return {
    query: { bool: { must: search && toSearchQuery(search), filter: toScopeFilters(list) } },
    ...(!isAlways(refinement) && { post_filter: toFilter(collection, refinement) }),
    aggs: toAggregations(list),
    sort: [
      ...(search && list.isRanked ? ['_score'] : []),
      ...list.sorts.map((sort) => toSort(collection, sort)),
      { 'query.key': 'asc' },
    ],
    from,
    size,
    track_total_hits: true,
    // Each hit's key is its last sort value, so no document is fetched.
    stored_fields: '_none_',
  };
}
