import { union } from 'es-toolkit';
import { getParamValues, replaceParams, type ApiRequest } from './api-request.ts';
import type { DiffFullLists } from './diff-full-lists.ts';
import { diffJson, type Difference, type DocumentedDifference } from './difference.ts';
import { getBucketKey, type Bucket, type FullList, type ResultList } from './result-list.ts';

/** An aggregation has at most 10 or 20 buckets, besides those of selected values. */
const BUCKET_LIMITS = [10, 20];

/** Compares buckets by their value, since tied buckets may come in any order. */
export async function diffAggregations(
  request: ApiRequest,
  reference: ResultList,
  candidate: ResultList,
  diffFullLists: DiffFullLists,
): Promise<Difference[]> {
  /** A count equals the length of the list with that value selected, so that list explains it. */
  async function explainCounts(name: string, key: string, counts: number[]) {
    const exclusions = getParamValues(request, name).filter((value) => value.startsWith('!'));
    // isAvailableOnline=false is a bucket, but not a filter.
    const isNegative = name === 'isAvailableOnline' && key === 'false';
    const value = isNegative ? undefined : [key, ...exclusions].join(',');
    const lists = await diffFullLists(replaceParams(request, { [name]: value }));
    const countResults = ({ results }: FullList) =>
      results.filter(({ isAvailableOnline }) => !(isNegative && isAvailableOnline)).length;
    const isExplained =
      countResults(lists.reference) === counts[0] &&
      countResults(lists.candidate) === counts[1] &&
      lists.membership.every(({ explanation }) => explanation);
    return isExplained ? lists.membership[0]?.explanation : undefined;
  }

  const differences: Difference[] = [];
  for (const [name, aggregation] of Object.entries(reference.aggregations ?? {})) {
    const referenceBuckets = aggregation?.buckets ?? [];
    const candidateBuckets = candidate.aggregations?.[name]?.buckets;
    if (!Array.isArray(candidateBuckets)) {
      differences.push({
        field: `aggregations.${name}`,
        reference: aggregation,
        candidate: undefined,
      });
      continue;
    }
    for (const key of union(
      referenceBuckets.map(getBucketKey),
      candidateBuckets.map(getBucketKey),
    )) {
      const field = `aggregations.${name}[${key}]`;
      const expected = referenceBuckets.find((bucket) => getBucketKey(bucket) === key);
      const actual = candidateBuckets.find((bucket) => getBucketKey(bucket) === key);
      if (expected && actual)
        differences.push(...diffJson(expected.data, actual.data, `${field}.data`));
      if (expected?.count === actual?.count) continue;

      let explanation: DocumentedDifference | undefined;
      if (!actual && isTiedAtLimit(expected, candidateBuckets)) explanation = 'tie-order';
      else if (!expected && isTiedAtLimit(actual, referenceBuckets)) explanation = 'tie-order';
      else if (!expected && (actual?.count === 0 || getParamValues(request, name).includes(key)))
        explanation = 'selected-bucket';
      else explanation = await explainCounts(name, key, [expected?.count ?? 0, actual?.count ?? 0]);
      differences.push({
        field: `${field}.count`,
        reference: expected?.count,
        candidate: actual?.count,
        explanation,
      });
    }
  }
  return differences;
}

/** Whether `others` was cut off at a count equal to that of `bucket`, which it lacks. */
function isTiedAtLimit(bucket: Bucket | undefined, others: Bucket[]): boolean {
  const counts = others.map(({ count }) => count).sort((first, second) => second - first);
  return BUCKET_LIMITS.some((limit) => counts[limit - 1] === bucket?.count);
}
