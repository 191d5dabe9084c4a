import pTimeout from 'p-timeout';
import type { RefreshOptions, WorkRefresh } from '../indexing/work-cache.ts';
import type { RedirectChain, RedirectChains } from '../works/redirect-chain.ts';
import type { Job } from './definitions.ts';
import type { JobContext, JobDependencies } from './handler.ts';

/**
 * Creates the `update-work` jobs that complete a refresh: one that retries it if it failed or timed
 * out (`refreshes` is undefined), and one for each Work whose pages or loss must be handled.
 */
export function createWorkUpdates(
  workId: string,
  refreshes: WorkRefresh[] | undefined,
  checkedSince: number | undefined,
  outcomes: WorkRefresh['outcome'][] = ['updated', 'pending'],
): Job[] {
  if (!refreshes) return [{ name: 'update-work', payload: { id: workId, checkedSince } }];
  return refreshes
    .filter(({ outcome }) => outcomes.includes(outcome))
    .map(({ outcome, result: { id } }) => ({
      name: 'update-work',
      payload: { id, checkedSince: outcome === 'pending' ? undefined : 0 },
    }));
}

/**
 * Returns the redirect chains for a page's previews. It waits for the Catalogue only briefly, and
 * not at all while the circuit breaker is open. It then uses the cache, and enqueues `update-work`.
 */
export async function loadWorks(
  { workCache, catalogue, timing }: JobDependencies,
  workIds: string[],
  checkedSince: RefreshOptions['checkedSince'],
  context: JobContext,
): Promise<RedirectChains> {
  const { priority } = context;
  const refreshed = new Map<string, WorkRefresh[]>();
  if (workIds.length > 0 && !catalogue.getOutage()) {
    const lookups = workIds.map(async (id) =>
      refreshed.set(id, await workCache.refreshWork(id, { priority, checkedSince })),
    );
    const milliseconds = timing.workLookupTimeoutMs[priority];
    await pTimeout(Promise.allSettled(lookups), { milliseconds, message: false });
  }

  const chains = new Map<string, RedirectChain>();
  const updates = workIds.flatMap((id) => {
    const refreshes = refreshed.get(id);
    if (refreshes?.every(({ outcome }) => outcome !== 'pending'))
      chains.set(
        id,
        refreshes.map(({ result }) => result),
      );
    return createWorkUpdates(id, refreshes, checkedSince);
  });
  // A run that accepts any cached preview, such as a Prismic poll, does not wait for the Catalogue.
  await (checkedSince === 0 ? context.addDetached(updates) : context.addSiblings(updates));

  const cached = await workCache.readChains(
    workIds.filter((id) => !chains.has(id)),
    priority,
  );
  return new Map([...chains, ...cached]);
}
