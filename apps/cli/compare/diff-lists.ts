import { intersection, isEqual, omit } from 'es-toolkit';
import type { ApiRequest } from './api-request.ts';
import { diffAggregations } from './diff-aggregations.ts';
import type { DiffFullLists } from './diff-full-lists.ts';
import { diffResource } from './diff-resource.ts';
import { diffJson, type Difference } from './difference.ts';
import { getResultKey, type FullList, type ResultList } from './result-list.ts';

const DEFAULT_PAGE_SIZE = 10;
const OVERLAP_DEPTH = 10;
/** These follow from a list's length. */
const LENGTH_FIELDS = ['totalResults', 'totalPages', 'nextPage'];

export interface SearchOverlap {
  request: string;
  /** The share of the first 10 results that both sides have, from 0 to 1. */
  overlap: number;
  referenceTotal: number;
  candidateTotal: number;
}

const getKeys = ({ results }: Pick<ResultList, 'results'>) => results.map(getResultKey);

function diffCommonResults(reference: ResultList, candidate: ResultList): Difference[] {
  const candidateResults = new Map(
    candidate.results.map((result) => [getResultKey(result), result]),
  );
  return reference.results.flatMap((result) => {
    const key = getResultKey(result);
    const counterpart = candidateResults.get(key);
    return counterpart ? diffResource(result, counterpart, `results[${key}]`) : [];
  });
}

export function measureOverlap(
  request: string,
  reference: ResultList,
  candidate: ResultList,
): SearchOverlap {
  const referenceKeys = getKeys(reference).slice(0, OVERLAP_DEPTH);
  const candidateKeys = getKeys(candidate).slice(0, OVERLAP_DEPTH);
  const depth = Math.max(referenceKeys.length, candidateKeys.length);
  return {
    request,
    overlap: depth === 0 ? 1 : intersection(referenceKeys, candidateKeys).length / depth,
    referenceTotal: reference.totalResults ?? 0,
    candidateTotal: candidate.totalResults ?? 0,
  };
}

/** Matching and ranking differ by design, so only a search that finds nothing is a difference. */
export function diffSearches(reference: ResultList, candidate: ResultList): Difference[] {
  if (!reference.totalResults || candidate.totalResults)
    return diffCommonResults(reference, candidate);
  return [
    { field: 'totalResults', reference: reference.totalResults, candidate: candidate.totalResults },
  ];
}

/** Reduces each page link to its page number, since hosts and parameter spelling differ. */
function toEnvelope(list: ResultList): object {
  const envelope = omit(list, ['results', 'aggregations']);
  for (const name of ['nextPage', 'prevPage'] as const) {
    const url = URL.parse(list[name] ?? '');
    if (url) envelope[name] = `page=${url.searchParams.get('page') ?? 1}`;
  }
  return envelope;
}

/** Whether `list` is the page of `fullList` that `request` selects, with the right total. */
function isPageOf(
  { collection, params }: ApiRequest,
  list: ResultList,
  fullList: FullList,
): boolean {
  if (!fullList.isComplete) return false;
  if (collection === 'venues') return true;
  const pageSize = Number(params.get('pageSize')) || DEFAULT_PAGE_SIZE;
  const start = ((Number(params.get('page')) || 1) - 1) * pageSize;
  return (
    list.totalResults === fullList.results.length &&
    isEqual(getKeys(list), getKeys(fullList).slice(start, start + pageSize))
  );
}

export async function diffLists(
  request: ApiRequest,
  reference: ResultList,
  candidate: ResultList,
  diffFullLists: DiffFullLists,
): Promise<Difference[]> {
  let listDifferences = diffJson(toEnvelope(reference), toEnvelope(candidate), '').map(
    (found): Difference =>
      found.field === 'pageSize' && found.reference === 0 && request.params.has('linkedWork')
        ? { ...found, explanation: 'empty-linked-work-list' }
        : found,
  );

  const hasSameResults = isEqual(getKeys(reference), getKeys(candidate));
  const hasSameTotal = reference.totalResults === candidate.totalResults;
  if (!hasSameResults || !hasSameTotal) {
    const lists = await diffFullLists(request);
    if (
      isPageOf(request, reference, lists.reference) &&
      isPageOf(request, candidate, lists.candidate)
    ) {
      listDifferences = [
        ...listDifferences.filter(({ field }) => hasSameTotal || !LENGTH_FIELDS.includes(field)),
        ...lists.membership,
        ...(lists.order && !hasSameResults ? [lists.order] : []),
      ];
    } else if (!hasSameResults) {
      listDifferences.push({
        field: 'results',
        reference: getKeys(reference),
        candidate: getKeys(candidate),
      });
    }
  }

  return [
    ...listDifferences,
    ...diffCommonResults(reference, candidate),
    ...(await diffAggregations(request, reference, candidate, diffFullLists)),
  ];
}
