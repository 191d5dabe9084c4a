import distance from 'damerau-levenshtein';
import { stemmer } from 'stemmer';
import type { Term } from './query.ts';
import type { WordCounts } from './search.ts';

/** About 25 MB. Past it, the rarest words can be found but are not offered as corrections. */
export const MAX_VOCABULARY_WORDS = 200_000;
/** Longer words are omitted. */
export const MAX_WORD_LENGTH = 40;
const BUCKET_PREFIX_LENGTH = 3;

/** One bit for each letter. An edit adds at most one bit, and removes at most one. */
function computeSignature(word: string): number {
  let signature = 0;
  for (let n = 0; n < word.length; n++) signature |= 1 << (word.charCodeAt(n) % 32);
  return signature;
}

function hasAtMostBits(bits: number, max: number): boolean {
  for (let n = 0; n < max; n++) bits &= bits - 1;
  return bits === 0;
}

/** The unstemmed words of the listed pages, with the number of pages that have each. */
export class Vocabulary {
  /** False if a word that a listed page had when this was loaded may be missing. */
  readonly isComplete: boolean;
  /** The sum of the counts, which is proportional to the cost of loading it. */
  readonly postingCount: number = 0;
  readonly #counts = new Map<string, number>();
  readonly #titleWords: Set<string>;
  readonly #byPrefix = new Map<string, string[]>();
  readonly #byLength = new Map<number, { words: string[]; signatures: number[] }>();

  constructor(fields: WordCounts[], titles: WordCounts) {
    for (const [word, count] of fields.flatMap(({ counts }) => counts)) {
      this.postingCount += count;
      if (word.length <= MAX_WORD_LENGTH) this.#add(word, count);
    }
    this.#titleWords = new Set(titles.counts.map(([word]) => word));
    this.isComplete =
      this.#counts.size < MAX_VOCABULARY_WORDS &&
      [...fields, titles].every(({ isComplete }) => isComplete);
  }

  has(word: string): boolean {
    return this.#counts.has(word);
  }

  hasTitleWord(word: string): boolean {
    return this.#titleWords.has(word);
  }

  /** Whether it has `word`, or another with the same stem. */
  hasStem(word: string): boolean {
    if (this.has(word)) return true;
    if (word.length < 2) return false;
    const stem = stemmer(word);
    // Only a stem's last letter can differ from its words: "happi" for "happy".
    const prefix = stem.replace(/(?<=..)[eil]$/, '');
    return this.#findByPrefix(prefix).some((other) => stemmer(other) === stem);
  }

  /** Whether it has any form of `term`, or any word with the same stem. */
  hasTerm({ spellings, joined }: Term): boolean {
    return [...spellings, ...joined].some((form) => this.hasStem(form));
  }

  /** The longer words that start with `prefix`: those in titles first, then the commonest. */
  findCompletions(prefix: string): string[] {
    const isInTitle = (word: string) => Number(this.#titleWords.has(word));
    const completions = this.#findByPrefix(prefix).filter((word) => word !== prefix);
    return this.#sortByCount(completions).sort((a, b) => isInTitle(b) - isInTitle(a));
  }

  /** The words within `maxEdits` of `word`, commonest first. Two edits keep the first letter. */
  findSimilar(word: string, maxEdits: 1 | 2): string[] {
    const signature = computeSignature(word);
    // One edit leaves the start or the end intact.
    const middle = (word.length - 1) >> 1;
    const start = word.slice(0, maxEdits === 1 ? middle : 1);
    const end = word.slice(middle + 1);
    const similar: string[] = [];
    for (let length = word.length - maxEdits; length <= word.length + maxEdits; length++) {
      const { words = [], signatures = [] } = this.#byLength.get(length) ?? {};
      for (let n = 0; n < words.length; n++) {
        const bits = signatures[n] as number;
        if (!hasAtMostBits(signature & ~bits, maxEdits)) continue;
        if (!hasAtMostBits(bits & ~signature, maxEdits)) continue;
        const other = words[n] as string;
        if (!other.startsWith(start) && !(maxEdits === 1 && other.endsWith(end))) continue;
        if (other !== word && distance(word, other).steps <= maxEdits) similar.push(other);
      }
    }
    return this.#sortByCount(similar);
  }

  #add(word: string, count: number): void {
    const previous = this.#counts.get(word);
    if (previous) return void this.#counts.set(word, previous + count);
    if (this.#counts.size >= MAX_VOCABULARY_WORDS) return;
    this.#counts.set(word, count);
    this.#byPrefix.getOrInsertComputed(word.slice(0, BUCKET_PREFIX_LENGTH), () => []).push(word);
    const bucket = this.#byLength.getOrInsertComputed(word.length, () => ({
      words: [],
      signatures: [],
    }));
    bucket.words.push(word);
    bucket.signatures.push(computeSignature(word));
  }

  #findByPrefix(prefix: string): string[] {
    if (prefix.length < BUCKET_PREFIX_LENGTH)
      return [...this.#byPrefix].flatMap(([key, words]) => (key.startsWith(prefix) ? words : []));
    const bucket = this.#byPrefix.get(prefix.slice(0, BUCKET_PREFIX_LENGTH)) ?? [];
    return bucket.filter((word) => word.startsWith(prefix));
  }

  #sortByCount(words: string[]): string[] {
    const getCount = (word: string) => this.#counts.get(word) ?? 0;
    return words.sort((a, b) => getCount(b) - getCount(a) || (a < b ? -1 : 1));
  }
}
