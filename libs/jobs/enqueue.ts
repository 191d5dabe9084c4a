import { setTimeout as sleep } from 'node:timers/promises';
import type { Timing } from '../config/timing.ts';
import { OperationalError } from '../errors.ts';
import type { JobInfo, JobProgress, Queue } from '../queue/queue.ts';
import {
  MAX_EVENT_JOBS,
  toJobRequest,
  toJobRequests,
  type EventFields,
  type Job,
} from './definitions.ts';
import type { RunSummary } from './results.ts';

const POLL_INTERVAL_MS = 50;

/** Enqueues a webhook's ids. Events are not deduplicated, so that a delayed job cannot block one. */
export async function enqueueEvent(
  queue: Queue,
  name: 'enrich-addressable' | 'update-work',
  ids: string[],
  ref?: string,
): Promise<void> {
  const event: EventFields = { isNamed: true, eventAt: Date.now(), ref };
  // A worker fans out a large event, so that the webhook's response does not wait for that.
  const runName = name === 'update-work' ? 'refresh-works' : 'reindex-documents';
  const jobs: Job[] =
    ids.length > MAX_EVENT_JOBS
      ? [{ name: runName, payload: { ids, ...event } }]
      : ids.map((id) => ({ name, payload: { id, ...event } }));
  await queue.addJobs(toJobRequests(jobs));
}

/** If an identical run is active, this one follows it. If one is waiting, it stands for this one. */
export async function enqueueRun(queue: Queue, job: Job): Promise<void> {
  const request = toJobRequest(job);
  const deduplication = request.deduplication && {
    ...request.deduplication,
    keepLastIfActive: !hasOverride(job),
  };
  const [added] = await queue.addJobs([{ ...request, deduplication }]);
  if (added?.isDuplicate && hasOverride(job)) {
    throw new OperationalError(`Another ${job.name} is queued or running, so nothing was queued.`, {
      code: 'RUN_IN_PROGRESS',
      remediation: 'Add --wait, or repeat the command when that one has finished.',
    });
  }
}

export interface WaitOptions extends Pick<Timing, 'noWorkerMs' | 'heartbeatMs'> {
  onProgress?: (progress: JobProgress) => void;
  /** Called once per heartbeat interval. An error from it ends the wait. */
  checkHealth?: () => Promise<unknown>;
}

/** Enqueues a run, and returns its summary once its writes are searchable. */
export async function runAndWait(
  queue: Queue,
  job: Job,
  options: WaitOptions,
): Promise<RunSummary> {
  const request = toJobRequest(job);
  for (let isFirst = true; ; isFirst = false) {
    const [{ id, isDuplicate } = { id: '' }] = await queue.addJobs([request]);
    // A run that started before this call may have read older data, and none has this override.
    const mustRepeat =
      isDuplicate &&
      (hasOverride(job) ||
        (isFirst && (await queue.getJob(request.queue, id))?.status !== 'waiting'));
    const summary = await waitForRun(queue, request.queue, id, options);
    if (!mustRepeat) return summary;
  }
}

async function waitForRun(
  queue: Queue,
  queueName: Parameters<Queue['getJob']>[0],
  id: string,
  { noWorkerMs, heartbeatMs, onProgress, checkHealth }: WaitOptions,
): Promise<RunSummary> {
  let workerSeenAt = performance.now();
  for (let checkedAt = -Infinity; ; await sleep(POLL_INTERVAL_MS)) {
    // Redis may be restarting. That counts as time without a worker.
    const job = await queue.getJob(queueName, id).catch(() => null);
    if (job === undefined)
      throw new OperationalError('The queue has lost this run.', {
        code: 'RUN_LOST',
        remediation: 'Run the command again.',
      });
    const summary = job && getSummary(job);
    if (summary) return summary;
    if (job?.progress) onProgress?.(job.progress);
    if (performance.now() - checkedAt < heartbeatMs) continue;
    checkedAt = performance.now();

    const [workers, depths] = await Promise.all([queue.listWorkers(), queue.getDepths()]).catch(
      () => [],
    );
    const [pausedName] =
      Object.entries(depths ?? {}).find(([, depth]) => depth.isPaused && depth.waiting > 0) ?? [];
    if (pausedName) {
      throw new OperationalError(`The queue "${pausedName}" is paused.`, {
        code: 'QUEUE_PAUSED',
        remediation: 'The job stays queued: `content-api retry` resumes it.',
      });
    }
    await checkHealth?.();
    if (workers?.length) workerSeenAt = checkedAt;
    if (checkedAt - workerSeenAt > noWorkerMs) {
      await queue.check();
      throw new OperationalError(`No worker has shown up for ${noWorkerMs / 1000} s.`, {
        code: 'NO_WORKER',
        remediation: 'The job stays queued: start one with `content-api worker`.',
      });
    }
  }
}

/** A run is delayed with a saved outcome if the store cannot record that outcome. */
function getSummary({ status, state, failedReason }: JobInfo): RunSummary | undefined {
  if (status === 'waiting' || status === 'active') return undefined;
  const summary = (state.outcome as { summary: RunSummary } | undefined)?.summary;
  if (!summary && status === 'failed')
    throw new OperationalError(`The run failed: ${failedReason}`, { code: 'RUN_FAILED' });
  return summary;
}

const hasOverride = ({ payload }: Job) =>
  'overrideToken' in payload && Boolean(payload.overrideToken);
