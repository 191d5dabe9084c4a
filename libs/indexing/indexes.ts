import { LRUCache } from 'lru-cache';
import { FORMAT_VERSION, type StoredRecord, type Summary } from '../addressables/record.ts';
import { batchCalls, coalesceCalls } from '../batch.ts';
import { UnavailableError } from '../errors.ts';
import { mapPriorities, type Priority } from '../priority.ts';
import { createBatchedTable, type BatchedTable } from '../store/batched-table.ts';
import {
  IndexMissingError,
  type IndexInfo,
  type IndexLabel,
  type PageIndex,
  type Store,
} from '../store/store.ts';

const BATCH_WINDOW_MS = { high: 0, low: 25 };

/** One index, with single calls that reach the store in batches. */
export interface IndexClient {
  name: string;
  index: PageIndex;
  table: Record<Priority, BatchedTable<StoredRecord>>;
  /** Makes every finished write visible to searches. */
  refresh: () => Promise<void>;
  /** Both see the writes up to the last refresh. */
  findPagesReferencing(workId: string): Promise<Summary[]>;
  findDependentPages(documentId: string): Promise<Summary[]>;
}

export interface WriteTarget extends IndexClient {
  /** For an index that a rebuild is filling, the live index. It supplies records not yet written. */
  fallback?: IndexClient;
}

export interface Indexes {
  label: IndexLabel;
  /** Creates the live index if there is none. Throws if this worker must not write to it. */
  prepareLive(): Promise<IndexInfo>;
  open(name: string): IndexClient;
  openLive(priority?: Priority): Promise<IndexClient>;
  /**
   * The indexes that a change must reach, or only `indexName`. An index that a rebuild is filling
   * comes before the live one, so that a change which readers have seen survives the alias swap.
   */
  listTargets(priority: Priority, indexName?: string): Promise<WriteTarget[]>;
}

/** Low-priority jobs reuse the list of indexes for `maxAgeMs`, which must not exceed a job's backoff. */
export function createIndexes(store: Store, repository: string, maxAgeMs: number): Indexes {
  const label = { format: FORMAT_VERSION, repository };
  const clients = new LRUCache<string, IndexClient>({
    max: 4,
    memoMethod: (name) => createIndexClient(name, store.index(name)),
  });
  const open = (name: string) => clients.memo(name);

  const listIndexes = coalesceCalls(async () => {
    const all = await store.indexes();
    const live = all.find(({ isLive }) => isLive);
    if (!live) throw new IndexMissingError();
    assertWritable(live, repository);
    return { live, others: all.filter((index) => index !== live) };
  });
  const recentLists = new LRUCache<string, Awaited<ReturnType<typeof listIndexes>>>({
    max: 4,
    ttl: maxAgeMs,
    ignoreFetchAbort: true,
    fetchMethod: listIndexes,
  });
  const getIndexes = (priority: Priority, indexName = '') =>
    priority === 'high' ? listIndexes() : recentLists.forceFetch(indexName);

  return {
    label,
    open,
    openLive: async (priority = 'high') => open((await getIndexes(priority)).live.name),

    async prepareLive() {
      await store.prepare(label);
      return (await listIndexes()).live;
    },

    async listTargets(priority, indexName) {
      const { live, others } = await getIndexes(priority, indexName);
      const targets = [...others, live].filter(
        (index) =>
          index.format === FORMAT_VERSION &&
          index.repository === repository &&
          index.name === (indexName ?? index.name),
      );
      if (targets.length === 0)
        throw indexName ? new IndexMissingError() : new MigrationPendingError();
      return targets.map(({ name, isLive }) =>
        isLive ? open(name) : { ...open(name), fallback: open(live.name) },
      );
    },
  };
}

function createIndexClient(name: string, index: PageIndex): IndexClient {
  function createFinder(
    filter: 'citing' | 'using',
    getIds: (page: Summary) => string[] | undefined,
  ) {
    return batchCalls({ maxSize: 10_000, windowMs: 2 }, async (ids: string[]) => {
      const pagesById = new Map(ids.map((id) => [id, [] as Summary[]]));
      for await (const pages of index.summaries({ [filter]: ids }))
        for (const page of pages) getIds(page)?.forEach((id) => pagesById.get(id)?.push(page));
      return [...pagesById.values()];
    });
  }

  return {
    name,
    index,
    table: mapPriorities((priority) =>
      createBatchedTable(index, { maxSize: 200, windowMs: BATCH_WINDOW_MS[priority] }),
    ),
    // The server runs refreshes serially, so concurrent requests would only queue up there.
    refresh: coalesceCalls(() => index.refresh()),
    findPagesReferencing: createFinder('citing', (page) => page.query?.linkedWorks),
    findDependentPages: createFinder('using', (page) => page.source?.uses?.map(({ id }) => id)),
  };
}

export class MigrationPendingError extends UnavailableError {
  constructor() {
    super('The index has an older format.', {
      code: 'MIGRATION_PENDING',
      remediation: 'A worker rebuilds it by itself, and so does `reindex`.',
    });
  }
}

export function assertWritable(index: IndexInfo, repository: string): void {
  if (index.repository !== repository) {
    throw new UnavailableError(
      `The index holds the Prismic repository "${index.repository}", not "${repository}".`,
      {
        code: 'WRONG_REPOSITORY',
        remediation: 'Check PRISMIC_REPOSITORY, or set another INDEX_NAME.',
      },
    );
  }
  if (index.format > FORMAT_VERSION) {
    throw new UnavailableError(
      `The index has format ${index.format}, from a newer release of content-api.`,
      { code: 'NEWER_FORMAT', remediation: 'Upgrade this one.' },
    );
  }
}
