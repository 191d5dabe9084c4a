import { mapValues } from 'es-toolkit';
import type { PageRecord, StoredRecord } from '../../addressables/record.ts';

/** Converts documents to a table's values. */
export interface Encoding<Value> {
  /** A `_source` field that reads omit. */
  addedField?: string;
  fromSource?(source: object): Value;
}

export interface PageSource extends Partial<PageRecord> {
  /** Format 2 stored `displays` here, in base64. */
  displaysJson?: Record<string, string>;
}

export function decodePage({ displaysJson, ...page }: PageSource): Partial<PageRecord> {
  if (!displaysJson) return page;
  const displays = mapValues(displaysJson, (text) => Buffer.from(text, 'base64').toString());
  return { displays, ...page };
}

export const PAGE_ENCODING: Encoding<StoredRecord> = {
  // Format 2's second copy of `display`.
  addedField: 'displayJson',
  fromSource: (source) => decodePage(source) as StoredRecord,
};
