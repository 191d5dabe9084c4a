import { randomUUID } from 'node:crypto';
import { buildQueryURL, filter, type BuildQueryURLArgs } from '@prismicio/client';
import { attempt, chunk, range, uniq } from 'es-toolkit';
import { batchCalls } from '../batch.ts';
import { UnavailableError } from '../errors.ts';
import { mapPriorities, type Priority } from '../priority.ts';
import { toFields, toItems, parseTime, type PrismicDocument } from '../prismic/document.ts';
import { OverloadedError, type HttpResponse } from './http-client.ts';
import {
  createSourceClient,
  SourceOutageError,
  type SourceClientOptions,
  type SourceHealth,
} from './source-client.ts';

const MAX_URL_LENGTH = 2048;
const PAGE_SIZE = 100;
/** A larger total is a corrupt response, which would queue requests without bound. */
const MAX_LISTED_DOCUMENTS = 10_000_000;
const BATCH_WINDOW_MS = { high: 5, low: 40 };
/** Prismic promises no tie-break. If ties hide documents in one ordering, the next shows them. */
const ORDERINGS = [
  { field: 'document.first_publication_date', direction: 'desc' },
  { field: 'document.last_publication_date', direction: 'desc' },
  { field: 'document.first_publication_date' },
] as const;

/** The ref has expired, or is no longer the master ref and needs an access token. */
export class RefRejectedError extends UnavailableError {
  readonly status: number;

  constructor(status: number) {
    super(`Prismic refused the ref with ${status}.`, {
      code: 'PRISMIC_REF_REJECTED',
      remediation: getTokenRemediation(status),
    });
    this.status = status;
  }
}

export interface ListedDocument {
  id: string;
  type: string;
  publishedAt: number;
}

type PendingDocument = Promise<PrismicDocument | undefined>;

interface SearchResults {
  documents: PrismicDocument[];
  total: number;
}

export interface Prismic extends SourceHealth {
  /** Never cached: the request starts after this call. */
  fetchMasterRef(): Promise<string>;
  /** The master ref that Prismic names when it rejects an unknown ref, which no CDN has cached. */
  fetchUncachedMasterRef(): Promise<string | undefined>;
  /** Resolves to undefined only if a complete response lacks the document. */
  fetchDocument(id: string, ref: string, priority: Priority): PendingDocument;
  /** The repository's types. With `ifNotEmpty`, none if it has no published document. */
  listTypes(options?: { ifNotEmpty?: boolean }): Promise<string[]>;
  /** Lists each document of `types` once, and throws if it cannot. `onPage` may see an id twice. */
  listDocuments(
    types: string[],
    ref: string,
    onPage?: (ids: string[]) => Promise<void>,
  ): Promise<ListedDocument[]>;
}

export interface PrismicOptions extends SourceClientOptions {
  accessToken?: string;
  fetchLinks: string[];
}

/**
 * The official client builds the URLs, but its transport is not used: that caches the master ref,
 * replaces a pinned ref, retries a 429 without limit and puts the token in its errors.
 */
export function createPrismic(options: PrismicOptions): Prismic {
  const { baseUrl, accessToken, fetchLinks } = options;
  const repositoryUrl = new URL(baseUrl);
  if (accessToken) repositoryUrl.searchParams.set('access_token', accessToken);
  const buildUrl = (args: BuildQueryURLArgs) =>
    buildQueryURL(baseUrl, { pageSize: PAGE_SIZE, ...args, accessToken, lang: '*' });
  const buildIdsUrl = (ids: string[], ref: string) =>
    buildUrl({
      ref,
      filters: [filter.in('document.id', ids)],
      fetchLinks: fetchLinks.length > 0 ? fetchLinks : undefined,
    });

  const client = createSourceClient(options, async (httpGet) => {
    const ref = parseMasterRef(await httpGet(repositoryUrl.href));
    parseSearchResults(await httpGet(buildIdsUrl(['none'], ref)));
  });

  async function search(url: string, priority: Priority): Promise<SearchResults> {
    const results = await client.get(url, priority, (response) =>
      // Returned and not thrown, because a rejected ref must not open the circuit breaker.
      [401, 403, 404, 410].includes(response.status)
        ? response.status
        : parseSearchResults(response),
    );
    if (typeof results === 'number') throw new RefRejectedError(results);
    return results;
  }

  /** A request that fails while Prismic is available is halved, until the failing id is alone. */
  function fetchBatch(ids: string[], ref: string, priority: Priority): PendingDocument[] {
    async function fetchOrSplit(): Promise<(PrismicDocument | undefined | PendingDocument)[]> {
      try {
        const { documents, total } = await search(buildIdsUrl(ids, ref), priority);
        if (documents.length !== total) throw createIncompleteError();
        const documentsById = new Map(documents.map((document) => [document.id, document]));
        return ids.map((id) => documentsById.get(id));
      } catch (error) {
        const affectsEveryId = [RefRejectedError, OverloadedError, SourceOutageError].some(
          (errorClass) => error instanceof errorClass,
        );
        if (ids.length === 1 || affectsEveryId || options.signal.aborted) throw error;
        const halves = chunk(ids, Math.ceil(ids.length / 2));
        return halves.flatMap((half) => fetchBatch(half, ref, priority));
      }
    }
    const batch = fetchOrSplit();
    return ids.map(async (_id, position) => (await batch)[position]);
  }

  function chunkToFitUrl(ids: string[], ref: string): string[][] {
    const maxLength = MAX_URL_LENGTH - buildIdsUrl([], ref).length;
    const chunks: string[][] = [];
    let chunkLength = Infinity;
    for (const id of ids) {
      const length = new URLSearchParams({ '': `${JSON.stringify(id)}, ` }).toString().length - 1;
      if (chunkLength + length > maxLength || chunks.at(-1)?.length === PAGE_SIZE) {
        chunks.push([]);
        chunkLength = 0;
      }
      chunks.at(-1)?.push(id);
      chunkLength += length;
    }
    return chunks;
  }

  const documentLoaders = mapPriorities((priority) =>
    batchCalls(
      { maxSize: 1000, windowMs: BATCH_WINDOW_MS[priority] },
      async (requests: { id: string; ref: string }[]) => {
        const pending = new Map<string, PendingDocument | undefined>();
        for (const [ref, group] of Map.groupBy(requests, (request) => request.ref)) {
          for (const ids of chunkToFitUrl([...new Set(group.map(({ id }) => id))], ref)) {
            const documents = fetchBatch(ids, ref, priority);
            ids.forEach((id, position) => pending.set(`${id} ${ref}`, documents[position]));
          }
        }
        // Wrapped in an object, so that each caller waits for its own request only.
        return requests.map(({ id, ref }) => ({ document: pending.get(`${id} ${ref}`) }));
      },
    ),
  );

  return {
    ...client.health,
    fetchMasterRef: () => client.get(repositoryUrl.href, 'high', parseMasterRef),

    fetchUncachedMasterRef: () =>
      client.get(buildIdsUrl(['none'], randomUUID()), 'high', (response) => {
        const { message } = toFields(attempt(() => response.parseJson())[1]);
        return /master ref is: (\S+)$/i.exec(String(message))?.[1];
      }),

    fetchDocument: async (id, ref, priority) =>
      (await documentLoaders[priority]({ id, ref })).document,

    async listTypes({ ifNotEmpty } = {}) {
      const { ref, types } = await client.get(repositoryUrl.href, 'high', (response) => ({
        ref: parseMasterRef(response),
        types: Object.keys(toFields(toFields(response.parseJson()).types)),
      }));
      const { documents } = await search(buildUrl({ ref }), 'high');
      return documents.length === 0 && ifNotEmpty
        ? []
        : uniq([...types, ...documents.map(({ type }) => type)]).sort();
    },

    async listDocuments(types, ref, onPage) {
      const listed = new Map<string, ListedDocument>();
      // Fetching one small field keeps the content out of the response.
      const query = {
        ref,
        filters: [filter.any('document.type', types)],
        fetch: `${types[0]}.title`,
      };
      let total = 0;
      for (const ordering of ORDERINGS) {
        const fetchPage = async (page: number) => {
          const results = await search(buildUrl({ ...query, orderings: [ordering], page }), 'low');
          total = Math.max(total, results.total);
          await onPage?.(results.documents.map(({ id }) => id));
          for (const document of results.documents)
            listed.set(document.id, toListedDocument(document));
        };
        await fetchPage(1);
        if (total > MAX_LISTED_DOCUMENTS) throw createIncompleteError();
        await Promise.all(range(2, Math.max(2, Math.ceil(total / PAGE_SIZE) + 1)).map(fetchPage));
        if (listed.size >= total) return [...listed.values()];
      }
      throw createIncompleteError();
    },
  };
}

function createIncompleteError(): Error {
  return new UnavailableError('Prismic returned fewer documents than it counted.', {
    code: 'SOURCE_BAD_RESPONSE',
  });
}

function parseMasterRef(response: HttpResponse): string {
  const { status } = response;
  const ref = toItems(toFields(response.parseJson()).refs).find((item) => item.isMasterRef)?.ref;
  if (status === 200 && typeof ref === 'string') return ref;
  throw new UnavailableError(`Prismic answered ${status} without a master ref.`, {
    code: 'SOURCE_BAD_RESPONSE',
    remediation: getTokenRemediation(status) ?? 'Check PRISMIC_REPOSITORY and PRISMIC_ENDPOINT.',
  });
}

function parseSearchResults(response: HttpResponse): SearchResults {
  const { status } = response;
  const { results, total_results_size: total } = toFields(response.parseJson());
  if (status !== 200 || !Array.isArray(results) || typeof total !== 'number') {
    throw new UnavailableError(`Prismic answered ${status} without search results.`, {
      code: 'SOURCE_BAD_RESPONSE',
    });
  }
  const documents = toItems(results).filter(({ id }) => typeof id === 'string');
  return { documents: documents as unknown as PrismicDocument[], total };
}

function toListedDocument({ id, type, last_publication_date }: PrismicDocument): ListedDocument {
  return { id, type, publishedAt: parseTime(last_publication_date) ?? 0 };
}

function getTokenRemediation(status: number): string | undefined {
  return status === 401 || status === 403 ? 'Check PRISMIC_ACCESS_TOKEN.' : undefined;
}
