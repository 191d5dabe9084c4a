import type { Searchable } from './searchable.ts';

export type FieldName =
  'text' | 'works' | 'heading' | 'spellings' | 'workSpellings' | 'titleSpellings';

export type SourceName = Exclude<keyof Searchable, 'names'>;

export interface SearchField {
  /** The parts of a record that it indexes, and how many times each one's words count. */
  sources: Partial<Record<SourceName, number>>;
  /** Set for a field of Porter stems with positions. Names the unstemmed field for its prefixes. */
  unstemmed?: FieldName;
  /** Otherwise a match adds no BM25 score, and the field is cheaper to index. */
  isScored?: boolean;
}

const OWN_TEXT = { title: 1, contributors: 1, description: 2, type: 1, format: 1, body: 1 };

/** Both stores derive their text indexes from this. A change needs a new FORMAT_VERSION. */
export const SEARCH_FIELDS: Record<FieldName, SearchField> = {
  text: { sources: OWN_TEXT, unstemmed: 'spellings', isScored: true },
  works: { sources: { works: 1 }, unstemmed: 'workSpellings' },
  heading: { sources: { title: 1, contributors: 1 }, unstemmed: 'titleSpellings', isScored: true },
  spellings: { sources: OWN_TEXT },
  workSpellings: { sources: { works: 1 } },
  titleSpellings: { sources: { title: 1 }, isScored: true },
};

export const FIELD_NAMES = Object.keys(SEARCH_FIELDS) as FieldName[];

export const getSources = (field: FieldName): [SourceName, number][] =>
  Object.entries(SEARCH_FIELDS[field].sources) as [SourceName, number][];
