import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Static } from 'typebox';
import type { Settings } from '../../../libs/config/settings.ts';
import { enqueueEvent } from '../../../libs/jobs/enqueue.ts';
import { LIMITS } from '../../../libs/limits.ts';
import { toFields } from '../../../libs/prismic/document.ts';
import type { Queue } from '../../../libs/queue/queue.ts';
import { parseWorkReference } from '../../../libs/works/work-link.ts';
import { assertSecret, getBearerToken } from '../credentials.ts';
import { describeValue, HttpError } from '../errors.ts';
import type { Sns } from '../sns.ts';
import {
  PRISMIC_WEBHOOK,
  createSnsWebhookSchema,
  createWorksWebhookSchema,
  WRONG_SECRET,
  WRONG_TOKEN,
  type PrismicEvent,
} from './webhook-schemas.ts';
import { describeWorkIds } from '../../../libs/collections/filters.ts';

/** Anything else is ignored: a ref is only a hint. */
const PRISMIC_REF = /^[\w~-]{1,100}$/;

/** A catalogue with numeric ids may send them as JSON numbers. */
const isId = (value: unknown) => typeof value === 'string' || Number.isSafeInteger(value);

/** Each answers 200, never 202: Prismic sends anything else again. */
export function serveWebhooks(
  app: FastifyInstance,
  queue: Queue,
  sns: Sns,
  settings: Settings,
): void {
  // SNS labels its JSON text/plain, and curl labels it a form.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, app.getDefaultJsonParser('error', 'error'));

  async function queueEvent(
    request: FastifyRequest,
    name: 'enrich-addressable' | 'update-work',
    namedIds: string[] = [],
    ref?: string,
  ) {
    const ids = [...new Set(namedIds)];
    await enqueueEvent(queue, name, ids, ref);
    request.log.info(
      { reqId: request.id, job: name, ids: ids.slice(0, 20), queued: ids.length },
      'Webhook queued.',
    );
    return { queued: ids.length };
  }

  function enqueueWorks(request: FastifyRequest, field: string, values: unknown[]) {
    if (values.length > LIMITS.idsPerRequest) {
      throw new HttpError(400, `${field} must not have more than ${LIMITS.idsPerRequest} ids.`);
    }
    const ids = values.map((value) => {
      const id = isId(value) && parseWorkReference(String(value), settings.site.workLinks);
      if (id) return id;
      const shown = describeValue(value);
      throw new HttpError(
        400,
        `${field} must hold ${describeWorkIds(settings.site.catalogue.exampleWorkId)}, not ${shown}.`,
      );
    });
    return queueEvent(request, 'update-work', ids);
  }

  app.post<{ Body: Static<typeof PrismicEvent> }>(
    '/webhooks/prismic',
    {
      schema: PRISMIC_WEBHOOK,
      preValidation: async ({ body }) =>
        assertSecret(toFields(body).secret, settings.prismicWebhookSecret, WRONG_SECRET),
    },
    (request) => {
      const { documents: ids, masterRef } = request.body;
      const ref = typeof masterRef === 'string' && PRISMIC_REF.test(masterRef) && masterRef;
      return queueEvent(request, 'enrich-addressable', ids, ref || undefined);
    },
  );

  app.post<{ Body: { ids: unknown[] } }>(
    '/webhooks/works',
    {
      schema: createWorksWebhookSchema(settings.site.catalogue.exampleWorkId),
      onRequest: async (request) =>
        assertSecret(getBearerToken(request), settings.adminToken, WRONG_TOKEN),
    },
    (request) => enqueueWorks(request, 'ids', request.body.ids),
  );

  app.post(
    '/webhooks/sns',
    {
      schema: createSnsWebhookSchema(settings.site.catalogue.exampleWorkId),
      preValidation: ({ body }) => sns.authenticate(toFields(body)),
    },
    async (request) => {
      const delivery = toFields(request.body);
      if (delivery.Type === 'Notification')
        return enqueueWorks(request, 'Message', idsIn(delivery.Message));
      if (delivery.Type === 'SubscriptionConfirmation') await sns.confirmSubscription(delivery);
      return { queued: 0 };
    },
  );
}

function idsIn(message: unknown): unknown[] {
  // Only quotes or braces mean JSON: an id such as 12345e78 would parse as a number.
  if (typeof message !== 'string' || !/^\s*["{]/.test(message)) return [message];
  try {
    const json: unknown = JSON.parse(message);
    const ids = [toFields(json).id, toFields(json).ids].filter((value) => value != null);
    return ids.length > 0 ? ids.flat() : [typeof json === 'string' ? json : message];
  } catch {
    throw new HttpError(400, 'Message is not valid JSON.');
  }
}
