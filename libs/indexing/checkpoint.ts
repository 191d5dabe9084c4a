import { hash } from 'node:crypto';
import { getPrismicId } from '../addressables/keys.ts';
import type { Use } from '../addressables/record.ts';
import type { ListedDocument } from '../clients/prismic.ts';
import type { Entry, Store } from '../store/store.ts';
import type { IndexClient } from './indexes.ts';
import { readMetadata, updateMetadata, type Checkpoint } from './metadata.ts';
import type { Site } from '../config/site.ts';

export interface Differences {
  /** Missing, left over, or with other dates than the listing's. */
  mismatchedIds: Set<string>;
  /** The dates agree, but do not prove that the records are current. */
  unverifiedIds: Set<string>;
}

/**
 * Identifies one version of a record as built by one transform. A manual edit, a restored snapshot
 * or a new release or setting changes the hash, with any number of shards.
 */
export function hashRecordVersion(transformId: string, key: string, version: string): string {
  return hash('sha1', `${transformId} ${key} ${version}`, 'base64url').slice(0, 10);
}

async function readVerifiedHashes(store: Store, indexName: string): Promise<string[]> {
  const verified = await readMetadata(store, 'verifiedVersions');
  return verified?.indexName === indexName ? verified.hashes : [];
}

/** Adds `hashes` to the verified set, and drops those that are not of a current entry. */
export async function saveVerifiedHashes(
  { store, site }: { store: Store; site: Site },
  indexName: string,
  entries: Entry[],
  hashes: string[],
): Promise<void> {
  const verified = new Set([...(await readVerifiedHashes(store, indexName)), ...hashes]);
  const current = entries.map(({ key, version }) =>
    hashRecordVersion(site.transformId, key, version),
  );
  await updateMetadata(store, 'verifiedVersions', () => ({
    indexName,
    hashes: current.filter((item) => verified.has(item)),
  }));
}

/** Compares Prismic's `listing` under `ref` with the index. */
export async function findDifferences(
  { store, site }: { store: Store; site: Site },
  { name, index }: IndexClient,
  { ref, listing, checkpoint }: { ref: string; listing: ListedDocument[]; checkpoint?: Checkpoint },
): Promise<Differences> {
  const dates = new Map(listing.map(({ id, publishedAt }) => [id, publishedAt]));
  // Dates have whole seconds, so a document as new as the checkpoint may have changed since.
  const ambiguousSince = ref === checkpoint?.ref ? Infinity : (checkpoint?.newestAt ?? 0);
  const mismatchedIds = new Set<string>();
  const unverifiedIds = new Set<string>();

  const verified = new Set(await readVerifiedHashes(store, name));
  for (const { key, version, isDeleted } of await index.entries()) {
    if (!isDeleted && !verified.has(hashRecordVersion(site.transformId, key, version)))
      unverifiedIds.add(getPrismicId(key));
  }

  const missingCounts = new Map<string, number>();
  for (const { id, type } of listing) {
    if (site.indexedTypes.includes(type))
      missingCounts.set(id, site.contentTypes.get(type)?.variants?.length ?? 1);
  }
  for await (const pages of index.summaries()) {
    for (const { key, source } of pages) {
      const id = getPrismicId(key);
      missingCounts.set(id, (missingCounts.get(id) ?? 0) - 1);
      const inputs: Use[] = [{ id, publishedAt: source?.publishedAt }, ...(source?.uses ?? [])];
      if (inputs.some((input) => dates.get(input.id) !== input.publishedAt)) mismatchedIds.add(id);
      if (inputs.some(({ publishedAt = -1 }) => publishedAt >= ambiguousSince))
        unverifiedIds.add(id);
    }
  }
  for (const [id, missingCount] of missingCounts) if (missingCount !== 0) mismatchedIds.add(id);
  return { mismatchedIds, unverifiedIds };
}

export function getNewestTime(listing: ListedDocument[]): number {
  return listing.reduce((newest, { publishedAt }) => Math.max(newest, publishedAt), 0);
}
