import type { estypes } from '@elastic/elasticsearch';
import { difference, intersection, partition } from 'es-toolkit';
import { SEARCH_FIELDS, type FieldName } from '../../search/fields.ts';
import {
  getFormWeights,
  NAME_POINTS,
  type Boost,
  type Match,
  type MatchTerm,
  type Search,
  type Selection,
} from '../../search/search.ts';

type Query = estypes.QueryDslQueryContainer;

const withConstantScore = (boost: number, filter: Query): Query => ({
  constant_score: { filter, boost },
});

function combine(occur: 'must' | 'should', clauses: Query[]): Query {
  return clauses.length > 1 ? { bool: { [occur]: clauses } } : (clauses[0] ?? { match_none: {} });
}

function toFormClauses(field: FieldName, forms: string[], boost: number): Query[] {
  const toParams = (query: string) => ({
    [`query.${field}`]: boost === 1 ? query : { query, boost },
  });
  const [phrases, words] = partition(forms, (form) => form.includes(' '));
  const clauses = phrases.map((phrase): Query => ({ match_phrase: toParams(phrase) }));
  if (words.length > 0) clauses.push({ match: toParams(words.join(' ')) });
  return clauses;
}

/** A `match` for each field costs the server less than one `multi_match`. */
function toAnyTermClauses(fields: FieldName[], terms: MatchTerm[], isScoring: boolean): Query[] {
  const weights = getFormWeights(terms);
  const forms = [...weights.keys()];
  return fields.flatMap((field) => {
    const { isScored, unstemmed = field } = SEARCH_FIELDS[field];
    const getBoost = (form: string) => (isScoring && isScored ? (weights.get(form) ?? 1) : 1);
    const clauses = [...Map.groupBy(forms, getBoost)].flatMap(([boost, group]) =>
      toFormClauses(field, group, boost),
    );
    return [
      ...(isScoring && !isScored ? clauses.map((clause) => withConstantScore(0, clause)) : clauses),
      ...terms.flatMap(({ prefix }) =>
        prefix ? { prefix: { [`query.${unstemmed}`]: { value: prefix, boost: 0 } } } : [],
      ),
    ];
  });
}

function toMatchQuery({ fields, terms, minTerms }: Match, isScoring: boolean): Query {
  const toAny = (some: MatchTerm[]) => combine('should', toAnyTermClauses(fields, some, isScoring));
  if (minTerms <= 1) return toAny(terms);
  if (minTerms < terms.length)
    return { bool: { should: terms.map((term) => toAny([term])), minimum_should_match: minTerms } };

  const isOneWord = ({ forms, prefix }: MatchTerm) =>
    forms.length === 1 && !prefix && !forms[0]?.includes(' ');
  if (fields.length === 1 && !isScoring && terms.every(isOneWord)) {
    const query = terms.flatMap(({ forms }) => forms).join(' ');
    return { match: { [`query.${fields[0]}`]: { query, operator: 'and' } } };
  }
  // Term lookups are most of a search's cost, so "postmortem" is looked up once for both its parts.
  const shared = terms.map(({ forms }) => forms).reduce((a, b) => intersection(a, b));
  const each = terms.map((term) => toAny([{ ...term, forms: difference(term.forms, shared) }]));
  return combine('should', [
    combine('must', each),
    ...toAnyTermClauses(fields, [{ forms: shared }], isScoring),
  ]);
}

function orNamed(query: Query, names: string[]): Query {
  if (names.length === 0) return query;
  return combine('should', [
    withConstantScore(NAME_POINTS, { terms: { 'query.names': names } }),
    query,
  ]);
}

export function toSelectionQuery({ match, names }: Selection): Query {
  return orNamed(toMatchQuery(match, false), names);
}

function toBoostQuery({ match, points, weight }: Boost): Query {
  if (!weight) return withConstantScore(points, toMatchQuery(match, false));
  const should = points > 0 ? [{ match_all: { boost: points / weight } }] : [];
  return { bool: { must: toMatchQuery(match, true), should, boost: weight } };
}

export function toSearchQuery({ match, names, boosts }: Search): Query {
  return orNamed(
    { bool: { must: toMatchQuery(match, true), should: boosts.map(toBoostQuery) } },
    names,
  );
}
