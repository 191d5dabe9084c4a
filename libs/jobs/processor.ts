import { batchCalls } from '../batch.ts';
import { SourceOutageError } from '../clients/source-client.ts';
import { OperationalError, PermanentError, toError } from '../errors.ts';
import { updateMetadata } from '../indexing/metadata.ts';
import { isChange } from '../indexing/page-writer.ts';
import type { BulkThrottle } from '../priority.ts';
import { type ActiveJob, type JobOutcome, type JobProcessor } from '../queue/queue.ts';
import type { Logger } from '../telemetry/log.ts';
import type { WorkerMetrics } from '../telemetry/worker-metrics.ts';
import { applyDeletions } from './apply-deletions.ts';
import { createContext, type WorkerIdentity } from './context.ts';
import { JOB_DEFINITIONS, toJobRequest, type EventFields, type JobName } from './definitions.ts';
import { enrichAddressable, recheckAddressable } from './enrich-addressable.ts';
import { readTitles, WORKER_CRASHED } from './failures.ts';
import type { JobDependencies, JobHandler, RunContext } from './handler.ts';
import { refreshWorks, reindexDocuments } from './named-items.ts';
import { checkWorks, pollCatalogue } from './poll-catalogue.ts';
import { pollPrismic } from './poll-prismic.ts';
import { rebuild } from './rebuild.ts';
import { reindex } from './reindex.ts';
import {
  formatCause,
  isIncomplete,
  isInterruption,
  mergeResults,
  summarizeResults,
  toFailedResult,
  type ItemResult,
} from './results.ts';
import { retryFailures } from './retry-failures.ts';
import { updatePreviews } from './update-previews.ts';
import { updateWork } from './update-work.ts';
import { verify, verifyAddressable } from './verify.ts';

const HANDLERS: { [Name in JobName]: JobHandler<Name> } = {
  'enrich-addressable': enrichAddressable,
  'recheck-addressable': recheckAddressable,
  'verify-addressable': verifyAddressable,
  'update-previews': updatePreviews,
  'update-work': updateWork,
  'check-works': checkWorks,
  'apply-deletions': applyDeletions,
  'reindex-documents': reindexDocuments,
  'refresh-works': refreshWorks,
  'poll-prismic': pollPrismic,
  'poll-catalogue': pollCatalogue,
  'retry-failures': retryFailures,
  reindex,
  rebuild,
  verify,
  async 'start-run'({ queue }, { name }) {
    await queue.addJobs([toJobRequest({ name, payload: {} })]);
    return [];
  },
};

/** The jobs whose success shows that their item is no longer failing. */
const RECONCILERS: JobName[] = ['enrich-addressable', 'recheck-addressable', 'update-work'];
const MAX_STALLED_COUNT = 3;
const MAX_POSTPONE_MS = 30_000;
const LOGGED_FAILURE_COUNT = 5;
const LOG_ID_FIELDS = { enrich: 'documentId', 'update-work': 'workId', scan: 'runId' };

export interface ProcessorOptions extends WorkerIdentity {
  log: Logger;
  metrics: WorkerMetrics;
  throttle: BulkThrottle;
  onInfrastructureError: (error: unknown) => void;
}

/** Calls a job's handler, records its results, and decides whether the queue should retry it. */
export function createProcessor(
  dependencies: JobDependencies,
  options: ProcessorOptions,
): JobProcessor {
  const { store, failures, invalidator, timing } = dependencies;
  const { log, metrics, throttle, stopping } = options;
  const readTitle = batchCalls({ maxSize: 200, windowMs: 5 }, (items: ItemResult[]) =>
    readTitles(store, items),
  );

  function callHandler(job: ActiveJob, context: RunContext): Promise<ItemResult[] | undefined> {
    if (job.stalledCount >= MAX_STALLED_COUNT) {
      throw new PermanentError(
        `${job.stalledCount} workers died while they were running this job.`,
        {
          code: WORKER_CRASHED,
          remediation:
            'Look for an oversized document or too little memory, then run `content-api retry`.',
        },
      );
    }
    const handler = HANDLERS[job.name as JobName] as JobHandler<JobName>;
    return handler(dependencies, job.payload, context);
  }

  /** Rethrows an error that is not the job's own: the worker is stopping, or the queue failed. */
  function assertOwnError(job: ActiveJob, error: unknown): void {
    if (stopping.aborted || isInterruption(error)) throw error;
    if (!(error instanceof OperationalError))
      log.error({ job: job.name, stack: toError(error).stack }, toError(error).message);
  }

  function reportResult(job: ActiveJob, result: ItemResult): void {
    const { name, id, outcome, cause } = result;
    metrics.jobs.inc({ name, outcome });
    const { eventAt } = job.payload as EventFields;
    const isEventChange = eventAt !== undefined && isChange(result);
    if (isEventChange) metrics.eventToIndex.observe(Math.max(0, Date.now() - eventAt) / 1000);
    const fields = { job: job.name, [LOG_ID_FIELDS[name]]: id, outcome, code: cause?.code };
    // A run logs its children's failures in its summary.
    if (cause) log[job.hasParent ? 'debug' : 'warn'](fields, formatCause(cause));
    else log[isEventChange ? 'info' : 'debug'](fields, 'Job completed');
  }

  async function processItem(job: ActiveJob, context: RunContext): Promise<JobOutcome> {
    const name = job.name as JobName;
    const { id = name, isNamed } = job.payload as { id?: string } & EventFields;
    const startedAt = performance.now();
    try {
      const results = (await callHandler(job, context)) ?? [];
      const last = results.at(-1);
      if (last && RECONCILERS.includes(name)) await failures.recordResult(last, { isNamed });
      // A run adds one apply-deletions for all of its children.
      if (last?.outcome === 'pending' && !job.hasParent) {
        const deduplication = { id: 'apply-deletions', keepLastIfActive: true };
        await job.addJobs(
          [toJobRequest({ name: 'apply-deletions', payload: {} }, { deduplication })],
          'detached',
        );
      }
      results.forEach((result) => reportResult(job, result));
      return { type: 'completed', result: results };
    } catch (error) {
      assertOwnError(job, error);
      const outage = error instanceof SourceOutageError ? error : undefined;
      const outageMs = performance.now() - (outage?.startedAt ?? NaN);
      const waitsForOutage = outageMs < (job.hasParent ? timing.childOutageWaitMs : Infinity);
      // In a long outage, a child job fails as soon as a probe made during its attempt has failed.
      const isFinal =
        job.isLastAttempt ||
        error instanceof PermanentError ||
        (outage && outage.observedAt > startedAt);
      const { message } = toError(error);
      if (!waitsForOutage && !isFinal) return { type: 'retry', reason: message };

      const result = toFailedResult(JOB_DEFINITIONS[name].subject, id, error);
      if (id !== name && name !== 'verify-addressable')
        await failures.recordResult(result, { isNamed });
      if (waitsForOutage) {
        const delayMs = Math.min(Math.max(timing.halfOpenAfterMs, outageMs / 4), MAX_POSTPONE_MS);
        return { type: 'postponed', delayMs: Math.ceil(delayMs) };
      }
      reportResult(job, result);
      const title = await readTitle(result).catch(() => undefined);
      return {
        type: 'failed',
        reason: title ? `“${title}”: ${message}` : message,
        result: [result],
      };
    }
  }

  async function processRun(job: ActiveJob, context: RunContext): Promise<JobOutcome> {
    const {
      title,
      statusId,
      resolves = [],
      successKeys = [],
    } = JOB_DEFINITIONS[job.name as JobName];
    // Saved as a step, so that a run is not repeated if recording its outcome fails.
    const { summary, runFailure, isComplete, isSkipped } = await context.runStep(
      'outcome',
      async () => {
        let results;
        try {
          results = await callHandler(job, context);
          if (job.name !== 'verify' && results?.some(isChange)) await invalidator.invalidateLists();
        } catch (error) {
          assertOwnError(job, error);
          await job.removeWaitingChildren();
          // Some children may have written.
          if ((await job.countChildren()).done > 0)
            await invalidator.invalidateLists().catch(() => {});
          const failure = toFailedResult('scan', statusId ?? job.name, error);
          return { summary: summarizeResults([failure]), runFailure: failure };
        }
        const merged = mergeResults(results ?? []);
        return {
          summary: summarizeResults(merged, job.name === 'verify'),
          isComplete: !merged.some(isIncomplete),
          isSkipped: !results,
        };
      },
    );

    if (statusId && !isSkipped) {
      const resolvedIds = isComplete ? [statusId, ...resolves] : [statusId];
      const results = runFailure
        ? [runFailure]
        : resolvedIds.map((id): ItemResult => ({ name: 'scan', id, outcome: 'unchanged' }));
      await Promise.all([
        ...results.map((result) => failures.recordResult(result)),
        ...(isComplete ? successKeys : []).map((key) =>
          updateMetadata(store, key, () => ({ at: Date.now() })),
        ),
      ]);
      metrics.jobs.inc({ name: 'scan', outcome: isComplete ? 'unchanged' : 'failed' });
    }

    const { written, unchanged, deleted, failed } = summary;
    const counts = { written, unchanged, deleted, failed };
    const firstFailures = summary.failures.slice(0, LOGGED_FAILURE_COUNT);
    const isRoutine =
      job.name !== 'poll-catalogue' && job.queue === 'polls' && written + deleted === 0;
    log[failed > 0 ? 'warn' : isRoutine ? 'debug' : 'info'](
      { job: job.name, runId: job.id, ...counts, failures: firstFailures },
      `The ${title} has finished.`,
    );
    if (isComplete) return { type: 'completed', result: counts };
    return { type: 'failed', reason: `${failed} failed. ${firstFailures[0]?.reason}` };
  }

  return async (job) => {
    if (!Object.hasOwn(HANDLERS, job.name))
      return { type: 'failed', reason: `Unknown job "${job.name}".` };
    const context = createContext(dependencies, job, options);
    try {
      if (JOB_DEFINITIONS[job.name as JobName].title) return await processRun(job, context);
      if (context.priority === 'low') return await processItem(job, context);
      return await throttle.runHighPriority(() => processItem(job, context));
    } catch (error) {
      // The store or the queue cannot even record the failure, so the job waits without using an attempt.
      if (stopping.aborted) return { type: 'postponed', delayMs: 0 };
      options.onInfrastructureError(error);
      return { type: 'postponed', delayMs: 4 * timing.jobRetryDelayMs };
    }
  };
}
