import { UnavailableError } from '../errors.ts';
import type { Table } from './store.ts';

const MAX_ATTEMPTS = 10;

/** Repeats `attempt` while it returns 'conflict'. `description` names the record in the error. */
export async function retryOnConflict<Value>(
  description: string,
  attempt: () => Promise<Value | 'conflict'>,
): Promise<Value> {
  for (let attemptCount = 0; attemptCount < MAX_ATTEMPTS; attemptCount++) {
    const value = await attempt();
    if (value !== 'conflict') return value;
  }
  throw new UnavailableError(`Version conflict on ${description} after ${MAX_ATTEMPTS} attempts.`, {
    code: 'VERSION_CONFLICT',
  });
}

/** Replaces the value of `key`, unless `change` returns undefined. Returns true if it wrote. */
export function updateValue<Value extends object>(
  table: Table<object>,
  key: string,
  change: (current: Value | undefined) => Value | undefined | Promise<Value | undefined>,
): Promise<boolean> {
  return retryOnConflict(key, async () => {
    const [stored] = await table.get([key]);
    const value = await change(stored?.value as Value | undefined);
    if (!value) return false;
    const [result] = await table.put([{ key, value, version: stored?.version }]);
    if (result instanceof Error) throw result;
    return result === 'conflict' ? result : true;
  });
}
