import { isDeepStrictEqual } from 'node:util';
import type { estypes } from '@elastic/elasticsearch';
import type { FacetQuery, ListQuery, ListResult } from '../../search/list-query.ts';
import type { Predicate } from '../../search/predicate.ts';
import { getListFieldPath } from './list-mappings.ts';
import { toFilter } from './predicates.ts';

type Aggregations = Record<string, estypes.AggregationsAggregationContainer>;
type FilterAggregate = { doc_count: number } & Record<
  string,
  { buckets: { key: string; doc_count: number }[] }
>;

/** Counts that share a predicate share one pass over the records, and mostly they do. */
export function toAggregations({
  collection,
  facets,
  filterCounts,
}: ListQuery): Aggregations | undefined {
  const requested = [
    ...facets.map((facet, n) => ({
      where: facet.where,
      aggs: { [`f${n}`]: toTerms(collection, facet) },
    })),
    ...filterCounts.map((where) => ({ where, aggs: {} })),
  ];
  if (requested.length === 0) return undefined;
  const aggregations: Aggregations = {};
  const getName = createNamer({ facets, filterCounts });
  for (const { where, aggs } of requested) {
    const group = (aggregations[getName(where)] ??= { filter: toFilter(collection, where) });
    group.aggs = { ...group.aggs, ...aggs };
  }
  return aggregations;
}

export function readCounts(
  query: ListQuery,
  aggregations = {},
): Pick<ListResult, 'facets' | 'filterCounts'> {
  const aggregates = aggregations as Record<string, FilterAggregate>;
  const getName = createNamer(query);
  return {
    facets: query.facets.map(({ where }, n) =>
      (aggregates[getName(where)]?.[`f${n}`]?.buckets ?? []).map(({ key, doc_count }) => ({
        bucket: key,
        count: doc_count,
      })),
    ),
    filterCounts: query.filterCounts.map((where) => aggregates[getName(where)]?.doc_count ?? 0),
  };
}

/** Equal predicates get the same name. */
function createNamer({ facets, filterCounts }: Pick<ListQuery, 'facets' | 'filterCounts'>) {
  const known = [...facets.map(({ where }) => where), ...filterCounts];
  return (where: Predicate) => `p${known.findIndex((other) => isDeepStrictEqual(other, where))}`;
}

/** By default, buckets come by count and then by term, and with one shard the counts are exact. */
function toTerms(collection: string, { field, size }: FacetQuery): Aggregations[string] {
  return { terms: { field: getListFieldPath(collection, 'buckets', field), size } };
}
