import type { Predicate, Window } from './predicate.ts';
import type { Search } from './search.ts';

export type Order = 'asc' | 'desc';

export type Sort =
  | { field: 'publicationTime'; order: Order }
  /** By the first start in that order, of the spans in the window. A record with none goes last. */
  | { field: string; order: Order; window: Window };

/** The commonest values of a labelled field, by count and then by id. */
export interface FacetQuery {
  field: string;
  where: Predicate;
  size: number;
}

export interface ListQuery {
  collection: string;
  /** Absent for a list that is not a search. */
  search?: Search;
  /** Holds for the results, the facets and the filter counts, as the search does. */
  where: Predicate;
  /** Holds for the results alone. */
  refinement: Predicate;
  /** With a search, relevance comes before the sorts. The key always breaks the last tie. */
  isRanked: boolean;
  sorts: Sort[];
  facets: FacetQuery[];
  /** Each gives a count of the records that pass it. */
  filterCounts: Predicate[];
  from: number;
  size: number;
}

export interface CountedBucket {
  /** As `toBucket` made it. */
  bucket: string;
  count: number;
}

export interface ListResult {
  total: number;
  /** The keys of the requested page, in order. */
  keys: string[];
  /** Both are in the order of the query. */
  facets: CountedBucket[][];
  filterCounts: number[];
}

/** In epoch milliseconds. */
export interface Span {
  start?: number;
  end: number;
}

/** What one collection's lists read of a record, by field. An empty field is left out. */
export interface ListValues {
  isListed: true;
  terms: Record<string, string[]>;
  /** For a labelled field, in step with its terms. */
  buckets: Record<string, string[]>;
  spans: Record<string, Span[]>;
}

const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * A facet's value with its label. No id has a space, so these sort as their ids do. It is ASCII,
 * since one accent would make a store's whole response several times slower to decode.
 */
export const toBucket = (id: string, data: object): string =>
  `${id} ${JSON.stringify(data).replace(/[^ -~]/g, escape)}`;

export function parseBucket(bucket: string): { id: string; data: object } {
  const space = bucket.indexOf(' ');
  return { id: bucket.slice(0, space), data: JSON.parse(bucket.slice(space)) as object };
}
