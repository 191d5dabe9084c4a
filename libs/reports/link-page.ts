import { html } from 'ghtml';
import {
  getWorkUrl,
  parseWorkId,
  parseWorkLink,
  toUrl,
  type WorkLinkRules,
} from '../works/work-link.ts';
import { COLUMNS, describeCounts } from './link-formats.ts';
import type { LinkReport, ReportedLink } from './links.ts';

const TITLE = 'Links to Works that need attention';

const STYLE = `
body { max-width: 80rem; margin: 0 auto; padding: 1rem clamp(1rem, 3vw, 2rem) 3rem; color: #1c1b19; font: 1rem/1.45 system-ui, sans-serif; }
h1 { font-size: clamp(1.5rem, 5vw, 2rem); line-height: 1.2; }
h2 { margin-top: 2.5rem; }
a { color: #0b4f9e; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: 0.75rem 1.5rem 0.75rem 0; text-align: left; vertical-align: top; overflow-wrap: anywhere; }
thead th:first-child { width: 26%; }
tr { border-bottom: 1px solid #ccc; }
small { display: block; margin-top: 0.2rem; color: #555; font-size: 0.875rem; font-weight: 400; }
@media (max-width: 45rem) {
  thead { display: none; }
  table, tbody, tr, th, td { display: block; }
  tr { padding: 0.75rem 0; border-top: 1px solid #ccc; border-bottom: 0; }
  th, td { padding: 0.3rem 0; }
}`;

/** One file with no script, so that it can be saved and sent to an editor. */
export function linksToHtml(report: LinkReport, rules: WorkLinkRules, csvUrl?: string): string {
  const { links, unchecked } = report;
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta name="referrer" content="no-referrer" />
      <title>${TITLE}</title>
      <style>
        !${STYLE}
      </style>
      <main>
        <h1>${TITLE}</h1>
        <p>
          ${describeCounts(report)}
          !${csvUrl && html`<a href="${csvUrl}">Download as a spreadsheet</a>`}
        </p>
        !${renderTable(links, rules)}
        !${unchecked.length > 0 ? '<h2>Links that could not be checked</h2>' : ''}
        !${renderTable(unchecked, rules)}
      </main>
    </html>`;
}

function renderTable(links: ReportedLink[], rules: WorkLinkRules): string {
  if (links.length === 0) return '';
  const head = [COLUMNS.pageTitle, COLUMNS.url, COLUMNS.advice].map(
    (label) => html`<th scope="col">${label}</th>`,
  );
  return html`<table>
    <thead>
      <tr>
        !${head}
      </tr>
    </thead>
    <tbody>
      !${links.map((link) => renderRow(link, rules))}
    </tbody>
  </table>`;
}

function renderRow(link: ReportedLink, rules: WorkLinkRules): string {
  const { pageTitle, pageType, editUrl, words, where, url, advice, changeTo } = link;
  return html`<tr>
    <th scope="row">
      ${pageTitle || 'Untitled'}
      <small>${pageType} · <a href="${editUrl}">Edit in Prismic</a></small>
    </th>
    <td>
      ${words && `“${words}”`}
      <small>${where}</small>
      <small>!${renderUrl(url, rules)}</small>
    </td>
    <td>
      ${advice}
      !${changeTo && html`<small>${COLUMNS.changeTo} !${renderUrl(changeTo, rules)}</small>`}
    </td>
  </tr>`;
}

/** An archive card holds a bare id, or any text at all, so only what leads to a Work is a link. */
function renderUrl(written: string, rules: WorkLinkRules): string {
  const id = parseWorkId(written, rules);
  const href = id
    ? getWorkUrl(id, rules)
    : parseWorkLink(written, rules) && toUrl(written, rules)?.href;
  return href ? html`<a href="${href}">${written}</a>` : html`${written}`;
}
