import { randomUUID } from 'node:crypto';
import type { WorkCacheEntry } from '../../works/redirect-chain.ts';
import type { Failure, FailureTable, Table, WorkTable } from '../store.ts';
import type { Database } from './database.ts';
import { StoredRow } from './stored-row.ts';

export const IN_LIST = 'IN (SELECT value FROM json_each(?))';

export const tableSchema = (name: string): string => `
  CREATE TABLE IF NOT EXISTS ${name} (
    row INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, version TEXT NOT NULL, value TEXT NOT NULL
  );`;

export interface Written<Value> {
  row: number;
  key: string;
  value: Value;
  isNew: boolean;
}

export function createTable<Value>(
  db: Database,
  name: string,
  afterWrites?: (written: Written<Value>[]) => void,
): Table<Value> {
  return {
    async get(keys) {
      const rows = db.all<{ key: string; version: string; value: string }>(
        `SELECT key, version, value FROM ${name} WHERE key ${IN_LIST}`,
        JSON.stringify(keys),
      );
      const byKey = new Map(rows.map((row) => [row.key, row]));
      return keys.map((key) => {
        const row = byKey.get(key);
        return row && new StoredRow<Value>(row.version, row.value);
      });
    },

    put: async (writes) =>
      db.transaction(() => {
        const written: Written<Value>[] = [];
        const results = writes.map(({ key, value, version }) => {
          const old = db.get<{ row: number; version: string }>(
            `SELECT row, version FROM ${name} WHERE key = ?`,
            key,
          );
          if (old?.version !== version) return 'conflict';
          const newVersion = randomUUID();
          const { row } = db.get(
            `REPLACE INTO ${name} VALUES (?, ?, ?, ?) RETURNING row`,
            ...[old?.row ?? null, key, newVersion, JSON.stringify(value)],
          ) as { row: number };
          written.push({ row, key, value, isNew: !old });
          return { version: newVersion };
        });
        afterWrites?.(written);
        return results;
      }),
  };
}

export function createWorkTable(db: Database): WorkTable {
  return {
    ...createTable<WorkCacheEntry>(db, 'works'),
    async purge(checkedBefore) {
      db.run(`DELETE FROM works WHERE value ->> 'checkedAt' < ?`, checkedBefore);
    },
  };
}

/** Format 1 files have another table that is named `failures`. */
export function createFailureTable(db: Database): FailureTable {
  return {
    ...createTable<Failure>(db, 'failed_items'),
    list: async () =>
      db
        .all<{ value: string }>('SELECT value FROM failed_items')
        .map(({ value }) => JSON.parse(value) as Failure),
    remove: async (rows) =>
      db.transaction(() => {
        for (const { key, version } of rows)
          db.run('DELETE FROM failed_items WHERE key = ? AND version = ?', key, version);
      }),
  };
}
