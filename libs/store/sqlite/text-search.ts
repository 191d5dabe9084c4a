import { LRUCache } from 'lru-cache';
import { getSources, SEARCH_FIELDS, type FieldName } from '../../search/fields.ts';
import {
  getFormWeights,
  type Match,
  type MatchTerm,
  type WordCounts,
} from '../../search/search.ts';
import type { Database } from './database.ts';
import { TEXT_TABLES } from './text-index.ts';

const CACHE_BYTES = 24 * 1024 * 1024;
const ENTRY_BYTES = 400;
/** `bm25()` costs 1 µs a row. Past this many rows, a match's commonest forms add no score. */
const MAX_SCORED_ROWS = 60_000;
/** Scores are read as integers, which are much faster to serialize. */
const SCORE_SCALE = 1e12;

/** The rows that have one word, phrase or prefix in one field, ascending. */
type Postings = Uint32Array;

// Forms hold no quotes, and quoting keeps OR, NOT and NEAR as words.
const toPhrase = (form: string) => `"${form}"`;

/** Matches and scores rows with FTS5, a form at a time. Common words recur, so results are cached. */
export class TextSearch {
  readonly #db: Database;
  readonly #name: string;
  readonly #tables: Set<string>;
  readonly #cache = new LRUCache<string, Postings | Float32Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ byteLength }, key) => ENTRY_BYTES + 2 * key.length + byteLength,
  });

  constructor(db: Database, name: string) {
    this.#db = db;
    this.#name = name;
    this.#tables = new Set(db.column<string>('name', 'sqlite_schema'));
  }

  /** Call it after any write. */
  clearCache(): void {
    this.#cache.clear();
  }

  /** Returns 1 for each row below `rowLimit` that matches, and 0 for the others. */
  findMatches({ fields, terms, minTerms }: Match, rowLimit: number): Uint8Array {
    const isMatch = new Uint8Array(rowLimit);
    const termCounts = new Uint8Array(rowLimit);
    const lastTerms = new Int8Array(rowLimit).fill(-1);
    for (const [index, term] of terms.entries()) {
      // If every term is required, the search ends when no row has all of them so far.
      let canMatch = minTerms < terms.length;
      for (const postings of this.#readTerm(fields, term)) {
        for (let n = 0; n < postings.length; n++) {
          const row = postings[n] as number;
          if (lastTerms[row] === index) continue;
          lastTerms[row] = index;
          const count = ++(termCounts[row] as number);
          if (count > index) canMatch = true;
          if (count >= minTerms) isMatch[row] = 1;
        }
      }
      if (!canMatch) break;
    }
    return isMatch;
  }

  /** Adds `weight` times the match's BM25 score to `scores`, for the rows set in `isMatch`. */
  addScores(
    { fields, terms }: Match,
    weight: number,
    isMatch: Uint8Array,
    scores: Float64Array,
  ): void {
    const forms = fields
      .filter((field) => SEARCH_FIELDS[field].isScored)
      .flatMap((field) =>
        [...getFormWeights(terms)].map(([form, formWeight]) => {
          return { field, form, formWeight, postings: this.#readRows(field, toPhrase(form)) };
        }),
      )
      .filter(({ postings }) => postings.length > 0)
      .sort((a, b) => a.postings.length - b.postings.length);
    let rowCount = 0;
    for (const [index, { field, form, formWeight, postings }] of forms.entries()) {
      if ((rowCount += postings.length) > MAX_SCORED_ROWS && index > 0) return;
      const formScores = this.#readScores(field, toPhrase(form));
      for (let n = 0; n < postings.length; n++) {
        const row = postings[n] as number;
        if (isMatch[row])
          (scores[row] as number) += weight * formWeight * (formScores[n] as number);
      }
    }
  }

  /** Counts the words of an unstemmed `field` in the rows set in `isIncluded`. */
  countWords(field: FieldName, isIncluded: Uint8Array, limit: number): WordCounts {
    const table = this.#name + TEXT_TABLES[field];
    const instances = `temp.${table}_instances`;
    this.#db.exec(
      `CREATE VIRTUAL TABLE IF NOT EXISTS ${instances} USING fts5vocab(main, ${table}, instance)`,
    );
    const counts = this.#db.column<[string, number]>(
      'json_array(term, total)',
      `(SELECT term, count(*) AS total FROM ${instances} WHERE substr(?, doc + 1, 1) = x'01'
        GROUP BY term ORDER BY total DESC LIMIT ?)`,
      Buffer.from(isIncluded),
      limit,
    );
    return { counts, isComplete: counts.length < limit };
  }

  #readTerm(fields: FieldName[], { forms, prefix }: MatchTerm): Postings[] {
    return fields.flatMap((field) => [
      ...forms.map((form) => this.#readRows(field, toPhrase(form))),
      ...(prefix
        ? [this.#readRows(SEARCH_FIELDS[field].unstemmed ?? field, `${toPhrase(prefix)}*`)]
        : []),
    ]);
  }

  #readRows(field: FieldName, expression: string): Postings {
    return this.#readCached(`rows ${field} ${expression}`, () => {
      const table = this.#name + TEXT_TABLES[field];
      const hasTable = this.#tables.has(table);
      return new Uint32Array(hasTable ? this.#db.column('rowid', `${table}(?)`, expression) : []);
    });
  }

  /** In the same order as the rows. */
  #readScores(field: FieldName, expression: string): Float32Array {
    return this.#readCached(`scores ${field} ${expression}`, () => {
      const table = this.#name + TEXT_TABLES[field];
      const weights = getSources(field).map(([, weight]) => weight);
      // LIMIT keeps bm25() out of the aggregate, where it cannot run.
      const scored = `(SELECT CAST(-bm25(${table}, ${weights.join()}) * ${SCORE_SCALE} AS INTEGER) AS score
        FROM ${table}(?) LIMIT -1)`;
      const scores = this.#db.column('score', scored, expression);
      return new Float32Array(scores.map((score) => score / SCORE_SCALE));
    });
  }

  #readCached<Value extends Postings | Float32Array>(key: string, read: () => Value): Value {
    let value = this.#cache.get(key) as Value | undefined;
    if (!value) this.#cache.set(key, (value = read()));
    return value;
  }
}
