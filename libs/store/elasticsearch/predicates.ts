import type { estypes } from '@elastic/elasticsearch';
import type { Sort } from '../../search/list-query.ts';
import { COMMON_FIELDS, type Predicate, type Window } from '../../search/predicate.ts';
import { getListFieldPath } from './list-mappings.ts';

type Query = estypes.QueryDslQueryContainer;

export function toFilter(collection: string, predicate: Predicate): Query {
  switch (predicate.is) {
    case 'anyOf': {
      const { field, values } = predicate;
      const path = COMMON_FIELDS.includes(field)
        ? `query.${field}`
        : getListFieldPath(collection, 'terms', field);
      return { terms: { [path]: values } };
    }
    case 'range':
      return {
        range: { [`query.${predicate.field}`]: { gte: predicate.from, lt: predicate.before } },
      };
    case 'overlap': {
      const path = getListFieldPath(collection, 'spans', predicate.field);
      const query = toSpanFilter(path, predicate.window);
      // A test of ends alone can use the flat copy, and skip the join.
      if (predicate.window.startsBefore === undefined) return query;
      return { nested: { path, query, score_mode: 'none' } };
    }
    case 'listed':
      return { term: { 'query.listed': true } };
    case 'not':
      return { bool: { must_not: toFilter(collection, predicate.of) } };
    case 'all':
      return { bool: { filter: predicate.of.map((part) => toFilter(collection, part)) } };
  }
}

export function toSort(collection: string, sort: Sort): estypes.SortCombinations {
  const { field, order } = sort;
  if (!('window' in sort)) return { [`query.${field}`]: order };
  const path = getListFieldPath(collection, 'spans', field);
  const nested = { path, filter: toSpanFilter(path, sort.window) };
  return { [`${path}.start`]: { order, mode: order === 'asc' ? 'min' : 'max', nested } };
}

function toSpanFilter(path: string, { startsBefore, endsAfter, endsBy }: Window): Query {
  const filter: Query[] = [{ range: { [`${path}.end`]: { gt: endsAfter, lte: endsBy } } }];
  if (startsBefore !== undefined)
    filter.push({ range: { [`${path}.start`]: { lt: startsBefore } } });
  return { bool: { filter } };
}
