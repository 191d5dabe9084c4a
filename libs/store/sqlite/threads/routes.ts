import type { PageIndex, Store } from '../../store.ts';

/** The thread that runs a method. `iterate` is the scan thread, for an async generator. */
export type Route = 'write' | 'key' | 'list' | 'scan' | 'iterate';

/** A method that is missing from a table fails to compile. */
export type Routes<Part> = {
  [Name in keyof Part]: Part[Name] extends (...args: never[]) => unknown
    ? Route
    : Routes<Part[Name]>;
};

const TABLE = { get: 'key', put: 'write' } as const;

export const STORE_ROUTES: Routes<Omit<Store, 'index' | 'close'>> = {
  prepare: 'write',
  createIndex: 'write',
  promote: 'write',
  dropIndex: 'write',
  indexes: 'key',
  getDisplays: 'key',
  check: 'key',
  list: 'list',
  probe: 'list',
  countWords: 'scan',
  count: 'scan',
  works: { ...TABLE, purge: 'write' },
  failures: { ...TABLE, list: 'scan', remove: 'write' },
  notes: TABLE,
};

export const INDEX_ROUTES: Routes<PageIndex> = {
  ...TABLE,
  refresh: 'key',
  entries: 'scan',
  fingerprint: 'scan',
  keys: 'scan',
  summaries: 'iterate',
  purgeTombstones: 'write',
};
