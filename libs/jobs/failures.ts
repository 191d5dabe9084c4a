import { isPage } from '../addressables/record.ts';
import { batchCalls } from '../batch.ts';
import { createBatchedTable } from '../store/batched-table.ts';
import { getLiveIndex, type Failure, type FailureCause, type Store } from '../store/store.ts';
import { retryOnConflict } from '../store/update.ts';
import { getItemKey, type ItemResult } from './results.ts';

/** The code of a job whose workers kept dying. Only a publish, a reindex or `retry` runs it again. */
export const WORKER_CRASHED = 'WORKER_CRASHED';

export const DELETION_PENDING: FailureCause = {
  code: 'DELETION_PENDING',
  reason: 'A loss is waiting for the deletion threshold check.',
  isPermanent: false,
};

/**
 * The items whose last job failed or found a loss. They are in the store, so that `status`, `retry`
 * and `apply-deletions` see them in both modes and after Redis loses its data.
 */
export interface FailureLog {
  /** Adds or updates the item's row if `result` is failed or pending, and otherwise removes it. */
  recordResult(
    result: ItemResult,
    fields?: Pick<Failure, 'isNamed' | 'rejectedKinds'>,
  ): Promise<void>;
}

export function createFailureLog({ failures }: Store): FailureLog {
  const batchOptions = { maxSize: 1000, windowMs: 5 };
  const table = createBatchedTable(failures, batchOptions);
  const removeRow = batchCalls(batchOptions, async (rows: { key: string; version: string }[]) => {
    await failures.remove(rows);
    return rows.map(() => undefined);
  });

  return {
    recordResult: (result, { isNamed, rejectedKinds } = {}) =>
      retryOnConflict(`the failure of ${result.id}`, async () => {
        const { name, id, outcome, losses } = result;
        const key = getItemKey(result);
        const { value: old, version } = (await table.get(key)) ?? {};
        let cause = result.cause;
        // A loss that is found again stays rejected until the threshold is checked again.
        if (outcome === 'pending') cause = old?.rejectedKinds ? old.cause : DELETION_PENDING;
        if (!cause) return version === undefined ? undefined : removeRow({ key, version });

        // Jobs that wait out an outage report it again and again.
        if (cause.source && cause.source === old?.cause.source && (old.isNamed || !isNamed)) return;
        const value: Failure = {
          name,
          id,
          cause,
          failedAt: Date.now(),
          // A permanent failure has read the item, so a later loss is not the one that the event named.
          isNamed: !cause.isPermanent && (isNamed || old?.isNamed),
          losses,
          rejectedKinds: outcome === 'pending' ? old?.rejectedKinds : rejectedKinds,
        };
        return (await table.put({ key, value, version })) === 'conflict' ? 'conflict' : undefined;
      }),
  };
}

/** Returns the title of each item's last valid version, if it has one. */
export async function readTitles(
  store: Store,
  items: Pick<Failure, 'name' | 'id'>[],
): Promise<(string | undefined)[]> {
  if (items.length === 0) return [];
  const ids = items.map(({ id }) => id);
  const index = store.index((await getLiveIndex(store)).name);
  const [pages, works] = await Promise.all([index.get(ids), store.works.get(ids)]);
  return items.map(({ name }, position) => {
    const page = pages[position]?.value;
    if (name === 'enrich') return isPage(page) ? page.display.title : undefined;
    const result = works[position]?.value.finding;
    return name === 'update-work' && result?.state === 'found' ? result.work.title : undefined;
  });
}
