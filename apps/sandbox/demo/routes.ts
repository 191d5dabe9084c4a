import formbody from '@fastify/formbody';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { toErrorBody } from '../../../libs/http/error-body.ts';
import { parsePreviewRefs } from '../../../libs/prismic/preview-cookie.ts';
import type { Content } from '../content.ts';
import type { ApiTarget, Editor } from '../editor.ts';
import { renderContentPage } from './content-page.ts';
import {
  END_PREVIEW_COOKIE,
  PREVIEW_BAR,
  PREVIEW_ENDED,
  renderDraftsPage,
  toPreviewCookie,
} from './drafts.ts';
import { fetchPageInputs } from './fetch-document.ts';
import { renderSection } from './filtered-page.ts';
import { renderHomePage } from './home-page.ts';
import { messagePage, NOT_FOUND, renderNotice, sendPage, type Page } from './layout.ts';
import { pagePath } from './links.ts';
import { renderOpeningTimes } from './opening-times.ts';
import { STORIES } from './stories.ts';
import { STYLESHEET } from './stylesheet.ts';
import { WHATS_ON } from './whats-on.ts';
import { serveWorks } from './work-routes.ts';

export interface DemoDeps {
  content: Content;
  editor: Editor;
  api: ApiTarget;
}

/** Programs call these, and expect JSON. */
const API_PATHS = /^\/(api|catalogue|sandbox)\//;

/** A small museum website that uses the API and its script as a real one would. */
export function serveDemo(app: FastifyInstance, deps: DemoDeps): void {
  const { content, api } = deps;
  const send = (reply: FastifyReply, page: Page) => sendPage(reply, page, api.url);
  const queryOf = (url: string) => new URL(url, app.listeningOrigin).searchParams;

  app.register(formbody);
  serveWorks(app, deps);

  app.setNotFoundHandler(({ method, url }, reply) =>
    API_PATHS.test(url)
      ? reply.code(404).send(toErrorBody(404, `The sandbox has no ${method} at this address.`))
      : send(reply, NOT_FOUND),
  );

  app.get('/demo.css', (_request, reply) => reply.type('text/css; charset=utf-8').send(STYLESHEET));

  app.get('/', async ({ url }, reply) => send(reply, await renderHomePage(api, queryOf(url))));
  app.get(STORIES.path, async ({ url }, reply) =>
    send(reply, await renderSection(STORIES, api, queryOf(url))),
  );
  app.get(WHATS_ON.path, async ({ url }, reply) =>
    send(reply, await renderSection(WHATS_ON, api, queryOf(url))),
  );
  app.get('/opening-times', async (_request, reply) => send(reply, await renderOpeningTimes(api)));

  app.get<{ Params: { id: string; tour?: string } }>(
    '/pages/:id/:tour?',
    async ({ params, headers }, reply) => {
      const refs = parsePreviewRefs(headers);
      const ref = refs.find((candidate) => content.draftAt(candidate));
      const inputs = await fetchPageInputs(app.listeningOrigin, params.id, ref);
      if (inputs === 'unavailable') {
        const reason = 'The sandbox’s Prismic is not answering.';
        return send(reply, messagePage(503, 'Back soon', reason));
      }
      const page = (inputs && renderContentPage(inputs, params.tour)) ?? NOT_FOUND;
      if (refs.length === 0) return send(reply, page);
      reply.header('cache-control', 'no-store');
      if (!ref) reply.header('set-cookie', END_PREVIEW_COOKIE);
      const bar = ref ? PREVIEW_BAR : renderNotice(PREVIEW_ENDED);
      return send(reply, { ...page, main: bar + page.main });
    },
  );

  app.get('/drafts', (_request, reply) => send(reply, renderDraftsPage(content)));

  app.get('/preview', ({ url }, reply) => {
    const query = queryOf(url);
    const draft = content.draftAt(query.get('token') ?? '');
    if (!draft) return send(reply, messagePage(404, 'Nothing to preview', PREVIEW_ENDED));
    reply.header('set-cookie', toPreviewCookie(draft.ref));
    return reply.redirect(pagePath(query.get('documentId') ?? draft.document.id));
  });

  app.post('/preview/end', (_request, reply) =>
    reply.header('set-cookie', END_PREVIEW_COOKIE).redirect('/drafts', 303),
  );
}
