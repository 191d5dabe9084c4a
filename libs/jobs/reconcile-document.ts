import { hasCurrentPreviews } from '../addressables/previews.ts';
import { isPage, type PageRecord } from '../addressables/record.ts';
import { hashRecordVersion } from '../indexing/checkpoint.ts';
import {
  assertCanReplace,
  getPublicationTime,
  type DocumentSnapshot,
} from '../indexing/documents.ts';
import type { WriteTarget } from '../indexing/indexes.ts';
import { findPageLosses, isApproved } from '../indexing/losses.ts';
import {
  applyWrites,
  isChange,
  isPresent,
  planWrites,
  readRecords,
  type VersionedRecord,
} from '../indexing/page-writer.ts';
import type { Loss } from '../store/store.ts';
import { retryOnConflict } from '../store/update.ts';
import type { JobContext, JobDependencies } from './handler.ts';
import { loadWorks } from './load-works.ts';
import { mergeResults, type ItemResult } from './results.ts';
import { getWorkIds, writeCachedPreviews } from './update-previews.ts';

export interface ReconcileOptions {
  indexName?: string;
  checkedSince?: number;
  refHint?: string;
  /** Writes even unchanged records, so that a slower job which read older data gets a conflict. */
  alwaysWrites?: boolean;
  /** The losses that may be applied under master ref `ref`. Any other loss is left pending. */
  getApprovedLosses: (ref: string) => Loss[];
}

export interface Reconciliation {
  results: ItemResult[];
  ref: string;
  publishedAt?: number;
}

/** Makes each target index agree with Prismic about one document. */
export async function reconcileDocument(
  dependencies: JobDependencies,
  documentId: string,
  options: ReconcileOptions,
  context: JobContext,
): Promise<Reconciliation> {
  let reconciliation: Reconciliation | undefined;
  for (const target of await dependencies.indexes.listTargets(
    context.priority,
    options.indexName,
  )) {
    reconciliation = await retryOnConflict(`the document ${documentId}`, () =>
      reconcileInIndex(dependencies, target, documentId, options, context),
    );
  }
  // listTargets returns at least one index, and the live one last.
  return reconciliation as Reconciliation;
}

async function reconcileInIndex(
  dependencies: JobDependencies,
  target: WriteTarget,
  id: string,
  { checkedSince, refHint, alwaysWrites, getApprovedLosses }: ReconcileOptions,
  context: JobContext,
): Promise<Reconciliation | 'conflict'> {
  const { documents, workCache, invalidator, site } = dependencies;
  const { priority } = context;
  // Read the versions before Prismic, so that a concurrent write causes a conflict.
  const current = await readRecords(target, id, priority);
  const snapshot = await documents.fetchSnapshot(id, priority, refHint);
  current.forEach(({ stored }) => assertCanReplace(snapshot, stored));

  const { ref, document } = snapshot;
  const { records, losses } = withholdLosses(id, current, snapshot, getApprovedLosses(ref));
  const results: ItemResult[] =
    losses.length > 0 ? [{ name: 'enrich', id, outcome: 'pending', losses }] : [];
  const reconciliation = { results, ref, publishedAt: getPublicationTime(snapshot) };
  if (!records) return reconciliation;

  const workIds = getWorkIds(records);
  const planned = planWrites(
    current,
    records,
    await loadWorks(dependencies, workIds, checkedSince, context),
  );
  const writes = planned.filter((write) => alwaysWrites || isChange(write));
  const versions = await applyWrites(target, writes, priority, Date.now());
  if (versions === 'conflict') return versions;

  if (writes.length > 0) {
    // A job that changed one of the Works during the write could not find this page.
    const chains = await workCache.readChains(workIds, priority);
    if (writes.some(({ record }) => 'display' in record && !hasCurrentPreviews(record, chains)))
      await writeCachedPreviews(workCache, target, id, priority);
    if (!target.fallback) await invalidator.invalidateRecords([...versions.keys()], context);
  }

  const outcomes = planned.map(({ outcome }): ItemResult => ({ name: 'enrich', id, outcome }));
  if (document && records.length === 0)
    outcomes.push({ name: 'enrich', id, outcome: 'unindexed', prismicType: document.type });
  const verifiedHashes = planned.map(({ key, version = '' }) =>
    hashRecordVersion(site.transformId, key, versions.get(key) ?? version),
  );
  results.unshift(...mergeResults(outcomes).map((result) => ({ ...result, verifiedHashes })));
  return reconciliation;
}

/**
 * Returns the records to write, and the losses that are not `approved`. Lost links are kept in the
 * records. If the page itself would be lost, there are no records to write.
 */
function withholdLosses(
  documentId: string,
  current: VersionedRecord[],
  snapshot: DocumentSnapshot,
  approved: Loss[],
): { records?: PageRecord[]; losses: Loss[] } {
  if (!current.some(isPresent)) return { records: snapshot.records, losses: [] };
  const storedPages = current.map(({ stored }) => stored).filter(isPage);
  const { losses, lostLinks } = findPageLosses(documentId, storedPages, snapshot);
  if (losses.every((loss) => isApproved(loss, approved)))
    return { records: snapshot.records, losses: [] };
  if (losses.some(({ kind }) => kind === 'documents')) return { losses };

  const records = snapshot.records.map((record) => {
    const links = [...record.source.links, ...(lostLinks.get(record.query.key) ?? [])];
    return { ...record, source: { ...record.source, links } };
  });
  return { records, losses };
}
