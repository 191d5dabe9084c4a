import { setTimeout as sleep } from 'node:timers/promises';
import { filterAsync } from 'es-toolkit';
import { isPage } from '../addressables/record.ts';
import { getPrismicId } from '../addressables/keys.ts';
import { PermanentError } from '../errors.ts';
import { findDifferences } from '../indexing/checkpoint.ts';
import { exceedsThreshold } from '../indexing/deletion-threshold.ts';
import type { IndexClient } from '../indexing/indexes.ts';
import type { Checkpoint } from '../indexing/metadata.ts';
import type { Store } from '../store/store.ts';
import type { Job } from './definitions.ts';
import type { JobDependencies, JobHandler, RunContext } from './handler.ts';
import { createEnrichJobs } from './poll-prismic.ts';
import { fetchListing, indexAllDocuments, saveCheckpoint } from './reindex.ts';
import { isInterruption, mergeResults, type ItemResult } from './results.ts';

/**
 * Fills a new index beside the live one, and swaps the alias. Events write to both meanwhile, so
 * the new index is never behind what readers have seen.
 */
export const rebuild: JobHandler<'rebuild'> = async (dependencies, { overrideToken }, run) => {
  const { store, indexes, invalidator, timing } = dependencies;
  const { liveName, nextName } = await run.runStep('indexes', async () => {
    const { name } = await indexes.prepareLive();
    await dropUnusedIndexes(store, await store.indexes());
    return { liveName: name, nextName: await store.createIndex(indexes.label) };
  });

  // A run that is delivered again may have swapped the alias already, and then only collects results.
  const isSwapped = (await indexes.openLive()).name === nextName;
  const [live, next] = [indexes.open(isSwapped ? nextName : liveName), indexes.open(nextName)];
  const results = await fillIndex(dependencies, run, { live, next, overrideToken }).catch(
    async (error) => {
      if (!isInterruption(error)) await store.dropIndex(nextName).catch(() => {});
      throw error;
    },
  );
  await store.promote(nextName);
  await invalidator.invalidateAll();
  await sleep(timing.swapGraceMs);
  await store.dropIndex(liveName);
  return results;
};

async function fillIndex(
  dependencies: JobDependencies,
  run: RunContext,
  { live, next, overrideToken }: { live: IndexClient; next: IndexClient; overrideToken?: string },
): Promise<ItemResult[]> {
  const indexName = next.name;
  const { results, checkpoint } = await indexAllDocuments(dependencies, run, {
    live,
    indexName,
    overrideToken,
    listLateJobs: (listed) => listChanges(dependencies, next, listed),
  });
  // A page whose deletion was rejected is copied from the live index.
  const listCopyJobs = async () =>
    (await listMissingIds(live, next)).map((id): Job => ({
      name: 'update-previews',
      payload: { id, indexName },
    }));
  await run.runChildren('copies', listCopyJobs, true);

  const documentResults = mergeResults(results).filter(({ name }) => name === 'enrich');
  const unread = documentResults.filter(({ cause, losses }) => cause && !losses);
  const missingCount = (await listMissingIds(live, next)).length;
  if (missingCount > 0 || exceedsThreshold(unread.length, documentResults.length)) {
    const count = Math.max(unread.length, missingCount);
    throw new PermanentError(
      `The rebuild stopped, and the live index is unchanged: ${count} documents could not be indexed. ${unread[0]?.cause?.reason ?? ''}`.trim(),
      {
        code: 'REBUILD_INCOMPLETE',
        remediation: 'Correct the cause, and run `content-api rebuild`.',
      },
    );
  }
  await saveCheckpoint(dependencies, next, results, checkpoint);
  return results;
}

/** Lists the valid pages in `live` for which `next` has neither a record nor a tombstone. */
async function listMissingIds(live: IndexClient, next: IndexClient): Promise<string[]> {
  // In this order, because an event writes to `next` before `live`.
  await live.refresh();
  const liveKeys = await live.index.keys();
  await next.refresh();
  const nextKeys = new Set((await next.index.entries()).map(({ key }) => key));
  const missingKeys = await filterAsync(
    liveKeys.filter((key) => !nextKeys.has(key)),
    async (key) => {
      const record = (await live.table.low.get(key))?.value;
      return isPage(record) && record.query.key === key;
    },
  );
  return missingKeys.map(getPrismicId);
}

/** Finds the changes whose webhooks were lost while the index was being filled. */
async function listChanges(
  dependencies: JobDependencies,
  next: IndexClient,
  checkpoint: Checkpoint | undefined,
): Promise<Job[]> {
  if (checkpoint?.ref === (await dependencies.documents.fetchListingRef())) return [];
  const { indexedTypes, linkedTypes } = dependencies.site;
  const listed = await fetchListing(dependencies, [...indexedTypes, ...linkedTypes]);
  await next.refresh();
  const { mismatchedIds } = await findDifferences(dependencies, next, { ...listed, checkpoint });
  return createEnrichJobs([...mismatchedIds], next.name);
}

export async function dropUnusedIndexes(
  store: Store,
  indexes: { name: string; isLive: boolean }[],
): Promise<void> {
  for (const { name, isLive } of indexes) if (!isLive) await store.dropIndex(name);
}
