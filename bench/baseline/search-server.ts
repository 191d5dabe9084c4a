import type { estypes } from '@elastic/elasticsearch';
import { readSettings } from '../../libs/config/settings.ts';
import { createClient } from '../../libs/store/elasticsearch/client.ts';
import { WELLCOME } from '../../libs/presets/wellcome/index.ts';

export const settings = readSettings(process.env, WELLCOME, { cluster: true });
export const client = createClient(settings.cluster?.elasticsearch ?? { url: '' });

export const COLLECTIONS = ['addressables', 'articles', 'events', 'venues'] as const;
export type CollectionName = (typeof COLLECTIONS)[number];
export const getIndexName = (name: CollectionName): string =>
  `${settings.indexName}-baseline-${name}`;

/** Ids to filter by, and each value's JSON to aggregate on. */
const facetFields = Object.fromEntries(
  ['format', 'contributor', 'audience', 'interpretation', 'location', 'catchUp'].map((name) => [
    name,
    { type: 'keyword' } as const,
  ]),
);

const threeWays: estypes.MappingProperty = {
  type: 'text',
  fields: {
    stemmed: { type: 'text', analyzer: 'english' },
    shingles: { type: 'text', analyzer: 'shingles' },
  },
};

export const MAPPING: Pick<estypes.IndicesCreateRequest, 'settings' | 'mappings'> = {
  settings: {
    number_of_replicas: 0,
    analysis: {
      filter: { two_to_four: { type: 'shingle', min_shingle_size: 2, max_shingle_size: 4 } },
      analyzer: {
        shingles: {
          type: 'custom',
          tokenizer: 'standard',
          filter: ['lowercase', 'porter_stem', 'two_to_four'],
        },
      },
    },
  },
  mappings: {
    dynamic: false,
    properties: {
      display: { type: 'object', enabled: false },
      filter: { properties: { ...facetFields, slug: { type: 'keyword' } } },
      aggregatable: { properties: facetFields },
      times: { type: 'nested', properties: { start: { type: 'date' }, end: { type: 'date' } } },
      query: {
        properties: {
          ...Object.fromEntries(
            ['type', 'title', 'contributors', 'description', 'body'].map((name) => [
              name,
              threeWays,
            ]),
          ),
          names: { type: 'keyword' },
          linkedWorks: { type: 'keyword' },
          listed: { type: 'boolean' },
          publicationTime: { type: 'long' },
        },
      },
    },
  },
};
