import type { estypes } from '@elastic/elasticsearch';
import { FIELD_NAMES, getSources, SEARCH_FIELDS, type FieldName } from '../../search/fields.ts';

/** Text arrives folded, with a space between words. */
export const TEXT_ANALYSIS: estypes.IndicesIndexSettingsAnalysis = {
  analyzer: {
    english_words: {
      type: 'custom',
      tokenizer: 'whitespace',
      filter: ['lowercase', 'porter_stem'],
    },
    written_words: { type: 'custom', tokenizer: 'whitespace', filter: ['lowercase'] },
  },
};

function toFieldMapping(field: FieldName): estypes.MappingTextProperty {
  const { unstemmed, isScored = false } = SEARCH_FIELDS[field];
  if (unstemmed) return { type: 'text', analyzer: 'english_words', norms: isScored };
  return {
    type: 'text',
    analyzer: 'written_words',
    norms: isScored,
    index_options: isScored ? 'freqs' : 'docs',
    // For the vocabulary's terms aggregation. Unlike doc values, it costs nothing to index.
    fielddata: true,
  };
}

function createTextMappings(): Record<string, estypes.MappingProperty> {
  const mappings: Record<string, estypes.MappingTextProperty | estypes.MappingKeywordProperty> = {
    names: { type: 'keyword', ignore_above: 1000 },
    type: { type: 'keyword' },
    ...Object.fromEntries(FIELD_NAMES.map((field) => [field, toFieldMapping(field)])),
  };
  for (const field of FIELD_NAMES) {
    for (const [source, weight] of getSources(field).filter(([name]) => name !== field)) {
      const mapping = (mappings[source] ??= { type: 'text', index: false });
      // A second copy doubles the words' frequency, with no query clause of its own.
      const copies = Array<string>(SEARCH_FIELDS[field].isScored ? weight : 1).fill(
        `query.${field}`,
      );
      mapping.copy_to = [mapping.copy_to ?? [], copies].flat();
    }
  }
  return mappings;
}

/** Under `query`. */
export const TEXT_FIELDS = createTextMappings();
