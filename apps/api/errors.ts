import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { throttle } from 'es-toolkit';
import type {
  FastifyError,
  FastifyReply,
  FastifyRequest,
  FastifySchemaValidationError,
} from 'fastify';
import { formatError, OperationalError } from '../../libs/errors.ts';
import { toErrorBody } from '../../libs/http/error-body.ts';
import { BODY_TOO_LARGE, NOT_READY } from './error-responses.ts';

export class HttpError extends Error {
  readonly statusCode: number;

  constructor(statusCode: number, description: string) {
    super(description);
    this.statusCode = statusCode;
  }
}

/** Quotes a caller's text, cut short. */
export function quoteValue(text: string): string {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);
}

export function describeValue(value: unknown): string {
  return typeof value === 'string' ? quoteValue(value) : typeof value;
}

const RETRY_AFTER_SECONDS = 5;

const DESCRIPTIONS: Record<string, string> = {
  FST_ERR_CTP_BODY_TOO_LARGE: BODY_TOO_LARGE,
  FST_ERR_CTP_INVALID_JSON_BODY: 'The body is not valid JSON.',
  FST_ERR_CTP_EMPTY_JSON_BODY: 'The body is empty. Send JSON.',
  FST_ERR_BAD_URL: 'The URL is not validly percent-encoded.',
};

/** An outage fails every request in the same way, and one line a second says so. */
const logOutage = throttle(
  (request: FastifyRequest, error: Error) =>
    request.log.warn({ reqId: request.id }, formatError(error)),
  1000,
  {
    edges: ['leading'],
  },
);

export function sendError(error: Error, request: FastifyRequest, reply: FastifyReply): void {
  const { statusCode = 500, code = '' } = error as Partial<FastifyError>;
  let body = toErrorBody(statusCode, DESCRIPTIONS[code] ?? error.message);

  if (error instanceof OperationalError) {
    logOutage(request, error);
    // The cause names our own services, so only the log and the operator's routes have it.
    const isPublic = !request.url.startsWith('/admin');
    body = toErrorBody(503, isPublic ? NOT_READY : formatError(error));
  } else if (statusCode >= 500 && !(error instanceof HttpError)) {
    request.log.error(
      { reqId: request.id, route: request.routeOptions.url, stack: error.stack },
      error.message,
    );
    body = toErrorBody(
      500,
      `Something went wrong. The log has it under the request id ${request.id}.`,
    );
  } else if (request.method === 'POST') {
    request.log.warn(
      { reqId: request.id, route: request.routeOptions.url, status: statusCode },
      'A request was refused.',
    );
  }

  if (body.httpStatus === 503 || body.httpStatus === 429) {
    reply.header('retry-after', reply.getHeader('retry-after') ?? RETRY_AFTER_SECONDS);
    reply.header('access-control-expose-headers', 'retry-after');
  }
  reply
    .code(body.httpStatus)
    .headers({ 'access-control-allow-origin': '*', 'cache-control': 'no-store' })
    .type('application/json; charset=utf-8')
    .send(JSON.stringify(body));
}

export function describeInvalid([error]: FastifySchemaValidationError[], part: string): Error {
  const [, name = `The ${part}`, index] = error?.instancePath.split('/') ?? [];
  const allowed = error?.params.allowedValues as string[] | undefined;
  const rule = allowed ? `must be one of: ${allowed.join(', ')}` : error?.message;
  if (index === undefined) return new Error(`${name} ${rule}.`);
  const { data } = error as { data?: unknown };
  return new Error(`${name} holds ${describeValue(data)}, but each item ${rule}.`);
}

/** For requests that Node's HTTP parser turns away before Fastify sees them. */
export function sendClientError({ code }: { code?: string }, socket: Socket): void {
  if (code === 'ECONNRESET' || !socket.writable) return void socket.destroy();
  const error =
    code === 'HPE_HEADER_OVERFLOW'
      ? toErrorBody(431, 'The URL and headers together are too long.')
      : code === 'ERR_HTTP_REQUEST_TIMEOUT'
        ? toErrorBody(408, 'The request took too long to arrive.')
        : toErrorBody(400, 'The request is not valid HTTP.');
  const head = [
    `HTTP/1.1 ${error.httpStatus} ${STATUS_CODES[error.httpStatus]}`,
    'content-type: application/json; charset=utf-8',
    'access-control-allow-origin: *',
    'connection: close',
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${JSON.stringify(error)}`);
}
