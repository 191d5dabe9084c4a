import { uniqBy } from 'es-toolkit';
import { FORMAT_VERSION } from '../../addressables/record.ts';
import type { Settings } from '../../config/settings.ts';
import { JOB_DEFINITIONS, type JobName } from '../../jobs/definitions.ts';
import { QUEUE_NAMES, type ErrorReport, type QueueName } from '../../queue/queue.ts';
import { findFailureProblems } from './failure-problems.ts';
import { formatCount, formatProgress, formatSeconds } from './format.ts';
import type { QueueSnapshot, StoreSnapshot, SystemSnapshot } from './snapshot.ts';

/** In order of severity. Each is a label of the metric `content_api_problem`. */
export const PROBLEM_KINDS = [
  'store',
  'writes',
  'queue',
  'no-worker',
  'worker',
  'paused',
  'stuck',
  'overdue',
  'backlog',
  'failures',
  'unfilled',
  'upgrade',
] as const;

export interface Problem {
  kind: (typeof PROBLEM_KINDS)[number];
  title: string;
  cause: string;
  advice: string;
}

/** Five times a worker's concurrency in an event queue. */
const BACKLOG_JOB_COUNT = 1000;

const QUEUE_CONTENTS: Record<QueueName, string> = {
  live: 'Publishes',
  works: 'Work events',
  bulk: 'The jobs of large runs',
  runs: 'Commands such as `reindex`',
  polls: 'Polls',
  deletions: 'Deletions',
};

export function findProblems(snapshot: SystemSnapshot, settings: Settings): Problem[] {
  const { store, queue, errors } = snapshot;
  return [
    ...toErrorProblems('store', 'The store cannot be used', errors.store),
    ...toErrorProblems('writes', 'The store takes no writes', errors.writes),
    ...toErrorProblems('queue', 'The queue cannot be used', errors.queue),
    ...(queue ? [...findWorkerProblems(queue, settings), ...findQueueProblems(queue)] : []),
    ...(queue ? [...findStuckRuns(queue, settings), ...findOverdueRuns(queue, settings)] : []),
    ...findFailureProblems(snapshot, settings.timing),
    ...(store ? findIndexProblems(store, queue) : []),
  ];
}

function toErrorProblems(
  kind: Problem['kind'],
  title: string,
  error: ErrorReport | undefined,
): Problem[] {
  if (!error) return [];
  const advice =
    error.remediation ?? 'If it lasts, see the logs of content-api and of the service named.';
  return [{ kind, title, cause: error.reason, advice }];
}

function findWorkerProblems({ workers }: QueueSnapshot, { cluster }: Settings): Problem[] {
  if (workers.length > 0) {
    const errors = workers.flatMap(({ scheduleError }) => scheduleError ?? []);
    return uniqBy(errors, ({ reason }) => reason).flatMap((error) =>
      toErrorProblems('worker', 'A worker cannot verify the schedules', error),
    );
  }
  return [
    {
      kind: 'no-worker',
      title: 'No worker is running',
      cause: 'None has reported lately, so nothing is being indexed.',
      advice: `Run \`content-api ${cluster ? 'worker' : 'start'}\`. If it is running, its log says what stops it.`,
    },
  ];
}

function findQueueProblems({ depths, workers }: QueueSnapshot): Problem[] {
  return QUEUE_NAMES.flatMap((name): Problem[] => {
    const { isPaused, waiting } = depths[name];
    const cause = `${QUEUE_CONTENTS[name]} are held up, with ${formatCount(waiting, 'job')} waiting.`;
    if (isPaused) {
      const advice = 'Run `content-api retry`, which resumes it.';
      return [{ kind: 'paused', title: `The queue "${name}" is paused`, cause, advice }];
    }
    // A reindex adds all of its children to the bulk queue at once.
    if (name === 'bulk' || waiting < BACKLOG_JOB_COUNT || workers.length === 0) return [];
    const advice = 'If that number is not falling, add a worker.';
    return [{ kind: 'backlog', title: `The queue "${name}" is behind`, cause, advice }];
  });
}

function findStuckRuns({ runs }: QueueSnapshot, { timing }: Settings): Problem[] {
  return runs
    .filter(({ idleMs }) => idleMs > timing.noProgressTimeoutMs / 4)
    .map((run) => ({
      kind: 'stuck',
      title: `The ${run.title} is stuck`,
      cause: `It has done ${formatProgress(run)}, and nothing for ${formatSeconds(run.idleMs / 1000)}.`,
      advice:
        `Wait: unless it moves, it ends in ${formatSeconds(Math.max(1, (timing.noProgressTimeoutMs - run.idleMs) / 1000))}. ` +
        'If this keeps happening, look for a slow source or store.',
    }));
}

/** Uses the workers' schedules, because the process that reads the status may have other settings. */
function findOverdueRuns({ workers, depths }: QueueSnapshot, { timing }: Settings): Problem[] {
  if (depths.polls.isPaused) return [];
  const names = new Set(workers.flatMap(({ nextRunTimes }) => Object.keys(nextRunTimes)));
  return [...names].flatMap((name): Problem[] => {
    const lateMs =
      Date.now() - Math.max(...workers.map(({ nextRunTimes }) => nextRunTimes[name] ?? 0));
    // A heartbeat's times are up to maintenanceMs old.
    if (lateMs <= timing.maintenanceMs + 10_000) return [];
    return [
      {
        kind: 'overdue',
        title: `The ${JOB_DEFINITIONS[name as JobName]?.title ?? name} is overdue`,
        cause: `It was due ${formatSeconds(lateMs / 1000)} ago, and no worker has begun it.`,
        advice: 'Check the workers’ logs and clocks, and restart them.',
      },
    ];
  });
}

function findIndexProblems(
  { live, counts, lastSuccess }: StoreSnapshot,
  queue: QueueSnapshot | undefined,
): Problem[] {
  const run = queue?.runs.find(({ name }) => ['reindex', 'rebuild', 'poll-prismic'].includes(name));
  const advice = run
    ? `Wait for the ${run.title}, which has done ${formatProgress(run)}.`
    : 'Run `content-api reindex`, or wait for a worker to begin by itself.';
  if (live.format !== FORMAT_VERSION) {
    const isOlder = live.format < FORMAT_VERSION;
    return [
      {
        kind: 'upgrade',
        title: isOlder ? 'The index needs upgrading' : 'This process needs upgrading',
        cause: `The index has format ${live.format}, and this release writes format ${FORMAT_VERSION}.`,
        advice: isOlder ? advice : 'Run the newer release here too.',
      },
    ];
  }
  if (lastSuccess.lastGoodPoll ?? lastSuccess.lastGoodFullRun ?? (counts.addressables > 0 && !run))
    return [];
  const cause = 'No poll or reindex has succeeded yet, so pages may be missing.';
  return [{ kind: 'unfilled', title: 'The index has not been filled', cause, advice }];
}
