import { getPrismicId } from '../addressables/keys.ts';
import type { Use } from '../addressables/record.ts';
import type { Loss } from '../store/store.ts';
import type { JobPayloads } from './definitions.ts';
import type { JobContext, JobDependencies, JobHandler } from './handler.ts';
import { reconcileDocument } from './reconcile-document.ts';

const toPageLoss = (id: string): Loss => ({ kind: 'documents', id });

/** Indexes one document. For a named one, it also enqueues its dependent pages and a recheck. */
export const enrichAddressable: JobHandler<'enrich-addressable'> = async (
  dependencies,
  { id, indexName, checkedSince, isNamed, eventAt, ref: eventRef },
  context,
) => {
  const { results, ref } = await reconcileDocument(
    dependencies,
    id,
    {
      indexName,
      checkedSince,
      refHint: eventRef,
      alwaysWrites: isNamed,
      getApprovedLosses: () => (isNamed ? [toPageLoss(id)] : []),
    },
    context,
  );
  if (!isNamed) return results;

  // Dates have whole seconds, so after an event an equal date does not show that a page is current.
  await enqueueDependents(dependencies, id, () => true, context);
  // A webhook can arrive before Prismic serves its ref. Until then, the id stays named.
  const namedAtRef = eventAt && ref !== eventRef ? ref : undefined;
  await scheduleRecheck(dependencies, { id, recheckIndex: 0, namedAtRef }, context);
  return results;
};

/** Reads a named document again, in case Prismic served its old version to the event's job. */
export const recheckAddressable: JobHandler<'recheck-addressable'> = async (
  dependencies,
  { id, recheckIndex, namedAtRef },
  context,
) => {
  const getApprovedLosses = (ref: string) =>
    namedAtRef && ref !== namedAtRef ? [toPageLoss(id)] : [];
  const { results, publishedAt } = await reconcileDocument(
    dependencies,
    id,
    { checkedSince: 0, getApprovedLosses },
    context,
  );
  await enqueueDependents(dependencies, id, (copy) => copy.publishedAt !== publishedAt, context);
  await scheduleRecheck(dependencies, { id, recheckIndex: recheckIndex + 1, namedAtRef }, context);
  return results;
};

/** Enqueues the pages that copy fields from `documentId`, if `isStale` is true of their copy. */
async function enqueueDependents(
  { indexes }: JobDependencies,
  documentId: string,
  isStale: (copy: Use) => boolean,
  context: JobContext,
): Promise<void> {
  const ids = new Set<string>();
  for (const target of await indexes.listTargets('high')) {
    await target.refresh();
    for (const { key, source } of await target.findDependentPages(documentId)) {
      if (source?.uses?.some((copy) => copy.id === documentId && isStale(copy)))
        ids.add(getPrismicId(key));
    }
  }
  await context.addSiblings(
    [...ids].map((id) => ({ name: 'enrich-addressable', payload: { id, checkedSince: 0 } })),
  );
}

async function scheduleRecheck(
  { timing }: JobDependencies,
  payload: JobPayloads['recheck-addressable'],
  context: JobContext,
): Promise<void> {
  const delayMs = timing.recheckDelaysMs[payload.recheckIndex];
  if (delayMs) await context.addDelayed({ name: 'recheck-addressable', payload }, delayMs);
}
