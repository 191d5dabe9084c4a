import DataLoader from 'dataloader';
import { once } from 'es-toolkit';

export interface BatchOptions {
  maxSize: number;
  /** How long a partial batch waits for more keys. At 0 it waits one event-loop iteration. */
  windowMs: number;
}

/**
 * Merges single calls into batches, with no caching. `loadBatch` returns one value for each key, in
 * order. An Error in place of a value rejects that key's call only.
 */
export function batchCalls<Key, Value>(
  { maxSize, windowMs }: BatchOptions,
  loadBatch: (keys: Key[]) => Promise<(Value | Error)[]>,
): (key: Key) => Promise<Value> {
  let batchKeys = new Set<Key>();
  let dispatchBatch = () => {};
  const loader = new DataLoader<Key, Value>(
    async (keys) => {
      const distinctKeys = [...new Set(keys)];
      const values = await loadBatch(distinctKeys);
      const valuesByKey = new Map(distinctKeys.map((key, position) => [key, values[position]]));
      return keys.map((key) => valuesByKey.get(key) as Value | Error);
    },
    {
      cache: false,
      batchScheduleFn: (dispatch) => {
        batchKeys = new Set();
        dispatchBatch = once(dispatch);
        if (windowMs > 0) setTimeout(dispatchBatch, windowMs);
        else setImmediate(dispatchBatch);
      },
    },
  );
  return (key) => {
    const value = loader.load(key);
    if (batchKeys.add(key).size === maxSize) dispatchBatch();
    return value;
  };
}

/** Runs `action` serially. Calls made during one execution share the next, which starts after them. */
export function coalesceCalls<Value>(action: () => Promise<Value>): () => Promise<Value> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<Value> | undefined;
  return () =>
    (next ??= running.then(() => {
      next = undefined;
      const result = action();
      running = result.catch(() => {});
      return result;
    }));
}
