import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { mapKeys, mapValues } from 'es-toolkit';
import pRetry from 'p-retry';
import { Agent, request, type Dispatcher } from 'undici';
import { PermanentError, UnavailableError } from '../errors.ts';
import { toCertificateError } from '../http/certificate-error.ts';
import { LIMITS } from '../limits.ts';

const MAX_RETRIES = 3;
/** A longer Retry-After fails requests immediately until it has passed. */
const MAX_RETRY_AFTER_WAIT_MS = 10_000;
const MAX_RETRY_AFTER_MS = 3_600_000;
const HEADERS = {
  accept: 'application/json',
  'accept-encoding': 'gzip',
  'user-agent': 'content-api',
};
const SIZE_ERROR_CODES = ['UND_ERR_RES_EXCEEDED_MAX_SIZE', 'ERR_BUFFER_TOO_LARGE'];

// An HTTP/2 timeout closes only its stream, so every retry would reuse a dead connection.
const dispatcher = new Agent({ allowH2: false, maxResponseSize: LIMITS.sourceResponseBytes });

/** A 429 or 503: the caller must not split the request into more requests. */
export class OverloadedError extends UnavailableError {
  static override defaultCode = 'SOURCE_OVERLOADED';
}

export interface HttpClientOptions {
  /** The service's name in error messages. */
  serviceName: string;
  /** The setting that holds the service's URL. */
  urlSetting: string;
  timeoutMs: number;
  retryDelayMs: number;
  /** Aborts every request when the process stops. */
  signal: AbortSignal;
  waitForRateLimit?(): Promise<void>;
  onResponse?(status: string, seconds: number): void;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string | undefined>;
  /** Throws if the body is not JSON. */
  parseJson: () => unknown;
}

/** Retries network errors, 408, 429 and 5xx. Returns any other response, without redirecting. */
export type HttpGet = (url: string, headers?: HttpResponse['headers']) => Promise<HttpResponse>;

/** Its errors never quote a URL or a body, since either may hold an access token. */
export function createHttpClient(options: HttpClientOptions): HttpGet {
  const { serviceName, urlSetting, timeoutMs, retryDelayMs, signal } = options;
  /** In `performance.now()` time, which is unaffected by changes to the system clock. */
  let pausedUntil = 0;

  async function waitForRetryAfter(): Promise<void> {
    for (let delayMs; (delayMs = pausedUntil - performance.now()) > 0;) {
      if (delayMs > MAX_RETRY_AFTER_WAIT_MS) {
        const until = new Date(Math.round((Date.now() + delayMs) / 1000) * 1000).toISOString();
        throw new OverloadedError(`${serviceName} asked for no requests until ${until}.`);
      }
      await sleep(delayMs, undefined, { signal });
    }
  }

  async function sendRequest(url: string, headers: HttpResponse['headers']): Promise<HttpResponse> {
    await waitForRetryAfter();
    await options.waitForRateLimit?.();
    const startedAt = performance.now();
    const timeout = AbortSignal.timeout(timeoutMs);
    let response: Dispatcher.ResponseData | undefined;
    let body: Uint8Array;
    try {
      // `fetch` would spend a tenth of a reindex's CPU time on its streams.
      response = await request(url, {
        dispatcher,
        headers: { ...HEADERS, ...mapKeys(headers, (_value, name) => name.toLowerCase()) },
        signal: AbortSignal.any([signal, timeout]),
      });
      body = await response.body.bytes();
      if (response.headers['content-encoding'] === 'gzip')
        body = await promisify(gunzip)(body, { maxOutputLength: LIMITS.sourceResponseBytes });
    } catch (error) {
      signal.throwIfAborted();
      const hasHeaders = response !== undefined;
      response = undefined;
      throw translateError(error, timeout.aborted, hasHeaders);
    } finally {
      const seconds = (performance.now() - startedAt) / 1000;
      options.onResponse?.(String(response?.statusCode ?? 'none'), seconds);
    }
    return toResponse(response, body);
  }

  function translateError(error: unknown, hasTimedOut: boolean, hasHeaders: boolean): Error {
    const { code = 'network error' } = error as { code?: string };
    if (SIZE_ERROR_CODES.includes(code)) {
      const megabytes = LIMITS.sourceResponseBytes / 2 ** 20;
      return new PermanentError(`${serviceName} sent a response of over ${megabytes} MB.`, {
        code: 'SOURCE_RESPONSE_TOO_LARGE',
      });
    }
    let problem = hasHeaders ? 'sent an incomplete response' : `could not be reached (${code})`;
    if (hasTimedOut) problem = `did not respond within ${timeoutMs} ms`;
    return (
      toCertificateError(serviceName, error) ??
      new UnavailableError(`${serviceName} ${problem}.`, {
        code: 'SOURCE_UNREACHABLE',
        remediation: `If it lasts, check ${urlSetting} and the network.`,
      })
    );
  }

  function toResponse(response: Dispatcher.ResponseData, body: Uint8Array): HttpResponse {
    const { statusCode: status, headers } = response;
    if (status === 408 || status === 429 || status >= 500) {
      const delayMs = parseRetryAfter(headers['retry-after']?.toString());
      pausedUntil = Math.max(pausedUntil, performance.now() + delayMs);
      const message = `${serviceName} answered ${status}.`;
      if (status === 429 || status === 503) throw new OverloadedError(message);
      throw new UnavailableError(message, { code: 'SOURCE_ERROR' });
    }
    function parseJson(): unknown {
      try {
        return JSON.parse(new TextDecoder().decode(body));
      } catch {
        throw new UnavailableError(
          `${serviceName} answered ${status} with something other than JSON.`,
          { code: 'SOURCE_BAD_RESPONSE', remediation: `If it lasts, check ${urlSetting}.` },
        );
      }
    }
    return { status, headers: mapValues(headers, (value) => value?.toString()), parseJson };
  }

  return (url, headers = {}) =>
    pRetry(() => sendRequest(url, headers), {
      retries: MAX_RETRIES,
      minTimeout: retryDelayMs,
      randomize: true,
      maxRetryTime: timeoutMs * 1.5,
      shouldRetry: ({ error }) => error instanceof UnavailableError,
      signal,
    });
}

/** `header` is a number of seconds or an HTTP date. Returns milliseconds. */
function parseRetryAfter(header = '0'): number {
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Math.min(ms || 0, MAX_RETRY_AFTER_MS);
}
