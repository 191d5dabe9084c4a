import type { FastifyError, FastifyInstance, FastifyReply } from 'fastify';
import { Type } from 'typebox';
import { toErrorBody } from '../../libs/http/error-body.ts';
import type { Fields, PrismicDocument } from '../../libs/prismic/document.ts';
import { parseWorkReference } from '../../libs/works/work-link.ts';
import { WORK_LINKS } from '../../libs/presets/wellcome/work-links.ts';
import type { Content, SandboxWork } from './content.ts';
import { previewPath } from './demo/drafts.ts';
import type { Editor } from './editor.ts';

interface ById<Body = unknown> {
  Params: { id: string };
  Body: Body;
}

const WORK_FORMS = 'Send a Work with a "title", {"redirectTo": "a2239muq"} or {"deleted": true}.';

/** Lets a script read and change the sandbox's content over HTTP. */
export function serveEditor(app: FastifyInstance, editor: Editor, content: Content): void {
  const Document = Type.Object({ type: Type.String(), data: Type.Object({}) });
  const Work = Type.Object({
    identifiers: Type.Optional(Type.Array(Type.Object({ value: Type.String() }))),
  });
  // curl labels its JSON a form, and `fetch` labels it text.
  app.removeContentTypeParser('text/plain');
  app.addContentTypeParser('*', { parseAs: 'string' }, app.getDefaultJsonParser('error', 'error'));
  app.setErrorHandler<FastifyError>(({ statusCode = 500, message }, _request, reply) =>
    reply.code(statusCode).send(toErrorBody(statusCode, message)),
  );

  app.get<ById>(
    '/sandbox/documents/:id',
    ({ params: { id } }, reply) =>
      content.documents.get(id) ?? sendNotFound(reply, 'published document', id),
  );
  app.get<ById>(
    '/sandbox/drafts/:id',
    ({ params: { id } }, reply) =>
      content.drafts.get(id)?.document ?? sendNotFound(reply, 'draft', id),
  );
  app.get<ById>(
    '/sandbox/works/:id',
    ({ params: { id } }, reply) => content.works.get(id) ?? sendNotFound(reply, 'Work', id),
  );
  app.put<ById<PrismicDocument>>(
    '/sandbox/documents/:id',
    { schema: { body: Document } },
    ({ params, body }) => editor.publish({ ...body, id: params.id }),
  );
  app.delete<ById>('/sandbox/documents/:id', ({ params }) => editor.unpublish(params.id));
  app.put<ById<PrismicDocument>>(
    '/sandbox/drafts/:id',
    { schema: { body: Document } },
    ({ params: { id }, body }) => {
      const ref = content.saveDraft({ ...body, id });
      const opaqueRef = content.drafts.get(id)?.opaqueRef;
      return { ref, opaqueRef, previewUrl: app.listeningOrigin + previewPath(id, ref) };
    },
  );
  app.delete<ById>('/sandbox/drafts/:id', ({ params }, reply) => {
    content.discardDraft(params.id);
    return reply.code(204).send();
  });
  app.put<ById<Fields>>(
    '/sandbox/works/:id',
    { schema: { body: Work } },
    async ({ params, body }, reply) => {
      const work = toWork(params.id, body);
      return work ? editor.setWork(work) : reply.code(400).send(toErrorBody(400, WORK_FORMS));
    },
  );
  app.delete<ById>('/sandbox/works/:id', ({ params }) =>
    editor.setWork({ id: params.id, deleted: true }),
  );
}

function sendNotFound(reply: FastifyReply, kind: string, id: string): FastifyReply {
  return reply.code(404).send(toErrorBody(404, `No ${kind} has the id ${JSON.stringify(id)}.`));
}

function toWork(id: string, { redirectTo, deleted, ...fields }: Fields): SandboxWork | undefined {
  if (deleted === true) return { id, deleted };
  if (typeof redirectTo !== 'string') return 'title' in fields ? { ...fields, id } : undefined;
  const target = parseWorkReference(redirectTo, WORK_LINKS);
  return target ? { id, redirectTo: target } : undefined;
}
