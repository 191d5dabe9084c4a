// The searches behind /events and /articles: a post filter, and a filter aggregation for each facet.
import type { estypes } from '@elastic/elasticsearch';
import { mapValues, omit } from 'es-toolkit';
import { FORMAT_ALIASES } from '../../libs/presets/wellcome/events/formats.ts';

export type Params = Record<string, string | undefined>;
type Query = estypes.QueryDslQueryContainer;
type Aggregation = estypes.AggregationsAggregationContainer;

const LISTED: Query = { term: { 'query.listed': true } };
const ENDS: Record<string, Query> = {
  past: { range: { 'times.end': { lte: 'now' } } },
  future: { range: { 'times.end': { gt: 'now' } } },
};

const during = (timespan = 'all'): Query =>
  ENDS[timespan] ? { nested: { path: 'times', query: ENDS[timespan] } } : { match_all: {} };
const anyOf = (field: string, ids?: string): Query | undefined =>
  ids
    ? { terms: { [`filter.${field}`]: ids.split(',').map((id) => FORMAT_ALIASES.get(id) ?? id) } }
    : undefined;
const top = (field: string, size: number): Aggregation => ({
  terms: { field: `aggregatable.${field}`, size },
});

export function toPaging({ page = '1', pageSize = '10' }: Params): estypes.SearchRequest {
  return { from: (Number(page) - 1) * Number(pageSize), size: Number(pageSize) };
}

/** A facet obeys every filter but its own. */
function faceted(
  params: Params,
  filters: Record<string, Query | undefined>,
  facets: Record<string, Aggregation>,
): estypes.SearchRequest {
  const allOf = (some: typeof filters): Query => ({
    bool: { filter: Object.values(some).filter((filter) => filter !== undefined) },
  });
  const aggs = (params.aggregations?.split(',') ?? []).map((name): [string, Aggregation] => [
    name,
    { filter: allOf(omit(filters, [name])), aggs: { values: facets[name] ?? {} } },
  ]);
  return {
    ...toPaging(params),
    // OpenSearch 3.5 can fail or return no hits for a nested sort with an absent or empty post filter.
    post_filter: allOf(Object.values(filters).some(Boolean) ? filters : { timespan: during() }),
    aggs: Object.fromEntries(aggs),
  };
}

export function eventsRequest(params: Params, must: Query[]): estypes.SearchRequest {
  const { format, timespan } = params;
  const excluded = format?.startsWith('!') ? anyOf('format', format.slice(1)) : undefined;
  const order = params.sortOrder === 'asc' ? 'asc' : 'desc';
  // As in Wellcome's API, the order and not the timespan selects the times to sort by.
  const filter = ENDS[timespan ?? ''] && ENDS[order === 'asc' ? 'future' : 'past'];
  return {
    query: { bool: { filter: LISTED, must, must_not: excluded } },
    sort: params.query ? '_score' : { 'times.start': { order, nested: { path: 'times', filter } } },
    ...faceted(
      params,
      {
        format: excluded ? undefined : anyOf('format', format),
        audience: anyOf('audience', params.audience),
        interpretation: anyOf('interpretation', params.interpretation),
        location: anyOf('location', params.location),
        isAvailableOnline: anyOf('catchUp', params.isAvailableOnline),
        timespan: timespan ? during(timespan) : undefined,
      },
      {
        format: top('format', 20),
        audience: top('audience', 10),
        interpretation: top('interpretation', 20),
        location: top('location', 2),
        isAvailableOnline: top('catchUp', 2),
        timespan: {
          filters: { filters: { all: during(), past: during('past'), future: during('future') } },
        },
      },
    ),
  };
}

export function articlesRequest(params: Params, must: Query[]): estypes.SearchRequest {
  return {
    query: { bool: { filter: LISTED, must } },
    sort: params.query
      ? '_score'
      : { 'query.publicationTime': params.sortOrder === 'asc' ? 'asc' : 'desc' },
    ...faceted(
      params,
      {
        format: anyOf('format', params.format),
        'contributors.contributor': anyOf('contributor', params['contributors.contributor']),
      },
      { format: top('format', 20), 'contributors.contributor': top('contributor', 20) },
    ),
  };
}

type Bucket = { key: string; doc_count: number };

export function toAggregations(found: object): object {
  const facets = found as Record<
    string,
    { values: { buckets: Bucket[] | Record<string, Bucket> } }
  >;
  return mapValues(facets, ({ values }) => ({
    type: 'Aggregation',
    buckets: Object.entries(values.buckets).map(([id, { key, doc_count }]) => ({
      type: 'AggregationBucket',
      count: doc_count,
      data: key ? (JSON.parse(key) as object) : { type: 'EventTimespan', id },
    })),
  }));
}
