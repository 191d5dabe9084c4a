import { partition } from 'es-toolkit';
import type { Collection, ListParams } from '../collections/collection.ts';
import type { FixedFacet, TopFacet } from '../collections/facets.ts';
import { LIMITS } from '../limits.ts';
import type { FacetQuery, ListQuery } from './list-query.ts';
import { all, anyOf, not, type Predicate } from './predicate.ts';
import type { Scope } from './search.ts';

export interface PlanOptions {
  now: number;
  /** Addressable types that are in no list. */
  unlistedTypes: string[];
}

/** A requested facet, with its part of the query. */
export type PlannedFacet = { name: string } & (
  | { facet: TopFacet; query: FacetQuery; selected: string[] }
  | { facet: FixedFacet; filterCounts: Predicate[] }
);

export interface ListPlan {
  query: ListQuery;
  scope: Scope;
  isFiltered: boolean;
  facets: PlannedFacet[];
}

/** The collection's whole list, before any filter or search. */
export function getScope({ name }: Collection, unlistedTypes: string[]): Scope {
  const where = unlistedTypes.length > 0 ? not(anyOf('type', unlistedTypes)) : all();
  return { collection: name, where };
}

/** Turns a request, less its search, into one query. Each facet gets every filter but its own. */
export function planList(
  collection: Collection,
  params: ListParams,
  { now, unlistedTypes }: PlanOptions,
): ListPlan {
  const { aggregations = [], page = 1, pageSize = LIMITS.resultWindow } = params;
  const scope = getScope(collection, unlistedTypes);
  const common = [scope.where];
  const choices: { name: string; values: string[]; predicate: Predicate }[] = [];

  for (const [name, filter] of Object.entries(collection.filters)) {
    const given = [params[name] ?? []].flat().map(String);
    const [marked, values] = partition(given, (text) => text.startsWith('!') && filter.canExclude);
    const excluded = marked.map((text) => text.slice(1));
    if (excluded.length > 0) common.push(not(filter.toPredicate(excluded, now, params)));
    if (values.length === 0) continue;
    const predicate = filter.toPredicate(values, now, params);
    if (aggregations.includes(name)) choices.push({ name, values, predicate });
    else common.push(predicate);
  }

  const facets = Object.entries(collection.facets ?? {})
    .filter(([name]) => aggregations.includes(name))
    .map(([name, facet]): PlannedFacet => {
      const [[own], others] = partition(choices, (choice) => choice.name === name);
      const where = all(...others.map(({ predicate }) => predicate));
      if ('buckets' in facet)
        return {
          name,
          facet,
          filterCounts: facet.buckets.map((b) => all(where, b.toPredicate(now, params))),
        };
      const query = { field: facet.field, where, size: facet.size };
      return { name, facet, query, selected: own?.values ?? [] };
    });

  const sorts = collection.sorts?.[params.sort ?? '']?.(params, now);
  const query: ListQuery = {
    collection: collection.name,
    where: all(...common),
    refinement: all(...choices.map(({ predicate }) => predicate)),
    isRanked: !sorts,
    sorts: sorts ?? collection.defaultSorts(now, params),
    facets: facets.flatMap((planned) => ('query' in planned ? planned.query : [])),
    filterCounts: facets.flatMap((planned) =>
      'filterCounts' in planned ? planned.filterCounts : [],
    ),
    from: (page - 1) * pageSize,
    size: pageSize,
  };
  return { query, scope, isFiltered: common.length + choices.length > 1, facets };
}
