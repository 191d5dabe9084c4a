/** Timeouts and intervals. They are not settings: only tests shorten them. */
export const TIMING = {
  sourceTimeoutMs: 10_000,
  /** The first delay of the exponential backoff between a request's attempts. */
  requestRetryDelayMs: 150,
  /** The first delay of the exponential backoff between a job's attempts. */
  jobRetryDelayMs: 500,
  /** How long an open circuit breaker rejects requests before it allows a trial request. */
  halfOpenAfterMs: 1000,
  /** A run's child jobs wait this long for a source outage to end, and then fail. */
  childOutageWaitMs: 15_000,
  /**
   * The delays between the rechecks of an id that an event named, because a source may serve old
   * data just after a change. The Catalogue's CDN does so for 10 s.
   */
  recheckDelaysMs: [3000, 12_000, 60_000, 300_000],
  /** The longest interval between retries of failed items. A shorter POLL_SECONDS replaces it. */
  failureRetryMs: 30_000,
  permanentFailureRetryMs: 300_000,
  /** How long a page job waits for the Catalogue before it writes with cached previews. */
  workLookupTimeoutMs: { high: 700, low: 10_000 },
  /** How long a draft's check waits for the Catalogue before it reports a link as unchecked. */
  previewTimeoutMs: 4000,
  previewBudgetMs: 10_000,
  /** The API closes a connection that has neither sent nor read a byte of a request or response. */
  socketTimeoutMs: 30_000,
  /** A list that has been queued for longer gets a 503 instead of a store read. */
  listQueueTimeoutMs: 5000,
  /** How often a worker sends its heartbeat, and probes a source that is unavailable. */
  heartbeatMs: 1000,
  /** How often a worker verifies the job schedulers. */
  maintenanceMs: 5000,
  /** A poll lists Prismic's documents this often even if the master ref is unchanged. */
  relistMs: 600_000,
  /** A run fails if none of its child jobs finishes for this long. */
  noProgressTimeoutMs: 120_000,
  /** Lets reads that began on the old index finish before a rebuild deletes it. */
  swapGraceMs: 1000,
  stopGraceMs: 5000,
  noWorkerMs: 30_000,
};

export type Timing = typeof TIMING;
