import { uniq } from 'es-toolkit';
import { html } from 'ghtml';
import pluralize from 'pluralize';
import type { Comparison } from './compare.ts';

export interface ComparisonReport extends Comparison {
  /** Input that was not replayed, and lists whose ids were not all requested. */
  warnings: string[];
}

const STYLE = `
body { max-width: 80rem; margin: 0 auto; padding: 1rem clamp(1rem, 3vw, 2rem) 3rem; color: #1c1b19; font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; }
a { color: #0b4f9e; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: 0.5rem 1rem 0.5rem 0; border-bottom: 1px solid #ccc; text-align: left; vertical-align: top; }
th:first-child { width: 40%; }
.passed { color: #14622f; }
.failed { color: #a3150f; }`;

export function formatValue(value: unknown): string {
  return value === undefined ? '(absent)' : JSON.stringify(value);
}

export function formatPercentage(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function formatVerdict({ differences, requestCount }: Comparison): string {
  const requests = pluralize('request', requestCount, true);
  if (differences.length === 0) return `No unexplained difference in ${requests}.`;
  const affectedCount = uniq(differences.map(({ request }) => request)).length;
  return `${pluralize('unexplained difference', differences.length, true)} in ${affectedCount} of ${requests}.`;
}

export function formatOverlap({ searches, meanOverlap = 0 }: Comparison): string {
  return `Top-10 overlap: ${formatPercentage(meanOverlap)} on average in ${pluralize('search', searches.length, true)}`;
}

/** Each cell of `rows` must already be escaped. */
function renderTable(heading: string, columns: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  return html`<h2>${heading}</h2>
    <table>
      <thead>
        <tr>
          !${columns.map((column) => html`<th scope="col">${column}</th>`)}
        </tr>
      </thead>
      <tbody>
        !${rows.map(
          (cells) =>
            html`<tr>
              !${cells.map((cell) => html`<td>!${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>`;
}

/** Renders one self-contained page with no script. */
export function renderReportHtml(report: ComparisonReport): string {
  const { referenceUrl, candidateUrl, differences, documented, searches, warnings } = report;
  const renderRequest = (path: string) =>
    html`<code>${path}</code><br /><a href="${referenceUrl + path}">Reference</a> ·
      <a href="${candidateUrl + path}">Candidate</a>`;
  const renderCode = (text: string) => html`<code>${text}</code>`;

  const differenceRows = differences.map(({ request, field, reference, candidate }) => [
    renderRequest(request),
    ...[field, formatValue(reference), formatValue(candidate)].map(renderCode),
  ]);
  const documentedRows = documented.map(({ description, requestCount, example }) => [
    html`${description}`,
    html`${requestCount}`,
    renderRequest(example),
  ]);
  const searchRows = searches.map(({ request, overlap, referenceTotal, candidateTotal }) => [
    renderRequest(request),
    ...[formatPercentage(overlap), referenceTotal, candidateTotal].map((value) => html`${value}`),
  ]);
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>API comparison</title>
      <style>
        !${STYLE}
      </style>
      <main>
        <h1>API comparison</h1>
        <p class="${differences.length === 0 ? 'passed' : 'failed'}">
          <strong>${formatVerdict(report)}</strong>
        </p>
        <p>Reference: <code>${referenceUrl}</code><br />Candidate: <code>${candidateUrl}</code></p>
        !${warnings.map((warning) => html`<p>Warning: ${warning}</p>`)}
        !${renderTable('Unexplained differences', ['Request', 'Field', 'Reference', 'Candidate'], differenceRows)}
        !${renderTable('Documented differences', ['Difference', 'Requests', 'Example'], documentedRows)}
        !${renderTable(formatOverlap(report), ['Request', 'Overlap', 'Reference results', 'Candidate results'], searchRows)}
      </main>
    </html>`;
}
