import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import type { FastifyInstance } from 'fastify';
import { Type } from 'typebox';
import type { Backend } from '../../../libs/backend.ts';
import type { Settings } from '../../../libs/config/settings.ts';
import { linksToCsv } from '../../../libs/reports/link-formats.ts';
import { linksToHtml } from '../../../libs/reports/link-page.ts';
import { readLinkReport } from '../../../libs/reports/links.ts';
import { readStatus } from '../../../libs/reports/status.ts';
import { assertSecret, getBasicPassword, getBearerToken } from '../credentials.ts';
import { HttpError } from '../errors.ts';
import { renderMetrics, type ApiMetrics } from '../metrics.ts';
import { createStatusGauges } from '../status-gauges.ts';
import { STATUS_PAGE_POLICY, toStatusPage } from '../status-page/status-page.ts';

/** Register it under the prefix /admin. */
export async function serveAdmin(
  app: FastifyInstance,
  backend: Backend,
  metrics: ApiMetrics,
  settings: Settings,
): Promise<void> {
  const { adminToken, site } = settings;
  const { bullQueues } = backend;
  app.addHook('onRoute', (route) => {
    route.schema = { ...route.schema, hide: true };
  });
  app.addHook('onRequest', async (request, reply) => {
    reply.header('www-authenticate', 'Basic realm="content-api admin", charset="UTF-8"');
    const token = getBearerToken(request) ?? getBasicPassword(request);
    assertSecret(
      token,
      adminToken,
      'Give the server’s ADMIN_TOKEN as a bearer token or a Basic password. Without that setting /admin is disabled, except with the sample content, where each start prints a new token.',
    );
    reply.removeHeader('www-authenticate').header('cache-control', 'no-store');
    // Nothing here changes anything, so another site gains nothing from a remembered password.
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      reply.header('allow', 'GET, HEAD');
      throw new HttpError(
        405,
        '/admin is read-only. To try failed items again, run `content-api retry`.',
      );
    }
  });
  // Its own handler, so that an unknown path also asks for the token first.
  app.setNotFoundHandler(() => {
    throw new HttpError(
      404,
      'Try /admin, /admin/status, /admin/links, /admin/metrics or, in cluster mode, /admin/queues.',
    );
  });

  app.get('/', async (_request, reply) => {
    const page = toStatusPage(await readStatus(backend, settings), { hasDashboard: !!bullQueues });
    reply.header('content-security-policy', STATUS_PAGE_POLICY);
    return reply.type('text/html; charset=utf-8').send(page);
  });

  app.get('/status', () => readStatus(backend, settings));

  const toGauges = createStatusGauges();
  app.get('/metrics', async (_request, reply) => {
    const shared = toGauges(await readStatus(backend, settings));
    const text = await renderMetrics(metrics, backend.queue, shared);
    return reply.type(metrics.registry.contentType).send(text);
  });

  const querystring = Type.Object({
    format: Type.Optional(Type.String({ enum: ['json', 'csv', 'html'] })),
  });
  app
    .withTypeProvider<TypeBoxTypeProvider>()
    .get('/links', { schema: { querystring } }, async ({ query, headers }, reply) => {
      const report = await readLinkReport(backend.store, site.workLinks);
      const format = query.format ?? /text\/(html|csv)/.exec(headers.accept ?? '')?.[1];
      if (format === 'html')
        return reply
          .type('text/html; charset=utf-8')
          .send(linksToHtml(report, site.workLinks, '?format=csv'));
      if (format !== 'csv') return report;
      reply.header('content-disposition', 'attachment; filename="links.csv"');
      return reply.type('text/csv; charset=utf-8').send(linksToCsv(report));
    });

  if (!bullQueues) return;
  // Imported here, so that embedded mode does not load Bull Board.
  const { serveQueueDashboard } = await import('./queue-dashboard.ts');
  await app.register(serveQueueDashboard, { prefix: '/queues', queues: bullQueues });
}
