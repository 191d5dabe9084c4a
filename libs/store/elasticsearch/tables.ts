import type { Client, estypes } from '@elastic/elasticsearch';
import type { Summary } from '../../addressables/record.ts';
import { PermanentError, UnavailableError } from '../../errors.ts';
import type { WorkCacheEntry } from '../../works/redirect-chain.ts';
import type { Entry, Failure, FailureTable, PageIndex, Table, WorkTable } from '../store.ts';
import { sendBulk, toBulkOperation } from './bulk.ts';
import { retryWhileOverloaded, toStoreError } from './client.ts';
import { PAGE_ENCODING, type Encoding } from './encoding.ts';

type Query = estypes.QueryDslQueryContainer;

export const NOT_DELETED = { bool: { must_not: { exists: { field: 'deleted' } } } } satisfies Query;

/** Real-time reads. A document that its shard could not give is an error, never "absent". */
export async function getAll<Source>(
  client: Client,
  request: estypes.MgetRequest,
  requestTimeout?: number,
): Promise<(estypes.GetGetResult<Source> | undefined)[]> {
  const { docs } = await client.mget<Source>(request, { requestTimeout });
  return docs.map((doc) => {
    if ('error' in doc) throw toStoreError(doc.error);
    return doc.found ? doc : undefined;
  });
}

export function assertComplete({ timed_out, _shards }: estypes.SearchResponse): void {
  if (timed_out || _shards.successful < _shards.total) {
    throw new UnavailableError('Elasticsearch gave a partial answer.');
  }
}

async function* scroll<Source>(
  client: Client,
  request: estypes.SearchRequest,
  isSelective = false,
): AsyncIterable<estypes.SearchHit<Source>[]> {
  const size = request._source ? 1000 : 10_000;
  const search = (scroll?: string) =>
    retryWhileOverloaded(() => client.search<Source>({ ...request, size, sort: '_doc', scroll }));
  // Few documents usually match, and then one request does the work of a scroll's two.
  if (isSelective) {
    const response = await search();
    assertComplete(response);
    if (response.hits.hits.length < size) {
      yield response.hits.hits;
      return;
    }
  }
  let page = await search('2m');
  try {
    for (;;) {
      assertComplete(page);
      yield page.hits.hits;
      if (page.hits.hits.length < size) return;
      page = await retryWhileOverloaded(() =>
        client.scroll<Source>({ scroll_id: page._scroll_id ?? '', scroll: '2m' }),
      );
    }
  } finally {
    // It expires by itself if this fails.
    await client.clearScroll({ scroll_id: page._scroll_id }).catch(() => {});
  }
}

async function idsMatching(client: Client, index: string, query: Query): Promise<string[]> {
  const ids: string[] = [];
  for await (const hits of scroll(client, { index, query, _source: false })) {
    ids.push(...hits.map((hit) => hit._id ?? ''));
  }
  return ids;
}

async function refresh(client: Client, index: string): Promise<void> {
  const { _shards } = await retryWhileOverloaded(() => client.indices.refresh({ index }));
  if (!_shards?.successful)
    throw new UnavailableError('Elasticsearch could not refresh the index.');
}

const versionOf = (doc: { _seq_no?: number; _primary_term?: number }) =>
  `${doc._seq_no}:${doc._primary_term}`;

function toCondition(version: string): object {
  const [if_seq_no, if_primary_term] = version.split(':').map(Number);
  return { if_seq_no, if_primary_term };
}

/** Writes go through an alias, so a late one cannot bring a deleted index back unmapped. */
export function createTable<Value>(
  client: Client,
  alias: string,
  {
    prefix = '',
    encoding = {},
    refreshes = false,
  }: { prefix?: string; encoding?: Encoding<Value>; refreshes?: boolean } = {},
): Table<Value> {
  return {
    async get(keys) {
      const docs = await retryWhileOverloaded(() =>
        getAll<object>(client, {
          index: alias,
          ids: keys.map((key) => prefix + key),
          ...(encoding.addedField && { filter_path: `-docs._source.${encoding.addedField}` }),
        }),
      );
      const decode = (source = {}) => encoding.fromSource?.(source) ?? (source as Value);
      return docs.map((doc) => doc && { value: decode(doc._source), version: versionOf(doc) });
    },

    async put(writes) {
      const operations = writes.map(({ key, value, version }) => {
        const _id = prefix + key;
        return toBulkOperation(
          version ? { index: { _id, ...toCondition(version) } } : { create: { _id } },
          value,
        );
      });
      return (await sendBulk(client, alias, operations, refreshes)).map((result) => {
        if (result instanceof Error) return result;
        if (result.status === 409) return 'conflict';
        if (!result.error) return { version: versionOf(result) };
        const error = toStoreError(result.error);
        // A 400 is caused by this value, such as a term that is too long to index.
        return result.status === 400
          ? new PermanentError(error.message, { code: 'STORE_REJECTED' })
          : error;
      });
    },
  };
}

export function createPageIndex(client: Client, index: string): PageIndex {
  return {
    ...createTable(client, index, { encoding: PAGE_ENCODING }),
    refresh: () => refresh(client, index),

    async entries() {
      const entries: Entry[] = [];
      const request = { index, _source: false, seq_no_primary_term: true };
      for await (const hits of scroll(client, { ...request, docvalue_fields: ['deleted'] })) {
        for (const hit of hits) {
          entries.push({
            key: hit._id ?? '',
            version: versionOf(hit),
            isDeleted: hit.fields?.deleted !== undefined,
          });
        }
      }
      return entries;
    },

    async fingerprint() {
      const response = await client.search({
        index,
        size: 0,
        track_total_hits: true,
        aggs: { writes: { sum: { field: '_seq_no' } } },
      });
      assertComplete(response);
      const entries = (response.hits.total as estypes.SearchTotalHits).value;
      const { value } = response.aggregations?.writes as estypes.AggregationsSumAggregate;
      return { entries, sum: (value ?? 0) + entries };
    },

    keys: () => idsMatching(client, index, NOT_DELETED),

    async *summaries({ citing, using, withOddLinks } = {}) {
      const filter: Query[] = [NOT_DELETED];
      if (citing) filter.push({ terms: { 'query.linkedWorks': citing } });
      if (using) filter.push({ terms: { 'source.uses.id': using } });
      if (withOddLinks) filter.push({ term: { 'query.hasOddLinks': true } });
      const _source = ['display', 'source', 'query.linkedWorks'];
      for await (const hits of scroll<Summary>(
        client,
        {
          index,
          query: { bool: { filter } },
          _source,
        },
        filter.length > 1,
      )) {
        yield hits.map((hit) => ({ ...hit._source, key: hit._id ?? '' }));
      }
    },

    async purgeTombstones(syncedBefore) {
      const filter = [{ term: { deleted: true } }, { range: { syncedAt: { lt: syncedBefore } } }];
      await client.deleteByQuery({ index, conflicts: 'proceed', query: { bool: { filter } } });
    },
  };
}

export function createWorkTable(client: Client, index: string): WorkTable {
  const table = createTable<WorkCacheEntry>(client, index);
  // The other tables in this index have keys such as `note:x`, which could be a catalogue's ids too.
  const toKey = (id: string) => (id.includes(':') ? `work:${id}` : id);
  return {
    get: (ids) => table.get(ids.map(toKey)),
    put: (writes) => table.put(writes.map((write) => ({ ...write, key: toKey(write.key) }))),

    async purge(checkedBefore) {
      await refresh(client, index);
      const query = { range: { checkedAt: { lt: checkedBefore } } };
      await client.deleteByQuery({ index, conflicts: 'proceed', query });
    },
  };
}

/** Its writes refresh the index, so that listing needs no refresh while nothing fails. */
export function createFailureTable(client: Client, index: string): FailureTable {
  const prefix = 'failure:';
  return {
    ...createTable<Failure>(client, index, { prefix, refreshes: true }),

    async list() {
      const request = { index, query: { exists: { field: 'failedAt' } }, _source: true };
      const batches = await Array.fromAsync(scroll<Failure>(client, request, true));
      return batches.flat().flatMap((hit) => hit._source ?? []);
    },

    async remove(rows) {
      const operations = rows.map(({ key, version }) =>
        toBulkOperation({ delete: { _id: prefix + key, ...toCondition(version) } }),
      );
      const error = (await sendBulk(client, index, operations, true)).find(
        (result) => result instanceof Error,
      );
      if (error) throw error;
    },
  };
}
