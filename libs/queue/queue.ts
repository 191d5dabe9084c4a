import { UnavailableError } from '../errors.ts';
import type { RateLimiter } from '../rate-limiter.ts';

/** Each queue's concurrency in one worker. Separate queues keep events from waiting for bulk work. */
export const CONCURRENCY = { live: 200, works: 200, bulk: 800, runs: 20, polls: 10, deletions: 1 };
export type QueueName = keyof typeof CONCURRENCY;
export const QUEUE_NAMES = Object.keys(CONCURRENCY) as QueueName[];

export function mapQueues<T>(create: (name: QueueName) => T): Record<QueueName, T> {
  return Object.fromEntries(QUEUE_NAMES.map((name) => [name, create(name)])) as Record<
    QueueName,
    T
  >;
}

export interface JobRequest {
  queue: QueueName;
  name: string;
  /** The job's name in the dashboard. */
  label: string;
  payload: object;
  attempts: number;
  delayMs?: number;
  /** Drops the job if one with this `id` is unfinished. `keepLastIfActive` runs it afterwards. */
  deduplication?: { id: string; keepLastIfActive?: boolean };
}

export interface JobProgress {
  workerId: string;
  done: number;
  total: number;
  /** The time since a child job last finished. */
  idleMs: number;
}

export interface JobInfo {
  name: string;
  status: 'waiting' | 'active' | 'delayed' | 'completed' | 'failed';
  /** Saved by the handler, and kept across deliveries. */
  state: Record<string, unknown>;
  progress?: JobProgress;
  failedReason?: string;
}

export interface ActiveJob extends Pick<JobRequest, 'queue' | 'name' | 'payload'> {
  id: string;
  hasParent: boolean;
  isLastAttempt: boolean;
  /** How many workers have died while they were running this job. */
  stalledCount: number;
  state: JobInfo['state'];
  saveState(state: JobInfo['state']): Promise<void>;
  updateProgress(progress: JobProgress): Promise<void>;
  /** A sibling is a child of this job's parent, if it has one. */
  addJobs(jobs: JobRequest[], relation: 'child' | 'sibling' | 'detached'): Promise<void>;
  countChildren(): Promise<{ done: number; total: number }>;
  /** The results of the children that have completed or failed. */
  getChildResults(): Promise<unknown[]>;
  removeWaitingChildren(): Promise<void>;
}

/** `retry` uses one attempt and waits for the backoff. `postponed` uses none. */
export type JobOutcome =
  | { type: 'completed'; result?: unknown }
  | { type: 'failed'; reason: string; result?: unknown }
  | { type: 'retry'; reason: string }
  | { type: 'postponed'; delayMs: number };

export type JobProcessor = (job: ActiveJob) => Promise<JobOutcome>;

export interface Schedule {
  id: string;
  job: JobRequest;
  /** `cron` is in UTC. */
  repeat: { everyMs: number } | { cron: string };
}

export type QueueDepths = Record<
  QueueName,
  { waiting: number; active: number; delayed: number; isPaused: boolean }
>;

export interface JobQueue {
  /** Returns each job's id, or that of the unfinished job that it duplicates. */
  addJobs(jobs: JobRequest[]): Promise<{ id: string; isDuplicate: boolean }[]>;
  getJob(queue: QueueName, id: string): Promise<JobInfo | undefined>;
  /** Lists the unfinished jobs of a queue that holds few. */
  listJobs(queue: 'runs' | 'polls'): Promise<JobInfo[]>;
  getDepths(): Promise<QueueDepths>;
  /** Resumes the paused queues, and returns their names. */
  resumeQueues(): Promise<QueueName[]>;
  /** Makes these the only schedules, and repairs any that is lost. Returns each one's next run. */
  syncSchedules(schedules: Schedule[]): Promise<Record<string, number>>;
  startProcessing(processor: JobProcessor): Promise<void>;
  /** Takes no more jobs, and waits for the active ones. */
  stopProcessing(): Promise<void>;
}

export interface ErrorReport {
  code: string;
  reason: string;
  remediation?: string;
}

export interface Heartbeat {
  id: string;
  /** When each schedule is next due. */
  nextRunTimes: Record<string, number>;
  /** Why the worker could not verify the schedules. */
  scheduleError?: ErrorReport;
  /** The sources whose circuit breakers are open in this worker. */
  outages: (ErrorReport & { source?: string })[];
  /** prom-client's JSON. */
  metrics: object[];
}

export type ReceivedHeartbeat = Heartbeat & { receivedAt: number };

export const HEARTBEAT_TTL_MS = 10_000;

export interface WorkerRegistry {
  sendHeartbeat(heartbeat: Heartbeat): Promise<void>;
  removeWorker(workerId: string): Promise<void>;
  /** Lists the heartbeats received within `HEARTBEAT_TTL_MS`. */
  listWorkers(): Promise<ReceivedHeartbeat[]>;
}

/** What the API must drop from its caches. */
export type Invalidation = { keys: string[] } | 'lists' | 'all';

export interface InvalidationSubscriber {
  onInvalidation(invalidation: Invalidation): void;
  /** Invalidations are missed until the first true, and from each false to the next true. */
  onSubscriptionChange(isSubscribed: boolean): void;
}

export interface InvalidationChannel {
  publishInvalidation(invalidation: Invalidation): Promise<void>;
  subscribe(subscriber: InvalidationSubscriber): void;
}

/** Holds no business rule, and nothing that the index depends on. */
export interface Queue extends JobQueue, WorkerRegistry, InvalidationChannel, RateLimiter {
  /** Throws an error with a remediation if the queue is unreachable or unusable. */
  check(): Promise<void>;
  /** Throws if the queue refuses writes, as a full Redis does. */
  checkWrites(): Promise<void>;
  close(): Promise<void>;
}

/** The queue's server failed, so the job that met this error is not at fault. */
export class QueueError extends UnavailableError {}
