import { uniq } from 'es-toolkit';
import type { TSchema } from 'typebox';
import type { ContentTypes } from '../addressables/content-type.ts';
import type { CollectionConfig } from './collection.ts';
import { LINKED_WORK, createTermFilter } from './filters.ts';

export function createAllCollection(contentTypes: ContentTypes, schema: TSchema): CollectionConfig {
  const labels = uniq([...contentTypes.values()].map(({ label }) => label));
  const hasVariants = contentTypes.values().some(({ variants }) => variants);
  return {
    name: 'all',
    schema,
    summary: 'Search pages, or list those that link to a Work',
    description: 'In order of relevance with a `query`, and otherwise newest first.',
    byId: {
      summary: 'One page, with previews of the Works that it links to',
      description:
        'A Prismic id, alone or as `{id}.{prismicType}`.' +
        (hasVariants ? ' A tour may add `.audio` or `.bsl`.' : ''),
      example: 'Z-FyfxEAACIAwNl_',
    },
    filters: {
      linkedWork: LINKED_WORK,
      type: createTermFilter('type', {
        description: 'Pages of any of these types.',
        accepts: labels,
      }),
      lang: createTermFilter('lang', {
        description: 'Pages in any of these Prismic locales, in any letter case.',
        accepts: {
          expected: 'locales such as fr-fr',
          read: (text) => (/^[\w-]{2,35}$/.test(text) ? text.toLowerCase() : undefined),
        },
      }),
    },
    defaultSorts: () => [{ field: 'publicationTime', order: 'desc' }],
  };
}
