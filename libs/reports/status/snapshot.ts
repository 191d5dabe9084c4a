import pTimeout from 'p-timeout';
import type { Backend } from '../../backend.ts';
import { PermanentError, UnavailableError } from '../../errors.ts';
import { readMetadata, type LastSuccessKey } from '../../indexing/metadata.ts';
import { JOB_DEFINITIONS, type JobName } from '../../jobs/definitions.ts';
import { readTitles } from '../../jobs/failures.ts';
import { toFailureCause } from '../../jobs/results.ts';
import type { JobProgress, Queue, QueueDepths, ReceivedHeartbeat } from '../../queue/queue.ts';
import { planList } from '../../search/plan-list.ts';
import {
  IndexMissingError,
  WritesHeldError,
  type Failure,
  type FailureCause,
  type IndexInfo,
  type Store,
} from '../../store/store.ts';
import type { Settings } from '../../config/settings.ts';

/** Just over the store's own read timeout, whose error is more specific. */
const STORE_TIMEOUT_MS = 6000;
export const MAX_LISTED_FAILURES = 100;

export type TitledFailure = Failure & { title?: string };

export interface StoreSnapshot {
  live: IndexInfo;
  others: IndexInfo[];
  /** `addressables` counts every record, including venues. `listed` is the total of `/all`. */
  counts: { addressables: number; listed: number; works: number };
  lastSuccess: Partial<Record<LastSuccessKey, number>>;
  /** Permanent failures first, then the newest. The first `MAX_LISTED_FAILURES` have titles. */
  failures: TitledFailure[];
}

export interface ActiveRun extends JobProgress {
  name: JobName;
  title: string;
}

export interface QueueSnapshot {
  depths: QueueDepths;
  workers: ReceivedHeartbeat[];
  runs: ActiveRun[];
}

/** The state that could be read, and the errors for the rest. */
export interface SystemSnapshot {
  store?: StoreSnapshot;
  queue?: QueueSnapshot;
  errors: Partial<Record<'store' | 'writes' | 'queue', FailureCause>>;
}

export async function readSnapshot(
  { store, queue }: Backend,
  settings: Settings,
): Promise<SystemSnapshot> {
  const errors: SystemSnapshot['errors'] = {};
  const recordError = (part: keyof typeof errors, error: unknown) =>
    void (errors[part] = toFailureCause(error));
  const timeoutError = new UnavailableError(
    `The store did not respond in ${STORE_TIMEOUT_MS / 1000} s.`,
    {
      code: 'STORE_TIMED_OUT',
      remediation: 'Check its load and its own log.',
    },
  );
  const [storeSnapshot, queueSnapshot] = await Promise.all([
    pTimeout(readStore(store, settings), {
      milliseconds: STORE_TIMEOUT_MS,
      message: timeoutError,
    }).catch((error) => recordError('store', error)),
    readQueue(queue).catch((error) => recordError('queue', error)),
    store
      .check()
      .catch((error) => recordError(error instanceof PermanentError ? 'store' : 'writes', error)),
  ]);
  // Workers also disappear if their heartbeats are refused, as by a full Redis. A write shows that.
  if (queueSnapshot?.workers.length === 0 && Object.keys(errors).length === 0) {
    await queue
      .checkWrites()
      .catch((error) => recordError(error instanceof WritesHeldError ? 'writes' : 'queue', error));
  }

  // One cause can fail several of these reads: in embedded mode the store also holds the heartbeats.
  const hasSameCause = (a?: FailureCause, b?: FailureCause) => a?.reason === b?.reason;
  if (hasSameCause(errors.queue, errors.store) || hasSameCause(errors.queue, errors.writes))
    delete errors.queue;
  if (hasSameCause(errors.writes, errors.store)) delete errors.writes;
  return { store: storeSnapshot, queue: queueSnapshot, errors };
}

async function readStore(store: Store, { site, unlistedTypes }: Settings): Promise<StoreSnapshot> {
  const indexes = await store.indexes();
  const live = indexes.find(({ isLive }) => isLive);
  if (!live) throw new IndexMissingError();
  const readTime = async (key: LastSuccessKey) => (await readMetadata(store, key))?.at;
  const { query } = planList(
    site.collections[0],
    { pageSize: 1 },
    { now: Date.now(), unlistedTypes },
  );
  const [counts, list, failures, lastGoodPoll, lastGoodSweep, lastGoodFullRun] = await Promise.all([
    store.count(),
    store.list(query),
    listFailures(store),
    readTime('lastGoodPoll'),
    readTime('lastGoodSweep'),
    readTime('lastGoodFullRun'),
  ]);
  return {
    live,
    others: indexes.filter(({ isLive }) => !isLive),
    counts: { ...counts, listed: list.total },
    lastSuccess: { lastGoodPoll, lastGoodSweep, lastGoodFullRun },
    failures,
  };
}

async function listFailures(store: Store): Promise<TitledFailure[]> {
  const failures = (await store.failures.list())
    // A loss is not a failure until the threshold rejects it.
    .filter(({ losses, rejectedKinds }) => !losses || rejectedKinds)
    .sort(
      (a, b) =>
        Number(b.cause.isPermanent) - Number(a.cause.isPermanent) || b.failedAt - a.failedAt,
    );
  const titles = await readTitles(store, failures.slice(0, MAX_LISTED_FAILURES));
  return failures.map((failure, position) => ({ ...failure, title: titles[position] }));
}

async function readQueue(queue: Queue): Promise<QueueSnapshot> {
  await queue.check();
  const [depths, workers, runJobs, pollJobs] = await Promise.all([
    queue.getDepths(),
    queue.listWorkers(),
    queue.listJobs('runs'),
    queue.listJobs('polls'),
  ]);
  const runs = [...runJobs, ...pollJobs].flatMap(({ name, status, progress }) => {
    const { title } = JOB_DEFINITIONS[name as JobName] ?? {};
    return title && progress && status === 'active'
      ? { ...progress, name: name as JobName, title }
      : [];
  });
  return { depths, workers, runs };
}
