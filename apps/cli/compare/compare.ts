import { meanBy, partition, uniq } from 'es-toolkit';
import PQueue from 'p-queue';
import { isSearch, parseRequest, replaceParams, type ApiRequest } from './api-request.ts';
import { isFailure, type Deployments } from './deployment.ts';
import { createFullListDiffer } from './diff-full-lists.ts';
import { diffLists, diffSearches, measureOverlap, type SearchOverlap } from './diff-lists.ts';
import { diffResource } from './diff-resource.ts';
import {
  DOCUMENTED_DIFFERENCES,
  type Difference,
  type DocumentedDifference,
} from './difference.ts';
import { createExplainer } from './explain.ts';
import { isResultList } from './result-list.ts';

export interface Comparison {
  referenceUrl: string;
  candidateUrl: string;
  requestCount: number;
  /** The unexplained differences, in request order. */
  differences: ({ request: string } & Difference)[];
  documented: { code: string; description: string; requestCount: number; example: string }[];
  /** Lowest overlap first. */
  searches: SearchOverlap[];
  meanOverlap?: number;
}

interface RequestOutcome {
  differences: Difference[];
  search?: SearchOverlap;
}

/** Wellcome's API returns the worst match first for this sort, which would make any overlap 0. */
function omitAscendingRelevance(request: ApiRequest): ApiRequest {
  const { params } = request;
  const isAscending =
    params.get('sortOrder') === 'asc' && (params.get('sort') ?? 'relevance') === 'relevance';
  return isSearch(request) && isAscending
    ? replaceParams(request, { sortOrder: undefined })
    : request;
}

/** Sends each of `paths` to both deployments, and calls `onProgress` after each pair of responses. */
export async function compareDeployments(
  deployments: Deployments,
  paths: string[],
  { concurrency, onProgress }: { concurrency: number; onProgress: () => void },
): Promise<Comparison> {
  const explainer = createExplainer(deployments.candidate);
  const diffFullLists = createFullListDiffer(deployments, explainer);

  async function compareRequest(request: ApiRequest): Promise<RequestOutcome> {
    const [reference, candidate] = await Promise.all([
      deployments.reference.get(omitAscendingRelevance(request).path),
      deployments.candidate.get(request.path),
    ]);
    // Two equal failures prove nothing about the content, so they are reported too.
    if (reference.status !== candidate.status || isFailure(candidate)) {
      const explanation = await explainer.explainStatus(request, reference, candidate);
      return {
        differences: [
          {
            field: 'status',
            reference: reference.status,
            candidate: candidate.status,
            explanation,
          },
        ],
      };
    }
    if (candidate.status !== 200 || !request.collection) return { differences: [] };

    const [expected, actual] = [reference.body, candidate.body];
    if (!isResultList(expected) || !isResultList(actual))
      return { differences: diffResource(expected, actual, '') };
    if (!isSearch(request))
      return { differences: await diffLists(request, expected, actual, diffFullLists) };
    return {
      differences: diffSearches(expected, actual),
      search: measureOverlap(request.path, expected, actual),
    };
  }

  const queue = new PQueue({ concurrency });
  const outcomes = await queue
    .addAll(paths.map((path) => () => compareRequest(parseRequest(path)).finally(onProgress)))
    .finally(() => queue.clear());

  const [explained, unexplained] = partition(
    outcomes.flatMap(({ differences }, index) =>
      differences.map((difference) => ({ request: paths[index] ?? '', ...difference })),
    ),
    ({ explanation }) => explanation !== undefined,
  );
  const searches = outcomes.flatMap(({ search }) => search ?? []);
  return {
    referenceUrl: deployments.reference.baseUrl,
    candidateUrl: deployments.candidate.baseUrl,
    requestCount: paths.length,
    differences: unexplained,
    documented: [
      ...Map.groupBy(explained, ({ explanation }) => explanation as DocumentedDifference),
    ].map(([code, group]) => ({
      code,
      description: DOCUMENTED_DIFFERENCES[code],
      requestCount: uniq(group.map(({ request }) => request)).length,
      example: group[0]?.request ?? '',
    })),
    searches: searches.toSorted((first, second) => first.overlap - second.overlap),
    meanOverlap: searches.length > 0 ? meanBy(searches, ({ overlap }) => overlap) : undefined,
  };
}
