import { Cron } from 'croner';
import { CLOCK_MARGIN_MS } from '../../clock.ts';
import type { Schedule } from '../queue.ts';
import type { BullQueues } from './producer.ts';

/**
 * Recreates each job scheduler that is missing, has other settings, has lost its next job, or was
 * set too far ahead by a wrong clock. Returns each one's next run time.
 */
export async function syncSchedulers(
  queue: BullQueues['polls'],
  schedules: Schedule[],
): Promise<Record<string, number>> {
  const schedulers = await queue.getJobSchedulers();
  for (const { key } of schedulers)
    if (!schedules.some(({ id }) => id === key)) await queue.removeJobScheduler(key);

  const nextRunTimes: Record<string, number> = {};
  for (const { id, job, repeat } of schedules) {
    const { every, pattern, latestRunAt } = toRepeatOptions(repeat);
    const scheduler = schedulers.find(({ key }) => key === id);
    const { next = Infinity } = scheduler ?? {};
    const isValid =
      scheduler?.every === every &&
      scheduler?.pattern === pattern &&
      next <= latestRunAt + CLOCK_MARGIN_MS &&
      (await queue.getJobState(`repeat:${id}:${next}`)) !== 'unknown';
    nextRunTimes[id] = isValid ? next : latestRunAt;
    if (isValid) continue;

    await queue.removeJobScheduler(id);
    await queue.upsertJobScheduler(
      id,
      every ? { every, startDate: latestRunAt } : { pattern, tz: 'UTC' },
      { name: job.label, data: { name: job.name, payload: job.payload } },
    );
  }
  return nextRunTimes;
}

function toRepeatOptions(repeat: Schedule['repeat']) {
  if ('everyMs' in repeat)
    return { every: repeat.everyMs, latestRunAt: Date.now() + repeat.everyMs };
  const nextRun = new Cron(repeat.cron, { timezone: 'UTC' }).nextRun();
  return { pattern: repeat.cron, latestRunAt: nextRun?.getTime() ?? Infinity };
}
