import { randomUUID } from 'node:crypto';
import { SingleBar } from 'cli-progress';
import { sumBy } from 'es-toolkit';
import { FORMAT_VERSION } from '../../libs/addressables/record.ts';
import { assertWritable } from '../../libs/indexing/indexes.ts';
import type { Job } from '../../libs/jobs/definitions.ts';
import { enqueueRun, runAndWait } from '../../libs/jobs/enqueue.ts';
import { addSummaries, type RunSummary } from '../../libs/jobs/results.ts';
import { createRunRetries } from '../../libs/jobs/retry-failures.ts';
import type { IndexInfo } from '../../libs/store/store.ts';
import { parseWorkReference } from '../../libs/works/work-link.ts';
import { printJson } from './output.ts';
import { PRISMIC_IDS, readIds } from './read-ids.ts';
import { reportDifferences, reportNamedRun, reportRun, reportWorks } from './run-reports.ts';
import { rememberSandbox, startSessionWorker } from './session-worker.ts';
import { openSession, type SampleOption, type Session } from './session.ts';

export interface JobOptions extends SampleOption {
  wait?: boolean;
  json?: boolean;
  allowDeletes?: boolean;
}

/** A run to enqueue, and how many items it covers. */
type PlannedJob = Job & { itemCount?: number };

const createOverride = ({ allowDeletes }: JobOptions) => ({
  overrideToken: allowDeletes ? randomUUID() : undefined,
});

export function runReindex(args: string[], options: JobOptions): Promise<void> {
  if (args.length === 0) {
    return runJobs(options, reportRun, async (_session, live) => {
      // An index of an older format is never written.
      const name = live && live.format < FORMAT_VERSION ? 'rebuild' : 'reindex';
      return [{ name, payload: createOverride(options) }];
    });
  }
  return runJobs(options, reportNamedRun, async () => {
    const ids = await readIds(args, PRISMIC_IDS);
    return [{ name: 'reindex-documents', payload: { ids, isNamed: true }, itemCount: ids.length }];
  });
}

export function refreshWorks(args: string[], options: JobOptions): Promise<void> {
  return runJobs(options, reportWorks, async ({ settings }) => {
    const parse = (word: string) => parseWorkReference(word, settings.site.workLinks);
    const ids = await readIds(args, { name: 'Work id or Work URL', parse });
    return [{ name: 'refresh-works', payload: { ids, isNamed: true }, itemCount: ids.length }];
  });
}

export function runRebuild(options: JobOptions): Promise<void> {
  return runJobs(options, reportRun, async () => [
    { name: 'rebuild', payload: createOverride(options) },
  ]);
}

export function runRetry(options: JobOptions): Promise<void> {
  return runJobs(options, reportRun, async ({ backend }) => {
    for (const name of await backend.queue.resumeQueues())
      console.error(`Resumed the queue "${name}".`);
    const failures = await backend.store.failures.list();
    const runs = createRunRetries(failures);
    const itemCount = failures.length - runs.length;
    if (itemCount === 0) return runs;
    return [{ name: 'retry-failures', payload: { isManual: true }, itemCount }, ...runs];
  });
}

export function runVerify(options: JobOptions): Promise<void> {
  return runJobs({ ...options, wait: true }, reportDifferences, async () => [
    { name: 'verify', payload: {} },
  ]);
}

async function runJobs(
  { sample, wait, json = false }: JobOptions,
  report: (summary: RunSummary, json: boolean) => boolean,
  planJobs: (session: Session, live: IndexInfo | undefined) => Promise<PlannedJob[]>,
): Promise<void> {
  const session = await openSession({ role: 'command', sample });
  const { settings, backend } = session;
  try {
    const [indexes] = await Promise.all([backend.store.indexes(), backend.queue.check()]);
    const live = indexes.find(({ isLive }) => isLive);
    if (live && settings.prismic && !session.sample)
      assertWritable(live, settings.prismic.repository);

    const jobs = await planJobs(session, live);
    // Embedded mode has no queue that another process could read.
    const runsInProcess = !settings.cluster;
    if (runsInProcess && jobs.length > 0) {
      await startSessionWorker(session, { withSchedules: false });
      await rememberSandbox(session);
    }

    if (jobs.length > 0 && (wait || runsInProcess)) {
      const summaries = [];
      for (const job of jobs) summaries.push(await runWithProgress(session, job));
      if (!report(summaries.reduce(addSummaries), json)) process.exitCode = 1;
      return;
    }
    for (const job of jobs) await enqueueRun(backend.queue, job);
    const queued = sumBy(jobs, ({ itemCount }) => itemCount ?? 1);
    const count = queued === 1 ? '1 job' : `${queued} jobs`;
    if (json) printJson({ queued });
    else if (queued === 0) console.log('Nothing to do.');
    else console.log(`Queued ${count}. Follow it with \`status\`, or add --wait.`);
  } finally {
    await session.close();
  }
}

async function runWithProgress({ backend, settings }: Session, job: Job): Promise<RunSummary> {
  // It draws only on a terminal.
  const bar = new SingleBar({
    format: '[{bar}] {value}/{total}',
    clearOnComplete: true,
    linewrap: true,
  });
  bar.start(1, 0);
  try {
    return await runAndWait(backend.queue, job, {
      ...settings.timing,
      // Jobs wait for the store without limit, and the user should not.
      checkHealth: () => backend.store.check(),
      onProgress({ done, total }) {
        bar.setTotal(Math.max(total, 1));
        bar.update(done);
      },
    });
  } finally {
    bar.stop();
  }
}
