import { filterAsync } from 'es-toolkit';
import type { Summary } from '../addressables/record.ts';
import type { RefreshOptions } from '../indexing/work-cache.ts';
import type { JobContext, JobDependencies, JobHandler } from './handler.ts';
import { createWorkUpdates } from './load-works.ts';
import type { ItemResult } from './results.ts';
import { createPreviewUpdates } from './update-previews.ts';

/** Updates one Work in the cache, and enqueues a preview update for each page that it changes. */
export const updateWork: JobHandler<'update-work'> = async (
  dependencies,
  { id, checkedSince, isNamed, eventAt, recheckIndex },
  context,
) => {
  // A page job passes checkedSince, and may not have written its page yet.
  const isRequestedByPage = checkedSince !== undefined;
  const uncited: ItemResult[] = [{ name: 'update-work', id, outcome: 'uncited' }];
  if (!isRequestedByPage && (await filterUncited(dependencies, [id])).length > 0) return uncited;

  let result: ItemResult;
  try {
    result = await reconcileWork(
      dependencies,
      id,
      { checkedSince, isLossApproved: isNamed },
      context,
    );
  } catch (error) {
    // A failure stops mattering when the last link to the Work is removed.
    if (isRequestedByPage || (await findReferencingPages(dependencies, id)).length > 0) throw error;
    return uncited;
  }

  const isEvent = isNamed && recheckIndex === undefined;
  const nextIndex = isEvent ? 0 : (recheckIndex ?? NaN) + 1;
  const delayMs = dependencies.timing.recheckDelaysMs[nextIndex];
  // A webhook can arrive before the Catalogue shows its change. Until then, the id stays named.
  const staysNamed = isNamed && result.outcome === 'unchanged' && !(isEvent && !eventAt);
  if (delayMs) {
    const payload = { id, recheckIndex: nextIndex, isNamed: staysNamed };
    await context.addDelayed({ name: 'update-work', payload }, delayMs);
  }
  return [result];
};

export async function reconcileWork(
  dependencies: JobDependencies,
  id: string,
  options: Omit<RefreshOptions, 'priority'>,
  context: JobContext,
): Promise<ItemResult> {
  const { workCache } = dependencies;
  const { priority } = context;
  const [own, ...targets] = await workCache.refreshWork(id, { ...options, priority });
  const outcome = own?.outcome ?? 'unchanged';
  // Even if the Work is unchanged, because an earlier job may have stopped after its cache write.
  const pages = await findReferencingPages(dependencies, id);
  await context.addSiblings([
    ...(await createPreviewUpdates(workCache, pages, priority)),
    ...createWorkUpdates(id, targets, options.checkedSince),
  ]);
  const losses = outcome === 'pending' ? [{ kind: 'Works' as const, id }] : undefined;
  return { name: 'update-work', id, outcome, losses };
}

/** A catalogue sends events for all of its Works, and few have a cache entry or a page. */
export async function filterUncited(
  dependencies: JobDependencies,
  workIds: string[],
): Promise<string[]> {
  const chains = await dependencies.workCache.readChains(workIds, 'high');
  return filterAsync(
    workIds.filter((id) => chains.get(id)?.length === 0),
    async (id) => (await findReferencingPages(dependencies, id)).length === 0,
  );
}

async function findReferencingPages(
  { indexes }: JobDependencies,
  workId: string,
): Promise<Summary[]> {
  const pages = (await indexes.listTargets('high')).map(async (target) => {
    await target.refresh();
    return target.findPagesReferencing(workId);
  });
  return (await Promise.all(pages)).flat();
}
