import type { Settings } from '../config/settings.ts';
import type { Schedule } from '../queue/queue.ts';
import { toJobRequest, type JobPayloads } from './definitions.ts';

/** Failures are retried at least once in each Prismic poll's interval. */
export function listSchedules({
  pollSeconds,
  workPollSeconds,
  reindexCron,
  timing,
}: Settings): Schedule[] {
  const repeats: Record<JobPayloads['start-run']['name'], Schedule['repeat']> = {
    'poll-prismic': { everyMs: pollSeconds * 1000 },
    'poll-catalogue': { everyMs: workPollSeconds * 1000 },
    'retry-failures': { everyMs: Math.min(pollSeconds * 1000 || Infinity, timing.failureRetryMs) },
    reindex: { cron: reindexCron },
  };
  return (Object.keys(repeats) as (keyof typeof repeats)[])
    .map((name) => ({
      id: name,
      job: toJobRequest({ name: 'start-run', payload: { name } }),
      repeat: repeats[name],
    }))
    .filter(({ repeat }) => !('everyMs' in repeat) || repeat.everyMs > 0);
}
