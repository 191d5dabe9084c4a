import type { LastSuccessKey } from '../indexing/metadata.ts';
import type { JobRequest, QueueName } from '../queue/queue.ts';
import type { LossKind, Subject } from '../store/store.ts';

/** Set if a webhook or command named the id, which exempts its removal from the deletion threshold. */
export interface EventFields {
  isNamed?: boolean;
  /** When the webhook arrived. */
  eventAt?: number;
  /** The master ref in Prismic's webhook. */
  ref?: string;
}

/** Overrides the deletion threshold once. The token is unique to one command. */
interface Override {
  overrideToken?: string;
}

interface PageFields {
  id: string;
  /** Writes to this index only. The default is every writable index. */
  indexName?: string;
  /** See `RefreshOptions`. */
  checkedSince?: number;
}

/** Every job's name and payload. A payload holds ids and options, and never content. */
export interface JobPayloads {
  'enrich-addressable': PageFields & EventFields;
  /** A removal counts as named if the master ref is no longer `namedAtRef`. */
  'recheck-addressable': { id: string; recheckIndex: number; namedAtRef?: string };
  'verify-addressable': { id: string };
  'update-previews': PageFields;
  'update-work': { id: string; checkedSince?: number; recheckIndex?: number } & EventFields;
  'check-works': { ids: string[] };
  'apply-deletions': Override & { overrideKinds?: LossKind[] };
  'reindex-documents': { ids: string[] } & EventFields;
  'refresh-works': { ids: string[] } & EventFields;
  'poll-prismic': object;
  'poll-catalogue': object;
  /** A manual retry includes the permanent failures. */
  'retry-failures': { isManual?: boolean };
  reindex: Override;
  rebuild: Override;
  verify: object;
  /** A BullMQ scheduler cannot deduplicate, so it adds this job, which adds the run. */
  'start-run': { name: 'poll-prismic' | 'poll-catalogue' | 'retry-failures' | 'reindex' };
}

export type JobName = keyof JobPayloads;
export type Job<Name extends JobName = JobName> = {
  [Key in Name]: { name: Key; payload: JobPayloads[Key] };
}[Name];

export interface JobDefinition {
  queue: QueueName;
  attempts: number;
  /** What the payload's ids identify. */
  subject: Subject;
  /** Only one job of this name is unfinished at a time. */
  isUnique?: boolean;
  /** For a run, the parent of other jobs: its name in messages. */
  title?: string;
  /** A run's id in `status`. Without one, its failure is not recorded. */
  statusId?: string;
  /** The failed runs that this run's success resolves, besides its own. */
  resolves?: string[];
  successKeys?: LastSuccessKey[];
}

const documentJob = { queue: 'live', attempts: 4, subject: 'enrich' } as const;
const workJob = { queue: 'works', attempts: 4, subject: 'update-work' } as const;
const run = { queue: 'runs', attempts: 1, subject: 'scan' } as const;
const poll = { ...run, queue: 'polls', isUnique: true } as const;
const fullRun: JobDefinition = {
  ...run,
  isUnique: true,
  successKeys: ['lastGoodFullRun', 'lastGoodSweep'],
};

export const JOB_DEFINITIONS: Record<JobName, JobDefinition> = {
  'enrich-addressable': documentJob,
  'recheck-addressable': { ...documentJob, queue: 'bulk' },
  'verify-addressable': { ...documentJob, queue: 'bulk' },
  'update-previews': { ...documentJob, queue: 'works' },
  'update-work': workJob,
  'check-works': { ...workJob, queue: 'bulk' },
  'apply-deletions': { queue: 'deletions', attempts: 4, subject: 'scan' },
  'reindex-documents': { ...run, subject: 'enrich', title: 'reindex of named documents' },
  'refresh-works': { ...run, subject: 'update-work', title: 'refresh of named Works' },
  'poll-prismic': {
    ...poll,
    title: 'Prismic poll',
    statusId: 'poll',
    successKeys: ['lastGoodPoll'],
  },
  'poll-catalogue': {
    ...poll,
    title: 'Catalogue poll',
    statusId: 'sweep',
    successKeys: ['lastGoodSweep'],
  },
  'retry-failures': { ...poll, title: 'retry of failed items' },
  reindex: { ...fullRun, title: 'reindex', statusId: 'full', resolves: ['poll', 'sweep'] },
  rebuild: {
    ...fullRun,
    title: 'rebuild',
    statusId: 'rebuild',
    resolves: ['poll', 'sweep', 'full'],
  },
  verify: { ...run, title: 'verification' },
  'start-run': { ...run, queue: 'polls' },
};

export function findRunName(statusId: string): JobName | undefined {
  const names = Object.keys(JOB_DEFINITIONS) as JobName[];
  return names.find((name) => JOB_DEFINITIONS[name].statusId === statusId);
}

/** More jobs than this, added together, go in the bulk queue so that they cannot delay events. */
export const MAX_EVENT_JOBS = 100;

export function toJobRequest(
  { name, payload }: Job,
  options: Partial<JobRequest> = {},
): JobRequest {
  const { queue, attempts, isUnique } = JOB_DEFINITIONS[name];
  const {
    id,
    name: runName,
    isManual,
  } = payload as { id?: string; name?: string; isManual?: boolean };
  return {
    queue,
    name,
    label: `${name} ${id ?? runName ?? ''}`.trim(),
    payload,
    attempts,
    deduplication: isUnique && !isManual ? { id: name } : undefined,
    ...options,
  };
}

export function toJobRequests(jobs: Job[], isBulk = false): JobRequest[] {
  const options = isBulk || jobs.length > MAX_EVENT_JOBS ? { queue: 'bulk' as const } : {};
  return jobs.map((job) => toJobRequest(job, options));
}
