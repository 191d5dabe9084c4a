// Calls a site's catalogue adapter, and checks what it returns.
import { isString } from 'es-toolkit';
import pTimeout from 'p-timeout';
import type { AdapterContext, WorkResult } from '../config/types.ts';
import { OperationalError, toError, UnavailableError } from '../errors.ts';
import { toFields, isFields } from '../prismic/document.ts';
import type { LinkedWork } from '../works/linked-work.ts';
import type { WorkLookupResult } from '../works/redirect-chain.ts';
import { parseWorkId, type WorkLinkRules } from '../works/work-link.ts';
import type { HttpResponse } from './http-client.ts';

const TEXT_FIELDS = [
  'title',
  'type',
  'thumbnailUrl',
  'date',
  'mainContributor',
  'workType',
] as const;

export type GetResponse = <Value>(
  url: string,
  parse: (response: HttpResponse) => Value,
  headers?: Record<string, string | undefined>,
) => Promise<Value>;

/** One call of an adapter function. */
export interface AdapterCall {
  context: AdapterContext;
  /** Awaits adapter code, with a timeout that excludes the time spent in `fetchJson`. */
  run: <Value>(action: () => Value | Promise<Value>) => Promise<Value>;
}

export function createAdapterCall(
  getResponse: GetResponse,
  apiUrl: string,
  timeoutMs: number,
): AdapterCall {
  let startedCount = 0;
  let pendingCount = 0;
  const fetchJson: AdapterContext['fetchJson'] = async (url, options) => {
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
      throw new Error('fetchJson needs an absolute http or https URL.');
    startedCount++;
    pendingCount++;
    return (await getResponse(String(url), toJsonResponse, options?.headers).finally(
      () => pendingCount--,
    )) as never;
  };

  async function run<Value>(action: () => Value | Promise<Value>): Promise<Value> {
    const result = Promise.try(action).then((value) => ({ value }));
    try {
      for (;;) {
        const countBefore = startedCount - pendingCount;
        const settled = await pTimeout(result, { milliseconds: timeoutMs, message: false });
        if (settled) return settled.value;
        if (pendingCount === 0 && startedCount === countBefore)
          throw new Error(`It did not return within ${timeoutMs} ms.`);
      }
    } catch (error) {
      throw error instanceof OperationalError || toError(error).name === 'AbortError'
        ? error
        : createAdapterError(toError(error).message);
    }
  }
  return { context: { apiUrl, fetchJson }, run };
}

function toJsonResponse({ status, headers, parseJson }: HttpResponse) {
  try {
    return { status, headers, body: parseJson() };
  } catch (error) {
    if (status === 200) throw error;
    return { status, headers, body: undefined };
  }
}

export function createAdapterError(reason: string): Error {
  // A query string may hold an API key.
  return new UnavailableError(
    `The catalogue adapter failed: ${reason.replace(/(https?:\/\/[^\s?]*)\?\S*/g, '$1')}`,
    {
      code: 'CATALOGUE_ADAPTER_FAILED',
      remediation: 'If it lasts, check catalogue.fetchWorks with `content-api inspect ID`.',
    },
  );
}

/** Throws unless `result` is a valid WorkResult. Messages omit `id`, so that one cause is one problem. */
export function parseWorkResult(
  id: string,
  result: unknown,
  rules: WorkLinkRules,
): WorkLookupResult {
  const { status, work, targetId } = toFields(result);
  if (result === undefined) throw createAdapterError('fetchWorks returned no result for the id.');
  if (status === 'deleted' || status === 'unknown') return { id, state: status };
  if (status === 'merged') {
    const into =
      (isString(targetId) || typeof targetId === 'number') && parseWorkId(String(targetId), rules);
    if (!into)
      throw createAdapterError('A merged result needs a targetId that matches workIdPattern.');
    return { id, state: 'merged', into };
  }
  if (status !== 'found' || !isFields(work))
    throw createAdapterError(
      'A result needs the status found (with a work), merged, deleted or unknown.',
    );

  const linkedWork: Partial<LinkedWork> = { id };
  for (const field of TEXT_FIELDS) {
    const value = work[field] ?? (field === 'type' ? 'Work' : undefined);
    if (isString(value) || typeof value === 'number') linkedWork[field] = String(value);
    else if (value !== undefined) throw createAdapterError(`work.${field} must be a string.`);
  }
  return {
    id,
    state: 'found',
    work: { ...linkedWork, isOnline: work.isOnline === true } as LinkedWork,
  };
}

export function toWorkResult(result: WorkLookupResult): WorkResult {
  if (result.state === 'found') return { status: 'found', work: result.work };
  return result.state === 'merged'
    ? { status: 'merged', targetId: result.into }
    : { status: result.state };
}
