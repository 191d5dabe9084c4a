// Term lookups are most of a search's cost, so forms that no page has are removed beforehand.
import { SEARCH_FIELDS, type FieldName } from './fields.ts';
import type { Boost, Match, Search } from './search.ts';
import { MAX_WORD_LENGTH, type Vocabulary } from './vocabulary.ts';

function mayOccur(form: string, field: FieldName, vocabulary: Vocabulary): boolean {
  if (field === 'titleSpellings') return vocabulary.hasTitleWord(form);
  if (!SEARCH_FIELDS[field].unstemmed) return vocabulary.has(form);
  return form.split(' ').every((word) => vocabulary.hasStem(word));
}

/** Returns undefined if nothing can match. */
function pruneMatch(match: Match, vocabulary: Vocabulary): Match | undefined {
  const isKept = (form: string) =>
    form.length > MAX_WORD_LENGTH ||
    match.fields.some((field) => mayOccur(form, field, vocabulary));
  const terms = match.terms
    .map((term) => ({ ...term, forms: term.forms.filter(isKept) }))
    .filter(({ forms, prefix }) => forms.length > 0 || prefix);
  return terms.length < match.minTerms ? undefined : { ...match, terms };
}

const getMatchKey = ({ fields, minTerms, terms }: Match) =>
  [fields, minTerms, ...terms.map(({ forms, prefix }) => `${forms.join()}*${prefix}`)].join('|');

/** An equivalent search, if `vocabulary` has exactly the words of the pages that are searched. */
export function pruneSearch(search: Search, vocabulary: Vocabulary): Search {
  const boosts = new Map<string, Boost>();
  for (const boost of search.boosts) {
    const match = pruneMatch(boost.match, vocabulary);
    if (!match) continue;
    // Boosts that now have the same match are merged.
    const key = `${boost.weight} ${getMatchKey(match)}`;
    boosts.set(key, { ...boost, match, points: boost.points + (boosts.get(key)?.points ?? 0) });
  }
  const match = pruneMatch(search.match, vocabulary) ?? search.match;
  return { names: search.names, match, boosts: [...boosts.values()] };
}
