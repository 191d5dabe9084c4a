import type { estypes } from '@elastic/elasticsearch';
import { mapValues, pickBy } from 'es-toolkit';
import type { ListValues } from '../../search/list-query.ts';
import type { Content } from '../../collections/collection.ts';

type Mapping = estypes.MappingProperty;

/** Nested, so that a start and an end are tested on the same span. The record has a flat copy. */
const SPANS: Mapping = {
  type: 'nested',
  include_in_root: true,
  properties: { start: { type: 'long' }, end: { type: 'long' } },
};

/** Maps each collection's `ListValues`, from the fields that it declares. */
export function createListMappings(contents: (Content & { name: string })[]): Mapping {
  return {
    properties: Object.fromEntries(
      contents.map((content) => [content.name, createListMapping(content)]),
    ),
  };
}

function createListMapping({ fields }: Content): Mapping {
  function group(kinds: string[], mapping: Mapping): Mapping {
    const declared = pickBy(fields, ({ kind }) => kinds.includes(kind));
    return { properties: mapValues(declared, () => mapping) };
  }
  return {
    properties: {
      isListed: { type: 'boolean' },
      terms: group(['terms', 'labelled'], { type: 'keyword', doc_values: false }),
      buckets: group(['labelled'], { type: 'keyword', index: false }),
      spans: group(['spans'], SPANS),
    },
  };
}

export const getListFieldPath = (
  collection: string,
  group: keyof ListValues,
  field?: string,
): string => `query.lists.${collection}.${group}${field ? `.${field}` : ''}`;
