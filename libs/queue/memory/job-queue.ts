import { Cron } from 'croner';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import {
  CONCURRENCY,
  mapQueues,
  QUEUE_NAMES,
  type ActiveJob,
  type JobInfo,
  type JobProcessor,
  type JobQueue,
  type JobRequest,
  type Schedule,
} from '../queue.ts';

interface MemoryJob extends JobRequest, JobInfo {
  id: string;
  attemptsMade: number;
  parent?: MemoryJob;
  children?: { results: unknown[]; total: number; areRemoved?: boolean };
  /** The duplicate to run after this job, under `keepLastIfActive`. */
  next?: JobRequest;
}

/** Not durable: the reindex at start-up repairs whatever a restart lost. */
export function createMemoryJobQueue(retryDelayMs: number): JobQueue {
  const queues = mapQueues(
    (name) => new PQueue({ concurrency: CONCURRENCY[name], autoStart: false }),
  );
  const delayedCounts = mapQueues(() => 0);
  const unfinished = new Map<string, MemoryJob>();
  const finishedRuns = new LRUCache<string, MemoryJob>({ max: 50 });
  const byDeduplicationId = new Map<string, MemoryJob>();
  const timers = new Map<string, { getNextRunTime(): number; stop(): void }>();
  let processor: JobProcessor;
  let lastId = 0;

  function addJob(request: JobRequest, parent?: MemoryJob): { id: string; isDuplicate: boolean } {
    const { deduplication } = request;
    const existing = deduplication && byDeduplicationId.get(deduplication.id);
    if (existing) {
      if (deduplication.keepLastIfActive && existing.status === 'active') existing.next = request;
      return { id: existing.id, isDuplicate: true };
    }
    const id = String(++lastId);
    const job: MemoryJob = {
      ...request,
      id,
      parent,
      status: 'waiting',
      state: {},
      attemptsMade: 0,
    };
    unfinished.set(id, job);
    if (deduplication) byDeduplicationId.set(deduplication.id, job);
    if (parent) (parent.children ??= { results: [], total: 0 }).total++;
    scheduleJob(job, request.delayMs);
    return { id, isDuplicate: false };
  }

  function scheduleJob(job: MemoryJob, delayMs = 0): void {
    job.status = delayMs > 0 ? 'delayed' : 'waiting';
    if (delayMs === 0) return void queues[job.queue].add(() => processJob(job));
    delayedCounts[job.queue]++;
    setTimeout(() => {
      delayedCounts[job.queue]--;
      scheduleJob(job);
    }, delayMs).unref();
  }

  async function processJob(job: MemoryJob): Promise<void> {
    if (job.parent?.children?.areRemoved) return void unfinished.delete(job.id);
    job.status = 'active';
    const outcome = await processor(toActiveJob(job));
    if (outcome.type === 'postponed') return scheduleJob(job, outcome.delayMs);
    if (outcome.type === 'retry') return scheduleJob(job, retryDelayMs * 2 ** job.attemptsMade++);

    job.status = outcome.type;
    if (outcome.type === 'failed') job.failedReason = outcome.reason;
    job.parent?.children?.results.push(outcome.result);
    if (job.children) job.children.results = [];
    unfinished.delete(job.id);
    if (job.queue === 'runs' || job.queue === 'polls') finishedRuns.set(job.id, job);
    if (job.deduplication) byDeduplicationId.delete(job.deduplication.id);
    if (job.next) addJob(job.next);
  }

  function toActiveJob(job: MemoryJob): ActiveJob {
    const { id, queue, name, payload, state, parent } = job;
    const parents = { child: job, sibling: parent, detached: undefined };
    return {
      id,
      queue,
      name,
      payload,
      state,
      hasParent: parent !== undefined,
      isLastAttempt: job.attemptsMade + 1 >= job.attempts,
      stalledCount: 0,
      saveState: async (newState) => void (job.state = newState),
      updateProgress: async (progress) => void (job.progress = progress),
      addJobs: async (jobs, relation) => jobs.forEach((added) => addJob(added, parents[relation])),
      countChildren: async () => ({
        done: job.children?.results.length ?? 0,
        total: job.children?.total ?? 0,
      }),
      getChildResults: async () => [...(job.children?.results ?? [])],
      async removeWaitingChildren() {
        if (job.children) job.children.areRemoved = true;
      },
    };
  }

  function startTimer({ job, repeat }: Schedule) {
    if ('cron' in repeat) {
      const cron = new Cron(repeat.cron, { timezone: 'UTC' }, () => void addJob(job));
      return { getNextRunTime: () => Number(cron.nextRun()), stop: () => cron.stop() };
    }
    const timer = setInterval(() => addJob(job), repeat.everyMs);
    return { getNextRunTime: () => Date.now() + repeat.everyMs, stop: () => clearInterval(timer) };
  }

  const toJobInfo = ({ name, status, state, progress, failedReason }: MemoryJob): JobInfo => ({
    name,
    status,
    state,
    progress,
    failedReason,
  });

  return {
    addJobs: async (jobs) => jobs.map((job) => addJob(job)),
    async getJob(_queue, id) {
      const job = unfinished.get(id) ?? finishedRuns.get(id);
      return job && toJobInfo(job);
    },
    listJobs: async (queue) =>
      [...unfinished.values().filter((job) => job.queue === queue)].map(toJobInfo),
    getDepths: async () =>
      mapQueues((name) => ({
        waiting: queues[name].size,
        active: queues[name].pending,
        delayed: delayedCounts[name],
        isPaused: false,
      })),
    resumeQueues: async () => [],

    // Settings cannot change within a process, so each timer is started once.
    syncSchedules: async (schedules) =>
      Object.fromEntries(
        schedules.map((schedule) => [
          schedule.id,
          timers.getOrInsertComputed(schedule.id, () => startTimer(schedule)).getNextRunTime(),
        ]),
      ),

    async startProcessing(newProcessor) {
      processor = newProcessor;
      QUEUE_NAMES.forEach((name) => queues[name].start());
    },
    async stopProcessing() {
      timers.forEach((timer) => timer.stop());
      timers.clear();
      QUEUE_NAMES.forEach((name) => queues[name].pause());
      await Promise.all(QUEUE_NAMES.map((name) => queues[name].onPendingZero()));
    },
  };
}
