import { isDeepStrictEqual } from 'node:util';
import { FORMAT_VERSION } from '../addressables/record.ts';
import { isWithin } from '../clock.ts';
import { findDifferences, getNewestTime, saveVerifiedHashes } from '../indexing/checkpoint.ts';
import { listUnexplainedLosses } from '../indexing/deletion-threshold.ts';
import { readMetadata, updateMetadata, type Checkpoint } from '../indexing/metadata.ts';
import { runDeletions } from './apply-deletions.ts';
import type { Job } from './definitions.ts';
import { WORKER_CRASHED } from './failures.ts';
import type { JobDependencies, JobHandler } from './handler.ts';
import { filterIds, isIncomplete } from './results.ts';
import { assertTypesExist } from './reindex.ts';

/** Compares Prismic's listing with the index, and enqueues each document that differs. */
export const pollPrismic: JobHandler<'poll-prismic'> = async (dependencies, _payload, run) => {
  const { store, indexes, documents, prismic, catalogue, site, timing } = dependencies;
  // Not awaited, so that a Catalogue which never responds cannot delay pages. Heartbeats report it.
  catalogue.checkAvailability().catch(() => {});
  const { name: indexName, format } = await indexes.prepareLive();
  if (format < FORMAT_VERSION || (await hasUnfinishedRun(dependencies, 'reindex', 'rebuild')))
    return undefined;

  const live = indexes.open(indexName);
  const checkpoint = await readMetadata(store, 'pollCheckpoint');
  const ref = await documents.fetchListingRef();
  const unexplainedIds = await listUnexplainedLosses(store);
  const readMatch = async (at: number) => ({
    indexName,
    transformId: site.transformId,
    fingerprint: await live.index.fingerprint(),
    at,
  });
  const lastMatch = checkpoint?.ref === ref ? checkpoint.match : undefined;
  if (
    lastMatch &&
    isWithin(timing.relistMs, lastMatch.at) &&
    isDeepStrictEqual(lastMatch, await readMatch(lastMatch.at))
  ) {
    await run.runChildren('documents', () => createEnrichJobs(unexplainedIds));
    return runDeletions(run);
  }

  await live.refresh();
  const match = await readMatch(Date.now());
  const listing = await prismic.listDocuments([...site.indexedTypes, ...site.linkedTypes], ref);
  const { mismatchedIds, unverifiedIds } = await findDifferences(dependencies, live, {
    ref,
    listing,
    checkpoint,
  });
  if (mismatchedIds.size === 0) await assertTypesExist(dependencies, listing);
  const failures = (await store.failures.list()).filter(({ name }) => name === 'enrich');
  const ids = new Set([...mismatchedIds, ...unverifiedIds, ...unexplainedIds]);
  const publicationTimes = new Map(listing.map(({ id, publishedAt }) => [id, publishedAt]));
  for (const { id, cause, failedAt } of failures) {
    // The version that crashed a worker would crash another. A later publish or unpublish is read.
    const isSameVersion = (publicationTimes.get(id) ?? Infinity) <= failedAt;
    if (cause.code === WORKER_CRASHED && isSameVersion)
      [ids, mismatchedIds].forEach((set) => set.delete(id));
    else ids.add(id);
  }

  let isPlannedNow = false;
  await run.runChildren('documents', () => {
    isPlannedNow = true;
    return createEnrichJobs([...ids]);
  });
  const results = await runDeletions(run);

  const hashes = results.flatMap(({ verifiedHashes }) => verifiedHashes ?? []);
  if (hashes.length > 0) {
    await live.refresh();
    await saveVerifiedHashes(dependencies, indexName, await live.index.entries(), hashes);
  }
  // After a redelivery, the children were planned from an earlier listing than this one.
  if (!isPlannedNow) return results;

  const isComplete = !results.some(isIncomplete);
  const invalidIds = new Set(filterIds(results, 'enrich', 'failed'));
  const isMatch = isComplete && listing.length > 0 && mismatchedIds.isSubsetOf(invalidIds);
  const next: Checkpoint = {
    ref,
    newestAt: getNewestTime(listing),
    match: isMatch ? match : undefined,
  };
  await updateMetadata(store, 'pollCheckpoint', (last) =>
    isComplete && listing.length > 0 ? next : last && { ...last, match: undefined },
  );
  return results;
};

export function createEnrichJobs(ids: string[], indexName?: string): Job[] {
  return ids.map((id) => ({
    name: 'enrich-addressable',
    payload: { id, indexName, checkedSince: 0 },
  }));
}

export async function hasUnfinishedRun(
  { queue }: JobDependencies,
  ...names: string[]
): Promise<boolean> {
  return (await queue.listJobs('runs')).some(({ name }) => names.includes(name));
}
