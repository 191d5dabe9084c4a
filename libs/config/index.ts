// The public interface for configuration files and presets: `content-api/config`.
import type { Config } from './types.ts';

/** Adds types to a configuration, and changes nothing. */
export function defineConfig(config: Config): Config {
  return config;
}

export type * from './types.ts';
export {
  Type,
  type Static,
  type TLiteral,
  type TObject,
  type TSchema,
  type TString,
} from 'typebox';
export { NullableText, type Addressable } from '../addressables/addressable.ts';
export type { ContentType, Page } from '../addressables/content-type.ts';
export type { ContentRules } from '../addressables/own-content.ts';
export { parseDay, type Day } from '../collections/calendar.ts';
export type { CollectionConfig, Entry, ListParams, Source } from '../collections/collection.ts';
export { createLabelField } from '../collections/fields.ts';
export {
  DAY_FORMAT,
  LINKED_WORK,
  createTermFilter,
  publishedOn,
  type Filter,
} from '../collections/filters.ts';
export { followEach, type Follow, type Linked } from '../content/linked-documents.ts';
export { UnavailableError } from '../errors.ts';
export * from '../prismic/document.ts';
export type { Order, Sort, Span } from '../search/list-query.ts';
export { all, anyOf, not, type Predicate, type Window } from '../search/predicate.ts';
export { toWorkLinkRules } from '../works/work-link-rules.ts';
