import { attempt } from 'es-toolkit';
import PQueue from 'p-queue';
import { Agent, interceptors, request } from 'undici';
import { PUBLIC_PATH } from '../../../libs/config/address.ts';
import { OperationalError, UnavailableError } from '../../../libs/errors.ts';
import { toCertificateError } from '../../../libs/http/certificate-error.ts';

const TIMEOUT_MS = 30_000;
const MAX_RESPONSE_BYTES = 64 * 1024 * 1024;
/** After this many, the deployment is treated as down and receives no more requests. */
const MAX_CONSECUTIVE_FAILURES = 25;
const PROBE_PATH = '/all?pageSize=1';

export interface ApiResponse {
  /** The HTTP status, or the error code of a request that had no response. */
  status: number | string;
  /** Undefined if the body is not JSON. */
  body?: unknown;
}

export interface Deployment {
  baseUrl: string;
  get(path: string): Promise<ApiResponse>;
  close(): Promise<void>;
}

export interface Deployments {
  reference: Deployment;
  candidate: Deployment;
}

export function isFailure({ status }: ApiResponse): boolean {
  return typeof status === 'string' || status === 429 || status >= 500;
}

function createDeployment(baseUrl: string, concurrency: number): Deployment {
  const queue = new PQueue({ concurrency });
  const agent = new Agent({ maxResponseSize: MAX_RESPONSE_BYTES, allowH2: false });
  const dispatcher = agent.compose(
    interceptors.retry({ maxRetries: 2, minTimeout: 100, maxTimeout: 10_000, throwOnError: false }),
  );
  let failureCount = 0;

  async function send(path: string): Promise<ApiResponse> {
    try {
      const { statusCode, body } = await request(baseUrl + path, {
        dispatcher,
        headers: { accept: 'application/json', 'user-agent': 'content-api compare' },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const text = await body.text();
      return { status: statusCode, body: attempt<unknown, Error>(() => JSON.parse(text))[1] };
    } catch (error) {
      const certificateError = toCertificateError(baseUrl, error);
      if (certificateError) throw certificateError;
      const { code, name } = error as { code?: unknown; name: string };
      return { status: typeof code === 'string' ? code : name };
    }
  }

  return {
    baseUrl,
    get: (path) =>
      queue.add(async () => {
        const response = await send(path);
        failureCount = isFailure(response) ? failureCount + 1 : 0;
        if (failureCount < MAX_CONSECUTIVE_FAILURES) return response;
        throw new UnavailableError(
          `${failureCount} consecutive requests to ${baseUrl} failed. The last was ${path} (${response.status}).`,
        );
      }),
    close: () => (queue.clear(), agent.destroy()),
  };
}

function parseBaseUrl(text: string, argumentName: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !(url.search || url.username || url.password))
    return (url.origin + url.pathname).replace(/\/+$/, '');
  throw new OperationalError(
    `${argumentName} must be an http:// or https:// URL with no query and no credentials.`,
  );
}

/** Connects to `url`, or to `url` plus /content/v0 if the routes are mounted there. */
async function connect(url: string, concurrency: number): Promise<Deployment> {
  const deployment = createDeployment(url, concurrency);
  const { status, body } = await deployment.get(PROBE_PATH);
  if (status === 200 && Array.isArray((body as { results?: unknown } | null)?.results))
    return deployment;
  await deployment.close();
  if (!isFailure({ status }) && !url.endsWith(PUBLIC_PATH))
    return connect(url + PUBLIC_PATH, concurrency);
  throw new UnavailableError(`GET ${url}${PROBE_PATH} returned no result list (${status}).`, {
    remediation:
      status === 404
        ? `Check the URL. Behind a gateway that strips ${PUBLIC_PATH}, set BASE_PATH=/.`
        : 'Check the URL, and that the deployment is running and indexed.',
  });
}

export async function connectDeployments(
  referenceText: string,
  candidateText: string,
  concurrency: number,
): Promise<Deployments> {
  const referenceUrl = parseBaseUrl(referenceText, 'REFERENCE_URL');
  const candidateUrl = parseBaseUrl(candidateText, 'CANDIDATE_URL');
  const reference = await connect(referenceUrl, concurrency);
  const candidate = await connect(candidateUrl, concurrency);
  // Swapped in for the reference, such a candidate would return 404 for every content route.
  if (!reference.baseUrl.endsWith(PUBLIC_PATH) && candidate.baseUrl !== candidateUrl) {
    throw new OperationalError(
      `The reference serves /all, but the candidate serves ${PUBLIC_PATH}/all.`,
      {
        code: 'BASE_PATH_MISMATCH',
        remediation: `Set BASE_PATH=/ on the candidate. If the paths are meant to differ, pass ${candidate.baseUrl}.`,
      },
    );
  }
  return { reference, candidate };
}
