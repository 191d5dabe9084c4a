import { uniq } from 'es-toolkit';
import pRetry from 'p-retry';
import { getPrismicId } from '../addressables/keys.ts';
import { FORMAT_VERSION } from '../addressables/record.ts';
import { RefRejectedError, type ListedDocument } from '../clients/prismic.ts';
import { DAY_MS } from '../clock.ts';
import { UnavailableError } from '../errors.ts';
import { getNewestTime, saveVerifiedHashes } from '../indexing/checkpoint.ts';
import { consumeOverride, LOSS_KINDS } from '../indexing/deletion-threshold.ts';
import { MigrationPendingError, type IndexClient } from '../indexing/indexes.ts';
import { updateMetadata, type Checkpoint } from '../indexing/metadata.ts';
import { runDeletions } from './apply-deletions.ts';
import type { Job } from './definitions.ts';
import type { JobDependencies, JobHandler, RunContext } from './handler.ts';
import { createWorkRetries } from './poll-catalogue.ts';
import {
  filterIds,
  isIncomplete,
  isInterruption,
  mergeResults,
  type ItemResult,
} from './results.ts';

/** No job is delayed this long, and a reindex renews every cache entry that a page needs. */
const RETENTION_MS = 7 * DAY_MS;

/** Reads every document and every linked Work again, with one child job for each document. */
export const reindex: JobHandler<'reindex'> = async (dependencies, { overrideToken }, run) => {
  const live = await openCurrentIndex(dependencies);
  const { results, checkpoint } = await indexAllDocuments(dependencies, run, {
    live,
    overrideToken,
  });
  await saveCheckpoint(dependencies, live, results, checkpoint);
  if (!results.some(isIncomplete)) {
    await live.index.purgeTombstones(Date.now() - RETENTION_MS);
    await dependencies.store.works.purge(Date.now() - RETENTION_MS);
  }
  return results;
};

export async function openCurrentIndex({ indexes }: JobDependencies): Promise<IndexClient> {
  const { name, format } = await indexes.prepareLive();
  if (format < FORMAT_VERSION) throw new MigrationPendingError();
  return indexes.open(name);
}

/**
 * Calls `addIds` once with each id that Prismic or `live` has, so that an incomplete listing hides
 * no stored page. It does so as the listing arrives, so that other workers can start.
 */
export async function listAllDocuments(
  dependencies: JobDependencies,
  live: IndexClient,
  addIds: (ids: string[]) => Promise<void>,
): Promise<Checkpoint> {
  const addedIds = new Set<string>();
  const addNewIds = (ids: string[]) =>
    addIds(ids.filter((id) => !addedIds.has(id) && addedIds.add(id)));
  const { ref, listing } = await fetchListing(
    dependencies,
    dependencies.site.indexedTypes,
    addNewIds,
  );
  await live.refresh();
  await addNewIds((await live.index.keys()).map(getPrismicId));
  if (addedIds.size === 0) await assertTypesExist(dependencies, listing);
  return { ref, newestAt: getNewestTime(listing) };
}

/** Throws if `listing` has no indexed type although the repository has documents. */
export async function assertTypesExist(
  { prismic, site }: JobDependencies,
  listing: ListedDocument[],
): Promise<void> {
  if (listing.some(({ type }) => site.indexedTypes.includes(type))) return;
  const types = await prismic.listTypes({ ifNotEmpty: true });
  if (types.length === 0) return;
  throw new UnavailableError(
    `Prismic has no document of a configured type (${site.indexedTypes.join(', ')}). The repository's types are: ${types.join(', ')}.`,
    {
      code: 'NO_CONFIGURED_TYPE',
      remediation:
        'List them under contentTypes in the configuration file. `content-api init` writes one.',
    },
  );
}

/** A publish can expire the ref during a listing. It then starts again with the new ref. */
export function fetchListing(
  { documents, prismic }: JobDependencies,
  types: string[],
  onPage?: (ids: string[]) => Promise<void>,
): Promise<{ ref: string; listing: ListedDocument[] }> {
  let firstRef: string | undefined;
  return pRetry(
    async () => {
      const ref = await documents.fetchListingRef();
      // The first ref is returned, because `onPage` may have started jobs that read under it.
      firstRef ??= ref;
      return {
        ref: onPage ? firstRef : ref,
        listing: await prismic.listDocuments(types, ref, onPage),
      };
    },
    { retries: 2, minTimeout: 0, shouldRetry: ({ error }) => error instanceof RefRejectedError },
  );
}

export interface FullRunOptions {
  live: IndexClient;
  /** The index that a rebuild is filling. */
  indexName?: string;
  overrideToken?: string;
  /** Lists more jobs, to run after those of the documents. */
  listLateJobs?: (checkpoint: Checkpoint | undefined) => Promise<Job[]>;
}

/** The steps that `reindex` and `rebuild` share. A run that is delivered again has no `checkpoint`. */
export async function indexAllDocuments(
  dependencies: JobDependencies,
  run: RunContext,
  { live, indexName, overrideToken, listLateJobs }: FullRunOptions,
): Promise<{ results: ItemResult[]; checkpoint?: Checkpoint }> {
  const { store } = dependencies;
  const { checkedSince, overrideKinds } = await run.runStep('start', async () => {
    // An override approves only the kinds of loss that the operator was shown, if there are any.
    const rejectedKinds = uniq(
      (await store.failures.list()).flatMap((row) => row.rejectedKinds ?? []),
    );
    return {
      checkedSince: Date.now(),
      overrideKinds: rejectedKinds.length > 0 ? rejectedKinds : LOSS_KINDS,
    };
  });
  const createJobs = (name: 'enrich-addressable' | 'update-previews', ids: string[]) =>
    ids.map((id): Job => ({ name, payload: { id, indexName, checkedSince } }));

  let checkpoint: Checkpoint | undefined;
  async function listDocumentJobs(addChildren: (jobs: Job[]) => Promise<void>): Promise<Job[]> {
    checkpoint = await listAllDocuments(dependencies, live, (ids) =>
      addChildren(createJobs('enrich-addressable', ids)),
    );
    return createWorkRetries(store);
  }
  // A document that failed keeps its last valid version, with current previews.
  const listRemainingJobs = async () => [
    ...createJobs('update-previews', filterIds(run.getResults(), 'enrich', 'failed')),
    ...((await listLateJobs?.(checkpoint)) ?? []),
  ];
  try {
    await run.runChildren('documents', listDocumentJobs, true);
    await run.runChildren('remaining', listRemainingJobs, true);
  } catch (error) {
    // A run that fails must not leave its override for a later delivery.
    if (overrideToken && !isInterruption(error)) await consumeOverride(store, overrideToken);
    throw error;
  }
  return { results: await runDeletions(run, { overrideToken, overrideKinds }), checkpoint };
}

/** Throws if a page that the run wrote is missing, as when the index was deleted meanwhile. */
export async function saveCheckpoint(
  dependencies: JobDependencies,
  { name, index, refresh }: IndexClient,
  results: ItemResult[],
  checkpoint: Checkpoint | undefined,
): Promise<void> {
  await refresh();
  const entries = await index.entries();
  const storedIds = new Set(entries.map(({ key }) => getPrismicId(key)));
  const indexedIds = filterIds(mergeResults(results), 'enrich', 'created', 'updated', 'unchanged');
  const lostCount = indexedIds.filter((id) => !storedIds.has(id)).length;
  if (lostCount > 0) {
    throw new UnavailableError(`The index lost ${lostCount} pages during the run.`, {
      code: 'INDEX_INCOMPLETE',
    });
  }
  const hashes = results.flatMap(({ verifiedHashes }) => verifiedHashes ?? []);
  await saveVerifiedHashes(dependencies, name, entries, hashes);
  await updateMetadata(dependencies.store, 'pollCheckpoint', (last) =>
    checkpoint && !results.some(isIncomplete) ? checkpoint : last && { ...last, match: undefined },
  );
}
