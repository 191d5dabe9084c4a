import { randomUUID } from 'node:crypto';
import { Queue as BullQueue, type Job as BullJob, type JobsOptions } from 'bullmq';
import { chunk } from 'es-toolkit';
import type { Redis } from 'ioredis';
import { mapQueues, type JobInfo, type JobRequest, type QueueName } from '../queue.ts';
import { callRedis } from './connection.ts';

const ADD_BATCH_SIZE = 500;

export interface JobData {
  name: string;
  payload: object;
  state?: JobInfo['state'];
}

export type StoredJob = BullJob<JobData>;
export type BullQueues = Record<QueueName, BullQueue<JobData>>;

export interface Producer {
  queues: BullQueues;
  addJobs(
    jobs: JobRequest[],
    parent?: JobsOptions['parent'],
  ): Promise<{ id: string; isDuplicate: boolean }[]>;
  close(): Promise<unknown>;
}

export interface BullmqOptions {
  url: string;
  prefix: string;
  /** The first delay of the exponential backoff between attempts. */
  retryDelayMs: number;
  onError: (error: Error) => void;
}

export function createProducer(redis: Redis, { prefix, retryDelayMs }: BullmqOptions): Producer {
  const queues = mapQueues((name) =>
    new BullQueue<JobData>(name, {
      connection: redis,
      prefix,
      skipWaitingForReady: true,
      skipVersionCheck: true,
      streams: { events: { maxLen: 100 } },
    }).on('error', () => {}),
  );

  function toBullJob(job: JobRequest, parent: JobsOptions['parent']) {
    const { name, label, payload, attempts, delayMs, deduplication } = job;
    const opts: JobsOptions = {
      attempts,
      backoff: { type: 'exponential', delay: retryDelayMs },
      delay: delayMs,
      stackTraceLimit: 0,
      // For a duplicate, BullMQ returns the existing job's id instead of jobId.
      ...(deduplication && { deduplication, jobId: randomUUID() }),
      ...(parent && { parent, ignoreDependencyOnFailure: true }),
    };
    return { name: label, data: { name, payload }, opts };
  }

  return {
    queues,
    async addJobs(jobs, parent) {
      const added = new Map<JobRequest, { id: string; isDuplicate: boolean }>();
      for (const [queue, group] of Map.groupBy(jobs, (job) => job.queue)) {
        for (const batch of chunk(group, ADD_BATCH_SIZE)) {
          const requests = batch.map((job) => toBullJob(job, parent));
          const stored = await callRedis(() => queues[queue].addBulk(requests));
          batch.forEach((job, position) => {
            const id = stored[position]?.id ?? '';
            added.set(job, { id, isDuplicate: id !== (requests[position]?.opts.jobId ?? id) });
          });
        }
      }
      return jobs.flatMap((job) => added.get(job) ?? []);
    },
    close: () => Promise.all(Object.values(queues).map((queue) => queue.close())),
  };
}
