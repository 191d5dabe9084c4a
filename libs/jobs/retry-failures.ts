import { FORMAT_VERSION } from '../addressables/record.ts';
import type { SourceHealth } from '../clients/source-client.ts';
import { isWithin } from '../clock.ts';
import type { Failure } from '../store/store.ts';
import { runDeletions } from './apply-deletions.ts';
import { findRunName, toJobRequest, type Job } from './definitions.ts';
import { WORKER_CRASHED } from './failures.ts';
import type { JobDependencies, JobHandler } from './handler.ts';
import { hasUnfinishedRun } from './poll-prismic.ts';
import { dropUnusedIndexes } from './rebuild.ts';

/**
 * Enqueues the items and runs that have used all their attempts. It also creates a missing index,
 * drops an abandoned one, and starts the migration of an older format.
 */
export const retryFailures: JobHandler<'retry-failures'> = async (
  dependencies,
  { isManual },
  run,
) => {
  const { store, indexes, queue } = dependencies;
  const { format } = await indexes.prepareLive();
  // Listed first, so that a rebuild which starts after the check cannot lose its new index.
  const allIndexes = await store.indexes();
  const isRebuilding = await hasUnfinishedRun(dependencies, 'rebuild');
  if (!isRebuilding) await dropUnusedIndexes(store, allIndexes);

  const failures = await store.failures.list();
  const due = isManual ? failures : await filterDue(dependencies, failures);
  if (format < FORMAT_VERSION) {
    if (!isRebuilding && (due.some(isRebuild) || !failures.some(isRebuild)))
      await queue.addJobs([toJobRequest({ name: 'rebuild', payload: {} })]);
    return [];
  }

  const retried = isManual ? due : due.filter(isRetriedAutomatically);
  // The `retry` command adds the runs itself, so that it can wait for them.
  if (!isManual) await queue.addJobs(createRunRetries(retried).map((job) => toJobRequest(job)));
  await run.runChildren('items', () => retried.flatMap(createItemRetry));
  return runDeletions(run);
};

/** A rebuild replaces the live index, and a job that crashed workers may do so again. */
export function isRetriedAutomatically(failure: Failure): boolean {
  return !isRebuild(failure) && failure.cause.code !== WORKER_CRASHED;
}

const isRebuild = ({ name, id }: Failure) => name === 'scan' && id === 'rebuild';

async function filterDue(
  { prismic, catalogue, timing }: JobDependencies,
  failures: Failure[],
): Promise<Failure[]> {
  const due = failures.filter(
    ({ cause, failedAt }) =>
      !(cause.isPermanent && isWithin(timing.permanentFailureRetryMs, failedAt)),
  );
  const needsCatalogue = ({ name, id }: Failure) =>
    name === 'update-work' || (name === 'scan' && id === 'sweep');
  const filterIfAvailable = async (source: SourceHealth, items: Failure[]) =>
    items.length === 0
      ? []
      : source.checkAvailability().then(
          () => items,
          () => [],
        );
  const groups = await Promise.all([
    filterIfAvailable(catalogue, due.filter(needsCatalogue)),
    filterIfAvailable(
      prismic,
      due.filter((failure) => !needsCatalogue(failure)),
    ),
  ]);
  return groups.flat();
}

function createItemRetry({ name, id, isNamed }: Failure): Job[] {
  if (name === 'enrich')
    return [{ name: 'enrich-addressable', payload: { id, isNamed, checkedSince: 0 } }];
  return name === 'update-work' ? [{ name: 'update-work', payload: { id, isNamed } }] : [];
}

/** A retried run never has its `--allow-deletes` override. */
export function createRunRetries(failures: Failure[]): Job[] {
  return failures.flatMap(({ name, id }) => {
    const runName = name === 'scan' && findRunName(id);
    return runName ? [{ name: runName, payload: {} } as Job] : [];
  });
}
