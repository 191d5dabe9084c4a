import type { FastifySchema } from 'fastify';
import { Type, type TStringOptions } from 'typebox';
import { LIMITS } from '../../../libs/limits.ts';
import { PRISMIC_ID } from '../../../libs/prismic/document.ts';
import { describeWorkIds } from '../../../libs/collections/filters.ts';
import {
  BODY_TOO_LARGE,
  describeErrors,
  describeUnavailable,
  type ErrorCase,
} from '../error-responses.ts';

export const WRONG_SECRET = 'secret is missing or wrong. It must be the PRISMIC_WEBHOOK_SECRET.';
export const WRONG_TOKEN = 'The bearer token is missing or wrong. It must be the ADMIN_TOKEN.';

const tags = ['Webhooks'];

const idList = (description: string, options: TStringOptions) =>
  Type.Array(Type.String(options), { description, maxItems: LIMITS.idsPerRequest });

const responses = (cases: Record<number, ErrorCase>) => ({
  200: Type.Object(
    { queued: Type.Integer({ description: 'How many different ids it named.', examples: [1] }) },
    { description: 'The event is accepted, and will not be lost.' },
  ),
  ...describeErrors({
    ...cases,
    413: { when: 'The body is too large.', example: BODY_TOO_LARGE },
    503: describeUnavailable('A service that is needed to accept the event is away.'),
  }),
});

export const PrismicEvent = Type.Object({
  secret: Type.String({
    description: 'The value of `PRISMIC_WEBHOOK_SECRET`.',
    examples: ['the value of PRISMIC_WEBHOOK_SECRET'],
  }),
  masterRef: Type.Optional(Type.Unknown({ description: 'The new ref, which saves a round trip.' })),
  documents: Type.Optional(
    idList('What was published or unpublished. Prismic’s test trigger has none.', {
      pattern: PRISMIC_ID.source,
      examples: ['Z-FyfxEAACIAwNl_'],
    }),
  ),
});

export const PRISMIC_WEBHOOK = {
  tags,
  operationId: 'notifyDocuments',
  summary: 'Re-read Prismic documents',
  description:
    'Takes Prismic’s own webhook, for publishing and unpublishing alike. ' +
    'It is shut until `PRISMIC_WEBHOOK_SECRET` is set.',
  body: PrismicEvent,
  response: responses({
    400: {
      when: 'The body is not JSON, or `documents` is not a list of Prismic ids.',
      example: 'The body is not valid JSON.',
    },
    401: { when: '`secret` is not `PRISMIC_WEBHOOK_SECRET`.', example: WRONG_SECRET },
  }),
};

export const createWorksWebhookSchema = (exampleWorkId?: string): FastifySchema => ({
  tags,
  operationId: 'notifyWorks',
  summary: 'Re-read Works',
  description:
    'Updates the previews of these Works on every page that links to them. ' +
    'It takes `ADMIN_TOKEN` as a bearer token, and is shut until that is set.',
  security: [{ adminToken: [] }],
  body: Type.Object({
    ids: idList('Work ids or URLs.', exampleWorkId ? { examples: [exampleWorkId] } : {}),
  }),
  response: responses({
    400: {
      when: 'The body is not JSON, or `ids` is not a list of Works.',
      example: `ids must hold ${describeWorkIds(exampleWorkId)}, not "oops".`,
    },
    401: { when: 'The bearer token is not `ADMIN_TOKEN`.', example: WRONG_TOKEN },
  }),
});

const text = (description: string, ...examples: string[]) =>
  Type.String({ description, ...(examples.length > 0 && { examples }) });

const createSnsDelivery = (exampleWorkId?: string) =>
  Type.Object({
    Type: Type.String({
      enum: ['Notification', 'SubscriptionConfirmation', 'UnsubscribeConfirmation'],
      description: 'A subscription is confirmed as soon as SNS asks.',
    }),
    MessageId: text('SNS’s id for it.', '3f6c1b1e-8a52-4c0e-9d47-5b2a7c90e1d4'),
    TopicArn: text('One of `SNS_TOPIC_ARNS`.', 'arn:aws:sns:eu-west-1:123456789012:example'),
    Message: text(
      'A Work id, or JSON with `id` or `ids`.',
      ...(exampleWorkId ? [exampleWorkId] : []),
    ),
    Timestamp: text('When it was published.', '2025-03-24T12:00:00.000Z'),
    SignatureVersion: Type.String({ enum: ['1', '2'] }),
    Signature: text('Made by SNS, in base64.', 'T25seSBTTlMgY2FuIHNpZ24u'),
    SigningCertURL: text(
      'An HTTPS address of SNS.',
      `https://sns.eu-west-1.amazonaws.com/SimpleNotificationService-${'0'.repeat(32)}.pem`,
    ),
  });

export const createSnsWebhookSchema = (exampleWorkId?: string): FastifySchema => ({
  tags,
  operationId: 'notifyWorksBySns',
  summary: 'Re-read the Works named in a signed SNS delivery',
  description:
    'Only a delivery that Amazon SNS has signed, for a topic in `SNS_TOPIC_ARNS`, passes. ' +
    'So the example here answers 401: to try a Work event by hand, use `/webhooks/works`. ' +
    'Raw message delivery must be off. A confirmation also has `Token` and `SubscribeURL`.',
  body: createSnsDelivery(exampleWorkId),
  response: responses({
    400: {
      when: 'The body is not JSON, or `Message` names no Works.',
      example: `Message must hold ${describeWorkIds(exampleWorkId)}, not "oops".`,
    },
    401: {
      when: 'SNS did not sign it, or its topic is not in `SNS_TOPIC_ARNS`.',
      example: 'The SNS delivery was refused: its topic is not in SNS_TOPIC_ARNS.',
    },
  }),
});
