import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { SingleBar } from 'cli-progress';
import pluralize from 'pluralize';
import { compareDeployments } from './compare/compare.ts';
import { connectDeployments } from './compare/deployment.ts';
import { generateRequests } from './compare/generate-requests.ts';
import { readRequests, type RequestList } from './compare/read-requests.ts';
import {
  formatOverlap,
  formatPercentage,
  formatValue,
  formatVerdict,
  renderReportHtml,
  type ComparisonReport,
} from './compare/report.ts';
import { OperationalError, toError } from '../../libs/errors.ts';
import { toPrintable, printJson } from './output.ts';

const MAX_PRINTED_VALUE_LENGTH = 300;
const MAX_PRINTED_SEARCHES = 5;
const MAX_PRINTED_LINE_NUMBERS = 10;

export interface CompareOptions {
  concurrency: number;
  json?: boolean;
  html?: boolean;
}

export async function runCompare(
  referenceUrl: string,
  candidateUrl: string,
  file: string | undefined,
  { concurrency, json, html }: CompareOptions,
): Promise<void> {
  const input = file === undefined ? undefined : await readRequestFile(file);
  const deployments = await connectDeployments(referenceUrl, candidateUrl, concurrency);
  const progressBar = new SingleBar({
    format: '[{bar}] {value}/{total} requests',
    clearOnComplete: true,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
  });
  let report: ComparisonReport;
  try {
    if (!input) console.error('Listing the ids of both deployments.');
    const requests = input ?? (await generateRequests(deployments));
    const warnings =
      'incompleteLists' in requests
        ? requests.incompleteLists.map(
            (url) => `${url} could not be read to its end, so some ids were not requested.`,
          )
        : describeSkippedInput(requests);
    progressBar.start(requests.paths.length, 0);
    const onProgress = () => progressBar.increment();
    report = {
      ...(await compareDeployments(deployments, requests.paths, { concurrency, onProgress })),
      warnings,
    };
  } finally {
    progressBar.stop();
    await Promise.all([deployments.reference.close(), deployments.candidate.close()]);
  }

  if (json) printJson(report);
  else if (html) console.log(renderReportHtml(report));
  else printReport(report);
  if (report.differences.length > 0) process.exitCode = 1;
}

async function readRequestFile(file: string): Promise<RequestList> {
  const input = file === '-' ? process.stdin : createReadStream(file);
  try {
    return await readRequests(createInterface({ input, crlfDelay: Infinity }));
  } catch (error) {
    if (error instanceof OperationalError) throw error;
    throw new OperationalError(`Cannot read ${file}: ${toError(error).message}`, { cause: error });
  }
}

function describeSkippedInput({ skippedCount, unrecognizedLineNumbers }: RequestList): string[] {
  const warnings = [];
  if (skippedCount > 0)
    warnings.push(
      `Skipped ${pluralize('request', skippedCount, true)} with another method than GET, or to a private route.`,
    );
  const lineCount = unrecognizedLineNumbers.length;
  if (lineCount > 0) {
    const lineNumbers = unrecognizedLineNumbers.slice(0, MAX_PRINTED_LINE_NUMBERS).join(', ');
    const ellipsis = lineCount > MAX_PRINTED_LINE_NUMBERS ? ', …' : '';
    warnings.push(
      `Skipped ${pluralize('line', lineCount, true)} with no recognizable request: line ${lineNumbers}${ellipsis}`,
    );
  }
  return warnings;
}

/** Shortens two long values to the same window, which starts near their first differing character. */
function truncateValues(reference: string, candidate: string): string[] {
  const firstDifference = reference.split('').findIndex((unit, index) => unit !== candidate[index]);
  const offset = firstDifference < 0 ? reference.length : firstDifference;
  const start = offset < MAX_PRINTED_VALUE_LENGTH ? 0 : offset - MAX_PRINTED_VALUE_LENGTH / 2;
  const end = start + MAX_PRINTED_VALUE_LENGTH;
  return [reference, candidate].map(
    (text) => (start > 0 ? '…' : '') + text.slice(start, end) + (text.length > end ? '…' : ''),
  );
}

function printReport(report: ComparisonReport): void {
  const { referenceUrl, candidateUrl, differences, documented, searches, warnings } = report;
  const sections = [[`Reference: ${referenceUrl}`, `Candidate: ${candidateUrl}`]];
  for (const [request, group] of Map.groupBy(differences, ({ request }) => request)) {
    const lines = group.flatMap(({ field, reference, candidate }) => {
      const [expected, actual] = truncateValues(formatValue(reference), formatValue(candidate));
      return [`  ${field}`, `    reference: ${expected}`, `    candidate: ${actual}`];
    });
    sections.push([`GET ${request}`, ...lines]);
  }
  if (documented.length > 0) {
    const lines = documented.map(
      ({ description, requestCount }) =>
        `  ${description}: ${pluralize('request', requestCount, true)}`,
    );
    sections.push(['Documented differences, ignored:', ...lines]);
  }
  if (searches.length > 0) {
    const lines = searches
      .filter(({ overlap }) => overlap < 1)
      .slice(0, MAX_PRINTED_SEARCHES)
      .map(
        ({ overlap, request, referenceTotal, candidateTotal }) =>
          `${formatPercentage(overlap).padStart(5)}  ${request} (${referenceTotal} and ${candidateTotal} results)`,
      );
    sections.push([`${formatOverlap(report)}.${lines.length > 0 ? ' The lowest:' : ''}`, ...lines]);
  }
  sections.push([...warnings.map((warning) => `Warning: ${warning}`), formatVerdict(report)]);
  console.log(sections.map((lines) => lines.map(toPrintable).join('\n')).join('\n\n'));
}
