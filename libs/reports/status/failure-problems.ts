import { groupBy, sumBy, upperFirst } from 'es-toolkit';
import type { Timing } from '../../config/timing.ts';
import { findRunName, JOB_DEFINITIONS } from '../../jobs/definitions.ts';
import { isRetriedAutomatically } from '../../jobs/retry-failures.ts';
import type { Failure, FailureCause } from '../../store/store.ts';
import { formatCount, formatSeconds } from './format.ts';
import type { Problem } from './problems.ts';
import type { QueueSnapshot, SystemSnapshot, TitledFailure } from './snapshot.ts';

const MAX_LISTED_CAUSES = 10;
const SOURCE_NAMES: Record<string, string> = { prismic: 'Prismic', catalogue: 'The Catalogue' };

export function getRunTitle(statusId: string): string {
  const name = findRunName(statusId);
  return (name && JOB_DEFINITIONS[name].title) ?? statusId;
}

/** The seconds until `retry-failures` next considers `failure`. */
export function getRetrySeconds(
  { cause, failedAt }: Failure,
  queue: QueueSnapshot | undefined,
  timing: Timing,
): number {
  const runTimes =
    queue?.workers.flatMap(({ nextRunTimes }) => nextRunTimes['retry-failures'] ?? []) ?? [];
  const retryAt = Math.max(
    ...runTimes,
    cause.isPermanent ? failedAt + timing.permanentFailureRetryMs : 0,
  );
  return Math.max(1, Math.ceil((retryAt - Date.now()) / 1000));
}

/** Returns one problem for each cause. A source's outage is one cause, whatever errors it gives. */
export function findFailureProblems(
  { store, queue, errors }: SystemSnapshot,
  timing: Timing,
): Problem[] {
  const reportedCodes = Object.values(errors).map(({ code }) => code);
  const failures = store?.failures.filter(({ cause }) => !reportedCodes.includes(cause.code)) ?? [];
  const groups = groupBy(failures, ({ cause }) => cause.source ?? `${cause.code} ${cause.reason}`);

  const outages = new Map(
    queue?.workers.flatMap(({ outages }) => outages).map((outage) => [outage.source, outage]),
  );
  const problems = [...outages].map(([source = '', { reason, remediation }]): Problem => {
    const affected = groups[source];
    delete groups[source];
    return {
      kind: 'failures',
      title: `${SOURCE_NAMES[source]} is unavailable`,
      cause: affected ? `${reason} ${describeFailures(affected)}.` : reason,
      advice: `${remediation ?? 'Wait.'} Indexing resumes by itself when the source is back.`,
    };
  });

  const remaining = Object.values(groups);
  for (const group of remaining.splice(0, MAX_LISTED_CAUSES)) {
    const [first] = group as [TitledFailure];
    problems.push({
      kind: 'failures',
      title: describeFailures(group),
      cause: first.cause.reason,
      advice: getAdvice(group, first.cause, getRetrySeconds(first, queue, timing)),
    });
  }
  if (remaining.length === 0) return problems;
  return problems.concat({
    kind: 'failures',
    title: `${formatCount(
      sumBy(remaining, ({ length }) => length),
      'more item',
    )} failed`,
    cause: `They have ${formatCount(remaining.length, 'other cause')}.`,
    advice:
      'Run `content-api retry --wait --json` to try them again and list those that still fail.',
  });
}

function describeFailures(failures: TitledFailure[]): string {
  const {
    enrich = [],
    'update-work': works = [],
    scan = [],
  } = groupBy(failures, ({ name }) => name);
  const listFormat = new Intl.ListFormat('en-GB');
  const itemCounts = [
    ...(enrich.length > 0 ? [formatCount(enrich.length, 'page')] : []),
    ...(works.length > 0 ? [formatCount(works.length, 'Work')] : []),
  ];
  const [item, otherItem] = [...enrich, ...works];
  const items = item?.title && !otherItem ? `“${item.title}”` : listFormat.format(itemCounts);
  const isRejected = failures.some(({ rejectedKinds }) => rejectedKinds);
  const clauses = [
    scan.length > 0 &&
      `the ${listFormat.format(scan.map(({ id }) => getRunTitle(id)).sort())} failed`,
    items &&
      (isRejected
        ? `the deletion threshold is protecting ${items}`
        : `${items} could not be updated`),
  ];
  return upperFirst(clauses.filter(Boolean).join(', and '));
}

function getAdvice(
  failures: Failure[],
  { remediation, isPermanent, source }: FailureCause,
  retrySeconds: number,
): string {
  if (isPermanent || !failures.every(isRetriedAutomatically)) {
    const fallback = failures.every(({ name }) => name === 'enrich')
      ? 'Correct the page in Prismic, and publish it. Any last good version is served meanwhile.'
      : 'Correct the cause, and run `content-api retry`.';
    return `Waiting will not clear this. ${(isPermanent && remediation) || fallback}`;
  }
  // A failure can be stored before a heartbeat reports the outage of its `source`.
  const waitAdvice = source
    ? 'Wait: indexing resumes by itself when the source is back.'
    : 'Wait: this clears by itself once its cause is over.';
  return (
    `${remediation ?? waitAdvice} ` +
    `The next try is in ${formatSeconds(retrySeconds)}, or run \`content-api retry\`.`
  );
}
