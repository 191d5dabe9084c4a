import { LRUCache } from 'lru-cache';

/** Covers an invalidation that a worker failed to publish, and a manual edit of the index. */
const MAX_AGE_MS = 60_000;
const MAX_AGE_UNSUBSCRIBED_MS = 500;
/** How long an expired entry is withheld, so that a healthy store gives a fresh value instead. */
const REVALIDATION_TIMEOUT_MS = 100;
/** The memory that an entry uses beyond its key and value. */
const ENTRY_BYTES = 500;

export interface ReadCacheOptions<Value> {
  /** 0 disables the cache. */
  maxBytes: number;
  getSize(value: Value): number;
  onRead(result: 'hit' | 'miss' | 'stale'): void;
}

export interface Cached<Value> {
  value: Value;
  /** The age of `value`. Present only if it has expired. */
  staleSeconds?: number;
}

export interface ReadOptions {
  /** An entry that was loaded with another `epoch` has expired. */
  epoch?: number;
  /** Whether the caller still waits for the value. */
  isWaiting?: () => boolean;
}

/** `isNeeded` returns false once no caller waits for the value. */
type Loader<Value> = (isNeeded: () => boolean) => Promise<Value>;

interface Entry<Value> extends Cached<Value> {
  loadedAt: number;
  epoch?: number;
  /** Resolves with the reloaded entry, or with undefined after a failure or the timeout. */
  revalidation?: Promise<Entry<Value> | undefined>;
}

interface PendingLoad<Value> {
  entry: Promise<Entry<Value>>;
  epoch?: number;
  waiters: (() => boolean)[];
}

const isAlwaysWaiting = () => true;

/** An LRU cache with invalidation, shared loads and stale-while-revalidate. */
export class ReadCache<Value> {
  readonly #options: ReadCacheOptions<Value>;
  readonly #entries: LRUCache<string, Entry<Value>>;
  readonly #loads = new Map<string, PendingLoad<Value>>();
  #isSubscribed = false;

  constructor(options: ReadCacheOptions<Value>) {
    this.#options = options;
    this.#entries = new LRUCache({
      maxSize: Math.max(1, Math.floor(options.maxBytes)),
      sizeCalculation: ({ value }, key) => options.getSize(value) + key.length * 2 + ENTRY_BYTES,
    });
  }

  /** Returns a hit synchronously. */
  get(
    key: string,
    loader: Loader<Value>,
    options?: ReadOptions,
  ): Cached<Value> | Promise<Cached<Value>> {
    const entry = this.#entries.get(key);
    const maxAgeMs = this.#isSubscribed ? MAX_AGE_MS : MAX_AGE_UNSUBSCRIBED_MS;
    if (entry && entry.epoch === options?.epoch && performance.now() - entry.loadedAt < maxAgeMs) {
      this.#options.onRead('hit');
      return entry;
    }
    // Without a subscription, an expired entry may be a page that has been unpublished.
    if (entry && this.#isSubscribed) return this.#revalidate(key, entry, loader, options);
    this.#options.onRead('miss');
    return this.#load(key, loader, options);
  }

  invalidate(key: string): void {
    this.#entries.delete(key);
    this.#loads.delete(key);
  }

  clear(): void {
    this.#entries.clear();
    this.#loads.clear();
  }

  /** Clears the cache, since invalidations are missed while `isSubscribed` is false. */
  setSubscribed(isSubscribed: boolean): void {
    this.#isSubscribed = isSubscribed;
    this.clear();
  }

  async #revalidate(
    key: string,
    entry: Entry<Value>,
    loader: Loader<Value>,
    options?: ReadOptions,
  ): Promise<Cached<Value>> {
    const reloaded = this.#load(key, loader, { epoch: options?.epoch }).catch(() => undefined);
    // Kept on the entry, so that only the first reads of an outage wait.
    entry.revalidation ??= new Promise((resolve) => {
      setTimeout(resolve, REVALIDATION_TIMEOUT_MS, undefined);
      void reloaded.then(resolve);
    });
    const fresh = await Promise.race([reloaded, entry.revalidation]);
    if (!fresh && this.#entries.peek(key) !== entry) return this.get(key, loader, options);
    this.#options.onRead(fresh ? 'miss' : 'stale');
    const staleSeconds = Math.ceil((performance.now() - entry.loadedAt) / 1000);
    return fresh ?? { value: entry.value, staleSeconds };
  }

  #load(key: string, loader: Loader<Value>, options: ReadOptions = {}): Promise<Entry<Value>> {
    const { epoch, isWaiting = isAlwaysWaiting } = options;
    const shared = this.#loads.get(key);
    if (shared && shared.epoch === epoch) {
      if (!shared.waiters.includes(isAlwaysWaiting)) shared.waiters.push(isWaiting);
      return shared.entry;
    }

    const loadedAt = performance.now();
    const waiters = [isWaiting];
    // An invalidation removes the load from the map. Its value may be outdated, so it is not kept.
    const finishLoad = () => this.#loads.get(key)?.entry === entry && this.#loads.delete(key);
    const entry: Promise<Entry<Value>> = loader(() => waiters.some((waiter) => waiter())).then(
      (value) => {
        const loaded = { value, loadedAt, epoch };
        if (finishLoad()) this.#entries.set(key, loaded);
        return loaded;
      },
      (error: unknown) => {
        finishLoad();
        throw error;
      },
    );
    if (this.#options.maxBytes > 0) this.#loads.set(key, { entry, epoch, waiters });
    return entry;
  }
}
