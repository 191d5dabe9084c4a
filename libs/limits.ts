/** Every stated limit. Each is far above real use; docs/settings.md lists them. */
export const LIMITS = {
  queryCharacters: 2000,
  /** A longer query is searched by this many of its words. */
  searchedWords: 32,
  valuesPerFilter: 100,
  pageSize: 100,
  resultWindow: 10_000,
  /** Requests that wait behind the current one on a connection. */
  pipelinedRequests: 100,
  /** Uncached lists in one API process: running, waiting, and either for one client address. */
  concurrentLists: 16,
  queuedLists: 1024,
  pendingListsPerClient: 256,
  /** Of responses that clients have not read yet, in one API process. */
  unsentBytes: 32 * 1024 * 1024,
  idsPerRequest: 10_000,
  webhookBytes: 1024 * 1024,
  linksPerPage: 2000,
  documentCharacters: 5_000_000,
  documentDepth: 40,
  mergesPerWork: 20,
  sourceResponseBytes: 16 * 1024 * 1024,
} as const;
