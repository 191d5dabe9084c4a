import type { Addressable } from '../../../libs/addressables/addressable.ts';
import type { Event } from '../../../libs/presets/wellcome/events/event.ts';
import type { ErrorBody } from '../../../libs/http/error-body.ts';
import type { Status } from '../../../libs/reports/status.ts';
import type { SearchNotes } from '../../../libs/search/run-search.ts';
import type { ApiTarget } from '../editor.ts';
import type { Aggregations } from './facets.ts';

export interface ResultList<Result = Addressable> extends SearchNotes {
  type: 'ResultList';
  results: Result[];
  totalResults: number;
  totalPages: number;
  prevPage?: string;
  nextPage?: string;
  aggregations?: Aggregations;
}

/** Also the default of `<related-pages>`, so that the API caches one list for both. */
const PAGE_SIZE = 12;

async function fetchJson<Body>(url: string, headers?: Record<string, string>) {
  try {
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(5000) });
    return (await response.json()) as Body;
  } catch {
    return undefined;
  }
}

/** The list, or why there is none. */
export async function fetchList<Result = Addressable>(
  api: ApiTarget,
  params: URLSearchParams | Record<string, string>,
  collection = 'all',
): Promise<ResultList<Result> | string> {
  const query = new URLSearchParams(params);
  query.set('pageSize', String(PAGE_SIZE));
  const url = `${api.url}/content/v0/${collection}?${query.toString()}`;
  const body = await fetchJson<ResultList<Result> | ErrorBody>(url);
  if (!body) return `No Content API answers at ${api.url}. Start it, then reload this page.`;
  return body.type === 'ResultList' ? body : `The list is unavailable. ${body.description}`;
}

export async function fetchEvent(api: ApiTarget, id: string): Promise<Event | undefined> {
  const body = await fetchJson<Event | ErrorBody>(`${api.url}/content/v0/events/${id}`);
  return body?.type === 'Event' ? body : undefined;
}

export async function isFirstRunUnfinished({ url, adminToken }: ApiTarget): Promise<boolean> {
  const authorization = `Bearer ${adminToken}`;
  const status = await fetchJson<Status>(`${url}/admin/status`, { authorization });
  return status?.lastGoodFullRun === null;
}
