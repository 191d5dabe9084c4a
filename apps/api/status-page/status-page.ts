import { hash } from 'node:crypto';
import { html } from 'ghtml';
import type { Status } from '../../../libs/reports/status.ts';
import { toSections } from './sections.ts';
import { SCRIPT } from './script.ts';
import { STYLESHEET } from './stylesheet.ts';

const allow = (source: string) => `'sha256-${hash('sha256', source, 'base64')}'`;

export const STATUS_PAGE_POLICY = [
  "default-src 'none'",
  "connect-src 'self'",
  'img-src data:',
  `script-src ${allow(SCRIPT)}`,
  `style-src ${allow(STYLESHEET)}`,
].join('; ');

// Apart from the page's template, whose formatting would add spaces that the hashes lack.
const INLINE = `<style>${STYLESHEET}</style><script type="module">${SCRIPT}</script>`;

export function toStatusPage(status: Status, { hasDashboard }: { hasDashboard: boolean }): string {
  const links = Object.entries({
    'Link report': 'links',
    ...(hasDashboard && { 'Queue dashboard': 'queues' }),
    Metrics: 'metrics',
    'Status as JSON': 'status',
  }).map(([label, path]) => html`<li><a href="/admin/${path}">${label}</a></li>`);
  const time = new Date().toISOString().slice(11, 19);

  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${status.verdict} · Content API</title>
        <link rel="icon" href="data:," />
        !${INLINE}
      </head>
      <body class="${status.diagnoses.length === 0 ? 'well' : 'trouble'}">
        <header>
          <p class="product">Content API</p>
          <div role="status"><h1 id="verdict" data-live>${status.verdict}</h1></div>
          <p id="checked" data-live>Checked at ${time} UTC. This page updates itself.</p>
        </header>
        <nav aria-label="Reports">
          <ul>
            !${links}
          </ul>
        </nav>
        <main>!${toSections(status)}</main>
      </body>
    </html>`;
}
