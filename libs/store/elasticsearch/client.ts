import type { Readable } from 'node:stream';
import { Client, errors, Transport } from '@elastic/elasticsearch';
import type { estypes, TransportResult } from '@elastic/elasticsearch';
import { attempt } from 'es-toolkit';
import pRetry from 'p-retry';
import { PermanentError, UnavailableError } from '../../errors.ts';
import { toCertificateError } from '../../http/certificate-error.ts';
import { IndexMissingError, WritesHeldError } from '../store.ts';

/** For calls that a reader of the API may be waiting on. */
export const READ_TIMEOUT_MS = 5000;

export interface ElasticsearchSettings {
  url: string;
  apiKey?: string;
}

/** Speaks the plain JSON that Elasticsearch 8, Elasticsearch 9 and OpenSearch all accept. */
class PlainTransport extends Transport {
  constructor(options: ConstructorParameters<typeof Transport>[0]) {
    super({
      ...options,
      productCheck: undefined,
      vendoredHeaders: {
        jsonContentType: 'application/json',
        ndjsonContentType: 'application/x-ndjson',
        accept: 'application/json',
      },
    });
  }

  override async request<Result>(...args: Parameters<Transport['request']>): Promise<Result> {
    try {
      return await super.request<Result>(...args);
    } catch (error) {
      throw translateError(error);
    }
  }
}

export function createClient({ url, apiKey }: ElasticsearchSettings): Client {
  return new Client({
    node: url,
    ...(apiKey && { auth: { apiKey } }),
    Transport: PlainTransport,
    requestTimeout: 30_000,
    // Jobs retry. A write that the client repeated would meet its own first copy as a conflict.
    maxRetries: 0,
    // The default redaction copies a Buffer body byte by byte: 270 MB for a 1.3 MB bulk request.
    redaction: { type: 'off' },
  });
}

/**
 * Reads a response that was asked for as a stream. The client's own reading passes the text and its
 * values through promises that have grown old, where only a full collection can free them.
 */
export async function readJson<Body, Value>(
  result: TransportResult<Body>,
  use: (body: Body) => Value,
): Promise<Value> {
  const { statusCode, body } = result as TransportResult<Readable>;
  const chunks = await body.toArray().catch((error: Error) => {
    throw translateError(new errors.ConnectionError(error.message));
  });
  // The array is emptied for the same reason.
  const [, parsed] = attempt(() => JSON.parse(String(Buffer.concat(chunks.splice(0)))) as Body);
  if (statusCode !== 200 || !parsed) throw toResponseError(statusCode, parsed);
  return use(parsed);
}

export class RefusedError extends UnavailableError {
  readonly type: string;

  constructor({ type, reason }: estypes.ErrorCause) {
    super(`Elasticsearch refused the request: ${type}: ${reason}`, { code: 'STORE_REJECTED' });
    this.type = type;
  }
}

/** A 429: the request was not applied, and is safe to repeat after a backoff. */
export class StoreOverloadedError extends UnavailableError {
  constructor(cause?: estypes.ErrorCause) {
    super(`Elasticsearch answered 429${cause?.type ? ` (${cause.type})` : ''}.`, {
      code: 'STORE_OVERLOADED',
      remediation: 'If it lasts, give the server more heap, or run fewer workers.',
    });
  }
}

/** Repeats `request` after a 429, for about 13 s. */
export function retryWhileOverloaded<Value>(request: () => Promise<Value>): Promise<Value> {
  return pRetry(request, {
    retries: 7,
    minTimeout: 70,
    randomize: true,
    shouldRetry: ({ error }) => error instanceof StoreOverloadedError,
  });
}

export class RequestTooLargeError extends PermanentError {
  constructor() {
    super('Elasticsearch answered 413: the request is too large.', {
      code: 'STORE_REQUEST_TOO_LARGE',
      remediation: 'Raise http.max_content_length, or the body limit of the proxy in front of it.',
    });
  }
}

/** The server's `reason` names the user, the action and the privileges that would allow it. */
function toForbiddenError(reason: string | null | undefined): Error {
  return new UnavailableError(`Elasticsearch answered 403${reason ? `: ${reason}` : ''}.`, {
    code: 'STORE_FORBIDDEN',
    remediation:
      'Give ELASTICSEARCH_API_KEY, or the user in ELASTICSEARCH_URL, the privileges ' +
      'read, write and manage on INDEX_NAME and INDEX_NAME-*.',
  });
}

/** Translates the error of a request, or of one item of a bulk request. */
export function toStoreError(cause: estypes.ErrorCause): Error {
  if (cause.type === 'index_not_found_exception') return new IndexMissingError();
  if (cause.type === 'circuit_breaking_exception') return new StoreOverloadedError(cause);
  if (cause.type === 'security_exception') return toForbiddenError(cause.reason);
  return new RefusedError(cause);
}

export function toBlockError(index: string, block: string): Error {
  // The server sets read_only_allow_delete itself, at its flood-stage watermark.
  const remediation =
    block === 'read_only_allow_delete'
      ? 'Its disk is full. Free some space, and it lifts the block by itself.'
      : `Set index.blocks.${block} to false.`;
  return new WritesHeldError(`Elasticsearch refuses writes to ${index}.`, {
    code: 'STORE_WRITES_BLOCKED',
    remediation,
  });
}

function toResponseError(statusCode: number, body: unknown): Error {
  const cause = (body as { error?: estypes.ErrorCause } | undefined)?.error;
  const createError = (code: string, remediation: string) =>
    new UnavailableError(`Elasticsearch answered ${statusCode}.`, { code, remediation });

  if (statusCode === 413) return new RequestTooLargeError();
  if (statusCode === 429) return new StoreOverloadedError(cause);
  if (statusCode === 401) {
    return createError(
      'STORE_UNAUTHORIZED',
      'Check ELASTICSEARCH_API_KEY, or the user and password in ELASTICSEARCH_URL.',
    );
  }
  if (cause?.type) return toStoreError(cause);
  // Elasticsearch's own 403 is always a security_exception, so this one is from something in front.
  if (statusCode === 403) {
    return createError(
      'STORE_TRAFFIC_FILTERED',
      'A traffic filter or proxy in front of ELASTICSEARCH_URL refused the request. Allow this host’s address there.',
    );
  }
  return createError('STORE_BAD_RESPONSE', 'Check ELASTICSEARCH_URL.');
}

/** Replaces the client's errors, which hold the request and its credentials. */
function translateError(error: unknown): unknown {
  if (error instanceof errors.ResponseError)
    return toResponseError(error.statusCode ?? 0, error.body);
  if (!(error instanceof errors.ElasticsearchClientError)) return error;
  return (
    toCertificateError('Elasticsearch', error) ??
    new UnavailableError('Elasticsearch does not answer.', {
      code: 'STORE_UNREACHABLE',
      remediation: 'Start it, or check ELASTICSEARCH_URL.',
    })
  );
}
