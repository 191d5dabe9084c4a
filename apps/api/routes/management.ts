import type { FastifyInstance } from 'fastify';
import { Type } from 'typebox';
import { getLiveIndex, WritesHeldError, type Store } from '../../../libs/store/store.ts';
import { describeErrors, describeUnavailable } from '../error-responses.ts';

const ok = (description: string) => Type.Object({ status: Type.Literal('ok') }, { description });

export function serveManagement(app: FastifyInstance, store: Store): void {
  const tags = ['Management'];
  const health = {
    summary: 'The process is up',
    tags,
    response: { 200: ok('It is up, whatever the state of the store. Use this for liveness.') },
  };
  const isUp = async () => ({ status: 'ok' });
  app.get('/management/healthcheck', { schema: { operationId: 'getHealth', ...health } }, isUp);
  // A CDN may send us nothing but /content.
  app.get(
    '/content/v0/management/healthcheck',
    { schema: { operationId: 'getPublicHealth', ...health } },
    isUp,
  );

  app.get(
    '/management/ready',
    {
      schema: {
        operationId: 'getReadiness',
        summary: 'The store is sound and the index exists',
        tags,
        response: {
          200: ok('It can serve any page. Use this to gate a deploy.'),
          ...describeErrors({
            503: describeUnavailable(
              'The store is away, damaged or out of room, or has no index yet. `/admin` says which.',
            ),
          }),
        },
      },
    },
    async () => {
      await getLiveIndex(store);
      await store.check().catch((error) => {
        if (!(error instanceof WritesHeldError)) throw error;
      });
      return { status: 'ok' };
    },
  );
}
