import { upperFirst } from 'es-toolkit';
import type { Backend } from '../backend.ts';
import type { Settings } from '../config/settings.ts';
import { JOB_DEFINITIONS } from '../jobs/definitions.ts';
import { formatCause } from '../jobs/results.ts';
import { isRetriedAutomatically } from '../jobs/retry-failures.ts';
import type { QueueDepths } from '../queue/queue.ts';
import type { Failure, Subject } from '../store/store.ts';
import { getRetrySeconds, getRunTitle } from './status/failure-problems.ts';
import { formatCount } from './status/format.ts';
import { findProblems, type Problem } from './status/problems.ts';
import {
  MAX_LISTED_FAILURES,
  readSnapshot,
  type QueueSnapshot,
  type StoreSnapshot,
} from './status/snapshot.ts';

export interface Moment {
  at: string;
  ageSeconds: number;
}

export interface FailedItem extends Moment {
  name: Subject;
  id: string;
  /** Absent for a page or Work that was never read. */
  title?: string;
  code: string;
  reason: string;
  retriesItself: boolean;
  nextTryInSeconds: number;
}

interface StoreStatus {
  index: { name: string; format: number; repository: string; rebuilding: string[] };
  counts: StoreSnapshot['counts'];
  lastGoodPoll: Moment | null;
  lastGoodSweep: Moment | null;
  lastGoodFullRun: Moment | null;
  failures: { total: number; jobs: FailedItem[] };
}

interface QueueStatus {
  queues: QueueDepths;
  workers: ({ id: string } & Moment)[];
  runs: { name: string; title: string; worker: string; done: number; total: number }[];
}

/** The part of a service that cannot be reached is left out, and a problem says why. */
export interface Status extends Partial<StoreStatus & QueueStatus> {
  verdict: string;
  /** Each of `diagnoses`, as one line. */
  problems: string[];
  diagnoses: Problem[];
}

export async function readStatus(backend: Backend, settings: Settings): Promise<Status> {
  const snapshot = await readSnapshot(backend, settings);
  const { store, queue } = snapshot;
  const diagnoses = findProblems(snapshot, settings);
  return {
    verdict: diagnoses.length === 0 ? 'All is well' : formatCount(diagnoses.length, 'problem'),
    problems: diagnoses.map(({ title, cause, advice }) => `${title}. ${cause} ${advice}`),
    diagnoses,
    ...(store &&
      toStoreStatus(store, (failure) => getRetrySeconds(failure, queue, settings.timing))),
    ...(queue && toQueueStatus(queue)),
  };
}

function toMoment(time: number): Moment {
  const ageSeconds = Math.max(0, Math.round((Date.now() - time) / 1000));
  return { at: new Date(time).toISOString(), ageSeconds };
}

function toStoreStatus(
  { live, others, counts, lastSuccess, failures }: StoreSnapshot,
  getSeconds: (failure: Failure) => number,
): StoreStatus {
  const { name, format, repository } = live;
  const toOptionalMoment = (time: number | undefined) => (time ? toMoment(time) : null);
  return {
    index: { name, format, repository, rebuilding: others.map((index) => index.name) },
    counts,
    lastGoodPoll: toOptionalMoment(lastSuccess.lastGoodPoll),
    lastGoodSweep: toOptionalMoment(lastSuccess.lastGoodSweep),
    lastGoodFullRun: toOptionalMoment(lastSuccess.lastGoodFullRun),
    failures: {
      total: failures.length,
      jobs: failures.slice(0, MAX_LISTED_FAILURES).map((failure) => ({
        name: failure.name,
        id: failure.id,
        title: failure.name === 'scan' ? upperFirst(getRunTitle(failure.id)) : failure.title,
        code: failure.cause.code,
        reason: formatCause(failure.cause),
        retriesItself: !failure.cause.isPermanent && isRetriedAutomatically(failure),
        nextTryInSeconds: getSeconds(failure),
        ...toMoment(failure.failedAt),
      })),
    },
  };
}

function toQueueStatus({ depths, workers, runs }: QueueSnapshot): QueueStatus {
  return {
    queues: depths,
    workers: workers.map(({ id, receivedAt }) => ({ id, ...toMoment(receivedAt) })),
    runs: runs.map(({ name, title, workerId, done, total }) => ({
      name: JOB_DEFINITIONS[name].statusId ?? name,
      title: upperFirst(title),
      worker: workerId,
      done,
      total,
    })),
  };
}
