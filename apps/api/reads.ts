import type { FastifyBaseLogger } from 'fastify';
import type { Backend } from '../../libs/backend.ts';
import type { Collection, ListParams } from '../../libs/collections/collection.ts';
import type { Settings } from '../../libs/config/settings.ts';
import { formatError } from '../../libs/errors.ts';
import { createListService } from '../../libs/search/list-service.ts';
import { completeDocument, createDocumentLoader, type Document } from './documents.ts';
import { createFormatCheck } from './format-check.ts';
import { createListLimiter } from './list-limiter.ts';
import { toPaging } from './list-params.ts';
import type { ApiMetrics } from './metrics.ts';
import {
  BRIEF_CACHE_CONTROL,
  computeEtag,
  toPublicBody,
  type PublicBody,
} from './public-response.ts';
import { ReadCache, type Cached } from './read-cache.ts';

const LIST_PREFIX = Buffer.from('{"type":"ResultList","results":[');
const COMMA = Buffer.from(',');
/** The current time is rounded down to this, so that responses that depend on it can be cached. */
const TIME_STEP_MS = 30_000;
const DOCUMENT_CACHE_SHARE = 0.85;
const BYTES_PER_KEY = 48;

/** A cache hit is synchronous. */
export type CacheResult<Value> = Cached<Value> | Promise<Cached<Value>>;

export interface ListRequest {
  params: ListParams;
  /** The absolute URL of the list route, for page links. */
  routeUrl: string;
  getClientAddress(): string;
  isConnected: () => boolean;
}

export interface Reads {
  /** Starts loading what the first lists need, in the background. */
  warmUp(): void;
  getDocument(collection: Collection, key: string): CacheResult<Document | null>;
  getList(
    collection: Collection,
    request: ListRequest,
  ): Promise<Cached<PublicBody> & { total: number }>;
}

/** A list without its documents, which are cached separately. */
interface ListEntry {
  keys: string[];
  total: number;
  /** The JSON that follows the last result. */
  suffix: PublicBody;
}

function toListBody(documents: Document[], suffix: PublicBody): PublicBody {
  const results = documents.flatMap(({ bytes }) => [COMMA, bytes]).slice(1);
  return {
    bytes: Buffer.concat([LIST_PREFIX, ...results, suffix.bytes]),
    etag: computeEtag(documents.map(({ etag }) => etag).join() + suffix.etag),
  };
}

/** Reads from the store through the document cache and the list cache. */
export function createReads(
  { store, queue }: Backend,
  settings: Settings,
  metrics: ApiMetrics,
  log: FastifyBaseLogger,
): Reads {
  const documents = new ReadCache<Document | null>({
    maxBytes: settings.cacheBytes * DOCUMENT_CACHE_SHARE,
    getSize: (document) => document?.bytes.length ?? 0,
    onRead: metrics.createCacheCounter('pages'),
  });
  const lists = new ReadCache<ListEntry>({
    maxBytes: settings.cacheBytes * (1 - DOCUMENT_CACHE_SHARE),
    getSize: ({ keys, suffix }) => keys.length * BYTES_PER_KEY + suffix.bytes.length,
    onRead: metrics.createCacheCounter('lists'),
  });
  const assertReadable = createFormatCheck(store);
  const loadDocument = createDocumentLoader(store, assertReadable);
  const listService = createListService(store, settings, {
    onReplaced: () => lists.clear(),
    onError: (error) => log.warn(`The search vocabulary did not load. ${formatError(error)}`),
  });
  const { vocabulary } = listService;
  const limitList = createListLimiter(settings.timing.listQueueTimeoutMs);

  queue.subscribe({
    onInvalidation(change) {
      vocabulary.invalidate();
      if (change === 'all') documents.clear();
      if (typeof change === 'string') lists.clear();
      else
        for (const key of change.keys)
          for (const { name } of settings.site.collections) documents.invalidate(`${name}/${key}`);
    },
    onSubscriptionChange(isSubscribed) {
      documents.setSubscribed(isSubscribed);
      lists.setSubscribed(isSubscribed);
      vocabulary.isSubscribed = isSubscribed;
      vocabulary.invalidate();
    },
  });

  const getDocument: Reads['getDocument'] = (collection, key) =>
    documents.get(`${collection.name}/${key}`, () => loadDocument(collection, key));

  async function loadList(
    collection: Collection,
    { params, routeUrl }: ListRequest,
    now: number,
  ): Promise<ListEntry> {
    await assertReadable();
    const { total, keys, ...rest } = await listService.getPage(collection, params, now);
    const fields = JSON.stringify({ ...toPaging(total, params, routeUrl), ...rest });
    return { keys, total, suffix: toPublicBody(fields === '{}' ? ']}' : `],${fields.slice(1)}`) };
  }

  async function getList(collection: Collection, request: ListRequest) {
    const { dependsOnTime } = collection;
    const now = dependsOnTime ? Math.floor(Date.now() / TIME_STEP_MS) * TIME_STEP_MS : 0;
    const list = await lists.get(
      request.routeUrl + JSON.stringify(request.params),
      (isNeeded) =>
        limitList(request.getClientAddress(), isNeeded, () => loadList(collection, request, now)),
      { epoch: now, isWaiting: request.isConnected },
    );
    const results = await Promise.all(
      list.value.keys.map((key) => Promise.resolve(getDocument(collection, key))),
    );
    // A key has no document if its page was unpublished after the list was read, or is damaged.
    const found = results.flatMap(({ value }) =>
      value ? completeDocument(collection, value, now) : [],
    );
    const body = toListBody(found, list.value.suffix);
    return {
      value: dependsOnTime ? { ...body, cacheControl: BRIEF_CACHE_CONTROL } : body,
      total: list.value.total,
      staleSeconds: Math.max(...[list, ...results].map(({ staleSeconds = 0 }) => staleSeconds)),
    };
  }

  // The index may not exist yet, and requests report any other failure.
  const warmUp = () =>
    void assertReadable()
      .then(() => listService.warmUp())
      .catch(() => {});

  return { warmUp, getDocument, getList };
}
