import type { StoredRecord, Summary } from '../addressables/record.ts';
import { PermanentError, UnavailableError } from '../errors.ts';
import type { ListQuery, ListResult } from '../search/list-query.ts';
import type { WordReads } from '../search/search.ts';
import type { WorkCacheEntry } from '../works/redirect-chain.ts';

export interface Versioned<Value> {
  value: Value;
  version: string;
}

/** Succeeds only if the key still has this version or, with none, has no value. */
export interface Write<Value> {
  key: string;
  value: Value;
  version: string | undefined;
}

/** A successful write returns the key's new version. */
export type WriteResult = { version: string } | 'conflict';

/** Reads by key see every finished write. Searches see it after `refresh`. */
export interface Table<Value> {
  get(keys: string[]): Promise<(Versioned<Value> | undefined)[]>;
  /** An Error fails its own write alone. */
  put(writes: Write<Value>[]): Promise<(WriteResult | Error)[]>;
}

export interface SummaryFilter {
  citing?: string[];
  using?: string[];
  /** Only pages where a link does not lead straight to a preview. */
  withOddLinks?: boolean;
}

/** One key of an index. Any write changes `version`, even a manual one. */
export interface Entry {
  key: string;
  version: string;
  isDeleted: boolean;
}

/** Differs after any write or deletion. */
export interface Fingerprint {
  entries: number;
  /** Of their write numbers. */
  sum: number;
}

export interface PageIndex extends Table<StoredRecord> {
  refresh(): Promise<void>;
  /** Both take in tombstones, and need an index of today's format. */
  entries(): Promise<Entry[]>;
  fingerprint(): Promise<Fingerprint>;
  /** The keys of all but tombstones. */
  keys(): Promise<string[]>;
  /** All but tombstones, a batch at a time. */
  summaries(filter?: SummaryFilter): AsyncIterable<Summary[]>;
  purgeTombstones(syncedBefore: number): Promise<void>;
}

export interface WorkTable extends Table<WorkCacheEntry> {
  purge(checkedBefore: number): Promise<void>;
}

/** A document, a Work or a run, by the name that `status` and the metrics give it. */
export type Subject = 'enrich' | 'update-work' | 'scan';

export type LossKind = 'documents' | 'Works';

/** A page, or a Work's preview, that a write would remove. */
export interface Loss {
  kind: LossKind;
  id: string;
  /** Set if the loss comes from overwriting this document's records. */
  documentId?: string;
  /** The content disappeared from Prismic with no new publication date. */
  isUnexplained?: boolean;
}

export interface FailureCause {
  code: string;
  reason: string;
  remediation?: string;
  /** A retry cannot succeed until the input or the configuration changes. */
  isPermanent: boolean;
  /** Set if the cause is an outage of this source. */
  source?: string;
}

/** An item whose last job failed, or found `losses` that have not been applied. */
export interface Failure {
  name: Subject;
  id: string;
  cause: FailureCause;
  failedAt: number;
  /** An event or command named the id, and no job has read it since. */
  isNamed?: boolean;
  losses?: Loss[];
  /** The kinds of `losses` that exceeded the deletion threshold. */
  rejectedKinds?: LossKind[];
}

export interface FailureTable extends Table<Failure> {
  /** Sees every finished write. */
  list(): Promise<Failure[]>;
  /** Skips any row whose version has changed. */
  remove(rows: { key: string; version: string }[]): Promise<void>;
}

export interface IndexLabel {
  format: number;
  repository: string;
}

export interface IndexInfo extends IndexLabel {
  name: string;
  isLive: boolean;
}

export interface Displayed {
  json: string;
  prismicType: string;
}

/** Holds no business rule, and never writes to or deletes an index that it did not create. */
export interface Store extends WordReads {
  /** Creates whatever is missing of the live index and the tables. True if the index is new. */
  prepare(label: IndexLabel): Promise<boolean>;
  /** The live index, and any that a rebuild is filling or has left behind. */
  indexes(): Promise<IndexInfo[]>;
  index(name: string): PageIndex;
  createIndex(label: IndexLabel): Promise<string>;
  /** Makes this the live index, in one step. */
  promote(name: string): Promise<void>;
  dropIndex(name: string): Promise<void>;
  /** These outlive a rebuild. */
  works: WorkTable;
  failures: FailureTable;
  notes: Table<object>;

  /** These three read the live index. Displays come as JSON, from `all` by default. */
  getDisplays(keys: string[], collection?: string): Promise<(Displayed | undefined)[]>;
  list(query: ListQuery): Promise<ListResult>;
  count(): Promise<{ addressables: number; works: number }>;

  /** Throws a fault that reads may not show, such as a damaged file or a full disk. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** Someone else is holding writes back. Reads are sound, so the API stays ready. */
export class WritesHeldError extends UnavailableError {}

export class IndexMissingError extends UnavailableError {
  constructor() {
    super('The index does not exist yet.', {
      code: 'INDEX_MISSING',
      remediation: 'Run `reindex`, which in cluster mode needs a worker.',
    });
  }
}

export class ForeignIndexError extends PermanentError {
  constructor(name: string) {
    super(`The index "${name}" was not created by content-api, so it is left alone.`, {
      code: 'FOREIGN_INDEX',
      remediation: 'To run beside it, set INDEX_NAME to another name, such as addressables-v2.',
    });
  }
}

export async function getLiveIndex(store: Store): Promise<IndexInfo> {
  const live = (await store.indexes()).find(({ isLive }) => isLive);
  if (!live) throw new IndexMissingError();
  return live;
}
