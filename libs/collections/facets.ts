import { Type, type TSchema } from 'typebox';
import { parseBucket, type CountedBucket } from '../search/list-query.ts';
import type { Predicate } from '../search/predicate.ts';
import type { ListParams } from './collection.ts';

/** The commonest values of a labelled field. */
export interface TopFacet {
  field: string;
  size: number;
  /** Of a bucket's `data`. */
  schema: TSchema;
  /** Without this, a selected value stays listed even when nothing has it. */
  dropsEmpty?: boolean;
}

/** The same buckets every time, in the same order. */
export interface FixedFacet {
  buckets: { data: object; toPredicate(now: number, params: ListParams): Predicate }[];
  schema: TSchema;
}

export type Facet = TopFacet | FixedFacet;

export interface Bucket {
  id: string;
  data: object;
  count: number;
}

/** One bucket for each id. While a new label spreads through the index, the commoner one shows. */
export function mergeBuckets(counted: CountedBucket[]): Bucket[] {
  const byId = new Map<string, Bucket>();
  for (const { bucket, count } of counted) {
    const { id, data } = parseBucket(bucket);
    const known = byId.get(id);
    if (known) known.count += count;
    else byId.set(id, { id, data, count });
  }
  return [...byId.values()];
}

export function sortFacetValues(buckets: Bucket[]): Bucket[] {
  return buckets.toSorted((a, b) => b.count - a.count || (a.id < b.id ? -1 : 1));
}

export function toAggregation(buckets: Omit<Bucket, 'id'>[]): object {
  return {
    type: 'Aggregation',
    buckets: buckets.map(({ count, data }) => ({ type: 'AggregationBucket', count, data })),
  };
}

export function aggregationSchema({ schema: data }: Facet): TSchema {
  const bucket = Type.Object({
    type: Type.Literal('AggregationBucket'),
    count: Type.Integer(),
    data,
  });
  return Type.Object({ type: Type.Literal('Aggregation'), buckets: Type.Array(bucket) });
}
