import { DelayedError, UnrecoverableError, WaitingError, Worker } from 'bullmq';
import {
  CONCURRENCY,
  QUEUE_NAMES,
  type ActiveJob,
  type JobOutcome,
  type JobProcessor,
  type QueueName,
} from '../queue.ts';
import { callRedis, openWorkerConnection, toQueueError } from './connection.ts';
import {
  createProducer,
  type BullmqOptions,
  type JobData,
  type Producer,
  type StoredJob,
} from './producer.ts';

/** Finished jobs are kept for the dashboard. A run also holds the results of all its children. */
const getRetention = (queue: QueueName) => ({
  count: queue === 'runs' || queue === 'polls' ? 50 : 500,
  age: 86_400,
});

/** With a delayed job BullMQ blocks for up to 10 s, which the socket timeout would report as a fault. */
class ShortBlockingWorker extends Worker<JobData> {
  override get maximumBlockTimeout(): number {
    return 1;
  }
}

/** Starts a BullMQ worker for each queue. Returns the function that stops them. */
export async function startConsumer(
  options: BullmqOptions,
  processor: JobProcessor,
): Promise<(force: boolean) => Promise<void>> {
  const connection = openWorkerConnection(options.url);
  const producer = createProducer(connection.redis, options);

  async function processJob(queue: QueueName, job: StoredJob, token?: string): Promise<unknown> {
    const outcome = await processor(toActiveJob(queue, job, producer));
    return applyOutcome(outcome, job, token, producer);
  }

  const workers = QUEUE_NAMES.map((queue) =>
    new ShortBlockingWorker(queue, (job, token) => processJob(queue, job, token), {
      connection: connection.redis,
      prefix: options.prefix,
      concurrency: CONCURRENCY[queue],
      removeOnComplete: getRetention(queue),
      removeOnFail: getRetention(queue),
      drainDelay: 1,
      runRetryDelay: 1000,
      // Another worker takes a dead worker's jobs within about 15 s.
      lockDuration: 10_000,
      stalledInterval: 2500,
      // A backstop: the processor fails a job that keeps stalling, so that the failure is recorded.
      maxStalledCount: 10,
    }).on('error', (error) => options.onError(toQueueError(error))),
  );
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));

  return async (force) => {
    await Promise.all(workers.map((worker) => worker.close(force)));
    await producer.close();
    connection.close();
  };
}

async function applyOutcome(
  outcome: JobOutcome,
  job: StoredJob,
  token: string | undefined,
  { queues }: Producer,
): Promise<unknown> {
  switch (outcome.type) {
    case 'completed':
      return outcome.result;
    case 'retry':
      throw new Error(outcome.reason);
    case 'failed': {
      // BullMQ gives a parent only the message of a failed child, so the result goes in its log.
      const parentQueue = job.parent?.queueKey.split(':').at(-1) as QueueName | undefined;
      if (parentQueue && job.parent?.id)
        await queues[parentQueue].addJobLog(job.parent.id, JSON.stringify(outcome.result));
      throw new UnrecoverableError(outcome.reason);
    }
    case 'postponed': {
      const { delayMs } = outcome;
      const moved =
        delayMs > 0 ? job.moveToDelayed(Date.now() + delayMs, token) : job.moveToWait(token);
      // If Redis refuses the move, the job stalls and is delivered again.
      await moved.catch(() => {});
      throw delayMs > 0 ? new DelayedError() : new WaitingError();
    }
  }
}

function toActiveJob(queue: QueueName, job: StoredJob, producer: Producer): ActiveJob {
  const { id = '', parent, data } = job;
  const parents = {
    child: { id, queue: job.queueQualifiedName },
    sibling: parent?.id ? { id: parent.id, queue: parent.queueKey } : undefined,
    detached: undefined,
  };
  return {
    id,
    queue,
    name: data.name,
    payload: data.payload,
    state: data.state ?? {},
    hasParent: parents.sibling !== undefined,
    isLastAttempt: job.attemptsMade + 1 >= (job.opts.attempts ?? 1),
    stalledCount: job.stalledCounter,
    saveState: (state) => callRedis(() => job.updateData({ ...data, state })),
    updateProgress: (progress) =>
      callRedis(() =>
        // Bull Board draws a progress bar from the `progress` field.
        job.updateProgress({
          ...progress,
          progress: Math.floor((100 * progress.done) / Math.max(1, progress.total)),
        }),
      ),
    addJobs: async (jobs, relation) => void (await producer.addJobs(jobs, parents[relation])),
    countChildren: () =>
      callRedis(async () => {
        const { processed = 0, ignored = 0, unprocessed = 0 } = await job.getDependenciesCount();
        return { done: processed + ignored, total: processed + ignored + unprocessed };
      }),
    getChildResults: () =>
      callRedis(async () => {
        const { logs } = await producer.queues[queue].getJobLogs(id);
        const failures = logs.map((line) => JSON.parse(line) as unknown);
        return [...Object.values(await job.getChildrenValues<unknown>()), ...failures];
      }),
    removeWaitingChildren: () => callRedis(() => job.removeUnprocessedChildren()),
  };
}
