import { SEARCH_FIELDS, type FieldName } from './fields.ts';
import type { Query, Term } from './query.ts';
import type { Boost, Forms, Match, Search } from './search.ts';

/** The kind of match decides the order before BM25 does. A linked Work earns only `everyWord`. */
const POINTS = {
  everyWord: 5000,
  /** Unstemmed, so "universe" in the text precedes "University" in the title. */
  unstemmed: 600,
  /** A plural or a symbol as typed, so "AIDS" in the text precedes "Aid" in the title. */
  distinctiveForm: 500,
  inHeading: 400,
  phraseInHeading: 400,
  phrase: 100,
  /** Puts a title before a contributor or a label. */
  wordInTitle: 50,
  stopWordsInTitle: 25,
  exactForm: 20,
};

/** Multiples of a field's BM25 score, which are added to the score of the whole text. */
const WEIGHTS = { titleOfFullMatch: 2, title: 0.2, heading: 0.25 };

/** Everything that a page is found by. */
export const ALL_TEXT: FieldName[] = ['text', 'works'];

export function matchTerms(fields: FieldName[], terms: Term[], minTerms = terms.length): Match {
  const [field = 'text'] = fields;
  // Each form costs a lookup, and in a heading a joined word earns its points as a phrase.
  const takesJoined = field === 'text' || field === 'spellings';
  const toMatchTerm = ({ stems, spellings, joined, prefix }: Term) => ({
    forms: (SEARCH_FIELDS[field].unstemmed ? stems : spellings).concat(takesJoined ? joined : []),
    prefix,
  });
  return { fields, terms: terms.map(toMatchTerm), minTerms: Math.max(1, minTerms) };
}

/** Matches a record that has one of the forms in each of `terms`. */
export const matchForms = (fields: FieldName[], ...terms: Forms[]): Match => ({
  fields,
  terms: terms.map((forms) => ({ forms })),
  minTerms: terms.length,
});

function matchWeighted(fields: FieldName[], terms: Term[], minTerms: number): Match {
  const match = matchTerms(fields, terms, minTerms);
  return { ...match, terms: match.terms.map((term, n) => ({ ...term, weight: terms[n]?.weight })) };
}

function boostExactForms(terms: Term[], points: number): Boost {
  const match = matchForms(['spellings'], ...terms.map(({ exact }) => exact));
  return { points, match };
}

function createCommonBoosts(query: Query, terms: Term[]): Boost[] {
  const { phrases, joinedPhrases, stopWords, symbolPhrases } = query;
  const boosts: Boost[] = [
    { points: POINTS.unstemmed, match: matchTerms(['spellings'], terms) },
    { points: POINTS.inHeading, match: matchTerms(['heading'], terms) },
  ];
  if (phrases.length > 0) {
    boosts.push(
      {
        points: POINTS.phraseInHeading,
        match: matchForms(['heading'], [...phrases, ...joinedPhrases]),
      },
      { points: POINTS.phrase, match: matchForms(['text'], phrases) },
    );
  }
  if (symbolPhrases.length > 0) {
    const match = matchForms(['text'], ...symbolPhrases.map((phrase) => [phrase]));
    boosts.push({ points: POINTS.distinctiveForm, match });
  }
  if (query.isShort && stopWords.length > 0) {
    const match = matchForms(['titleSpellings'], ...stopWords.map((word) => [word]));
    boosts.push({ points: POINTS.stopWordsInTitle, match });
  }
  // A completed word was not typed, so it has no exact form.
  const typed = terms.filter(({ prefix }) => !prefix);
  const plurals = typed.filter(({ isPlural }) => isPlural);
  if (plurals.length > 0)
    boosts.push(boostExactForms(query.isShort ? plurals : typed, POINTS.distinctiveForm));
  else if (typed.length > 0) boosts.push(boostExactForms(typed, POINTS.exactForm));
  return boosts;
}

/** Finds the pages that have every term of `query`. */
export function toFullSearch(query: Query): Search {
  const { names, terms } = query;
  const inTitle = {
    points: POINTS.wordInTitle,
    weight: WEIGHTS.titleOfFullMatch,
    match: matchTerms(['titleSpellings'], terms, 1),
  };
  const boosts = [...createCommonBoosts(query, terms), inTitle];
  return { names, match: matchTerms(ALL_TEXT, terms), boosts };
}

/** Finds the pages that have `minTerms` of `terms`, which may be only some of the query's. */
export function toPartialSearch(query: Query, terms: Term[], minTerms: number): Search {
  const boosts = [
    ...createCommonBoosts(query, terms),
    { points: POINTS.everyWord, match: matchTerms(ALL_TEXT, terms) },
    // One word of a question in a title means little, so it earns no points.
    { points: 0, weight: WEIGHTS.title, match: matchWeighted(['titleSpellings'], terms, 1) },
    { points: 0, weight: WEIGHTS.heading, match: matchWeighted(['heading'], terms, 1) },
  ];
  return { names: query.names, match: matchWeighted(ALL_TEXT, terms, minTerms), boosts };
}
