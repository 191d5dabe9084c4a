import { groupBy } from 'es-toolkit';
import type { RunSummary } from '../../libs/jobs/results.ts';
import { toPrintable, printJson } from './output.ts';

const REASONS_SHOWN = 50;
const IDS_SHOWN = 20;

/** Prints a run's summary. Returns false if anything failed, or `unknown` has an id. */
export function reportRun(summary: RunSummary, json: boolean, unknown: string[] = []): boolean {
  const { written, unchanged, deleted, failed, failures, uncited, unindexed } = summary;
  if (json) {
    printJson({ written, unchanged, deleted, failed, failures, unknown, uncited, unindexed });
  } else {
    printFailures(failures);
    if (unknown.length > 0)
      console.error(`Prismic has no published document with the id: ${unknown.join(', ')}`);
    if (uncited.length > 0) console.log(`No page links to: ${uncited.join(', ')}`);
    for (const { id, prismicType } of unindexed) {
      const advice = 'which has no page of its own. Any page that copies from it was read.';
      console.log(toPrintable(`${id} has the type "${prismicType}", ${advice}`));
    }
    console.log(`${written} written, ${unchanged} unchanged, ${deleted} deleted, ${failed} failed`);
  }
  return failed === 0 && unknown.length === 0;
}

/** Adds the number of Works, because the summary counts pages and an unchanged Work writes none. */
export function reportWorks(summary: RunSummary, json: boolean): boolean {
  const isSuccess = reportRun(summary, json);
  const { worksRead } = summary;
  if (worksRead > 0 && !json)
    console.log(worksRead === 1 ? '1 Work read' : `${worksRead} Works read`);
  return isSuccess;
}

/** An id that the user gave and Prismic lacks may be a mistake. In any other run it is not. */
export function reportNamedRun(summary: RunSummary, json: boolean): boolean {
  return reportRun(summary, json, summary.unknown);
}

/** Prints the result of `verify`. Returns false if anything differs or could not be checked. */
export function reportDifferences(
  { unchanged, failed, failures, differences }: RunSummary,
  json: boolean,
): boolean {
  const { missing = [], stale = [], leftOver = [] } = differences ?? {};
  if (json) {
    printJson({ matching: unchanged, missing, stale, leftOver, failed, failures });
  } else {
    printFailures(failures);
    const groups = Object.entries({ missing, stale, 'left over': leftOver });
    for (const [label, ids] of groups)
      ids.forEach((id) => console.log(`${label}: ${toPrintable(id)}`));
    const counts = groups.map(([label, ids]) => `${ids.length} ${label}`);
    console.log([`${unchanged} matching`, ...counts, `${failed} failed`].join(', '));
  }
  return failed + missing.length + stale.length + leftOver.length === 0;
}

/** An outage fails thousands of jobs for one reason, which is said once. */
export function printFailures(failures: RunSummary['failures'], print = console.error): void {
  const groups = Object.values(groupBy(failures, ({ name, reason }) => `${name} ${reason}`));
  for (const group of groups.slice(0, REASONS_SHOWN)) {
    const ids = group.slice(0, IDS_SHOWN).map(({ id }) => id);
    const more = group.length > IDS_SHOWN ? ` and ${group.length - IDS_SHOWN} more` : '';
    print(toPrintable(`Failed: ${group[0]?.name} ${ids.join(', ')}${more}: ${group[0]?.reason}`));
  }
  if (groups.length > REASONS_SHOWN) print('More have failed. --json lists them.');
}
