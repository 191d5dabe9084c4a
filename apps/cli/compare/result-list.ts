import { isPlainObject, pick } from 'es-toolkit';
import { LIMITS } from '../../../libs/limits.ts';
import { replaceParams, type ApiRequest } from './api-request.ts';
import type { Deployment } from './deployment.ts';

const PAGE_SIZE = 100;

/** The fields of a result that identify it, sort it or decide which lists it is in. */
export interface Result {
  id: string;
  type?: string;
  title?: string;
  highlightTourType?: string;
  publicationDate?: string;
  isExhibition?: boolean;
  isAvailableOnline?: boolean;
  /** An array in /events only. */
  times?: unknown;
  schedule?: { times?: unknown }[];
}

const RESULT_FIELDS = [
  'id',
  'type',
  'title',
  'highlightTourType',
  'publicationDate',
  'isExhibition',
  'isAvailableOnline',
  'times',
  'schedule',
] as const;

export interface Bucket {
  count: number;
  data: { id?: string; value?: boolean };
}

export interface ResultList {
  results: Result[];
  totalResults?: number;
  pageSize?: number;
  nextPage?: string;
  prevPage?: string;
  aggregations?: Record<string, { buckets?: Bucket[] } | undefined>;
}

export function isResultList(body: unknown): body is ResultList {
  return isPlainObject(body) && Array.isArray(body.results) && body.results.every(isPlainObject);
}

/** The two variants of a highlight tour share an id. */
export function getResultKey({ id, highlightTourType }: Result): string {
  return highlightTourType ? `${id}.${highlightTourType}` : id;
}

export function getBucketKey({ data }: Bucket): string {
  return String(data?.id ?? data?.value);
}

export interface FullList {
  results: Result[];
  /** False if a page failed, or if the list exceeds the result window. */
  isComplete: boolean;
}

/** Reads every page of the list that `request` selects. */
export async function fetchFullList(
  deployment: Deployment,
  request: ApiRequest,
): Promise<FullList> {
  const resultsByKey = new Map<string, Result>();
  let totalResults = Infinity;
  for (let page = 1; (page - 1) * PAGE_SIZE < Math.min(totalResults, LIMITS.resultWindow); page++) {
    const { path } = replaceParams(request, { page: String(page), pageSize: String(PAGE_SIZE) });
    const { body } = await deployment.get(path);
    if (!isResultList(body)) break;
    for (const result of body.results)
      resultsByKey.set(getResultKey(result), pick(result, RESULT_FIELDS));
    totalResults = body.totalResults ?? body.results.length;
  }
  return { results: [...resultsByKey.values()], isComplete: resultsByKey.size === totalResults };
}
