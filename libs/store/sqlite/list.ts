import type { FieldName } from '../../search/fields.ts';
import type { CountedBucket, FacetQuery, ListQuery, ListResult } from '../../search/list-query.ts';
import { all, type Predicate } from '../../search/predicate.ts';
import {
  NAME_POINTS,
  type Probe,
  type Scope,
  type Search,
  type Selection,
  type WordCounts,
} from '../../search/search.ts';
import type { IndexReader, Member } from './index-reader.ts';
import { compilePredicate, compileSort } from './predicates.ts';

function select(index: IndexReader, { match, names }: Selection): Uint8Array {
  const isSelected = index.text.findMatches(match, index.rowLimit);
  for (const row of index.findMentioningRows('name', names)) isSelected[row] = 1;
  return isSelected;
}

/** Returns a score for each row. */
function computeScores(index: IndexReader, search: Search, members: Member[]): Float64Array {
  const scores = new Float64Array(index.rowLimit);
  const base = { match: search.match, points: 0, weight: 1 };
  for (const { match, points, weight } of [base, ...search.boosts]) {
    const isMatch = index.text.findMatches(match, index.rowLimit);
    for (const { row } of members) if (isMatch[row]) (scores[row] as number) += points;
    if (weight) index.text.addScores(match, weight, isMatch, scores);
  }
  for (const row of index.findMentioningRows('name', search.names))
    (scores[row] as number) += NAME_POINTS;
  return scores;
}

/** The first `count` of `items` in the order of `compare`, without sorting them all. */
export function takeFirst<Item>(
  items: Item[],
  count: number,
  compare: (a: Item, b: Item) => number,
): Item[] {
  let best: Item[] = [];
  let last: Item | undefined;
  for (const item of items) {
    if (last !== undefined && compare(item, last) >= 0) continue;
    if (best.push(item) < 2 * count + 32) continue;
    best = best.sort(compare).slice(0, count);
    last = best.at(-1);
  }
  return best.sort(compare).slice(0, count);
}

function readPage(index: IndexReader, query: ListQuery, members: Member[]): Member[] {
  const { search, from, size } = query;
  if (size === 0 || from >= members.length) return [];
  const sorts = query.sorts.map(compileSort);
  if (search && query.isRanked) {
    const scores = computeScores(index, search, members);
    sorts.unshift(({ row }) => scores[row] as number);
  }
  function compare(a: Member, b: Member): number {
    for (const getValue of sorts) {
      const valueA = getValue(a);
      const valueB = getValue(b);
      if (valueA !== valueB) return valueA > valueB ? -1 : 1;
    }
    return a.key < b.key ? -1 : 1;
  }
  return takeFirst(members, from + size, compare).slice(from);
}

function countBuckets(members: Member[], { field, size }: FacetQuery): CountedBucket[] {
  const counted = new Map<string, CountedBucket>();
  const createBucket = (bucket: string) => ({ bucket, count: 0 });
  for (const { buckets } of members)
    for (const bucket of buckets[field] ?? [])
      counted.getOrInsertComputed(bucket, createBucket).count++;
  return takeFirst(
    [...counted.values()],
    size,
    (a, b) => b.count - a.count || (a.bucket < b.bucket ? -1 : 1),
  );
}

/** Facets share most of their filters, so each prefix of a conjunction is evaluated once. */
function createFilter(index: IndexReader, members: Member[]): (predicate: Predicate) => Member[] {
  const results = new Map<string, Member[]>();
  return (predicate) => {
    let key = '';
    return (predicate.is === 'all' ? predicate.of : [predicate]).reduce(
      (passing, part) =>
        results.getOrInsertComputed((key += JSON.stringify(part)), () =>
          passing.filter(compilePredicate(index, part)),
        ),
      members,
    );
  };
}

export function readList(index: IndexReader, query: ListQuery): ListResult {
  const members = index.getMembers(query.collection);
  const isSelected = query.search && select(index, query.search);
  const filter = createFilter(
    index,
    isSelected ? members.filter(({ row }) => isSelected[row]) : members,
  );
  const findPassing = (predicate: Predicate) => filter(all(query.where, predicate));
  const results = findPassing(query.refinement);
  return {
    total: results.length,
    keys: readPage(index, query, results).map(({ key }) => key),
    facets: query.facets.map((facet) => countBuckets(findPassing(facet.where), facet)),
    filterCounts: query.filterCounts.map((predicate) => findPassing(predicate).length),
  };
}

export function runProbe(index: IndexReader, probe: Probe): boolean {
  const isSelected = select(index, probe);
  if (!isSelected.includes(1)) return false;
  const passes = compilePredicate(index, probe.scope.where);
  return index
    .getMembers(probe.scope.collection)
    .some((member) => isSelected[member.row] && passes(member));
}

export function countWords(
  index: IndexReader,
  scope: Scope,
  field: FieldName,
  limit: number,
): WordCounts {
  const isInScope = new Uint8Array(index.rowLimit);
  const members = index.getMembers(scope.collection).filter(compilePredicate(index, scope.where));
  for (const { row } of members) isInScope[row] = 1;
  return index.text.countWords(field, isInScope, limit);
}
