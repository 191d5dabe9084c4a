import { LRUCache } from 'lru-cache';
import { isPage, type PageRecord, type StoredRecord } from '../addressables/record.ts';
import { batchCalls, coalesceCalls } from '../batch.ts';
import type { Prismic } from '../clients/prismic.ts';
import { isWithin } from '../clock.ts';
import { buildRecords, readInputs } from '../content/build-records.ts';
import { UnavailableError } from '../errors.ts';
import type { Priority } from '../priority.ts';
import { toFields, parseTime, type PrismicDocument } from '../prismic/document.ts';
import type { Store } from '../store/store.ts';
import { updateMetadata } from './metadata.ts';
import type { RecordRules } from '../addressables/to-records.ts';

/** No cache lags this long. A date that is still lower after it means a restored repository. */
const MAX_LAG_MS = 5 * 60_000;
const MAX_KNOWN_REFS = 100;

/** A document under one master ref. If it is not published, it has no `document` and no records. */
export interface DocumentSnapshot {
  ref: string;
  document?: PrismicDocument;
  /** Without previews. Empty for a type that is not indexed. */
  records: PageRecord[];
}

export interface DocumentReader {
  /** Uses the master ref as of this call. `eventRef` saves a round trip if it is that ref. */
  fetchSnapshot(
    documentId: string,
    priority: Priority,
    eventRef?: string,
  ): Promise<DocumentSnapshot>;
  /** The master ref for a listing. Only this may accept a ref that another has superseded. */
  fetchListingRef(): Promise<string>;
}

export function createDocumentReader(
  prismic: Prismic,
  store: Store,
  rules: RecordRules,
): DocumentReader {
  let lastRef: string | undefined;
  /** The ref in the event that is being handled. A response that agrees needs no confirmation. */
  let pendingEventRef: string | undefined;

  /**
   * Refs have no order, so a ref other than the last one accepted may be a stale CDN response. The
   * uncached master ref replaces it, if Prismic names that. Returning to a ref that was accepted
   * earlier is an error, unless `allowsKnownRef`.
   */
  async function fetchMasterRef(allowsKnownRef = false): Promise<string> {
    let ref = '';
    // The request is inside the conditional update, so that a slow response cannot reorder refs.
    await updateMetadata(store, 'masterRefs', async (known) => {
      const refs = known?.refs ?? [];
      ref = await prismic.fetchMasterRef();
      if (ref === refs.at(-1)) return undefined;
      if (known && ref !== pendingEventRef) ref = (await prismic.fetchUncachedMasterRef()) ?? ref;
      if (ref === refs.at(-1)) return undefined;
      if (refs.includes(ref) && !allowsKnownRef) throw createStaleError();
      return { refs: [...refs.filter((other) => other !== ref), ref].slice(-MAX_KNOWN_REFS) };
    });
    return (lastRef = ref);
  }
  const loadRefBatch = batchCalls({ maxSize: Infinity, windowMs: 2 }, async () => [
    await fetchMasterRef(),
  ]);
  const refLoaders = { high: () => loadRefBatch('master'), low: coalesceCalls(fetchMasterRef) };

  // Many pages link to the same few documents, and a ref's content never changes.
  const linkedDocuments = new LRUCache<string, Promise<PrismicDocument | undefined>>({
    max: 500,
    ttl: 10_000,
    ttlAutopurge: true,
  });
  function fetchLinked(id: string, ref: string, priority: Priority) {
    if (priority === 'high') return prismic.fetchDocument(id, ref, priority);
    const key = `${id} ${ref}`;
    let linked = linkedDocuments.get(key);
    if (!linked) {
      linkedDocuments.set(key, (linked = prismic.fetchDocument(id, ref, priority)));
      linked.catch(() => linkedDocuments.delete(key));
    }
    return linked;
  }

  async function fetchUnderRef(
    id: string,
    ref: string,
    priority: Priority,
  ): Promise<DocumentSnapshot> {
    const document = await prismic.fetchDocument(id, ref, priority);
    if (!document) return { ref, records: [] };
    const inputs = await readInputs(
      document,
      (linkedId) => fetchLinked(linkedId, ref, priority),
      rules,
    );
    return { ref, document, records: buildRecords(inputs, rules) };
  }

  return {
    async fetchSnapshot(documentId, priority, eventRef) {
      // The document is fetched under the likely ref while the master ref is being confirmed.
      const refHint = priority === 'low' ? lastRef : eventRef;
      const hinted = refHint && fetchUnderRef(documentId, refHint, priority).catch(() => undefined);
      if (eventRef) pendingEventRef = eventRef;
      const ref = await refLoaders[priority]().finally(() => {
        if (pendingEventRef === eventRef) pendingEventRef = undefined;
      });
      return (ref === refHint && (await hinted)) || fetchUnderRef(documentId, ref, priority);
    },
    fetchListingRef: () => fetchMasterRef(true),
  };
}

/** Throws if `snapshot` is a stale or empty response that must not replace `stored`. */
export function assertCanReplace(
  snapshot: DocumentSnapshot,
  stored: StoredRecord | undefined,
): void {
  const [record] = snapshot.records;
  if (!record || !stored) return;
  // Prismic returns every field of a type, even an empty one.
  if (isPage(stored) && stored.display.title && isEmpty(snapshot.document?.data)) {
    throw new UnavailableError('Prismic served an indexed document with no fields.', {
      code: 'SOURCE_BAD_RESPONSE',
    });
  }
  if (!isWithin(MAX_LAG_MS, stored.syncedAt)) return;
  const dependencies = isPage(stored) ? stored.source.uses : [];
  const storedDates = new Map(dependencies.map(({ id, publishedAt }) => [id, publishedAt]));
  const isOlder =
    record.source.publishedAt < stored.source?.publishedAt ||
    record.source.uses.some(
      ({ id, publishedAt = Infinity }) => publishedAt < (storedDates.get(id) ?? 0),
    );
  if (isOlder) throw createStaleError();
}

export function getPublicationTime({ document }: DocumentSnapshot): number | undefined {
  return parseTime(document?.last_publication_date);
}

const isEmpty = (data: unknown) => Object.keys(toFields(data)).length === 0;

function createStaleError(): Error {
  return new UnavailableError('Prismic served an older version than the one that is indexed.', {
    code: 'PRISMIC_STALE_RESPONSE',
  });
}
