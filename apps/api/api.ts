import cors from '@fastify/cors';
import Fastify, { LogController, type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import type { Backend } from '../../libs/backend.ts';
import type { Settings } from '../../libs/config/settings.ts';
import { LIMITS } from '../../libs/limits.ts';
import { createAccessLog } from './access-log.ts';
import { createUrlRewriter } from './base-path.ts';
import { serializePipelinedRequests } from './connection-limits.ts';
import { describeInvalid, HttpError, quoteValue, sendClientError, sendError } from './errors.ts';
import { registerMetrics } from './metrics.ts';
import { serveOpenApi } from './openapi.ts';
import { createReads } from './reads.ts';
import { serveCollections } from './routes/collections.ts';
import { serveAdmin } from './routes/admin.ts';
import { serveManagement } from './routes/management.ts';
import { servePreview } from './routes/preview.ts';
import { serveScript } from './routes/script.ts';
import { serveWebhooks } from './routes/webhooks.ts';
import { createSns } from './sns.ts';

export async function createApi(
  settings: Settings,
  backend: Backend,
  log: FastifyBaseLogger,
  fetchFromSns?: typeof fetch,
): Promise<FastifyInstance> {
  const logAccess = settings.accessLog ? createAccessLog(log) : undefined;
  const app = Fastify({
    rewriteUrl: createUrlRewriter(settings.basePath),
    loggerInstance: log,
    logController: new LogController({ disableRequestLogging: true }),
    // A child logger for each request slows cached reads, so log lines name the request.
    childLoggerFactory: (logger) => logger,
    bodyLimit: LIMITS.webhookBytes,
    requestTimeout: 30_000,
    // Closes a connection that neither sends nor reads, which frees its unsent response.
    connectionTimeout: settings.timing.socketTimeoutMs,
    trustProxy: settings.trustedProxies.length > 0 && settings.trustedProxies,
    // In a URL, one character of a query can take twelve bytes.
    http: { maxHeaderSize: 16_384 + 12 * LIMITS.queryCharacters },
    // Its own 503 is not in our envelope, and a request that got this far can still be served.
    return503OnClosing: false,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 16_384 },
    frameworkErrors(error, request, reply) {
      // No hook runs for a URL that the router rejects.
      logAccess?.(request, reply);
      sendError(error, request, reply);
    },
    clientErrorHandler: sendClientError,
    // Errors carry the invalid value, so that the response can name it.
    ajv: { customOptions: { verbose: true } },
    schemaErrorFormatter: describeInvalid,
  });
  app.setErrorHandler(sendError);
  app.setNotFoundHandler(({ method, originalUrl }) => {
    const path = quoteValue(originalUrl.replace(/\?.*/s, ''));
    throw new HttpError(404, `There is no ${method} ${path}. See /content/v0/docs.`);
  });

  app.decorateRequest('resultCount');
  if (logAccess) {
    app.addHook('onRequest', (request, reply, done) => {
      logAccess(request, reply);
      done();
    });
  }
  app.addHook('onRequest', serializePipelinedRequests);

  const metrics = registerMetrics(app);
  await app.register(cors, { methods: ['GET', 'HEAD'], strictPreflight: false });
  await serveOpenApi(app, settings);

  serveCollections(app, createReads(backend, settings, metrics, log), settings);
  servePreview(app, backend, settings);
  serveScript(app, settings.site);
  serveManagement(app, backend.store);
  const sns = createSns(settings.snsTopicArns, fetchFromSns);
  await app.register(async (scope) => serveWebhooks(scope, backend.queue, sns, settings));
  await app.register((scope) => serveAdmin(scope, backend, metrics, settings), {
    prefix: '/admin',
  });
  return app;
}
