import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { throttle as throttleCalls } from 'es-toolkit';
import type { Backend } from '../../libs/backend.ts';
import { createSources } from '../../libs/clients/sources.ts';
import type { Settings } from '../../libs/config/settings.ts';
import { formatError, OperationalError } from '../../libs/errors.ts';
import { createDocumentReader } from '../../libs/indexing/documents.ts';
import { createIndexes } from '../../libs/indexing/indexes.ts';
import { createInvalidator } from '../../libs/indexing/invalidator.ts';
import { createWorkCache, samplePreviewedIds } from '../../libs/indexing/work-cache.ts';
import { toJobRequest } from '../../libs/jobs/definitions.ts';
import { createFailureLog } from '../../libs/jobs/failures.ts';
import type { JobDependencies } from '../../libs/jobs/handler.ts';
import { createProcessor } from '../../libs/jobs/processor.ts';
import { toFailureCause } from '../../libs/jobs/results.ts';
import { listSchedules } from '../../libs/jobs/schedules.ts';
import { createBulkThrottle } from '../../libs/priority.ts';
import type { Heartbeat } from '../../libs/queue/queue.ts';
import type { Logger } from '../../libs/telemetry/log.ts';
import { createWorkerMetrics } from '../../libs/telemetry/worker-metrics.ts';

export interface Worker {
  /** Waits for the active jobs, and returns any that exceed the grace period to their queues. */
  stop(): Promise<void>;
}

/** In embedded mode a command runs its own worker, with `withSchedules` false. */
export async function startWorker(
  settings: Settings,
  { store, queue }: Backend,
  log: Logger,
  { withSchedules = true } = {},
): Promise<Worker> {
  const { prismic, site, timing } = settings;
  if (!prismic) throw new OperationalError('A worker needs PRISMIC_REPOSITORY.');

  const workerId = `${hostname()}-${process.pid}-${randomBytes(2).toString('hex')}`;
  const stopping = new AbortController();
  const stopped = new AbortController();
  setMaxListeners(0, stopping.signal, stopped.signal);
  const metrics = createWorkerMetrics();
  const throttle = createBulkThrottle();
  const sources = createSources(settings, stopped.signal, {
    rateLimiter: queue,
    listPreviewedIds: () => samplePreviewedIds(store),
    throttle,
    onResponse: (labels, seconds) => metrics.sourceCalls.observe(labels, seconds),
  });
  const indexes = createIndexes(store, prismic.repository, timing.jobRetryDelayMs);
  const dependencies: JobDependencies = {
    ...sources,
    store,
    queue,
    indexes,
    timing,
    documents: createDocumentReader(sources.prismic, store, site),
    workCache: createWorkCache(store, sources.catalogue, indexes),
    invalidator: createInvalidator(queue, indexes, stopped.signal),
    failures: createFailureLog(store),
    site,
  };

  // An outage causes the same error at every interval.
  const logWarning = throttleCalls(
    (error: unknown) => stopping.signal.aborted || log.warn(formatError(error)),
    10_000,
    { edges: ['leading'] },
  );
  async function repeatUntilStopped(
    intervalMs: number,
    action: () => Promise<unknown>,
  ): Promise<void> {
    const { signal } = stopping;
    while (await sleep(intervalMs, true, { signal }).catch(() => false))
      await action().catch(logWarning);
  }

  let scheduleState: Pick<Heartbeat, 'nextRunTimes' | 'scheduleError'> = { nextRunTimes: {} };
  async function syncSchedules(): Promise<void> {
    scheduleState = await queue.syncSchedules(listSchedules(settings)).then(
      (nextRunTimes) => ({ nextRunTimes }),
      (error) => ({ nextRunTimes: {}, scheduleError: toFailureCause(error) }),
    );
  }

  const listUnavailableSources = () =>
    [sources.prismic, sources.catalogue].filter((source) => source.getOutage());
  const probeSources = () =>
    Promise.allSettled(listUnavailableSources().map((source) => source.checkAvailability()));

  async function sendHeartbeat(): Promise<void> {
    await queue.sendHeartbeat({
      ...scheduleState,
      id: workerId,
      outages: listUnavailableSources().map((source) => toFailureCause(source.getOutage())),
      metrics: await metrics.registry.getMetricsAsJSON(),
    });
  }

  await queue.check();
  const { format } = await indexes.prepareLive();
  if (withSchedules) await syncSchedules();
  await sendHeartbeat();
  await queue.startProcessing(
    createProcessor(dependencies, {
      workerId,
      log,
      metrics,
      throttle,
      stopping: stopping.signal,
      onInfrastructureError: logWarning,
    }),
  );
  // It starts the migration.
  if (withSchedules && format < indexes.label.format)
    await queue.addJobs([toJobRequest({ name: 'retry-failures', payload: {} })]);
  const loops = [
    repeatUntilStopped(timing.heartbeatMs, sendHeartbeat),
    repeatUntilStopped(timing.heartbeatMs, probeSources),
    withSchedules && repeatUntilStopped(timing.maintenanceMs, syncSchedules),
  ];

  return {
    async stop() {
      stopping.abort();
      const graceTimer = setTimeout(() => stopped.abort(), timing.stopGraceMs);
      await Promise.all([queue.stopProcessing(), ...loops]);
      clearTimeout(graceTimer);
      stopped.abort();
      // If this fails, the heartbeat expires by itself.
      await queue.removeWorker(workerId).catch(() => {});
    },
  };
}
