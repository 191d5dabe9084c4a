import { isDeepStrictEqual } from 'node:util';
import { shuffle } from 'es-toolkit';
import type { Catalogue } from '../clients/catalogue.ts';
import { DAY_MS, HOUR_MS, isWithin } from '../clock.ts';
import { UnavailableError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { mapPriorities, type Priority } from '../priority.ts';
import { createBatchedTable } from '../store/batched-table.ts';
import { getLiveIndex, type Store } from '../store/store.ts';
import { retryOnConflict } from '../store/update.ts';
import {
  isRemoved,
  readCachedChains,
  type RedirectChains,
  type WorkCacheEntry,
  type WorkLookupResult,
} from '../works/redirect-chain.ts';
import type { Indexes } from './indexes.ts';
import { findPreviewId, isWorkLoss } from './losses.ts';

const SAMPLE_SIZE = 5;
const BATCH_WINDOW_MS = { high: 0, low: 25 };

export interface RefreshOptions {
  priority: Priority;
  /** Accepts an entry checked at or after this time. 0 accepts any entry, and undefined none. */
  checkedSince?: number;
  /** Skips needless writes, and the daily request for a Work that has long been deleted or merged. */
  isPoll?: boolean;
  /** Allows a loss for the requested id, though not for its merge targets. */
  isLossApproved?: boolean;
}

export interface WorkRefresh {
  /** With `pending`, the Catalogue's result is a loss, and the cache still holds the old one. */
  outcome: 'created' | 'updated' | 'unchanged' | 'pending';
  result: WorkLookupResult;
}

/** The Catalogue's results, shared by all workers. Every preview is built from these. */
export interface WorkCache {
  readChains(workIds: string[], priority: Priority): Promise<RedirectChains>;
  /** Updates the entries of `workId` and of its merge targets, and returns them in that order. */
  refreshWork(workId: string, options: RefreshOptions): Promise<WorkRefresh[]>;
}

export function createWorkCache(store: Store, catalogue: Catalogue, indexes: Indexes): WorkCache {
  const tables = mapPriorities((priority) =>
    createBatchedTable(store.works, { maxSize: 1000, windowMs: BATCH_WINDOW_MS[priority] }),
  );
  const inFlight = new Map<string, Promise<WorkRefresh[]>>();

  function refreshChain(
    id: string,
    options: RefreshOptions,
    visited: string[],
  ): Promise<WorkRefresh[]> {
    const table = tables[options.priority];
    return retryOnConflict(`the Work ${id}`, async () => {
      // Read the version before the Catalogue, so that a concurrent write causes a conflict.
      const stored = await table.get(id);
      const entry = stored?.value.finding ? stored.value : undefined;
      const isFresh = entry !== undefined && isAcceptable(entry, options.checkedSince);
      const result = isFresh ? entry.finding : await lookUpWork(id, entry, options);
      // Write targets first, so that a cached merge never points at a missing entry.
      const targets =
        result.state === 'merged'
          ? await refreshTarget(result.into, options, [...visited, id])
          : [];

      const isChanged = !isDeepStrictEqual(result, entry?.finding);
      if (isChanged && !options.isLossApproved && (await isLoss(entry, result)))
        return [{ outcome: 'pending', result }, ...targets];

      if (isChanged || !(isFresh || (options.isPoll && isWithin(DAY_MS, entry?.checkedAt)))) {
        const checkedAt = Date.now();
        const value = {
          finding: result,
          changedAt: isChanged ? checkedAt : entry?.changedAt,
          checkedAt,
        };
        const written = await table.put({ key: id, value, version: stored?.version });
        if (
          written === 'conflict' &&
          !isDeepStrictEqual(result, (await table.get(id))?.value.finding)
        )
          return written;
      }
      const outcome = isChanged ? (entry ? 'updated' : 'created') : 'unchanged';
      return [{ outcome, result }, ...targets];
    });
  }

  function refreshTarget(id: string, options: RefreshOptions, visited: string[]) {
    if (visited.includes(id) || visited.length > LIMITS.mergesPerWork) {
      throw new UnavailableError(
        `The Catalogue redirects the Work in a loop, or more than ${LIMITS.mergesPerWork} times.`,
        { code: 'CATALOGUE_REDIRECT_LOOP' },
      );
    }
    return refreshChain(id, { ...options, isLossApproved: false }, visited);
  }

  /** A removal needs a 404 or 410, then a passing health check, then a second 404 or 410. */
  async function lookUpWork(
    id: string,
    entry: WorkCacheEntry | undefined,
    options: RefreshOptions,
  ) {
    const { priority, isPoll, isLossApproved } = options;
    const reusableResult = isPoll && entry && isLongUnlisted(entry) ? entry.finding : undefined;
    const result = await catalogue.lookUpWork(id, priority, reusableResult);
    if (!isRemoved(result) || isRemoved(entry?.finding)) return result;
    await catalogue.assertHealthy();
    return isLossApproved ? catalogue.lookUpWork(id, priority) : result;
  }

  async function isLoss(
    entry: WorkCacheEntry | undefined,
    result: WorkLookupResult,
  ): Promise<boolean> {
    if (entry) return isWorkLoss(entry.finding, result);
    if (result.state === 'found') return false;
    // Pages keep their previews if the cache is lost, so they stand in for a missing entry.
    const pages = await (await indexes.openLive('low')).findPagesReferencing(result.id);
    return pages.some((page) => findPreviewId(page, result.id) === result.id);
  }

  return {
    readChains: (workIds, priority) => readCachedChains(tables[priority], workIds),

    refreshWork(workId, options) {
      const { priority, checkedSince, isLossApproved } = options;
      // An event must not share a lookup that started before it.
      if (checkedSince === undefined || isLossApproved) return refreshChain(workId, options, []);
      const key = `${workId} ${priority} ${checkedSince}`;
      return inFlight.getOrInsertComputed(key, () =>
        refreshChain(workId, options, []).finally(() => inFlight.delete(key)),
      );
    },
  };
}

function isAcceptable({ checkedAt }: WorkCacheEntry, checkedSince: number | undefined): boolean {
  if (checkedSince === undefined) return false;
  return checkedSince === 0 || (checkedAt >= checkedSince && isWithin(Infinity, checkedAt));
}

/** Deleted or merged for over an hour, and confirmed by a request of its own within a day. */
function isLongUnlisted({ finding, changedAt = 0, checkedAt }: WorkCacheEntry): boolean {
  return (
    finding.state !== 'found' && changedAt < Date.now() - HOUR_MS && isWithin(DAY_MS, checkedAt)
  );
}

/** Samples a few Works that have previews, as candidates for the Catalogue's health check. */
export async function samplePreviewedIds(store: Store): Promise<string[]> {
  const ids = new Set<string>();
  for await (const pages of store.index((await getLiveIndex(store)).name).summaries()) {
    for (const { display } of pages) display?.linkedWorks?.forEach(({ id }) => ids.add(id));
    if (ids.size >= SAMPLE_SIZE) break;
  }
  return shuffle([...ids]).slice(0, SAMPLE_SIZE);
}
