import { isDeepStrictEqual } from 'node:util';
import { listKeys } from '../addressables/keys.ts';
import { addPreviews } from '../addressables/previews.ts';
import {
  isPage,
  isTombstone,
  type PageRecord,
  type StoredRecord,
  type Tombstone,
} from '../addressables/record.ts';
import { upgradeRecord } from '../content/upgrade-record.ts';
import type { Priority } from '../priority.ts';
import type { RedirectChains } from '../works/redirect-chain.ts';
import type { WriteTarget } from './indexes.ts';

/** One of a document's keys, as it was before the sources were read. */
export interface VersionedRecord {
  key: string;
  version: string | undefined;
  /** If the key has no `version` in a rebuild's index, this is the live index's record. */
  stored: StoredRecord | undefined;
}

export interface PlannedWrite extends VersionedRecord {
  record: PageRecord | Tombstone;
  /** `unknown` means that neither Prismic nor the index has the document. */
  outcome: 'created' | 'updated' | 'unchanged' | 'deleted' | 'unknown';
}

export function readRecords(
  { table, fallback }: WriteTarget,
  documentId: string,
  priority: Priority,
): Promise<VersionedRecord[]> {
  return Promise.all(
    listKeys(documentId).map(async (key) => {
      const own = await table[priority].get(key);
      if (own || !fallback) return { key, version: own?.version, stored: own?.value };
      const live = (await fallback.table[priority].get(key))?.value;
      const stored = isPage(live) ? { ...upgradeRecord(live), syncedAt: live.syncedAt } : undefined;
      return { key, version: undefined, stored };
    }),
  );
}

export function isPresent({ stored }: VersionedRecord): boolean {
  return stored !== undefined && !isTombstone(stored);
}

export function isChange({ outcome }: { outcome: string }): boolean {
  return outcome === 'created' || outcome === 'updated' || outcome === 'deleted';
}

/** Plans what each key should hold. A document with no `records` gets tombstones. */
export function planWrites(
  current: VersionedRecord[],
  records: PageRecord[],
  chains: RedirectChains,
): PlannedWrite[] {
  return current.flatMap((versioned): PlannedWrite[] => {
    const { key, version, stored } = versioned;
    const built = records.find(({ query }) => query.key === key);
    if (built) {
      const record = addPreviews(built, chains, isPage(stored) ? stored.display.linkedWorks : []);
      if (!version || !isPresent(versioned)) return [{ ...versioned, record, outcome: 'created' }];
      const isEqual = isDeepStrictEqual({ ...record, syncedAt: stored?.syncedAt }, stored);
      return [{ ...versioned, record, outcome: isEqual ? 'unchanged' : 'updated' }];
    }
    if (records.length > 0 && !isPresent(versioned)) return [];
    const source = { publishedAt: stored?.source?.publishedAt ?? 0 };
    const outcome = isPresent(versioned) ? 'deleted' : 'unknown';
    return [{ ...versioned, record: { deleted: true, source }, outcome }];
  });
}

/**
 * The only code that writes to a page index. Returns each write's new version, or 'conflict'.
 * `syncedAt` is when Prismic was read, and defaults to the stored time.
 */
export async function applyWrites(
  { table }: WriteTarget,
  writes: PlannedWrite[],
  priority: Priority,
  syncedAt?: number,
): Promise<Map<string, string> | 'conflict'> {
  const versions = new Map<string, string>();
  await Promise.all(
    writes.map(async ({ key, version, stored, record }) => {
      const value = { ...record, syncedAt: syncedAt ?? stored?.syncedAt ?? 0 };
      const result = await table[priority].put({ key, value, version });
      if (result !== 'conflict') versions.set(key, result.version);
    }),
  );
  return versions.size === writes.length ? versions : 'conflict';
}
