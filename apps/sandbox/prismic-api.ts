import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { PrismicDocument } from '../../libs/prismic/document.ts';
import { applyConditions, Conditions } from './conditions.ts';
import { PREVIEW_REF_PREFIX, type Content } from './content.ts';
import { renderDocument, selectDocuments } from './prismic-query.ts';

const MAX_URL_LENGTH = 2048;

export class PrismicConditions extends Conditions {
  /** When set, every request must carry this token. */
  accessToken?: string;
  /** Served in place of the master ref, as a CDN that lags does. */
  staleRef?: () => string | undefined;
}

export function servePrismic(
  app: FastifyInstance,
  content: Content,
  conditions: PrismicConditions,
): void {
  // A ref never changes, so its answers keep. This holds the sandbox's own cost out of benchmarks.
  const selections = new LRUCache<string, PrismicDocument[]>({ max: 20 });
  const rendered = new LRUCache<string, Map<string, Buffer>>({ max: 8 });

  applyConditions(app, conditions);

  app.addHook('preHandler', async (request, reply) => {
    if (`http://${request.host}${request.url}`.length > MAX_URL_LENGTH) {
      return reply.code(414).send({ message: 'The URL is too long.' });
    }
    const { access_token } = request.query as Record<string, string>;
    if (conditions.accessToken && access_token !== conditions.accessToken) {
      return reply.code(401).send({ error: `Invalid access token ${access_token}` });
    }
  });

  app.get('/api/v2', async () => {
    const ref = conditions.staleRef?.() ?? content.masterRef;
    return { refs: [{ id: 'master', ref, label: 'Master', isMasterRef: true }] };
  });

  app.get('/api/v2/documents/search', async (request, reply) => {
    const url = new URL(request.url, `http://${request.host}`);
    const params = url.searchParams;
    const refuse = (status: number, type: string, message: string) =>
      reply.code(status).send({ type, message });

    const ref = params.get('ref');
    if (!ref) return refuse(400, 'api_validation_error', 'The ref is missing.');
    const snapshot = content.at(ref);
    const hint = `The master ref is: ${content.masterRef}`;
    const isPreview = ref.startsWith(PREVIEW_REF_PREFIX);
    if (snapshot === 'expired' && isPreview) {
      return refuse(404, 'api_security_error', 'This preview token has expired.');
    }
    if (snapshot === 'expired') return refuse(410, 'api_validation_error', `Ref expired. ${hint}`);
    if (!snapshot) return refuse(404, 'api_notfound_error', `Ref not found. ${hint}`);

    const unrun = ['after', 'graphQuery'].find((name) => params.has(name));
    if (unrun) return refuse(400, 'parsing-error', `The sandbox cannot run ${unrun}.`);

    const page = Number(params.get('page') ?? 1);
    const pageSize = Math.min(Number(params.get('pageSize') ?? 20), 100);
    if (![page, pageSize].every((value) => Number.isInteger(value) && value >= 1)) {
      return refuse(400, 'api_validation_error', 'page and pageSize start at 1.');
    }

    const query = {
      predicates: params.getAll('q'),
      orderings: params.get('orderings') ?? '',
      lang: params.get('lang') ?? 'en-gb',
    };
    // What a preview ref shows changes with each save and each publish.
    const version = isPreview ? randomUUID() : ref;
    const selectionKey = JSON.stringify([version, query]);
    let found = selections.get(selectionKey);
    try {
      found ??= selectDocuments(snapshot, query);
    } catch (error) {
      return refuse(400, 'parsing-error', (error as Error).message);
    }
    if (found.length > pageSize) selections.set(selectionKey, found);

    const shape = {
      fetch: params.get('fetch')?.split(','),
      fetchLinks: params.get('fetchLinks')?.split(',') ?? [],
    };
    const shapeKey = JSON.stringify([version, shape]);
    const bodies = rendered.get(shapeKey) ?? new Map<string, Buffer>();
    rendered.set(shapeKey, bodies);
    const results = found
      .slice((page - 1) * pageSize, page * pageSize)
      .map((document) =>
        bodies.getOrInsertComputed(document.id, () =>
          Buffer.from(renderDocument(document, snapshot, shape)),
        ),
      );

    const totalPages = Math.ceil(found.length / pageSize);
    const linkTo = (target: number) => {
      params.set('page', String(target));
      return target >= 1 && target <= totalPages ? url.href : null;
    };
    const envelope = JSON.stringify({
      page,
      results_per_page: pageSize,
      results_size: results.length,
      total_results_size: found.length,
      total_pages: totalPages,
      next_page: linkTo(page + 1),
      prev_page: linkTo(page - 1),
    });
    const comma = Buffer.from(',');
    const opening = Buffer.from(`${envelope.slice(0, -1)},"results":[`);
    const items = results.flatMap((body) => [comma, body]).slice(1);
    // Joined, each answer would be a new megabyte, and the garbage would be most of its cost.
    return reply
      .type('application/json')
      .send(Readable.from([opening, ...items, Buffer.from(']}')]));
  });
}
