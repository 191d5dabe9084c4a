import type { Fingerprint, Loss, Store } from '../store/store.ts';
import { updateValue } from '../store/update.ts';

/** What the last poll, reindex or rebuild compared. Losing it costs one listing. */
export interface Checkpoint {
  ref: string;
  /** The latest publication time in the listing under `ref`. */
  newestAt: number;
  /** Set if the index matched `ref`. While all of it holds, a poll needs no listing. */
  match?: { indexName: string; transformId: string; fingerprint: Fingerprint; at: number };
}

/** The losses that passed the threshold, so that small losses add up over a day. */
export interface LossLedger {
  lost: (Omit<Loss, 'kind'> & { at: number })[];
}

export type LastSuccessKey = 'lastGoodPoll' | 'lastGoodSweep' | 'lastGoodFullRun';

/** The metadata table's keys, and their values. It outlives every rebuild. */
export interface Metadata extends Record<LastSuccessKey, { at: number }> {
  pollCheckpoint: Checkpoint;
  /** See `hashRecordVersion`. */
  verifiedVersions: { indexName: string; hashes: string[] };
  /** Prismic's recent master refs, in the order that they were first seen. */
  masterRefs: { refs: string[] };
  'lost:documents': LossLedger;
  'lost:Works': LossLedger;
  /** The port on which the sample content was last served. */
  sandbox: { port: number };
}

export async function readMetadata<Key extends keyof Metadata>(
  store: Store,
  key: Key,
): Promise<Metadata[Key] | undefined> {
  const [stored] = await store.notes.get([key]);
  return stored?.value as Metadata[Key] | undefined;
}

/** Writes conditionally, and calls `change` again after a conflict. Undefined writes nothing. */
export function updateMetadata<Key extends keyof Metadata>(
  store: Store,
  key: Key,
  change: (
    current?: Metadata[Key],
  ) => Metadata[Key] | undefined | Promise<Metadata[Key] | undefined>,
): Promise<boolean> {
  return updateValue(store.notes, key, change);
}
