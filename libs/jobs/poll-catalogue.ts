import { chunk } from 'es-toolkit';
import { FORMAT_VERSION } from '../addressables/record.ts';
import type { Store } from '../store/store.ts';
import { runDeletions } from './apply-deletions.ts';
import type { Job } from './definitions.ts';
import type { JobHandler } from './handler.ts';
import { createWorkUpdates } from './load-works.ts';
import { createPreviewUpdates, getWorkIds } from './update-previews.ts';

/** Compares every page's previews with the Work cache, and every referenced Work with the Catalogue. */
export const pollCatalogue: JobHandler<'poll-catalogue'> = async (dependencies, _payload, run) => {
  const { store, indexes, workCache, catalogue } = dependencies;
  const { name, format } = await indexes.prepareLive();
  if (format < FORMAT_VERSION) return undefined;

  async function listJobs(): Promise<Job[]> {
    const live = indexes.open(name);
    const previewUpdates: Job[][] = [];
    const workIds = new Set<string>();
    await live.refresh();
    for await (const pages of live.index.summaries()) {
      getWorkIds(pages).forEach((id) => workIds.add(id));
      previewUpdates.push(await createPreviewUpdates(workCache, pages, 'low'));
    }
    // Only update-work clears a Work's failure.
    const retries = await createWorkRetries(store);
    retries.forEach(({ payload }) => workIds.delete(payload.id));
    const checks = chunk([...workIds], catalogue.batchSize).map((ids): Job => ({
      name: 'check-works',
      payload: { ids },
    }));
    return [...checks, ...retries, ...previewUpdates.flat()];
  }
  await run.runChildren('works', listJobs, true);
  return runDeletions(run);
};

/** Refreshes one batch of Works, and enqueues `update-work` for each that changed or failed. */
export const checkWorks: JobHandler<'check-works'> = async ({ workCache }, { ids }, context) => {
  const updates = ids.map(async (id) => {
    const refreshes = await workCache
      .refreshWork(id, { priority: 'low', isPoll: true })
      .catch(() => undefined);
    return createWorkUpdates(id, refreshes, undefined, ['created', 'updated', 'pending']);
  });
  await context.addSiblings((await Promise.all(updates)).flat());
  return [];
};

export async function createWorkRetries(store: Store): Promise<Job<'update-work'>[]> {
  return (await store.failures.list())
    .filter(({ name }) => name === 'update-work')
    .map(({ id, isNamed }) => ({ name: 'update-work', payload: { id, isNamed } }));
}
