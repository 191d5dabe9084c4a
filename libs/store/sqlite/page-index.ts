import { chunk } from 'es-toolkit/array';
import { isPage, type StoredRecord, type Summary } from '../../addressables/record.ts';
import { IndexMissingError, type Entry, type Fingerprint, type PageIndex } from '../store.ts';
import type { Database } from './database.ts';
import { createTable, IN_LIST, tableSchema, type Written } from './tables.ts';
import { indexText, TEXT_TABLES, getTextIndexSchema } from './text-index.ts';

/** Derived from the records. Each has a `row` column. */
const DERIVED_TABLES = ['_lists', '_mentions', '_members'];
/** Earlier formats had these too. */
const OBSOLETE_TABLES = ['_displays', '_views', '_spellings_terms', '_work_spellings_terms'];

const isTombstoneSql = (value: string) =>
  `iif(json_valid(${value}), ${value} ->> 'deleted' IS NOT NULL, FALSE)`;

/** Triggers, so that a manual INSERT, UPDATE or DELETE is versioned and reaches readers too. */
function getTriggersSql(name: string): string {
  const logWrite = (row: string, isDeleted: string) => `
    DELETE FROM ${name}_writes WHERE row = ${row};
    INSERT INTO ${name}_writes (row, isDeleted) VALUES (${row}, ${isDeleted});`;
  return `
    CREATE TRIGGER ${name}_on_insert AFTER INSERT ON ${name} BEGIN
      ${logWrite('new.row', isTombstoneSql('new.value'))}
    END;
    CREATE TRIGGER ${name}_on_update AFTER UPDATE OF key, value ON ${name} BEGIN
      UPDATE ${name} SET version = hex(randomblob(16)) WHERE row = new.row AND version = old.version;
      ${logWrite('new.row', isTombstoneSql('new.value'))}
    END;
    CREATE TRIGGER ${name}_on_delete AFTER DELETE ON ${name} BEGIN
      ${DERIVED_TABLES.map((table) => `DELETE FROM ${name}${table} WHERE row = old.row;`).join('')}
      ${logWrite('old.row', 'TRUE')}
    END;`;
}

/** `_lists` holds the members of `/all`, and `_members` those of every other collection. */
export const getPageIndexSchema = (name: string): string => `
  ${tableSchema(name)}
  CREATE TABLE ${name}_writes (
    writeNumber INTEGER PRIMARY KEY AUTOINCREMENT, row INTEGER UNIQUE, isDeleted INTEGER
  );
  CREATE TABLE ${name}_lists (row INTEGER PRIMARY KEY, key TEXT, type TEXT, time INTEGER);
  CREATE TABLE ${name}_mentions (kind TEXT, id TEXT, row INTEGER, PRIMARY KEY (kind, id, row)) WITHOUT ROWID;
  CREATE INDEX ${name}_mentioned_by ON ${name}_mentions (row);
  CREATE TABLE ${name}_members (
    row INTEGER, collection TEXT, key TEXT, type TEXT, time INTEGER, fields TEXT,
    UNIQUE (row, collection)
  );
  ${getTextIndexSchema(name)}
  ${getTriggersSql(name)}`;

export const getDropIndexSql = (name: string): string =>
  ['', '_writes', ...DERIVED_TABLES, ...OBSOLETE_TABLES, ...Object.values(TEXT_TABLES)]
    .map((suffix) => `DROP TABLE IF EXISTS ${name}${suffix};`)
    .join('');

/** A FROM clause for the rows that are not tombstones. Format 1 has no log of writes. */
export function getPageRowsSql(db: Database, name: string): string {
  return db.get('SELECT 1 FROM sqlite_schema WHERE name = ?', `${name}_writes`)
    ? `${name} CROSS JOIN ${name}_writes USING (row) WHERE NOT isDeleted`
    : `${name} WHERE NOT ${isTombstoneSql('value')}`;
}

export const getMentioningRowsSql = (
  name: string,
  kind: 'work' | 'use' | 'name' | 'lang',
): string => `(SELECT row FROM ${name}_mentions WHERE kind = '${kind}' AND id ${IN_LIST})`;

export function createPageIndex(db: Database, name: string): PageIndex {
  // In this order, the index of keys can stand in for the records, which are large.
  const WITH_WRITES = `${name} CROSS JOIN ${name}_writes USING (row)`;

  function assertExists(): void {
    if (!db.get('SELECT 1 FROM indexes WHERE name = ?', name)) throw new IndexMissingError();
  }

  function derive({ row, key, value: record }: Written<StoredRecord>): void {
    for (const table of DERIVED_TABLES) db.run(`DELETE FROM ${name}${table} WHERE row = ?`, row);
    if (!isPage(record)) return;
    const { query, source } = record;
    const mentions = [
      ...query.linkedWorks.map((id) => ['work', id]),
      ...source.uses.map(({ id }) => ['use', id]),
      ...query.names.map((id) => ['name', id]),
      ...(query.lang ? [['lang', query.lang]] : []),
      ...(query.hasOddLinks ? [['odd', '']] : []),
    ];
    db.run(
      `INSERT OR IGNORE INTO ${name}_mentions SELECT value ->> 0, value ->> 1, ? FROM json_each(?)`,
      row,
      JSON.stringify(mentions),
    );
    const common = [key, query.type, query.publicationTime];
    if (query.listed) db.run(`INSERT INTO ${name}_lists VALUES (?, ?, ?, ?)`, row, ...common);
    const insertMember = `INSERT INTO ${name}_members VALUES (?, ?, ?, ?, ?, ?)`;
    for (const [collection, fields] of Object.entries(query.lists ?? {}))
      db.run(insertMember, row, collection, ...common, JSON.stringify(fields));
  }

  const table = createTable<StoredRecord>(db, name, (written) => {
    written.forEach(derive);
    indexText(db, name, written);
  });
  return {
    async get(keys) {
      assertExists();
      return table.get(keys);
    },
    async put(writes) {
      assertExists();
      return table.put(writes);
    },
    refresh: async () => assertExists(),
    entries: async () =>
      db.column<Entry>(
        `json_object('key', key, 'version', version, 'writeNumber', writeNumber,
           'isDeleted', json(iif(isDeleted, 'true', 'false')))`,
        WITH_WRITES,
      ),
    async fingerprint() {
      const { entries, sum } = db.get(
        `SELECT count(*) AS entries, total(writeNumber) AS sum FROM ${WITH_WRITES}`,
      ) as Fingerprint;
      return { entries, sum };
    },
    keys: async () => db.column<string>('key', getPageRowsSql(db, name)),

    async *summaries({ citing, using, withOddLinks } = {}) {
      const conditions = ['TRUE'];
      if (citing) conditions.push(`row IN ${getMentioningRowsSql(name, 'work')}`);
      if (using) conditions.push(`row IN ${getMentioningRowsSql(name, 'use')}`);
      if (withOddLinks)
        conditions.push(`row IN (SELECT row FROM ${name}_mentions WHERE kind = 'odd')`);
      // Found once: filtering again for each batch would take quadratic time.
      const rows = db.column(
        'row',
        `${name} WHERE ${conditions.join(' AND ')}`,
        ...[citing, using].flatMap((ids) => (ids ? JSON.stringify(ids) : [])),
      );
      rows.sort((a, b) => a - b);
      for (const batch of chunk(rows, 1000)) {
        yield db
          .all<{ key: string; summary: string }>(
            `SELECT key, iif(json_valid(value),
               json_remove(value, '$.query.body', '$.query.lists', '$.displays'), '{}') AS summary
             FROM ${name} WHERE row ${IN_LIST} AND NOT ${isTombstoneSql('value')}`,
            JSON.stringify(batch),
          )
          .map(({ key, summary }) => ({ ...(JSON.parse(summary) as Summary), key }));
      }
    },

    async purgeTombstones(syncedBefore) {
      db.run(
        `DELETE FROM ${name} WHERE row IN (SELECT row FROM ${name}_writes WHERE isDeleted)
         AND value ->> 'syncedAt' < ?`,
        syncedBefore,
      );
    },
  };
}
