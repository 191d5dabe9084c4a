import { randomUUID } from 'node:crypto';
import {
  toFields,
  toItems,
  UnavailableError,
  type AdapterContext,
  type CatalogueConfig,
  type Fields,
  type WorkResult,
} from '../../config/index.ts';
import { toLinkedWork } from './work.ts';

const INCLUDE = 'include=contributors,production';
const PAGE_SIZE = 100;
/** Neither the `identifiers` filter nor a URL this long is promised. Single GETs still work. */
const LIST_REFUSED_STATUSES = [400, 413, 414, 431];

/** The gateway sends the same statuses in the same envelope, so only `description` differs. */
const REMOVAL_RESPONSES = new Map<number, { pattern: RegExp; status: 'deleted' | 'unknown' }>([
  [404, { pattern: /^work not found/i, status: 'unknown' }],
  [410, { pattern: /^this work has been deleted/i, status: 'deleted' }],
]);

/** The CDN keys on the query string, so a unique parameter bypasses its cache. */
const createCacheBuster = () => `&probe=${randomUUID()}`;

export const CATALOGUE: CatalogueConfig = {
  workUrl: 'https://wellcomecollection.org/works/{id}',
  workIdPattern: /[a-z0-9]{8}/,
  workIdDescription: '8 letters and digits',
  lowerCaseIds: true,
  exampleWorkId: 'a2239muq',
  apiUrl: 'https://api.wellcomecollection.org/catalogue/v2',
  batchSize: PAGE_SIZE,

  async fetchWorks(ids, context) {
    const query = `identifiers=${ids.join(',')}&${INCLUDE}&pageSize=${PAGE_SIZE}`;
    const works = ids.length > 1 ? await fetchList(query, context) : undefined;
    // Otherwise a Catalogue with an empty index would get one request for each Work.
    if (works?.length === 0) await context.assertHealthy();
    const worksById = new Map(works?.map((work) => [work.id, work]));
    async function getResult(id: string): Promise<WorkResult> {
      const work = worksById.get(id);
      if (work) return toFoundResult(id, work);
      return (works && context.getReusableResult(id)) ?? fetchWork(id, context);
    }
    return Object.fromEntries(ids.map((id) => [id, getResult(id)]));
  },

  checkAvailability: (context) => fetchList(`pageSize=1${createCacheBuster()}`, context),

  async hasLiveWork([knownId], context) {
    const isLive = async (id: string) =>
      (await fetchWork(id, context, createCacheBuster()).catch(() => undefined))?.status ===
      'found';
    if (knownId && (await isLive(knownId))) return true;
    for (const { id } of (await fetchList('pageSize=3', context)) ?? [])
      if (await isLive(encodeURIComponent(String(id)))) return true;
    return false;
  },
};

/** A list holds visible Works only, and may hold others that were not requested. */
async function fetchList(
  query: string,
  { apiUrl, fetchJson }: AdapterContext,
): Promise<Fields[] | undefined> {
  const { status, body } = await fetchJson<unknown>(`${apiUrl}/works?${query}`);
  if (LIST_REFUSED_STATUSES.includes(status)) return undefined;
  const { results } = toFields(body);
  if (status === 200 && Array.isArray(results)) return toItems(results);
  throw createResponseError(`The Catalogue answered ${status} without a list of Works.`);
}

async function fetchWork(
  id: string,
  { apiUrl, fetchJson }: AdapterContext,
  extraQuery = '',
): Promise<WorkResult> {
  const worksUrl = new URL(`${apiUrl}/works/`).href;
  const { status, headers, body } = await fetchJson<unknown>(
    `${worksUrl}${id}?${INCLUDE}${extraQuery}`,
  );
  if (status >= 300 && status < 400) {
    const target = URL.parse(headers.location ?? '/', worksUrl);
    const address = target ? target.origin + target.pathname : '';
    if (address.startsWith(worksUrl))
      return { status: 'merged', targetId: address.slice(worksUrl.length) };
    throw createResponseError('The Catalogue redirected to a URL that is not a Work.');
  }
  const fields = toFields(body);
  if (status === 200 && fields.id === id) return toFoundResult(id, fields);
  const removal = REMOVAL_RESPONSES.get(status);
  if (fields.type === 'Error' && removal?.pattern.test(String(fields.description)))
    return { status: removal.status };
  throw createResponseError(`The Catalogue answered ${status} without the requested Work.`);
}

function toFoundResult(id: string, fields: Fields): WorkResult {
  try {
    return { status: 'found', work: toLinkedWork({ ...fields, id }) };
  } catch {
    throw createResponseError('The Catalogue sent a Work in an unknown shape.');
  }
}

function createResponseError(message: string): Error {
  return new UnavailableError(message, {
    code: 'SOURCE_BAD_RESPONSE',
    remediation: 'If it lasts, check CATALOGUE_API_URL.',
  });
}
