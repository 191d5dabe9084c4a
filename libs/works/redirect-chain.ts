import { LIMITS } from '../limits.ts';
import type { LinkedWork } from './linked-work.ts';

export type WorkLookupResult =
  | { id: string; state: 'found'; work: LinkedWork }
  | { id: string; state: 'merged'; into: string }
  | { id: string; state: 'deleted' | 'unknown' };

/** The last successful lookup of a Work. Workers share these, and use them in an outage. */
export interface WorkCacheEntry {
  finding: WorkLookupResult;
  /** When the result last changed. Absent in entries of format 1. */
  changedAt?: number;
  /** When the Catalogue last confirmed the result. A Catalogue poll renews this once a day. */
  checkedAt: number;
}

/** The results for an id and for each id that it was merged into, in order. */
export type RedirectChain = WorkLookupResult[];

/** Keyed by the id that a page links to. */
export type RedirectChains = ReadonlyMap<string, RedirectChain>;

export function isRemoved(result: WorkLookupResult | undefined): boolean {
  return result?.state === 'deleted' || result?.state === 'unknown';
}

/** Returns undefined if `chain` is empty or ends at a merge with no known target. */
export function getFinalResult(chain: RedirectChain | undefined): WorkLookupResult | undefined {
  const last = chain?.at(-1);
  return last?.state === 'merged' ? undefined : last;
}

/** Stops at a missing result, at a loop, or after `LIMITS.mergesPerWork` merges. */
export async function followRedirects(
  workId: string,
  lookUp: (id: string) => Promise<WorkLookupResult | undefined>,
): Promise<RedirectChain> {
  const chain: RedirectChain = [];
  let result = await lookUp(workId);
  while (result && chain.push(result) <= LIMITS.mergesPerWork && result.state === 'merged') {
    const { into } = result;
    result = chain.some(({ id }) => id === into) ? undefined : await lookUp(into);
  }
  return chain;
}

export async function collectChains(
  workIds: string[],
  getChain: (id: string) => Promise<RedirectChain>,
): Promise<RedirectChains> {
  return new Map(await Promise.all(workIds.map(async (id) => [id, await getChain(id)] as const)));
}

interface EntryReader {
  get(id: string): Promise<{ value: WorkCacheEntry } | undefined>;
}

export function readCachedChains(table: EntryReader, workIds: string[]): Promise<RedirectChains> {
  return collectChains(workIds, (workId) =>
    followRedirects(workId, async (id) => (await table.get(id))?.value.finding),
  );
}
