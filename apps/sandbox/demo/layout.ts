import type { FastifyReply } from 'fastify';
import { html } from 'ghtml';
import { renderImage } from './pictures.ts';

export interface Page {
  status?: number;
  title: string;
  /** Markup. */
  main: string;
}

export interface Tile {
  href: string;
  imageUrl?: string;
  kicker?: string;
  title?: string;
  when?: string;
  text?: string;
}

const SITE_NAME = 'The Sandbox Museum';

export const NOT_FOUND = messagePage(
  404,
  'Page not found',
  'Nothing is published at this address.',
);

export function sendPage(reply: FastifyReply, page: Page, apiUrl: string): FastifyReply {
  return reply
    .code(page.status ?? 200)
    .type('text/html; charset=utf-8')
    .header('content-security-policy', contentSecurityPolicy(apiUrl, reply.server.listeningOrigin))
    .send(renderLayout(page, apiUrl));
}

/** Strict on purpose: it keeps the demo offline, and shows how little the script needs. */
function contentSecurityPolicy(apiUrl: string, sandboxUrl: string): string {
  const api = new URL(apiUrl).origin;
  return [
    `default-src 'none'`,
    `script-src ${api}`,
    `connect-src ${api}`,
    `style-src 'self'`,
    `img-src 'self' data: ${sandboxUrl}`,
  ].join('; ');
}

function renderLayout({ title, main }: Page, apiUrl: string): string {
  return html`<!doctype html>
    <html lang="en-GB">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} | ${SITE_NAME}</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href="/demo.css" />
        <script src="${apiUrl}/content/v0/linked-works.js" async></script>
      </head>
      <body>
        <header class="masthead">
          <a class="brand" href="/">${SITE_NAME}</a>
          <nav aria-label="Site">
            <a href="/stories">Stories</a>
            <a href="/whats-on">What’s on</a>
            <a href="/opening-times">Opening times</a>
            <a href="/works">Collection</a>
            <a href="/drafts">Drafts</a>
            <a href="${apiUrl}/content/v0/docs">API</a>
          </nav>
        </header>
        <main>!${main}</main>
        <footer>
          <p>A demonstration of the Content API. Changes made here last until the sandbox stops.</p>
        </footer>
      </body>
    </html>`;
}

export function renderIntro(title: string, text: string): string {
  return html`<header class="intro">
    <h1>${title}</h1>
    <p>${text}</p>
  </header>`;
}

export function renderNotice(text: string): string {
  return html`<p class="notice" role="status">${text}</p>`;
}

/** Renders a description list, omitting terms that have no value. */
export function renderDetails(details: Record<string, string | undefined>): string {
  const rows = Object.entries(details)
    .filter(([, value]) => value)
    .map(
      ([term, value]) =>
        html`<dt>${term}</dt>
          <dd>${value}</dd>`,
    );
  return rows.length > 0 ? html`<dl>!${rows}</dl>` : '';
}

export function messagePage(status: number, title: string, text: string): Page {
  return {
    status,
    title,
    main: html`!${renderIntro(title, text)}
      <p><a href="/">Go to the home page</a></p>`,
  };
}

export function renderTiles(kind: 'pages' | 'works', tiles: Tile[]): string {
  const items = tiles.map(
    ({ href, imageUrl, kicker, title, when, text }) =>
      html`<li>
        <div class="picture">!${renderImage(imageUrl)}</div>
        <p class="kicker">${kicker}</p>
        <h2><a href="${href}">${title || 'Untitled'}</a></h2>
        <p>${text}</p>
        <p class="when">${when}</p>
      </li>`,
  );
  return html`<ul class="tiles ${kind}">
    !${items}
  </ul>`;
}
