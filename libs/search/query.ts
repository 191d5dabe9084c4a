import { difference, partition, uniq, uniqBy } from 'es-toolkit';
import { LIMITS } from '../limits.ts';
import { hyphenateIdentifiers, isIdentifier } from './identifiers.ts';
import { SYMBOLS, toWords } from './search-text.ts';
import type { Forms } from './search.ts';
import {
  getForms,
  getSpellings,
  getStem,
  isCommonWord,
  isPlural,
  isStopWord,
} from './word-forms.ts';

/** A query with more non-stop words is a question, which a page need not match in full. */
const MAX_SHORT_QUERY_WORDS = 3;
/** A phrase costs more with each word, and a longer one adds nothing to having all of them. */
const MAX_PHRASE_WORDS = 8;
const MAX_PHRASES = 4;
/** Each is a clause in up to nine fields, and a search server allows 1,024. */
const MAX_FORMS = 100;
/** A word's weight is its number of occurrences in the query, up to this. */
const MAX_REPEATS = 10;
/** Words such as "problem" and "use" say little about a question's topic, even where they are rare. */
const COMMON_WORD_WEIGHT = 0.75;
/** An identifier with this many parts and digits, such as an ISBN, is not searched by its parts. */
const LONG_IDENTIFIER = { parts: 3, digits: 9 };
/** "The rapist" is no way to write "therapist". */
const NEVER_JOINED = new Set(['a', 'an', 'the']);

const BETWEEN_INITIALS = /(?<=(?:^|\s)[a-z])\s+(?=[a-z](?:\s|$))/gi;

/** One word of a query, with all that may stand for it on a page. */
export interface Term {
  word: string;
  /** `word` in either spelling or hyphenation, but not in another grammatical number. */
  exact: Forms;
  /** For fields that hold words as written. */
  spellings: Forms;
  /** For fields that hold stems: one form for each. */
  stems: Forms;
  /** It and a neighbour as one word, where a space was typed between them. */
  joined: Forms;
  isPlural: boolean;
  weight: number;
  /** Set for an unfinished word, whose every completion matches. */
  prefix?: string;
}

export interface Query {
  names: string[];
  /** Each non-stop word once, or each stop word if there is no other. */
  terms: Term[];
  /** Those not in `terms`. They affect only the rank. */
  stopWords: string[];
  /** Each word that has a symbol, such as F#, as a phrase. */
  symbolPhrases: string[];
  /** The ways to write the whole query as a phrase. */
  phrases: Forms;
  /** The same, with two words that were typed apart as one. */
  joinedPhrases: Forms;
  isShort: boolean;
  /** Words past the limit were left out. */
  isCut: boolean;
}

/** A way to write the words from `start` up to `end`. */
interface TokenVariant {
  start: number;
  end: number;
  forms: Forms;
  crossesSpace?: boolean;
}

/**
 * Each word by itself, and with its neighbours as one: "well-being", "post mortem", "n h s". A
 * question is joined only at hyphens, since the rare joined form would outscore its other words.
 */
function toTokenVariants(groups: string[][], isShort: boolean): TokenVariant[] {
  const words = groups.flat();
  const isJoinedToNext = groups.flatMap((group) => group.map((_, n) => n < group.length - 1));
  const isInitial = (at: number) => /^[a-z]$/.test(words[at] ?? '');

  return words.flatMap((word, start) => {
    const apart = word.replace(/^([a-z]+)(\d+)$/, '$1 $2');
    const variants: TokenVariant[] = [
      { start, end: start + 1, forms: uniq([...getForms(word), apart]) },
    ];

    let end = start + 2;
    if (isInitial(start) && isInitial(start + 1)) {
      if (isInitial(start - 1)) return variants;
      while (isInitial(end)) end++;
    }
    const parts = words.slice(start, end);
    const joined = parts.join('');
    const canJoin = parts.length > 1 && /^([a-z]+\d*|\d{1,3}000)$/.test(joined);
    if (!canJoin || isStopWord(joined)) return variants;
    if (isJoinedToNext[start]) variants.push({ start, end, forms: getForms(joined) });
    else if (isShort && !NEVER_JOINED.has(word))
      variants.push({ start, end, forms: [joined], crossesSpace: true });
    return variants;
  });
}

const uniqueByStem = (forms: Forms): Forms => (forms.length > 1 ? uniqBy(forms, getStem) : forms);

function toPhrases(variants: TokenVariant[], from = 0): Forms {
  const next = variants.filter(({ start }) => start === from);
  if (next.length === 0) return [''];
  return next
    .flatMap(({ end, forms }) =>
      toPhrases(variants, end).flatMap((rest) =>
        uniqueByStem(forms).map((form) => `${form} ${rest}`.trim()),
      ),
    )
    .slice(0, MAX_PHRASES);
}

function toIdentifierVariants(groups: string[][]): TokenVariant[] {
  let end = 0;
  return groups.flatMap((group) => {
    end += group.length;
    const joined = group.join('');
    if (group.length < 2 || !isIdentifier(joined)) return [];
    return { start: end - group.length, end, forms: [joined] };
  });
}

function toTerm(word: string, index: number, variants: TokenVariant[], weight: number): Term {
  const covering = variants.filter(({ start, end }) => start <= index && index < end);
  const [joins, others] = partition(covering, ({ crossesSpace }) => crossesSpace);
  const forms = uniq([word, ...others.flatMap((variant) => variant.forms)]);
  const compounds = covering.filter(({ start, end }) => end - start > 1);
  return {
    word,
    exact: uniq([...getSpellings(word), ...compounds.flatMap(({ forms }) => forms.slice(0, 1))]),
    spellings: forms.filter((form) => !form.includes(' ')),
    stems: uniqueByStem(forms),
    joined: joins.flatMap((variant) => variant.forms),
    isPlural: isPlural(word),
    weight,
  };
}

function isLongIdentifier(group: string[]): boolean {
  const joined = group.join('');
  return (
    group.length >= LONG_IDENTIFIER.parts &&
    isIdentifier(joined) &&
    joined.replace(/\D/g, '').length >= LONG_IDENTIFIER.digits
  );
}

/** Splits at spaces. A hyphenated word, initials or a run of Chinese is one group of words. */
function toGroups(text: string): string[][] {
  return hyphenateIdentifiers(text)
    .replace(BETWEEN_INITIALS, '-')
    .split(/\s+/)
    .map(toWords)
    .map((group) => (isLongIdentifier(group) ? [group.join('')] : group));
}

function findSymbolPhrases(groups: string[][]): string[] {
  const withSymbols = groups.filter(
    (group) => group.length <= MAX_PHRASE_WORDS && group.some((word) => SYMBOLS.has(word)),
  );
  return uniq(withSymbols.map((group) => group.join(' '))).slice(0, MAX_PHRASES);
}

export function parseQuery(text: string): Query {
  const groups = toGroups(text);
  const words = groups.flat();
  const [stopWords, nonStopWords] = partition(uniq(words), isStopWord);
  const searchedWords = nonStopWords.length > 0 ? nonStopWords : stopWords;
  const nonStopGroups = groups.filter((group) => !group.every(isStopWord));
  const isShort = uniq(nonStopGroups.map(String)).length <= MAX_SHORT_QUERY_WORDS;
  const variants = [...toTokenVariants(groups, isShort), ...toIdentifierVariants(groups)];

  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const getWeight = (word: string) =>
    Math.min(counts.get(word) ?? 1, MAX_REPEATS) * (isCommonWord(word) ? COMMON_WORD_WEIGHT : 1);

  // Past either limit, the words with the lowest weight are dropped, last first.
  let formCount = 0;
  const terms = searchedWords
    .toSorted((a, b) => getWeight(b) - getWeight(a))
    .slice(0, LIMITS.searchedWords)
    .map((word) => toTerm(word, words.indexOf(word), variants, getWeight(word)))
    .filter(
      ({ spellings, joined }) => (formCount += spellings.length + joined.length) <= MAX_FORMS,
    );

  const isPhrase = words.length > 1 && words.length <= MAX_PHRASE_WORDS;
  const phrases = isPhrase ? toPhrases(variants.filter(({ crossesSpace }) => !crossesSpace)) : [];
  return {
    names: /\s/.test(text) ? [] : uniq([text, text.toLowerCase()]),
    terms,
    stopWords: nonStopWords.length > 0 ? stopWords.slice(0, MAX_PHRASE_WORDS) : [],
    symbolPhrases: findSymbolPhrases(groups),
    phrases,
    joinedPhrases: isPhrase ? difference(toPhrases(variants), phrases) : [],
    isShort,
    isCut: terms.length < searchedWords.length,
  };
}

/** Makes each term whose word is a key of `prefixes` match every word with that prefix too. */
export function addPrefixes(query: Query, prefixes: ReadonlyMap<string, string>): Query {
  return {
    ...query,
    terms: query.terms.map((term) => ({ ...term, prefix: prefixes.get(term.word) })),
  };
}
