import { hash } from 'node:crypto';
import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { trackUnsentBytes } from './connection-limits.ts';

const CACHE_CONTROL = 'public, max-age=10, stale-while-revalidate=60, stale-if-error=86400';
/** For a response that depends on the current time, which must not be a minute out of date. */
export const BRIEF_CACHE_CONTROL = CACHE_CONTROL.replace('revalidate=60', 'revalidate=15');

/** A serialized response body that can be sent any number of times. */
export interface PublicBody {
  bytes: Buffer;
  etag: string;
  /** JSON by default. */
  contentType?: string;
  cacheControl?: string;
}

export const computeEtag = (content: string | Buffer): string =>
  `"${hash('sha1', content, 'base64url')}"`;

export function toPublicBody(content: string, contentType?: string): PublicBody {
  // Not from Node's shared pool, where one cached body would retain its neighbours.
  const bytes = Buffer.allocUnsafeSlow(Buffer.byteLength(content));
  bytes.write(content);
  return { bytes, etag: computeEtag(bytes), contentType };
}

/** The If-None-Match header may list several tags, and a proxy may have made ours weak. */
function hasCurrentCopy({ headers }: FastifyRequest, { etag }: PublicBody): boolean {
  const clientTags = headers['if-none-match'];
  return clientTags === '*' || Boolean(clientTags?.includes(etag));
}

function createCacheHeaders({ etag, cacheControl = CACHE_CONTROL }: PublicBody) {
  return {
    'access-control-allow-origin': '*',
    'access-control-expose-headers': 'etag',
    'cache-control': cacheControl,
    etag,
  };
}

/** Sets the caching headers, and the status 304 if the client has `body`. Returns true for a 304. */
export function applyCacheHeaders(
  request: FastifyRequest,
  reply: FastifyReply,
  body: PublicBody,
): boolean {
  const isUnchanged = hasCurrentCopy(request, body);
  reply.headers(createCacheHeaders(body)).code(isUnchanged ? 304 : 200);
  return isUnchanged;
}

/** Writes to Node's response directly: `reply.send` serves cached reads a fifth slower. */
export function sendPublic(
  request: FastifyRequest,
  reply: FastifyReply,
  body: PublicBody,
  staleSeconds?: number,
): void {
  const headers: OutgoingHttpHeaders = createCacheHeaders(body);
  if (staleSeconds) headers.age = String(staleSeconds);
  const { raw } = reply.hijack();
  if (hasCurrentCopy(request, body)) return void raw.writeHead(304, headers).end();
  headers['content-type'] = body.contentType ?? 'application/json; charset=utf-8';
  headers['content-length'] = String(body.bytes.length);
  // Under load, one event loop turn's responses then leave together, which wakes their reader once.
  setImmediate(() => {
    raw.writeHead(200, headers).end(body.bytes);
    trackUnsentBytes(raw);
  });
}
