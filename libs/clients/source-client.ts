import {
  circuitBreaker,
  CircuitState,
  ConsecutiveBreaker,
  handleType,
  isBrokenCircuitError,
} from 'cockatiel';
import PQueue from 'p-queue';
import { coalesceCalls } from '../batch.ts';
import { OperationalError, UnavailableError } from '../errors.ts';
import type { BulkThrottle, Priority } from '../priority.ts';
import {
  createHttpClient,
  type HttpClientOptions,
  type HttpGet,
  type HttpResponse,
} from './http-client.ts';

const MAX_CONCURRENCY = 16;
const MAX_LOW_PRIORITY_CONCURRENCY = 12;

/** In `start`, the API's and the worker's clients of one URL share its concurrency limit. */
const requestQueuesByUrl = new Map<string, PQueue>();

export type SourceName = 'prismic' | 'catalogue';

/** The source fails its probe, so the failure is not specific to the requested item. */
export class SourceOutageError extends UnavailableError {
  readonly source: SourceName;
  /** When the outage began, and when a probe last failed, in `performance.now()` time. */
  readonly startedAt: number;
  readonly observedAt = performance.now();

  constructor(source: SourceName, cause: OperationalError, startedAt: number) {
    super(cause.message, { code: cause.code, remediation: cause.remediation });
    this.source = source;
    this.startedAt = startedAt;
  }
}

export interface SourceClientOptions extends HttpClientOptions {
  source: SourceName;
  baseUrl: string;
  halfOpenAfterMs: number;
  throttle?: BulkThrottle;
}

export interface SourceHealth {
  /** Probes the source, and opens or closes the circuit breaker. Throws in an outage. */
  checkAvailability(): Promise<void>;
  /** Defined while the circuit breaker is not closed. */
  getOutage(): SourceOutageError | undefined;
}

export interface SourceClient {
  /** An UnavailableError from `parse` counts as a failed request. */
  get<Value>(
    url: string,
    priority: Priority,
    parse: (response: HttpResponse) => Value,
    headers?: HttpResponse['headers'],
  ): Promise<Value>;
  health: SourceHealth;
}

/**
 * Adds a concurrency limit and a circuit breaker to the HTTP client. The breaker opens only when a
 * failed request is followed by a failed `probe`, so that one invalid item cannot open it.
 */
export function createSourceClient(
  options: SourceClientOptions,
  probe: (httpGet: HttpGet) => Promise<unknown>,
): SourceClient {
  const { source, baseUrl, halfOpenAfterMs, throttle } = options;
  const httpGet = createHttpClient(options);
  const requests = requestQueuesByUrl.getOrInsertComputed(
    baseUrl,
    () => new PQueue({ concurrency: MAX_CONCURRENCY }),
  );
  const lowPriorityRequests = new PQueue({ concurrency: MAX_LOW_PRIORITY_CONCURRENCY });
  const breaker = circuitBreaker(handleType(SourceOutageError), {
    breaker: new ConsecutiveBreaker(1),
    halfOpenAfter: halfOpenAfterMs,
  });
  let lastOutage: SourceOutageError | undefined;
  const getOutage = () => (breaker.state === CircuitState.Closed ? undefined : lastOutage);

  const runProbe = coalesceCalls(async () => {
    try {
      await probe(httpGet);
    } catch (error) {
      if (!(error instanceof OperationalError)) throw error;
      lastOutage = new SourceOutageError(
        source,
        error,
        getOutage()?.startedAt ?? performance.now(),
      );
      throw lastOutage;
    }
  });

  const execute = <Value>(action: () => Promise<Value>) =>
    breaker.execute(action).catch((error: unknown) => {
      throw isBrokenCircuitError(error) ? lastOutage : error;
    });

  async function checkAvailability(): Promise<void> {
    if (!getOutage()) return execute(runProbe);
    await runProbe();
    // Closes the breaker without waiting for halfOpenAfter, which cockatiel times by the system clock.
    breaker.isolate().dispose();
  }

  return {
    // Retries run inside the concurrency slot, so that their time limit excludes time spent queued.
    get(url, priority, parse, headers) {
      const send = () =>
        execute(async () => {
          try {
            const response = await httpGet(url, headers);
            if (priority === 'low') await throttle?.admitBatch();
            return parse(response);
          } catch (error) {
            if (error instanceof UnavailableError) await runProbe();
            throw error;
          }
        });
      if (priority === 'high') return requests.add(send, { priority: 1 });
      return lowPriorityRequests.add(() => requests.add(send));
    },
    health: {
      getOutage,
      checkAvailability: coalesceCalls(() => requests.add(checkAvailability, { priority: 2 })),
    },
  };
}
