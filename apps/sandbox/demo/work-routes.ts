import { randomUUID } from 'node:crypto';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { Fields } from '../../../libs/prismic/document.ts';
import { isVisible } from '../content.ts';
import { messagePage, NOT_FOUND, sendPage, type Page } from './layout.ts';
import { workPath } from './links.ts';
import type { DemoDeps } from './routes.ts';
import {
  makeChange,
  renderDeleteConfirmation,
  renderMergeConfirmation,
  toChangedWork,
} from './work-changes.ts';
import { renderCollectionPage, renderWorkPage } from './work-page.ts';

interface Route {
  Params: { id: string };
  Querystring: { outcome?: string; confirm?: string; into?: string };
  Body: Fields | undefined;
}

/** The demo's collection, where a visitor can play the cataloguer. */
export function serveWorks(app: FastifyInstance, deps: DemoDeps): void {
  const { content, api } = deps;
  const send = (reply: FastifyReply, page: Page) => sendPage(reply, page, api.url);

  // The URL holds only a key, and each outcome shows once, so a banner is always about just now.
  const outcomes = new LRUCache<string, string>({ max: 100 });
  function redirectWith(outcome: string, reply: FastifyReply, id: string): FastifyReply {
    const key = randomUUID();
    outcomes.set(key, outcome);
    return reply.redirect(`${workPath(id)}?outcome=${key}`, 303);
  }

  app.get('/works', (_request, reply) => send(reply, renderCollectionPage(content)));

  for (const path of ['/works/:id', '/works/:id/*']) {
    app.get<Route>(
      path,
      ({ params, query: { outcome: key = '', confirm, into = '' }, url }, reply) => {
        const work = content.works.get(params.id.trim().toLowerCase());
        if (!work) return send(reply, NOT_FOUND);
        if ('redirectTo' in work) {
          // A confirmation for this Work must not become one for the Work it was merged into.
          const address = confirm ? workPath(work.id) : url;
          return reply.redirect(address.replace(/^\/works\/[^/?]+/, workPath(work.redirectTo)));
        }
        if (confirm === 'delete' && isVisible(work)) {
          return send(reply, renderDeleteConfirmation(work));
        }
        if (confirm === 'merge' && isVisible(work)) {
          return send(reply, renderMergeConfirmation(work, content.works.get(into)));
        }
        const outcome = outcomes.get(key);
        outcomes.delete(key);
        return send(reply, renderWorkPage(work, content, outcome));
      },
    );
  }

  app.post<Route>('/works/:id', async ({ params: { id }, body = {}, headers }, reply) => {
    // Any website can post a form to loopback.
    if (headers['sec-fetch-site'] === 'cross-site') {
      return send(reply, messagePage(403, 'Nothing changed', 'Use the form on the Work’s page.'));
    }
    const work = content.works.get(id);
    if (!work) return send(reply, NOT_FOUND);
    if (!isVisible(work)) {
      const fate = 'deleted' in work ? 'deleted' : 'merged into this one';
      return redirectWith(`The Work has already been ${fate}.`, reply, id);
    }
    const changed = toChangedWork(work, body, content);
    if (typeof changed === 'string') {
      return send(reply, messagePage(400, 'Nothing changed', changed));
    }
    return redirectWith(await makeChange(changed, deps), reply, id);
  });
}
