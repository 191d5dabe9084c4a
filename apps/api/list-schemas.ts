import { mapValues, memoize } from 'es-toolkit';
import { Type, type TObject, type TSchema } from 'typebox';
import type { Collection } from '../../libs/collections/collection.ts';
import { aggregationSchema } from '../../libs/collections/facets.ts';
import type { Filter } from '../../libs/collections/filters.ts';
import { LIMITS } from '../../libs/limits.ts';
import { MATCH_MODES } from '../../libs/search/run-search.ts';

export type Parameter = Omit<Filter, 'toPredicate'>;

/** A collection's parameters but for `query` and paging, in the order that page links have them. */
export const getParameters = memoize(({ filters, sorts, facets, isWhole }: Collection) => {
  const parameters: Record<string, Parameter> = { ...filters };
  if (!isWhole) {
    parameters.match = {
      description:
        'With `exact`, every non-stop word of `query` is required, and none is corrected or completed. By default, the server’s `SEARCH_MATCH`.',
      accepts: MATCH_MODES,
      isSingle: true,
    };
  }
  if (sorts) {
    parameters.sort = {
      description: 'By default, `relevance`, which always gives the best match first.',
      accepts: ['relevance', ...Object.keys(sorts)],
      isSingle: true,
    };
    parameters.sortOrder = {
      description: 'For a sort by date. By default, `desc`; `asc` for events in the `future`.',
      accepts: ['asc', 'desc'],
      isSingle: true,
    };
  }
  if (facets) {
    parameters.aggregations = {
      description: 'Counts to add. Each obeys the query, and every filter but its own.',
      accepts: Object.keys(facets),
    };
  }
  return Object.entries(parameters);
});

function toSchema({ description, accepts, isSingle }: Parameter): TSchema {
  const values = 'read' in accepts ? {} : { enum: accepts };
  if (isSingle) return Type.String({ ...values, description });
  return Type.Array(Type.String(values), {
    maxItems: LIMITS.valuesPerFilter,
    description: `${description} Comma-separated or repeated.`,
  });
}

const QUERY = Type.String({
  maxLength: LIMITS.queryCharacters,
  description: 'Words, a question, or an exact id or uid. No character is syntax.',
});

const SEARCH_NOTES = {
  correctedQuery: Type.Optional(
    Type.String({ description: 'What was searched for in place of a mistyped `query`.' }),
  ),
  isPartialMatch: Type.Optional(
    Type.Boolean({ description: 'True if no page has every word, so the results have only some.' }),
  ),
};

const PAGING = {
  page: Type.Integer({ minimum: 1, default: 1 }),
  pageSize: Type.Integer({ minimum: 1, maximum: LIMITS.pageSize, default: 10 }),
};

export function createParamsSchema(collection: Collection): TObject {
  const own = mapValues(Object.fromEntries(getParameters(collection)), toSchema);
  const properties = collection.isWhole ? own : { query: QUERY, ...own, ...PAGING };
  return Type.Object(
    mapValues<Record<string, TSchema>, string, TSchema>(properties, Type.Optional),
  );
}

export function createResultListSchema({ name, schema, facets, isWhole }: Collection): TObject {
  const list = { type: Type.Literal('ResultList'), results: Type.Array(schema) };
  const title = name === 'all' ? 'ResultList' : `${schema.title}ResultList`;
  if (isWhole) return Type.Object(list, { title });
  const aggregations = mapValues(facets ?? {}, (facet) => Type.Optional(aggregationSchema(facet)));
  return Type.Object(
    {
      ...list,
      pageSize: Type.Integer(),
      totalPages: Type.Integer(),
      totalResults: Type.Integer(),
      prevPage: Type.Optional(Type.String()),
      nextPage: Type.Optional(Type.String()),
      ...SEARCH_NOTES,
      ...(facets && { aggregations: Type.Optional(Type.Object(aggregations)) }),
    },
    { title },
  );
}
