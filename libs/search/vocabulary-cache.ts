import { setTimeout as sleep } from 'node:timers/promises';
import type { FieldName } from './fields.ts';
import type { Scope, WordReads } from './search.ts';
import { MAX_VOCABULARY_WORDS, Vocabulary } from './vocabulary.ts';

/** Covers a missed invalidation. An older vocabulary is reloaded in the background. */
const MAX_AGE_MS = 60_000;
const RETRY_DELAY_MS = 2000;
/** How long a search waits for a load before it continues with the previous vocabulary. */
const WAIT_TIMEOUT_MS = 3000;
/** A vocabulary with more postings takes too long to load for a search to wait for it. */
const MAX_AWAITED_POSTINGS = 1_000_000;
const MAX_TITLE_WORDS = 40_000;

const EMPTY = new Vocabulary([], { counts: [], isComplete: false });

export interface VocabularyCacheOptions {
  store: WordReads;
  /** The pages whose words may be offered. */
  scope: Scope;
  /** Called after a load, if a search has used the outdated vocabulary that it replaces. */
  onReplaced(): void;
  onError(error: unknown): void;
}

/** Loads the vocabulary on demand, once for each invalidation. */
export class VocabularyCache {
  /** The last one loaded, which may be outdated. */
  latest = EMPTY;
  /** While false, invalidations may be missed. */
  isSubscribed = false;
  readonly #options: VocabularyCacheOptions;
  #version = 1;
  #loadedVersion = 0;
  #loadedAt = -Infinity;
  #failedAt = -Infinity;
  #loading?: Promise<void>;
  #wasUsedOutdated = false;

  constructor(options: VocabularyCacheOptions) {
    this.#options = options;
  }

  /** Whether `latest` has exactly the words of the pages that are listed now. */
  get isExact(): boolean {
    return this.isSubscribed && this.latest.isComplete && !this.#isOutdated;
  }

  get #isOutdated(): boolean {
    return this.#loadedVersion < this.#version || performance.now() - this.#loadedAt > MAX_AGE_MS;
  }

  invalidate(): void {
    this.#version++;
    this.#failedAt = -Infinity;
  }

  /** Starts a background load at most once in `MAX_AGE_MS`, however often pages are published. */
  refreshIfExpired(): void {
    if (performance.now() - this.#loadedAt > MAX_AGE_MS) void this.#loadUpTo(this.#version);
  }

  /** Starts a load if one is due, and waits for it after an invalidation unless it is slow. */
  async refresh(): Promise<void> {
    const version = this.#version;
    if (!this.#isOutdated) return;
    const loaded = this.#loadUpTo(version);
    if (this.#loadedVersion < version && this.latest.postingCount <= MAX_AWAITED_POSTINGS)
      await Promise.race([loaded, sleep(WAIT_TIMEOUT_MS, undefined, { ref: false })]);
    this.#wasUsedOutdated ||= this.#loadedVersion < version;
  }

  async #loadUpTo(version: number): Promise<void> {
    // A load that is in flight may have started before the invalidation.
    do {
      if (performance.now() - this.#failedAt < RETRY_DELAY_MS) return;
      await (this.#loading ??= this.#load().finally(() => (this.#loading = undefined)));
    } while (this.#loadedVersion < version);
  }

  async #load(): Promise<void> {
    const { store, scope } = this.#options;
    const version = this.#version;
    const countWords = (field: FieldName, limit: number) => store.countWords(scope, field, limit);
    try {
      const [titles, ...fields] = await Promise.all([
        countWords('titleSpellings', MAX_TITLE_WORDS),
        countWords('spellings', MAX_VOCABULARY_WORDS),
        countWords('workSpellings', MAX_VOCABULARY_WORDS / 2),
      ]);
      this.latest = new Vocabulary(fields, titles);
    } catch (error) {
      this.#failedAt = performance.now();
      return this.#options.onError(error);
    }
    this.#loadedVersion = version;
    this.#loadedAt = performance.now();
    if (this.#wasUsedOutdated) this.#options.onReplaced();
    this.#wasUsedOutdated = false;
  }
}
