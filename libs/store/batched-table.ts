import { batchCalls, type BatchOptions } from '../batch.ts';
import type { Table, Versioned, Write, WriteResult } from './store.ts';

export interface BatchedTable<Value> {
  get(key: string): Promise<Versioned<Value> | undefined>;
  put(write: Write<Value>): Promise<WriteResult>;
}

/** Lets each job read and write one key while the store receives bulk requests. */
export function createBatchedTable<Value>(
  table: Table<Value>,
  options: BatchOptions,
): BatchedTable<Value> {
  return {
    get: batchCalls({ ...options, maxSize: options.maxSize * 2 }, (keys: string[]) =>
      table.get(keys),
    ),
    put: batchCalls(options, (writes: Write<Value>[]) => table.put(writes)),
  };
}
