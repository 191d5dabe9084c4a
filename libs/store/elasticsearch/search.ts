import type { Client, estypes } from '@elastic/elasticsearch';
import { retryRead } from '../retry-read.ts';
import { READ_TIMEOUT_MS, readJson } from './client.ts';
import { assertComplete } from './tables.ts';

const querystring = {
  filter_path: 'error,timed_out,_shards,aggregations,hits.total,hits.hits.sort',
  // The API caches lists itself.
  request_cache: false,
};

export type SendSearch = (
  body: estypes.SearchSearchRequestBody,
  timeoutMs?: number,
) => Promise<estypes.SearchResponse>;

/** Sends each search in its own request, so that a slow or failed one affects no other. */
export function createSearchSender(client: Client, index: string): SendSearch {
  return (body, requestTimeout = READ_TIMEOUT_MS) =>
    retryRead(async () => {
      const result = await client.transport.request<estypes.SearchResponse>(
        { method: 'POST', path: `/${index}/_search`, querystring, body },
        { requestTimeout, asStream: true, meta: true },
      );
      return readJson(result, (response) => (assertComplete(response), response));
    });
}
