import { randomBytes } from 'node:crypto';
import { getRecordPaths } from '../record-paths.ts';
import {
  IndexMissingError,
  type Displayed,
  type IndexInfo,
  type IndexLabel,
  type Store,
} from '../store.ts';
import type { Database } from './database.ts';
import { IndexReader } from './index-reader.ts';
import { countWords, readList, runProbe } from './list.ts';
import {
  createPageIndex,
  getDropIndexSql,
  getPageRowsSql,
  getPageIndexSchema,
} from './page-index.ts';
import { createFailureTable, createTable, createWorkTable, tableSchema } from './tables.ts';

/** Closing the store closes the database. */
export function createSqliteStore(db: Database): Store {
  db.exec(`
    CREATE TABLE IF NOT EXISTS indexes (
      name TEXT PRIMARY KEY, format INTEGER, repository TEXT, isLive INTEGER
    );
    ${tableSchema('works')} ${tableSchema('notes')} ${tableSchema('failed_items')}`);

  const findLive = () => db.get<IndexInfo>('SELECT name FROM indexes WHERE isLive')?.name;

  function getLiveName(): string {
    const name = findLive();
    if (!name) throw new IndexMissingError();
    return name;
  }

  let reader: IndexReader | undefined;
  function getReader(): IndexReader {
    const name = getLiveName();
    if (reader?.name !== name) reader = new IndexReader(db, name);
    reader.catchUp();
    return reader;
  }

  function create({ format, repository }: IndexLabel, isLive: boolean): string {
    const name = `pages_${randomBytes(6).toString('hex')}`;
    db.exec(getPageIndexSchema(name));
    db.run('INSERT INTO indexes VALUES (?, ?, ?, ?)', name, format, repository, Number(isLive));
    return name;
  }

  const countRows = (table: string) =>
    db.get<{ total: number }>(`SELECT count(*) AS total FROM ${table}`)?.total ?? 0;

  return {
    prepare: async (label) =>
      !findLive() && db.transaction(() => !findLive() && Boolean(create(label, true))),
    indexes: async () =>
      db
        .all<IndexInfo>('SELECT * FROM indexes')
        .map((index) => ({ ...index, isLive: Boolean(index.isLive) })),
    index: (name) => createPageIndex(db, name),
    createIndex: async (label) => db.transaction(() => create(label, false)),

    promote: async (name) =>
      db.transaction(() => {
        if (!db.get('SELECT 1 FROM indexes WHERE name = ?', name)) throw new IndexMissingError();
        db.run('UPDATE indexes SET isLive = (name = ?)', name);
      }),

    dropIndex: async (name) =>
      db.transaction(() => {
        if (db.get('DELETE FROM indexes WHERE name = ? AND NOT isLive RETURNING name', name))
          db.exec(getDropIndexSql(name));
      }),

    works: createWorkTable(db),
    failures: createFailureTable(db),
    notes: createTable(db, 'notes'),

    async getDisplays(keys, collection = 'all') {
      const names = getRecordPaths(collection).display.map((name) => JSON.stringify(name));
      const path = `$.${names.join('.')}`;
      const sql = `SELECT value ->> '$.source.prismicType' AS prismicType, value ->> ?2 AS json
        FROM ${getLiveName()} WHERE key = ?1 AND json_valid(value) AND json IS NOT NULL`;
      return keys.map((key) => db.get<Displayed>(sql, key, path));
    },
    list: async (query) => readList(getReader(), query),
    async probe(probes) {
      const index = getReader();
      return probes.map((probe) => runProbe(index, probe));
    },
    countWords: async (scope, field, limit) => countWords(getReader(), scope, field, limit),
    count: async () => ({
      addressables: countRows(getPageRowsSql(db, getLiveName())),
      works: countRows('works'),
    }),
    check: async () => db.check(),
    close: async () => db.close(),
  };
}
