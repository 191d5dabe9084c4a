import { mkdirSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { LRUCache } from 'lru-cache';
import {
  translateError,
  translateOpenError,
  getErrorKind,
  LOCK_WAIT_MS,
  toFullDiskError,
} from './errors.ts';

/** With less, a batch of pages may not fit, though small writes still do. */
const MIN_FREE_BYTES = 4 * 1024 * 1024;

type Value = string | number | Buffer | null;

export interface DatabaseFile {
  directory: string;
  name: string;
}

/** One connection to embedded mode's file. Several threads and processes may have it open. */
export interface Database {
  all<Row>(sql: string, ...values: Value[]): Row[];
  get<Row>(sql: string, ...values: Value[]): Row | undefined;
  /** One value from each row. They come as one JSON array, since the driver is slow to give rows. */
  column<Item = number>(value: string, from: string, ...values: Value[]): Item[];
  run(sql: string, ...values: Value[]): void;
  exec(sql: string): void;
  /** Takes the write lock at once, so that what `change` reads still holds when it writes. */
  transaction<Result>(change: () => Result): Result;
  /** Every statement in `read` sees the file as the first one did. */
  snapshot(read: () => unknown): Promise<unknown>;
  /** Throws if the disk is full. */
  check(): void;
  close(): void;
}

function connect(directory: string, path: string): DatabaseSync {
  mkdirSync(directory, { recursive: true });
  const db = new DatabaseSync(path, { timeout: LOCK_WAIT_MS });
  for (const deadline = performance.now() + LOCK_WAIT_MS; ;) {
    try {
      db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
      return db;
    } catch (error) {
      // When two connections switch a new file to WAL at once, SQLite refuses one without waiting.
      if (getErrorKind(error) === 'busy' && performance.now() < deadline) continue;
      db.close();
      throw error;
    }
  }
}

export function openDatabase({ directory, name }: DatabaseFile): Database {
  const path = join(directory, `${name}.sqlite`);
  let db: DatabaseSync;
  try {
    db = connect(directory, path);
  } catch (error) {
    throw translateOpenError(error, path);
  }

  function use<Result>(call: () => Result): Result {
    try {
      return call();
    } catch (error) {
      throw translateError(error, path);
    }
  }

  const statements = new LRUCache<string, StatementSync>({
    max: 200,
    memoMethod: (sql) => db.prepare(sql),
  });
  const exec = (sql: string) => void use(() => db.exec(sql));
  const get = <Row>(sql: string, ...values: Value[]) =>
    use(() => statements.memo(sql).get(...values) as Row | undefined);

  function rollBack(error: unknown): never {
    // After some errors, SQLite has already done so.
    if (db.isOpen && db.isTransaction) exec('ROLLBACK');
    throw error;
  }

  return {
    all: <Row>(sql: string, ...values: Value[]) =>
      use(() => statements.memo(sql).all(...values) as Row[]),
    get,
    column<Item>(value: string, from: string, ...values: Value[]) {
      const sql = `SELECT json_group_array(${value}) AS items FROM ${from}`;
      return JSON.parse(get<{ items: string }>(sql, ...values)?.items ?? '[]') as Item[];
    },
    // The driver's `run` throws if the last row id is past 2^53, as FTS5's own can be.
    run: get,
    exec,
    transaction(change) {
      exec('BEGIN IMMEDIATE');
      try {
        const result = change();
        exec('COMMIT');
        return result;
      } catch (error) {
        return rollBack(error);
      }
    },
    async snapshot(read) {
      exec('BEGIN');
      try {
        const result = await read();
        exec('COMMIT');
        return result;
      } catch (error) {
        return rollBack(error);
      }
    },
    check() {
      let disk;
      try {
        disk = statfsSync(path);
      } catch (error) {
        throw translateOpenError(error, path);
      }
      if (disk.bavail * disk.bsize < MIN_FREE_BYTES) throw toFullDiskError(path);
    },
    close: () => db.close(),
  };
}
