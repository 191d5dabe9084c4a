import { filterAsync, partition } from 'es-toolkit';
import {
  HEARTBEAT_TTL_MS,
  QUEUE_NAMES,
  type Invalidation,
  type JobInfo,
  type JobProgress,
  type Queue,
  type QueueDepths,
  type ReceivedHeartbeat,
} from '../queue.ts';
import { callRedis, checkConnection, openFailFastConnection, toQueueError } from './connection.ts';
import { startConsumer } from './consumer.ts';
import { createProducer, type BullmqOptions, type BullQueues, type StoredJob } from './producer.ts';
import { syncSchedulers } from './schedulers.ts';

const RESUBSCRIBE_DELAY_MS = 5000;

/** The key expires when the next request may start. BullMQ's limiter counts jobs, not requests. */
const RESERVE_REQUEST = `
  local delay = math.max(0, redis.call('PTTL', KEYS[1]))
  redis.call('SET', KEYS[1], '', 'PX', delay + ARGV[1])
  return delay`;

export function createBullmqQueue(options: BullmqOptions): Queue & { bullQueues: BullQueues } {
  const { url, prefix } = options;
  // A write, because a replica would answer PING.
  const connection = openFailFastConnection(url, (redis) => redis.del(`${prefix}:heartbeat`));
  const { redis } = connection;
  const connections = [connection];
  const producer = createProducer(redis, options);
  const { queues } = producer;
  const heartbeatsKey = `${prefix}:heartbeats`;
  const channel = `${prefix}:changes`;
  let stopConsumer: ((force: boolean) => Promise<void>) | undefined;

  /** Heartbeats use Redis's clock, so that a worker's wrong clock cannot expire them. */
  const getServerTime = async () => Number((await redis.time())[0]) * 1000;

  async function stopProcessing(): Promise<void> {
    const stop = stopConsumer;
    stopConsumer = undefined;
    // Without Redis no job can finish. The active jobs stall, and another worker takes them.
    await stop?.(redis.status !== 'ready');
  }

  return {
    bullQueues: queues,
    check: () => checkConnection(redis, channel),
    checkWrites: async () => void (await callRedis(() => redis.set(`${prefix}:heartbeat`, ''))),
    reserveRequest: async (intervalMs) =>
      Number(
        await callRedis(() =>
          redis.eval(RESERVE_REQUEST, 1, `${prefix}:rate-limit`, Math.ceil(intervalMs)),
        ),
      ),
    addJobs: (jobs) => producer.addJobs(jobs),

    getJob: (queue, id) =>
      callRedis(async () => {
        // In this order, because a job saves its state before it finishes.
        const status = await queues[queue].getJobState(id);
        const job = await queues[queue].getJob(id);
        return job && status !== 'unknown' ? toJobInfo(job, status) : undefined;
      }),

    listJobs: (queue) =>
      callRedis(async () => {
        const jobs = await queues[queue].getJobs(['waiting', 'delayed', 'active']);
        return Promise.all(
          jobs.filter(Boolean).map(async (job) => toJobInfo(job, await job.getState())),
        );
      }),

    getDepths: () =>
      callRedis(async () => {
        const entries = QUEUE_NAMES.map(async (name) => {
          const { waiting, active, delayed } = await queues[name].getJobCounts();
          return [name, { waiting, active, delayed, isPaused: await queues[name].isPaused() }];
        });
        return Object.fromEntries(await Promise.all(entries)) as QueueDepths;
      }),

    resumeQueues: () =>
      callRedis(async () => {
        const paused = await filterAsync(QUEUE_NAMES, (name) => queues[name].isPaused());
        await Promise.all(paused.map((name) => queues[name].resume()));
        return paused;
      }),

    syncSchedules: (schedules) =>
      callRedis(async () => {
        // Like a scheduler, this setting is lost if Redis loses its data.
        await queues.deletions.setGlobalConcurrency(1);
        return syncSchedulers(queues.polls, schedules);
      }),

    async startProcessing(processor) {
      stopConsumer = await startConsumer(options, processor);
    },
    stopProcessing,

    sendHeartbeat: (heartbeat) =>
      callRedis(async () => {
        const json = JSON.stringify({ ...heartbeat, receivedAt: await getServerTime() });
        await redis.hset(heartbeatsKey, heartbeat.id, json);
      }),
    removeWorker: async (id) => void (await callRedis(() => redis.hdel(heartbeatsKey, id))),
    listWorkers: () =>
      callRedis(async () => {
        const [now, values] = await Promise.all([getServerTime(), redis.hvals(heartbeatsKey)]);
        const [current, expired] = partition(
          values.map((json) => JSON.parse(json) as ReceivedHeartbeat),
          ({ receivedAt }) => Math.abs(now - receivedAt) < HEARTBEAT_TTL_MS,
        );
        if (expired.length > 0) await redis.hdel(heartbeatsKey, ...expired.map(({ id }) => id));
        return current;
      }),

    async publishInvalidation(invalidation) {
      await callRedis(() => redis.publish(channel, JSON.stringify(invalidation)));
    },

    subscribe(subscriber) {
      const subscription = openFailFastConnection(url, (client) => client.ping());
      connections.push(subscription);
      const client = subscription.redis;
      const reconnect = () => client.status === 'ready' && client.disconnect(true);
      client.on('ready', () => {
        client.subscribe(channel).then(
          () => subscriber.onSubscriptionChange(true),
          (error) => {
            options.onError(toQueueError(error));
            setTimeout(reconnect, RESUBSCRIBE_DELAY_MS).unref();
          },
        );
      });
      client.on('close', () => subscriber.onSubscriptionChange(false));
      client.on('message', (_channel, json: string) =>
        subscriber.onInvalidation(JSON.parse(json) as Invalidation),
      );
      // A failover that closes the main connection may leave this one on the old server.
      redis.on('close', reconnect);
    },

    async close() {
      await stopProcessing();
      await producer.close();
      connections.forEach((open) => open.close());
    },
  };
}

function toJobInfo({ data, progress, failedReason }: StoredJob, status: string): JobInfo {
  return {
    name: data.name,
    status: status as JobInfo['status'],
    state: data.state ?? {},
    progress: typeof progress === 'object' ? (progress as JobProgress) : undefined,
    failedReason,
  };
}
