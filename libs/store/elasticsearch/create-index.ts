import type { Client, estypes } from '@elastic/elasticsearch';
import pRetry from 'p-retry';
import { RefusedError } from './client.ts';

/** One shard numbers all of an index's writes in order. A lone node gets no replica. */
const LAYOUT = { number_of_shards: 1, auto_expand_replicas: '0-1' };

const isRefusal = (error: unknown, reason: RegExp) =>
  error instanceof RefusedError && reason.test(error.message);

/** Returns when the index can be used, whoever created it. It needs no cluster privilege. */
export async function createIndex(
  client: Client,
  request: estypes.IndicesCreateRequest,
): Promise<void> {
  try {
    await client.indices
      .create({ ...request, settings: { ...request.settings, ...LAYOUT } })
      .catch((error) => {
        // Elastic's Serverless lays indexes out itself, and refuses to be told how.
        if (!isRefusal(error, /illegal_argument.*(number_of_shards|auto_expand)/)) throw error;
        return client.indices.create(request);
      });
  } catch (error) {
    // Workers that start together all try to create it. A count fails until its shard has started.
    if (!isRefusal(error, /resource_already_exists/)) throw error;
    await pRetry(() => client.count({ index: request.index }), {
      retries: 30,
      minTimeout: 25,
      maxTimeout: 1000,
      shouldRetry: ({ error }) => error instanceof RefusedError,
    });
  }
}
