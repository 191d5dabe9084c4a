import { isPage, type StoredRecord } from '../../addressables/record.ts';
import { FIELD_NAMES, getSources, SEARCH_FIELDS, type FieldName } from '../../search/fields.ts';
import type { Database } from './database.ts';
import type { Written } from './tables.ts';

/** One FTS5 table for each field. Format 2 has no `_works`, and holds those words in `_words`. */
export const TEXT_TABLES: Record<FieldName, string> = {
  text: '_words',
  works: '_works',
  heading: '_headings',
  spellings: '_spellings',
  workSpellings: '_work_spellings',
  titleSpellings: '_title_spellings',
};

const getColumns = (field: FieldName) => getSources(field).map(([source]) => source);

export function getTextIndexSchema(name: string): string {
  return FIELD_NAMES.map((field) => {
    const { unstemmed, isScored } = SEARCH_FIELDS[field];
    return `CREATE VIRTUAL TABLE ${name}${TEXT_TABLES[field]} USING fts5(
      ${getColumns(field).join()}, content = '', contentless_delete = 1,
      tokenize = '${unstemmed ? 'porter ascii' : 'ascii'}',
      detail = ${unstemmed || isScored ? 'full' : 'none'}
    );`;
  }).join('');
}

/** A table at a time, and in order of row: otherwise FTS5 would write a segment for each record. */
export function indexText(db: Database, name: string, written: Written<StoredRecord>[]): void {
  const inOrder = written.toSorted((a, b) => a.row - b.row);
  for (const field of FIELD_NAMES) {
    const table = name + TEXT_TABLES[field];
    const columns = getColumns(field);
    const insert = `INSERT INTO ${table} (rowid, ${columns.join()}) VALUES (?${', ?'.repeat(columns.length)})`;
    // A new record may reuse the row number of one that was deleted manually.
    for (const { row } of inOrder) db.run(`DELETE FROM ${table} WHERE rowid = ?`, row);
    for (const { row, value } of inOrder) {
      const texts = isPage(value) ? columns.map((column) => value.query[column] ?? '') : [];
      if (texts.some(Boolean)) db.run(insert, row, ...texts);
    }
  }
}
