import { describeCounts, linksToCsv } from '../../libs/reports/link-formats.ts';
import { linksToHtml } from '../../libs/reports/link-page.ts';
import { readLinkReport, type LinkReport } from '../../libs/reports/links.ts';
import { readStatus } from '../../libs/reports/status.ts';
import { toPrintable, printJson } from './output.ts';
import { printStatus } from './print-status.ts';
import { openSession, type SampleOption } from './session.ts';

const LINK_COLUMN = 72;

export interface ReportOptions extends SampleOption {
  json?: boolean;
  csv?: boolean;
  html?: boolean;
}

export async function runStatus({ sample, json }: ReportOptions): Promise<void> {
  const session = await openSession({ role: 'command', sample });
  const found = await readStatus(session.backend, session.settings).finally(() => session.close());
  if (json) printJson(found);
  else printStatus(found);
  if (found.problems.length > 0) process.exitCode = 1;
}

export async function runLinks({ sample, json, csv, html }: ReportOptions): Promise<void> {
  const session = await openSession({ role: 'command', sample });
  const found = await readLinkReport(
    session.backend.store,
    session.settings.site.workLinks,
  ).finally(() => session.close());
  if (json) printJson(found);
  else if (csv) process.stdout.write(linksToCsv(found));
  else if (html) process.stdout.write(linksToHtml(found, session.settings.site.workLinks));
  else printLinks(found);
}

/** The title is in the last column, where the width of its characters does not matter. */
function printLinks(report: LinkReport): void {
  const found = [...report.links, ...report.unchecked];
  const line = (link: string, page: string) => toPrintable(`${link.padEnd(LINK_COLUMN)}  ${page}`);
  const rows = found.map(({ pageTitle, pageType, editUrl, words, where, url, advice, changeTo }) =>
    [
      line(url, `${pageTitle} (${pageType})`),
      line(advice, words ? `“${words}”: ${where}` : where),
      line(changeTo ? `Change it to ${changeTo}` : '', editUrl),
    ].join('\n'),
  );
  const head = found.length > 0 ? [line('LINK', 'PAGE')] : [];
  console.log([...head, ...rows, describeCounts(report)].join('\n\n'));
}
