import { differenceBy, intersectionBy } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { replaceParams, type ApiRequest } from './api-request.ts';
import type { Deployments } from './deployment.ts';
import type { Difference, DocumentedDifference } from './difference.ts';
import { explainDateBoundary, explainOrder, type Explainer } from './explain.ts';
import { fetchFullList, getResultKey, type FullList, type Result } from './result-list.ts';

const MAX_CACHED_LISTS = 50;
/** How many ids a difference in order shows, from the first position that differs. */
const ORDER_EXCERPT_LENGTH = 5;

export interface FullListDiff {
  reference: FullList;
  candidate: FullList;
  /** Results that one side lacks, with one entry for each side and explanation. */
  membership: Difference[];
  order?: Difference;
}

export type DiffFullLists = (request: ApiRequest) => Promise<FullListDiff>;

/**
 * One added result shifts every later page and changes every total. Reading all pages of both lists
 * identifies the results that cause a difference, so that each can be explained or reported.
 */
export function createFullListDiffer(
  deployments: Deployments,
  explainer: Explainer,
): DiffFullLists {
  const cache = new LRUCache<string, Promise<FullListDiff>>({ max: MAX_CACHED_LISTS });

  async function diffFullLists(request: ApiRequest): Promise<FullListDiff> {
    const [reference, candidate] = await Promise.all([
      fetchFullList(deployments.reference, request),
      fetchFullList(deployments.candidate, request),
    ]);
    if (!reference.isComplete || !candidate.isComplete)
      return { reference, candidate, membership: [] };

    const missing = differenceBy(reference.results, candidate.results, getResultKey);
    const added = differenceBy(candidate.results, reference.results, getResultKey);
    const addedExplanations = await Promise.all(
      added.map((result) =>
        explainer.explainAddedResult(request, result, reference.results.length),
      ),
    );
    const membership = [
      ...groupKeys(missing, (result) => explainDateBoundary(request, result, 'missing')).map(
        ([explanation, keys]) => ({
          field: 'results (missing)',
          reference: keys,
          candidate: undefined,
          explanation,
        }),
      ),
      ...groupKeys(added, (_, index) => addedExplanations[index]).map(([explanation, keys]) => ({
        field: 'results (added)',
        reference: undefined,
        candidate: keys,
        explanation,
      })),
    ];
    return {
      reference,
      candidate,
      membership,
      order: diffOrder(request, reference.results, candidate.results),
    };
  }

  return (request) => {
    const list = replaceParams(request, {
      page: undefined,
      pageSize: undefined,
      aggregations: undefined,
    });
    const diff = cache.get(list.path) ?? diffFullLists(list);
    cache.set(list.path, diff);
    return diff;
  };
}

function groupKeys(
  results: Result[],
  explain: (result: Result, index: number) => DocumentedDifference | undefined,
): [DocumentedDifference | undefined, string[]][] {
  return [...Map.groupBy(results, explain)].map(([explanation, group]) => [
    explanation,
    group.map(getResultKey),
  ]);
}

function diffOrder(
  request: ApiRequest,
  reference: Result[],
  candidate: Result[],
): Difference | undefined {
  const referenceOrder = intersectionBy(reference, candidate, getResultKey);
  const candidateOrder = intersectionBy(candidate, reference, getResultKey);
  const candidateKeys = candidateOrder.map(getResultKey);
  const start = referenceOrder.findIndex(
    (result, index) => getResultKey(result) !== candidateKeys[index],
  );
  if (start < 0) return undefined;
  const end = start + ORDER_EXCERPT_LENGTH;
  return {
    field: `results (order, from position ${start + 1})`,
    reference: referenceOrder.slice(start, end).map(getResultKey),
    candidate: candidateKeys.slice(start, end),
    explanation: explainOrder(request, referenceOrder, candidateOrder),
  };
}
