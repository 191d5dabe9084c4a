import type { estypes } from '@elastic/elasticsearch';
import { TEXT_ANALYSIS, TEXT_FIELDS } from './text-mappings.ts';

export type Definition = Pick<estypes.IndicesCreateRequest, 'settings' | 'mappings'>;

const common: estypes.IndicesIndexSettings = {
  // Workers refresh after they write. This shows other writes to the poll, and is Serverless's minimum.
  refresh_interval: '5s',
};

const keyword = { type: 'keyword' } as const;

export const createPagesDefinition = (lists: estypes.MappingProperty): Definition => ({
  settings: {
    ...common,
    analysis: TEXT_ANALYSIS,
  },
  mappings: {
    dynamic: false,
    properties: {
      display: { type: 'object', enabled: false },
      displays: { type: 'object', enabled: false },
      query: {
        properties: {
          key: keyword,
          ...TEXT_FIELDS,
          linkedWorks: keyword,
          hasOddLinks: { type: 'boolean' },
          listed: { type: 'boolean' },
          publicationTime: { type: 'long' },
          lang: keyword,
          lists,
        },
      },
      source: {
        properties: {
          links: { type: 'object', enabled: false },
          uses: { properties: { id: keyword } },
        },
      },
      deleted: { type: 'boolean' },
      syncedAt: { type: 'long' },
    },
  },
});

/** The Work cache, failures and metadata. */
export const STATE: Definition = {
  settings: common,
  mappings: {
    dynamic: false,
    properties: {
      finding: { type: 'object', enabled: false },
      checkedAt: { type: 'long' },
      failedAt: { type: 'long' },
    },
  },
};
