import { setTimeout as sleep } from 'node:timers/promises';
import { UnavailableError } from '../errors.ts';
import type { ActiveJob } from '../queue/queue.ts';
import { toJobRequest, toJobRequests, type Job } from './definitions.ts';
import type { JobDependencies, RunContext } from './handler.ts';
import type { ItemResult } from './results.ts';

const MIN_POLL_MS = 10;
const MAX_POLL_MS = 100;
const PROGRESS_INTERVAL_MS = 250;

export interface WorkerIdentity {
  workerId: string;
  /** Aborts when the worker stops, so that its runs move to another worker. */
  stopping: AbortSignal;
}

/**
 * A run stays active while its children run, and is not moved to BullMQ's waiting-children state.
 * That lets it report progress and time out, and `keepLastIfActive` then applies to it.
 */
export function createContext(
  { queue, timing }: JobDependencies,
  job: ActiveJob,
  { workerId, stopping }: WorkerIdentity,
): RunContext {
  const isBulk = job.queue === 'bulk';
  const state = { ...job.state };

  async function runStep<Value>(name: string, action: () => Promise<Value>): Promise<Value> {
    if (!(name in state)) {
      state[name] = await action();
      await job.saveState(state);
    }
    return state[name] as Value;
  }

  /** `expectedCount` detects children that were removed from their queue. */
  async function waitForChildren(expectedCount: number): Promise<void> {
    let lastSignature = '';
    let changedAt = performance.now();
    let reportedAt = -Infinity;
    for (let delayMs = MIN_POLL_MS; ; delayMs = Math.min(2 * delayMs, MAX_POLL_MS)) {
      const { done, total } = await job.countChildren();
      if (total < expectedCount) {
        throw new UnavailableError(
          `${expectedCount - total} of the run's jobs were removed from the queue.`,
          {
            code: 'CHILD_JOBS_LOST',
          },
        );
      }
      const now = performance.now();
      if (done === total || now - reportedAt > PROGRESS_INTERVAL_MS) {
        // Children that wait behind another run's are making progress while that queue moves.
        const signature = done === total ? '' : `${done} ${(await queue.getDepths()).bulk.waiting}`;
        if (signature !== lastSignature) changedAt = now;
        lastSignature = signature;
        reportedAt = now;
        await job.updateProgress({ workerId, done, total, idleMs: Math.round(now - changedAt) });
      }
      if (done === total) return;
      if (now - changedAt > timing.noProgressTimeoutMs) {
        throw new UnavailableError(
          `The run made no progress for ${timing.noProgressTimeoutMs / 1000} s.`,
          {
            code: 'RUN_TIMED_OUT',
            remediation: 'If this keeps happening, look for a slow source or store.',
          },
        );
      }
      await sleep(delayMs, undefined, { signal: stopping });
    }
  }

  let results: ItemResult[] = [];
  let resultCount = 0;

  return {
    priority: job.queue === 'live' || job.queue === 'works' ? 'high' : 'low',
    hasParent: job.hasParent,
    addSiblings: (jobs) => job.addJobs(toJobRequests(jobs, isBulk), 'sibling'),
    addDetached: (jobs) => job.addJobs(toJobRequests(jobs, isBulk), 'detached'),
    addDelayed: (delayed, delayMs) =>
      job.addJobs([toJobRequest(delayed, { queue: 'bulk', delayMs })], 'detached'),
    runStep,
    async runChildren(stepName, listJobs, areBulk) {
      const expectedCount = await runStep(stepName, async () => {
        let { total } = await job.countChildren();
        async function addChildren(jobs: Job[]): Promise<void> {
          await job.addJobs(toJobRequests(jobs, areBulk), 'child');
          total += jobs.length;
        }
        await addChildren(await listJobs(addChildren));
        return total;
      });
      if (expectedCount > resultCount) {
        await waitForChildren(expectedCount);
        const childResults = (await job.getChildResults()) as ItemResult[][];
        resultCount = childResults.length;
        results = childResults.flat();
      }
    },
    getResults: () => results,
  };
}
