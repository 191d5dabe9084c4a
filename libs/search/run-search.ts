import {
  analyseQuery,
  interpretUnambiguous,
  interpretWithProbes,
  type Interpretation,
  type ProbeContext,
} from './interpret.ts';
import { pruneSearch } from './prune.ts';
import { parseQuery } from './query.ts';
import { toFullSearch, toPartialSearch } from './rank.ts';
import type { Search } from './search.ts';
import type { VocabularyCache } from './vocabulary-cache.ts';
import { isStopWord } from './word-forms.ts';

export const MATCH_MODES = ['auto', 'exact'] as const;
export type MatchMode = (typeof MATCH_MODES)[number];

/** How the search differs from what was typed. */
export interface SearchNotes {
  correctedQuery?: string;
  /** No page has every word, so the results have only some. */
  isPartialMatch?: true;
}

export interface SearchedList<Result> extends Omit<ProbeContext, 'isExact'> {
  vocabulary: VocabularyCache;
  match: MatchMode;
  /** The list is in order of relevance, so weak matches come last. */
  isRanked: boolean;
  /** Its results are limited by more than the search and `scope`. */
  isFiltered: boolean;
  /** Reads the list, with all of its filters. */
  read(search: Search): Promise<Result>;
}

/** Returns undefined if only stop words and single letters are known, which any nonsense has. */
function toFallbackSearch({ query, knownTerms }: Interpretation, isRanked: boolean) {
  if (knownTerms.every(({ word }) => isStopWord(word) || /^[a-z]$/.test(word))) return undefined;
  // Most of two words is both, which no page has.
  const majority = query.terms.length > 2 ? Math.floor(query.terms.length / 2) + 1 : 1;
  return toPartialSearch(query, knownTerms, isRanked ? 1 : Math.min(majority, knownTerms.length));
}

/**
 * Reads a list for the query `text` as typed, corrected, or in part: the first of these that the
 * collection has pages for. Filters do not affect that choice, so a facet's count is what selecting
 * it gives. A correction from an up-to-date vocabulary costs at most two store calls.
 */
export async function runSearch<Result extends { total: number }>(
  text: string,
  list: SearchedList<Result>,
): Promise<Result & SearchNotes> {
  const { vocabulary, scope, vocabularyScope } = list;
  const typed = parseQuery(text);
  if (list.match === 'exact') return list.read(toFullSearch(typed));

  const isExact = () => vocabulary.isExact && scope.collection === vocabularyScope.collection;
  const readList = (search: Search) =>
    list.read(isExact() ? pruneSearch(search, vocabulary.latest) : search);
  const needsFullMatch = typed.isShort && !typed.isCut;
  // This path needs no reload of the vocabulary after a publish.
  const isPlain = needsFullMatch && typed.terms.every(({ word }) => vocabulary.latest.has(word));
  vocabulary.refreshIfExpired();
  const plainResult = isPlain ? await readList(toFullSearch(typed)) : undefined;
  if (plainResult?.total) return plainResult;

  await vocabulary.refresh();
  const analysis = analyseQuery(text, typed, vocabulary.latest);

  /** `hasFullMatch` is undefined if it is unknown. The list's own total then shows it. */
  async function read(
    found: Interpretation,
    hasFullMatch?: boolean,
  ): Promise<Result & SearchNotes> {
    const notes = found.text === text ? {} : { correctedQuery: found.text };
    const fallback = toFallbackSearch(found, list.isRanked);
    if (!fallback || (needsFullMatch && hasFullMatch !== false)) {
      const result = await readList(toFullSearch(found.query));
      if (!fallback || hasFullMatch || result.total > 0) return { ...result, ...notes };
    }
    const result = await readList(fallback);
    // No flag if the collection has none of the words, although the vocabulary has.
    const isPartialMatch = !hasFullMatch && (result.total > 0 || list.isFiltered || !list.isRanked);
    return { ...result, ...notes, ...(isPartialMatch && { isPartialMatch }) };
  }

  const skipsProbes = isExact() && needsFullMatch && !list.isFiltered;
  const unambiguous = skipsProbes ? interpretUnambiguous(analysis) : undefined;
  if (unambiguous)
    return read(unambiguous, plainResult && unambiguous.text === text ? false : undefined);
  const probed = await interpretWithProbes(analysis, { ...list, isExact: isExact() });
  return read(probed, probed.hasFullMatch);
}
