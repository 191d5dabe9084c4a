import { hash } from 'node:crypto';
import { difference, mapKeys, mapValues, uniq } from 'es-toolkit';
import { createAddressableSchemas } from '../addressables/addressable-schema.ts';
import type { RecordRules } from '../addressables/to-records.ts';
import { createAllCollection } from '../collections/all.ts';
import type { Collection } from '../collections/collection.ts';
import { VERSION } from '../version.ts';
import { toWorkLinkRules } from '../works/work-link-rules.ts';
import { replaceHosts } from '../works/work-link.ts';
import type { CatalogueConfig, Config } from './types.ts';

/** A configuration with its defaults applied, and the values that derive from it. */
export interface Site extends RecordRules {
  catalogue: CatalogueConfig;
  translations: Config['translations'];
  /** `/all` is first. */
  collections: [Collection, ...Collection[]];
  addressableSchemas: ReturnType<typeof createAddressableSchemas>;
  /** The Prismic types that have records, and the other types that records copy from. */
  indexedTypes: string[];
  linkedTypes: string[];
  /** For Prismic's `fetchLinks`. */
  linkedFields: string[];
  /** Changes with the release or the configuration, when a document may give a different record. */
  transformId: string;
}

/** `workLinkHosts` replaces the hosts in `catalogue.workUrl`. `config.sourceText` is its file's text. */
export function resolveSite(
  config: Config & { sourceText?: string },
  workLinkHosts?: string[],
): Site {
  const { catalogue, contentRules = {}, timeZone = 'UTC' } = config;
  const translations =
    config.translations && mapKeys(config.translations, (_texts, lang) => lang.toLowerCase());
  const contentTypes = new Map(Object.entries(config.contentTypes));
  const ownRules = toWorkLinkRules(catalogue);
  const workLinks = workLinkHosts ? replaceHosts(ownRules, workLinkHosts) : ownRules;
  const addressableSchemas = createAddressableSchemas(contentTypes);

  const filterContext = { workLinks, timeZone, exampleWorkId: catalogue.exampleWorkId };
  const collections = [
    createAllCollection(contentTypes, addressableSchemas.union),
    ...(config.collections ?? []),
  ].map((collection): Collection => ({
    ...collection,
    filters: mapValues(collection.filters, (filter) =>
      typeof filter === 'function' ? filter(filterContext) : filter,
    ),
  })) as Site['collections'];
  const contents = collections.flatMap(({ name, content }) =>
    content ? { name, ...content } : [],
  );

  const indexedTypes = uniq([
    ...contentTypes.keys(),
    ...contents.flatMap(({ prismicTypes }) => prismicTypes),
  ]);
  const linkedFields = uniq([
    ...contentTypes
      .values()
      .flatMap(({ formatType }) => (formatType ? [`${formatType}.title`] : [])),
    ...[...contentTypes.values(), ...contents].flatMap(
      (declaration) => declaration.linkedFields ?? [],
    ),
  ]);
  const copiedTypes = [
    ...linkedFields.map((field) => field.replace(/\..*/, '')),
    ...contents.flatMap(({ wholeTypes = [] }) => wholeTypes),
  ];
  const serialized = JSON.stringify([VERSION, config, workLinks], (_key, value: unknown) =>
    typeof value === 'function' || value instanceof RegExp ? String(value) : value,
  );
  return {
    contentTypes,
    contents,
    contentRules,
    workLinks,
    catalogue,
    translations,
    collections,
    addressableSchemas,
    indexedTypes,
    linkedTypes: difference(uniq(copiedTypes), indexedTypes),
    linkedFields,
    transformId: hash('sha1', serialized),
  };
}
