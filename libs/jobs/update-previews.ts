import { listWorkIds } from '../addressables/page-links.ts';
import { hasCurrentPreviews } from '../addressables/previews.ts';
import { isPage, type Summary } from '../addressables/record.ts';
import { getPrismicId } from '../addressables/keys.ts';
import type { WriteTarget } from '../indexing/indexes.ts';
import { applyWrites, isChange, planWrites, readRecords } from '../indexing/page-writer.ts';
import type { WorkCache } from '../indexing/work-cache.ts';
import type { Priority } from '../priority.ts';
import { retryOnConflict } from '../store/update.ts';
import type { Job } from './definitions.ts';
import type { JobHandler } from './handler.ts';
import { loadWorks } from './load-works.ts';
import type { ItemResult } from './results.ts';

/** Rebuilds one page's previews without Prismic. In a rebuild, it also copies the live record. */
export const updatePreviews: JobHandler<'update-previews'> = async (
  dependencies,
  { id, indexName, checkedSince },
  context,
) => {
  const { indexes, workCache, invalidator } = dependencies;
  const { priority } = context;
  const results: ItemResult[] = [];
  for (const target of await indexes.listTargets(priority, indexName)) {
    const current = await readRecords(target, id, priority);
    const pages = current.map(({ stored }) => stored).filter(isPage);
    if (checkedSince) await loadWorks(dependencies, getWorkIds(pages), checkedSince, context);

    if (await writeCachedPreviews(workCache, target, id, priority))
      results.push({ name: 'enrich', id, outcome: 'updated' });
    // Even with no write, because an earlier attempt may have failed after its write.
    if (!target.fallback)
      await invalidator.invalidateRecords(
        current.map(({ key }) => key),
        context,
      );
  }
  return results;
};

/**
 * Writes the page until its previews match the Work cache as read after the last write. A job that
 * changes a Work concurrently then either finds this page, or has its change found here.
 */
export async function writeCachedPreviews(
  workCache: WorkCache,
  target: WriteTarget,
  documentId: string,
  priority: Priority,
): Promise<boolean> {
  let hasWritten = false;
  return retryOnConflict(`the document ${documentId}`, async () => {
    const current = (await readRecords(target, documentId, priority)).filter(
      ({ key, stored }) => isPage(stored) && stored.query.key === key,
    );
    const pages = current.map(({ stored }) => stored).filter(isPage);
    const chains = await workCache.readChains(getWorkIds(pages), priority);
    const writes = planWrites(current, pages, chains).filter(isChange);
    if (writes.length === 0) return hasWritten;
    if ((await applyWrites(target, writes, priority)) !== 'conflict') hasWritten = true;
    return 'conflict';
  });
}

export function getWorkIds(pages: Pick<Summary, 'source'>[]): string[] {
  return listWorkIds(pages.flatMap(({ source }) => source?.links ?? []));
}

/** Creates an `update-previews` job for each of `pages` whose previews differ from the Work cache. */
export async function createPreviewUpdates(
  workCache: WorkCache,
  pages: Summary[],
  priority: Priority,
): Promise<Job[]> {
  const chains = await workCache.readChains(getWorkIds(pages), priority);
  const stalePages = pages.filter((page) => !hasCurrentPreviews(page, chains));
  const ids = new Set(stalePages.map(({ key }) => getPrismicId(key)));
  return [...ids].map((id) => ({ name: 'update-previews', payload: { id } }));
}
