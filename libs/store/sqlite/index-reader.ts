import { chunk, mapValues } from 'es-toolkit';
import type { ListValues } from '../../search/list-query.ts';
import type { Database } from './database.ts';
import { getMentioningRowsSql } from './page-index.ts';
import { IN_LIST } from './tables.ts';
import { TextSearch } from './text-search.ts';

/** So that a large collection's JSON is never in memory all at once. */
const ROWS_PER_READ = 500;

/** What one collection's lists filter, count and sort a record by. */
export interface Member extends Omit<ListValues, 'isListed'> {
  row: number;
  key: string;
  publicationTime: number;
  /** It is in the lists of `/all`. */
  isListed: boolean;
}

type MemberRow = [number, string, string, number, 0 | 1, ListValues | null];

/** One connection's in-memory view of an index. Counting facets in SQL is several times slower. */
export class IndexReader {
  readonly name: string;
  readonly text: TextSearch;
  /** Exceeds every row number. */
  rowLimit = 0;
  readonly #db: Database;
  readonly #members = new Map<string, Member[]>();
  /** Most members share their filter values, so each is kept once. */
  readonly #strings = new Map<string, string>();
  #lastWrite = 0;

  constructor(db: Database, name: string) {
    this.#db = db;
    this.name = name;
    this.text = new TextSearch(db, name);
  }

  /** Applies every write since the last call, by any process. Call it at the start of each read. */
  catchUp(): void {
    const writes = this.#db.column<[row: number, writeNumber: number]>(
      'json_array(row, writeNumber)',
      `${this.name}_writes WHERE writeNumber > ?`,
      this.#lastWrite,
    );
    if (writes.length === 0) return;
    const changed = new Set(writes.map(([row]) => row));
    for (const [collection, members] of this.#members) {
      const unchanged = members.filter(({ row }) => !changed.has(row));
      this.#members.set(collection, unchanged.concat(this.#readMembers(collection, [...changed])));
    }
    this.text.clearCache();
    for (const [row, writeNumber] of writes) {
      this.rowLimit = Math.max(this.rowLimit, row + 1);
      this.#lastWrite = Math.max(this.#lastWrite, writeNumber);
    }
  }

  getMembers(collection: string): Member[] {
    return this.#members.getOrInsertComputed(collection, () =>
      this.#readMembers(collection, this.#db.column('row', `${this.name}_writes`)),
    );
  }

  findMentioningRows(kind: 'work' | 'name' | 'lang', ids: string[]): number[] {
    if (ids.length === 0) return [];
    return this.#db.column('row', getMentioningRowsSql(this.name, kind), JSON.stringify(ids));
  }

  #readMembers(collection: string, rows: number[]): Member[] {
    const intern = (texts: string[]) => texts.map((text) => this.#strings.getOrInsert(text, text));
    const values = `json_array(row, key, type, time, row IN (SELECT row FROM ${this.name}_lists), json(fields))`;
    const table =
      collection === 'all'
        ? `(SELECT *, 'all' AS collection, NULL AS fields FROM ${this.name}_lists)`
        : `${this.name}_members`;
    const members = `${table} WHERE collection = ? AND row ${IN_LIST}`;
    return chunk(rows, ROWS_PER_READ).flatMap((part) =>
      this.#db
        .column<MemberRow>(values, members, collection, JSON.stringify(part))
        .map(([row, key, type, publicationTime, isListed, fields]) => ({
          row,
          key,
          publicationTime,
          isListed: isListed === 1,
          terms: mapValues({ type: [type], ...fields?.terms }, intern),
          buckets: mapValues(fields?.buckets ?? {}, intern),
          spans: fields?.spans ?? {},
        })),
    );
  }
}
