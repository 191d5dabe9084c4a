import { chunk, uniq } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { batchCalls, coalesceCalls } from '../batch.ts';
import type { Site } from '../config/site.ts';
import { UnavailableError } from '../errors.ts';
import { mapPriorities, type Priority } from '../priority.ts';
import { isFields } from '../prismic/document.ts';
import type { WorkLookupResult } from '../works/redirect-chain.ts';
import {
  createAdapterCall,
  createAdapterError,
  parseWorkResult,
  toWorkResult,
  type GetResponse,
} from './adapter.ts';
import { OverloadedError } from './http-client.ts';
import {
  createSourceClient,
  SourceOutageError,
  type SourceClientOptions,
  type SourceHealth,
} from './source-client.ts';

const DEFAULT_BATCH_SIZE = 100;
const BATCH_WINDOW_MS = { high: 5, low: 100 };
const PROBE_ID_COUNT = 3;

export interface Catalogue extends SourceHealth {
  batchSize: number;
  /** Throws if the lookup fails. The adapter may return `reusableResult` instead of making a request. */
  lookUpWork(
    id: string,
    priority: Priority,
    reusableResult?: WorkLookupResult,
  ): Promise<WorkLookupResult>;
  /** Throws unless the Catalogue returns a live Work, in a request made after this call. */
  assertHealthy(): Promise<void>;
}

export interface CatalogueOptions extends SourceClientOptions {
  site: Pick<Site, 'catalogue' | 'workLinks'>;
  /** Lists some Works that pages preview, for a health check in a process that has found none yet. */
  listPreviewedIds?: () => Promise<string[]>;
}

/** Adds batching, failure isolation and health checks to the site's adapter. */
export function createCatalogue(options: CatalogueOptions): Catalogue {
  const { site, baseUrl, timeoutMs, listPreviewedIds } = options;
  const adapter = site.catalogue;
  const { batchSize = DEFAULT_BATCH_SIZE } = adapter;
  const foundIds = new LRUCache<string, true>({ max: PROBE_ID_COUNT });
  /** A Work that makes the Catalogue fail would fail its whole batch, so it is requested alone. */
  const failingIds = new LRUCache<string, true>({ max: 100 });
  const reusableResults = new Map<string, WorkLookupResult>();
  let lastRequestedIds: string[] = [];

  const createCall = (getResponse: GetResponse) =>
    createAdapterCall(getResponse, baseUrl, timeoutMs);
  const getters = mapPriorities(
    (priority): GetResponse =>
      (url, parse, headers) =>
        client.get(url, priority, parse, headers),
  );

  /** Calls `fetchWorks` once. An entry may be a promise, which then delays its own id only. */
  async function fetchWorks(
    ids: string[],
    getResponse: GetResponse,
  ): Promise<(id: string) => Promise<WorkLookupResult>> {
    const { context, run } = createCall(getResponse);
    const getReusableResult = (id: string) => {
      const result = reusableResults.get(id);
      return result && toWorkResult(result);
    };
    const results = await run(() =>
      adapter.fetchWorks([...ids], { ...context, getReusableResult, assertHealthy }),
    );
    if (!isFields(results))
      throw createAdapterError('fetchWorks must return an object with a key for each id.');
    // An entry for an id that was not requested is never awaited.
    for (const entry of Object.values(results)) Promise.resolve(entry).catch(() => {});
    for (const id of ids)
      if ((results[id] as { status?: string } | undefined)?.status === 'found')
        foundIds.set(id, true);
    return async (id) => {
      const entry = Object.hasOwn(results, id) ? results[id] : undefined;
      const result = parseWorkResult(
        id,
        entry instanceof Promise ? await run(() => entry) : entry,
        site.workLinks,
      );
      if (result.state === 'found') foundIds.set(id, true);
      else foundIds.delete(id);
      return result;
    };
  }

  const lookUpAlone = async (id: string, getResponse: GetResponse) =>
    (await fetchWorks([id], getResponse))(id);

  async function listKnownIds(): Promise<string[]> {
    const previewedIds = foundIds.size === 0 ? await listPreviewedIds?.().catch(() => []) : [];
    return uniq([...foundIds.keys(), ...(previewedIds ?? [])]);
  }

  /** The default probe passes if any of a few Works gets a valid result. */
  const client = createSourceClient(options, async (httpGet) => {
    const getResponse: GetResponse = async (url, parse, headers) =>
      parse(await httpGet(url, headers));
    if (adapter.checkAvailability) {
      const { context, run } = createCall(getResponse);
      return run(() => adapter.checkAvailability?.(context));
    }
    const ids = uniq([...(await listKnownIds()), ...lastRequestedIds]).slice(0, PROBE_ID_COUNT);
    for (const [position, id] of ids.entries()) {
      try {
        return await lookUpAlone(id, getResponse);
      } catch (error) {
        if (position === ids.length - 1) throw error;
      }
    }
  });

  async function hasLiveWork(): Promise<boolean> {
    const { context, run } = createCall(getters.high);
    if (adapter.hasLiveWork)
      return (await run(() => adapter.hasLiveWork?.([...foundIds.keys()], context))) === true;
    const previewedIds = async () => (await listPreviewedIds?.()) ?? [];
    let candidateCount = 0;
    for (const listIds of [async () => [...foundIds.keys()], previewedIds]) {
      for (const id of await listIds()) {
        candidateCount++;
        if ((await lookUpAlone(id, getters.high).catch(ignoreItemError))?.state === 'found')
          return true;
      }
    }
    // With no preview in the index, a wrong 404 can remove none.
    return candidateCount === 0;
  }

  const assertHealthy = coalesceCalls(async () => {
    if (await hasLiveWork()) return;
    throw new EmptyCatalogueError(
      'The Catalogue returns no live Work at all, so its 404 and 410 responses are not trusted.',
      {
        remediation: 'If it lasts, check CATALOGUE_API_URL.',
      },
    );
  });

  /** A call that fails while the Catalogue is available is halved, until the failing id is alone. */
  function fetchBatch(ids: string[], priority: Priority): Promise<WorkLookupResult>[] {
    const batch = fetchWorks(ids, getters[priority]).then(
      (getResult) => ids.map(getResult),
      async (error: unknown) => {
        ignoreItemError(error);
        lastRequestedIds = ids;
        await client.health.checkAvailability();
        if (ids.length === 1) throw error;
        return chunk(ids, Math.ceil(ids.length / 2)).flatMap((half) => fetchBatch(half, priority));
      },
    );
    return ids.map(async (_id, position) => (await batch)[position] as Promise<WorkLookupResult>);
  }

  const loaders = mapPriorities((priority) =>
    batchCalls({ maxSize: batchSize, windowMs: BATCH_WINDOW_MS[priority] }, async (ids: string[]) =>
      // Wrapped in an object, so that each caller waits for its own result only.
      fetchBatch(ids, priority).map((result) => ({ result })),
    ),
  );

  return {
    ...client.health,
    batchSize,
    assertHealthy,
    async lookUpWork(id, priority, reusableResult) {
      // A lookup without one must make a request, even if a poll's lookup shares its batch.
      if (reusableResult) reusableResults.set(id, reusableResult);
      else reusableResults.delete(id);
      try {
        const [alone] = failingIds.delete(id) ? fetchBatch([id], priority) : [];
        return await (alone ?? (await loaders[priority](id)).result);
      } catch (error) {
        ignoreItemError(error);
        failingIds.set(id, true);
        throw error;
      } finally {
        reusableResults.delete(id);
      }
    },
  };
}

class EmptyCatalogueError extends UnavailableError {
  static override defaultCode = 'CATALOGUE_EMPTY';
}

/** Rethrows an error that affects every Work. Any other may be caused by one Work. */
function ignoreItemError(error: unknown): undefined {
  const errorClasses = [SourceOutageError, OverloadedError, EmptyCatalogueError];
  if (
    errorClasses.some((errorClass) => error instanceof errorClass) ||
    (error as Error).name === 'AbortError'
  )
    throw error;
}
