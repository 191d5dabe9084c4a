import type { TSchema } from 'typebox';
import type { Follow } from '../content/linked-documents.ts';
import type { Fields, PrismicDocument } from '../prismic/document.ts';
import type { Order, Sort } from '../search/list-query.ts';
import type { Facet } from './facets.ts';
import type { Field } from './fields.ts';
import type { Filter, FilterFactory } from './filters.ts';

export interface Source {
  document: PrismicDocument;
  data: Fields;
  follow: Follow;
}

/** What a collection makes of one document. */
export interface Entry {
  display: object;
  /** Text from linked documents that should find it, nearly as well as its title does. */
  labels?: string[];
  /** Further ids that find it when typed exactly. */
  otherIds?: string[];
}

/** How documents become a collection's part of a record. */
export interface Content<Own extends Entry = Entry> {
  prismicTypes: string[];
  /** Prismic sends these with each link, at no cost. They cannot be groups, slices or links. */
  linkedFields?: string[];
  /** Paths to links whose whole document is needed. Each link on a path costs a request. */
  fetchWhole?: string[];
  /** The other Prismic types that those paths reach. */
  wholeTypes?: string[];
  /** Without this, a document tagged `delist` is served by id only. */
  listsDelisted?: boolean;
  toEntry(source: Source): Own;
  fields: Record<string, Field<Own>>;
}

/** A list request, as the API has read it: a filter's values are under its name. */
export interface ListParams {
  query?: string;
  match?: 'auto' | 'exact';
  sort?: string;
  sortOrder?: Order;
  aggregations?: string[];
  page?: number;
  pageSize?: number;
  [filter: string]: string | string[] | number | undefined;
}

/** Routes, parameters, OpenAPI, page links and mappings all derive from this. */
export interface Collection<Own extends Entry = Entry> {
  /** Its path under `/content/v0`. */
  name: string;
  /** Of one result. Its title names the operations. */
  schema: TSchema & { title?: string };
  summary: string;
  description: string;
  /** Absent if it has no route by id. */
  byId?: { summary: string; description: string; example: string };
  /** Absent for `/all`, which reads what every record has. */
  content?: Content<Own>;
  /** A short list that comes whole, with no search and no paging. */
  isWhole?: boolean;
  dependsOnTime?: boolean;
  filters: Record<string, Filter>;
  /** A facet ignores the filter that has its name. */
  facets?: Record<string, Facet>;
  /** The values of `sort`, beside `relevance`. */
  sorts?: Record<string, (params: ListParams, now: number) => Sort[]>;
  /** The order without a `sort`, and between results that are equally relevant. */
  defaultSorts(now: number, params: ListParams): Sort[];
  /** Adds what is worked out when asked. */
  complete?(display: Own['display'], now: number): object;
}

/** A collection as a configuration declares it. */
export interface CollectionConfig<Own extends Entry = Entry> extends Omit<
  Collection<Own>,
  'filters'
> {
  filters: Record<string, Filter | FilterFactory>;
}
