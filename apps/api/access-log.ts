import { unescape } from 'node:querystring';
import type { FastifyBaseLogger, FastifyReply, FastifyRequest } from 'fastify';

declare module 'fastify' {
  interface FastifyRequest {
    /** The number of results that a list request matched, for the access log. */
    resultCount?: number;
  }
}

/** nginx's status for a request that the client closed before the response was sent. */
const CLIENT_CLOSED_STATUS = 499;

/**
 * Keeps only the query parameters that the route declares, since an unknown one may hold a draft
 * ref or a token. The preview route keeps nothing after its id.
 */
function redactUrl({ originalUrl, routeOptions }: FastifyRequest): string {
  const [, path = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(originalUrl) ?? [];
  const previewPath = /^.*?\/preview\b\/?[\w.-]*/i.exec(path)?.[0];
  if (previewPath) return previewPath;

  const { properties = {} } = (routeOptions.schema?.querystring ?? {}) as { properties?: object };
  const pairs = query.split('&').filter((pair) => {
    const name = unescape(pair).replace(/[[=].*/s, '');
    return name !== 'ref' && Object.hasOwn(properties, name);
  });
  return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
}

/** Returns a function that logs a request when its response ends, whatever LOG_LEVEL is. */
export function createAccessLog(
  log: FastifyBaseLogger,
): (request: FastifyRequest, reply: FastifyReply) => void {
  const accessLog = log.child({}, { level: 'info' });
  return (request, { raw: response }) => {
    const startedAt = performance.now();
    response.once('close', () => {
      const entry = {
        method: request.method,
        url: redactUrl(request),
        status: response.writableFinished ? response.statusCode : CLIENT_CLOSED_STATUS,
        durationMs: Number((performance.now() - startedAt).toFixed(1)),
        resultCount: request.resultCount,
      };
      accessLog.info(entry, 'Request completed');
    });
  };
}
