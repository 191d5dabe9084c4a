import type { Client, estypes } from '@elastic/elasticsearch';
import type { ListQuery, ListResult } from '../../search/list-query.ts';
import { getRecordPaths } from '../record-paths.ts';
import { retryRead } from '../retry-read.ts';
import type { Store } from '../store.ts';
import { READ_TIMEOUT_MS } from './client.ts';
import { decodePage, type PageSource } from './encoding.ts';
import { readCounts } from './facets.ts';
import { toListRequest } from './list-request.ts';
import type { SendSearch } from './search.ts';
import { getAll } from './tables.ts';

// The server applies `filter_path` as it streams, where a `_source` filter would parse each page.
const DISPLAY_FIELDS = ['error', 'found', '_source.source.prismicType'];

function toListResult(
  query: ListQuery,
  { hits: { total, hits = [] }, aggregations }: estypes.SearchResponse,
): ListResult {
  return {
    total: (total as estypes.SearchTotalHits).value,
    keys: hits.flatMap(({ sort }) => (sort?.at(-1) as string | null) ?? []),
    ...readCounts(query, aggregations),
  };
}

/** The API's reads of the live index. */
export function createDisplayReads(
  client: Client,
  alias: string,
  search: SendSearch,
): Pick<Store, 'getDisplays' | 'list'> {
  return {
    async getDisplays(ids, collection = 'all') {
      const [root = '', name] = getRecordPaths(collection).display;
      // The wildcard also matches format 2's `displaysJson`.
      const own = name ? `${root}*.${name}` : root;
      const filter_path = [...DISPLAY_FIELDS, `_source.${own}`].map((field) => `docs.${field}`);
      const request = { index: alias, ids, filter_path };
      const docs = await retryRead(() => getAll<PageSource>(client, request, READ_TIMEOUT_MS));
      return docs.map((doc) => {
        const page = decodePage(doc?._source ?? {});
        const json = name ? page.displays?.[name] : JSON.stringify(page.display);
        return json ? { json, prismicType: page.source?.prismicType ?? '' } : undefined;
      });
    },

    list: async (query) => toListResult(query, await search(toListRequest(query))),
  };
}
