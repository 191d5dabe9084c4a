import { sumBy } from 'es-toolkit';
import { isWithin } from '../../clock.ts';
import type { Table } from '../../store/store.ts';
import { updateValue } from '../../store/update.ts';
import {
  HEARTBEAT_TTL_MS,
  mapQueues,
  type Heartbeat,
  type JobInfo,
  type Queue,
  type QueueDepths,
  type ReceivedHeartbeat,
} from '../queue.ts';
import { createInvalidationChannel } from './invalidations.ts';
import { createMemoryJobQueue } from './job-queue.ts';
import { createLocalRateLimiter } from '../../rate-limiter.ts';

const KEY = 'heartbeats';

interface ProcessState extends ReceivedHeartbeat {
  depths: QueueDepths;
  jobs: Record<'runs' | 'polls', JobInfo[]>;
}

interface Heartbeats {
  processes: ProcessState[];
}

/** Jobs run in the process that added them. Processes share the rest through the `metadata` table. */
export function createMemoryQueue(metadata: Table<object>, retryDelayMs: number): Queue {
  const closed = new AbortController();
  const local = createMemoryJobQueue(retryDelayMs);
  let lastHeartbeat: Heartbeat | undefined;

  const filterCurrent = (heartbeats: Heartbeats | undefined, excludedId?: string) =>
    (heartbeats?.processes ?? []).filter(
      ({ id, receivedAt }) => id !== excludedId && isWithin(HEARTBEAT_TTL_MS, receivedAt),
    );
  const listProcesses = async (excludedId?: string) =>
    filterCurrent((await metadata.get([KEY]))[0]?.value as Heartbeats | undefined, excludedId);

  async function replaceProcess(id: string, ...states: ProcessState[]): Promise<void> {
    await updateValue<Heartbeats>(metadata, KEY, (current) => ({
      processes: [...filterCurrent(current, id), ...states],
    }));
  }

  async function sendHeartbeat(heartbeat: Heartbeat): Promise<void> {
    lastHeartbeat = heartbeat;
    await replaceProcess(heartbeat.id, {
      ...heartbeat,
      receivedAt: Date.now(),
      depths: await local.getDepths(),
      jobs: { runs: await local.listJobs('runs'), polls: await local.listJobs('polls') },
    });
  }

  return {
    ...local,
    ...createLocalRateLimiter(),
    ...createInvalidationChannel(metadata, closed.signal),
    async check() {},
    checkWrites: () => replaceProcess(''),
    sendHeartbeat,
    removeWorker: (id) => replaceProcess(id),
    listWorkers: () => listProcesses(),

    startProcessing: (processor) =>
      local.startProcessing(async (job) => {
        // Other processes must see a rebuild before it creates its index, or they would drop that.
        if (job.queue === 'runs' && lastHeartbeat)
          await sendHeartbeat(lastHeartbeat).catch(() => {});
        return processor(job);
      }),

    listJobs: async (queue) => [
      ...(await local.listJobs(queue)),
      ...(await listProcesses(lastHeartbeat?.id)).flatMap(({ jobs }) => jobs[queue]),
    ],

    async getDepths() {
      const others = await listProcesses(lastHeartbeat?.id);
      const all = [await local.getDepths(), ...others.map(({ depths }) => depths)];
      return mapQueues((name) => ({
        waiting: sumBy(all, (depths) => depths[name].waiting),
        active: sumBy(all, (depths) => depths[name].active),
        delayed: sumBy(all, (depths) => depths[name].delayed),
        isPaused: false,
      }));
    },

    async close() {
      closed.abort();
      await local.stopProcessing();
    },
  };
}
