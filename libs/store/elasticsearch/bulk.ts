import type { Client, estypes } from '@elastic/elasticsearch';
import { chunk, sumBy } from 'es-toolkit';
import { RequestTooLargeError, retryWhileOverloaded, StoreOverloadedError } from './client.ts';

/** A server with a 512 MB heap trips its circuit breaker on larger concurrent requests. */
const MAX_REQUEST_BYTES = 2 * 1024 * 1024;

/** An action line and any source line, each ending with a newline. */
export type BulkOperation = Buffer;
export type BulkItemResult = estypes.BulkResponseItem | Error;

export function toBulkOperation(...lines: unknown[]): BulkOperation {
  return Buffer.from(`${lines.map((line) => JSON.stringify(line)).join('\n')}\n`);
}

/**
 * Returns one result for each operation. Requests are bounded by bytes, halved after a 413, and
 * repeated with only the rejected operations after a 429.
 */
export async function sendBulk(
  client: Client,
  alias: string,
  operations: BulkOperation[],
  refresh: boolean,
): Promise<BulkItemResult[]> {
  const results = new Map<BulkOperation, BulkItemResult>();

  async function sendRequest(batch: BulkOperation[]): Promise<void> {
    // As bytes, because `client.bulk` would first join megabytes into one string on the heap.
    const { items } = await client.transport.request<estypes.BulkResponse>({
      method: 'POST',
      path: `/${alias}/_bulk`,
      querystring: {
        require_alias: true,
        refresh,
        filter_path: 'items.*.status,items.*.error,items.*._seq_no,items.*._primary_term',
      },
      bulkBody: Buffer.concat(batch) as never,
    });
    const itemResults = items.flatMap((item) => Object.values(item));
    itemResults.forEach((item, position) => {
      if (item.status !== 429) results.set(batch[position] as BulkOperation, item);
    });
    const rejected = itemResults.find(({ status }) => status === 429);
    if (rejected) throw new StoreOverloadedError(rejected.error);
  }

  async function sendBatch(batch: BulkOperation[]): Promise<void> {
    const listUnsent = () => batch.filter((operation) => !results.has(operation));
    const canSplit = batch.length > 1;
    if (!canSplit || sumBy(batch, ({ length }) => length) <= MAX_REQUEST_BYTES) {
      try {
        return await retryWhileOverloaded(() => sendRequest(listUnsent()));
      } catch (error) {
        if (!(canSplit && error instanceof RequestTooLargeError))
          return listUnsent().forEach((operation) => results.set(operation, error as Error));
      }
    }
    for (const half of chunk(listUnsent(), Math.ceil(batch.length / 2))) await sendBatch(half);
  }

  if (operations.length > 0) await sendBatch(operations);
  return operations.map((operation) => results.get(operation) as BulkItemResult);
}
