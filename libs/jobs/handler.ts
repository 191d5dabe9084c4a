import type { Sources } from '../clients/sources.ts';
import type { Timing } from '../config/timing.ts';
import type { DocumentReader } from '../indexing/documents.ts';
import type { Indexes } from '../indexing/indexes.ts';
import type { Invalidator } from '../indexing/invalidator.ts';
import type { WorkCache } from '../indexing/work-cache.ts';
import type { Priority } from '../priority.ts';
import type { JobQueue } from '../queue/queue.ts';
import type { Store } from '../store/store.ts';
import type { Job, JobName, JobPayloads } from './definitions.ts';
import type { FailureLog } from './failures.ts';
import type { ItemResult } from './results.ts';
import type { Site } from '../config/site.ts';

/** A worker's clients. Handlers share no other state. */
export interface JobDependencies extends Sources {
  store: Store;
  queue: JobQueue;
  indexes: Indexes;
  documents: DocumentReader;
  workCache: WorkCache;
  invalidator: Invalidator;
  failures: FailureLog;
  timing: Timing;
  site: Site;
}

/** How one job adds others. */
export interface JobContext {
  priority: Priority;
  hasParent: boolean;
  /** Adds jobs that this job's run, if it has one, also waits for. */
  addSiblings(jobs: Job[]): Promise<void>;
  /** Adds jobs that no run waits for. */
  addDetached(jobs: Job[]): Promise<void>;
  addDelayed(job: Job, delayMs: number): Promise<void>;
}

/** A run's steps are saved, so that a run which is delivered again continues where it stopped. */
export interface RunContext extends JobContext {
  /** Calls `action` once in the life of the run, and returns its saved value. */
  runStep<Value>(name: string, action: () => Promise<Value>): Promise<Value>;
  /**
   * Adds the jobs from `listJobs` as children, and waits for them and their siblings. `listJobs` may
   * start some early, through `addChildren`.
   */
  runChildren(
    stepName: string,
    listJobs: (addChildren: (jobs: Job[]) => Promise<void>) => Job[] | Promise<Job[]>,
    isBulk?: boolean,
  ): Promise<void>;
  /** The results of all children so far. */
  getResults(): ItemResult[];
}

/** A run returns undefined if it was skipped. */
export type JobHandler<Name extends JobName> = (
  dependencies: JobDependencies,
  payload: JobPayloads[Name],
  context: RunContext,
) => Promise<ItemResult[] | undefined>;
