import type { ContentRules } from '../addressables/own-content.ts';
import type { ContentType } from '../addressables/content-type.ts';
import type { CollectionConfig } from '../collections/collection.ts';
import type { LinkedWork } from '../works/linked-work.ts';

/** The default export of a configuration file. docs/configuration.md is the reference. */
export interface Config {
  /** By Prismic type. */
  contentTypes: Record<string, ContentType>;
  catalogue: CatalogueConfig;
  contentRules?: ContentRules;
  collections?: CollectionConfig[];
  /** For date filters. The default is UTC. */
  timeZone?: string;
  /** The browser script's text, by language and then by English text. */
  translations?: Record<string, Record<string, string>>;
}

export interface CatalogueConfig {
  /** A Work's public URL, with `{id}`. A list adds other accepted forms, and cards link to the first. */
  workUrl: string | string[];
  workIdPattern?: RegExp;
  /** Completes "A Work id is", in the advice for an invalid link. */
  workIdDescription?: string;
  /** Treats ids as case-insensitive, and converts them to lower case. */
  lowerCaseIds?: boolean;
  /** For error messages and the OpenAPI document. */
  exampleWorkId?: string;
  /** The default of the setting CATALOGUE_API_URL, which the adapter receives as `apiUrl`. */
  apiUrl?: string;
  batchSize?: number;
  /** A limit across all processes. */
  requestsPerMinute?: number;
  /** An omitted id, a rejected promise or an exception is a failed lookup. */
  fetchWorks(
    ids: string[],
    context: FetchWorksContext,
  ): MaybePromise<Record<string, MaybePromise<WorkResult | undefined>>>;
  /** Replaces the default probe, which looks up Works that were found before. Throws in an outage. */
  checkAvailability?(context: AdapterContext): Promise<unknown>;
  /** Replaces the default health check. Returns true if the catalogue serves any live Work. */
  hasLiveWork?(knownIds: string[], context: AdapterContext): Promise<boolean>;
}

type MaybePromise<Value> = Value | Promise<Value>;

export type WorkFields = {
  [Field in Exclude<keyof LinkedWork, 'id' | 'redirectedFrom'>]?: LinkedWork[Field] | null;
};

export type WorkResult =
  | { status: 'found'; work: WorkFields }
  | { status: 'merged'; targetId: string | number }
  | { status: 'deleted' | 'unknown' };

export interface JsonResponse<Body> {
  status: number;
  headers: Record<string, string | undefined>;
  /** Undefined if a response other than a 200 is not JSON. */
  body: Body;
}

export interface AdapterContext {
  apiUrl: string;
  /** Applies the timeout, retries, limits and circuit breaker, and follows no redirect. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- An adapter reads an API that has no types.
  fetchJson: <Body = any>(
    url: string | URL,
    options?: { headers?: Record<string, string | undefined> },
  ) => Promise<JsonResponse<Body>>;
}

export interface FetchWorksContext extends AdapterContext {
  /** In a Catalogue poll, the result of an id that has long been deleted or merged. It may be returned again. */
  getReusableResult: (id: string) => WorkResult | undefined;
  /** Throws unless the catalogue serves a live Work. */
  assertHealthy: () => Promise<void>;
}
