// Decides what a query means for one collection, with one call to the store.
import { minBy } from 'es-toolkit';
import { applyCorrections, findCandidates, isCorrectable, type Candidate } from './corrections.ts';
import { all } from './predicate.ts';
import { parseQuery, addPrefixes, type Query, type Term } from './query.ts';
import { ALL_TEXT, matchForms, matchTerms } from './rank.ts';
import { toWords } from './search-text.ts';
import type { Match, Probe, Scope, WordReads } from './search.ts';
import type { Vocabulary } from './vocabulary.ts';
import { getForms, isEnglishWord, isStopWord } from './word-forms.ts';

/** By the number of mistyped words: candidates tried for each. Further unknown words are omitted. */
const MAX_CANDIDATES = [5, 3, 1, 1];

type Corrections = ReadonlyMap<string, Candidate>;

/** What the vocabulary says about a query. */
export interface Analysis {
  text: string;
  query: Query;
  /** The terms that the vocabulary lacks in every form. */
  unknown: Term[];
  typos: { word: string; candidates: Candidate[] }[];
}

export interface Interpretation {
  /** The query's text after any corrections. */
  text: string;
  query: Query;
  /** The terms that some page has. */
  knownTerms: Term[];
}

export interface ProbeContext {
  store: WordReads;
  /** The collection's whole list. */
  scope: Scope;
  /** The pages that the vocabulary is made from. */
  vocabularyScope: Scope;
  /** The vocabulary has exactly the words in `scope`, so no word's presence needs a probe. */
  isExact: boolean;
}

/** A fragment such as "anatomi" may be a stem or a singular by accident, and is still unfinished. */
const mayBeUnfinished = (word: string, vocabulary: Vocabulary): boolean =>
  !vocabulary.has(word) && isCorrectable(word) && !isEnglishWord(word);

export function analyseQuery(text: string, query: Query, vocabulary: Vocabulary): Analysis {
  const unknown = query.terms.filter((term) => !vocabulary.hasTerm(term));
  const fragments = query.terms.filter(
    (term) => !unknown.includes(term) && mayBeUnfinished(term.word, vocabulary),
  );
  const prefixes = new Map(fragments.map(({ word }) => [word, word]));
  const lastWord = toWords(text).at(-1);
  const typos = unknown
    .filter(({ word }) => isCorrectable(word))
    .slice(0, MAX_CANDIDATES.length)
    .map(({ word }) => ({
      word,
      candidates: findCandidates(word, vocabulary, query.isShort || word === lastWord),
    }))
    .filter(({ candidates }) => candidates.length > 0);
  for (const { candidates } of typos) candidates.splice(MAX_CANDIDATES[typos.length - 1] ?? 0);
  return { text, query: addPrefixes(query, prefixes), unknown, typos };
}

/** `found` holds the unknown words that a probe has since found on a page. */
function toInterpretation(analysis: Analysis, corrections: Corrections, found: string[] = []) {
  const text = applyCorrections(analysis.text, corrections);
  const prefixes = new Map<string, string>();
  for (const { word, prefix } of analysis.query.terms) if (prefix) prefixes.set(word, prefix);
  for (const { text, prefix } of corrections.values()) if (prefix) prefixes.set(text, prefix);
  const query = corrections.size > 0 ? addPrefixes(parseQuery(text), prefixes) : analysis.query;
  const isKnown = ({ word }: Term) =>
    found.includes(word) || !analysis.unknown.some((term) => term.word === word);
  return { text, query, knownTerms: query.terms.filter(isKnown) };
}

/** The interpretation, if an exact vocabulary leaves no choice for a probe to make. */
export function interpretUnambiguous(analysis: Analysis): Interpretation | undefined {
  const hasContext = toWords(analysis.text).length > 1;
  const corrections = new Map<string, Candidate>();
  for (const { word, candidates } of analysis.typos) {
    const [first, second] = candidates as [Candidate, Candidate?];
    if (first.needsPhrase || first.text.includes(' ') || (second && hasContext)) return undefined;
    corrections.set(word, first);
  }
  return toInterpretation(analysis, corrections);
}

/** Every way to correct each typo or leave it. */
function listCombinations({ typos }: Analysis): Corrections[] {
  return typos.reduce<Corrections[]>(
    (combinations, { word, candidates }) =>
      combinations.flatMap((others) => [
        others,
        ...candidates.map((candidate) => new Map([...others, [word, candidate]])),
      ]),
    [new Map()],
  );
}

/** The candidate between the typo's neighbours, omitting those that are unknown too. */
function toPhrase({ text, unknown }: Analysis, word: string, candidate: Candidate): string {
  const words = toWords(text);
  const [before, after] = [-1, 1].map((step) => {
    const neighbour = words[words.indexOf(word) + step] ?? '';
    return unknown.some((term) => term.word === neighbour) ? '' : neighbour;
  });
  return `${before} ${candidate.text} ${after}`.trim();
}

/** If the query has a typo, each probe requires an unknown word or a candidate. Names and stop words are exceptions. */
function toSuperset({ query, unknown, typos }: Analysis): Match | undefined {
  const candidates = typos.flatMap((typo) => typo.candidates);
  const hasStopWord = candidates.some(({ text }) => text.split(' ').every(isStopWord));
  if (typos.length === 0 || hasStopWord || query.names.length > 0) return undefined;
  const { terms } = matchTerms(ALL_TEXT, unknown);
  for (const { text, prefix } of candidates)
    terms.push({ forms: text.split(' ').flatMap(getForms), prefix });
  return { fields: ALL_TEXT, terms, minTerms: 1 };
}

/**
 * Corrects each typo to the first candidate that makes a phrase with its neighbours in a heading,
 * or else in text, or else is on a page with all the other words, or else is on any listed page.
 */
export async function interpretWithProbes(
  analysis: Analysis,
  { store, scope, vocabularyScope, isExact }: ProbeContext,
): Promise<Interpretation & { hasFullMatch: boolean }> {
  const probes: Probe[] = [];
  let results: boolean[] = [];
  /** Returns a function that gives the probe's result, once the store has been called. */
  function addProbe(probeScope: Scope, match: Match, names: string[] = []): () => boolean {
    const index = probes.push({ scope: probeScope, match, names }) - 1;
    return () => results[index] === true;
  }
  // A collection may list delisted pages, but no correction may come from one.
  const listed = { ...scope, where: all(scope.where, { is: 'listed' }) };

  const unknown = (isExact ? [] : analysis.unknown).map((term) => ({
    word: term.word,
    isInCollection: addProbe(scope, matchTerms(ALL_TEXT, [term])),
    isElsewhere: addProbe(vocabularyScope, matchTerms(ALL_TEXT, [term])),
  }));
  const combinations = listCombinations(analysis).map((corrections) => {
    const { terms, names, isCut } = toInterpretation(analysis, corrections).query;
    const isImpossible = isExact && corrections.size < analysis.unknown.length && !names.length;
    const hasFullMatch =
      isCut || isImpossible ? () => false : addProbe(scope, matchTerms(ALL_TEXT, terms), names);
    return { corrections, hasFullMatch };
  });
  const typos = analysis.typos.map(({ word, candidates }) => ({
    word,
    trials: candidates.map((candidate) => {
      const phrase = [toPhrase(analysis, word, candidate)];
      const hasContext = phrase[0] !== candidate.text;
      const isSplit = candidate.text.includes(' ');
      const alone = matchForms(isSplit ? ALL_TEXT : ['spellings', 'workSpellings'], [
        candidate.text,
      ]);
      const isInFullMatch = () =>
        combinations.some(
          (each) => each.corrections.get(word) === candidate && each.hasFullMatch(),
        );
      const phraseChecks = hasContext
        ? [
            addProbe(listed, matchForms(['heading'], phrase)),
            addProbe(listed, matchForms(ALL_TEXT, phrase)),
          ]
        : [];
      return {
        candidate,
        isListed: isExact && !isSplit ? () => true : addProbe(listed, alone),
        // In order of strength.
        evidence: candidate.needsPhrase
          ? phraseChecks.map((hasPhrase) => () => hasPhrase() && isInFullMatch())
          : [...phraseChecks, isInFullMatch, () => true],
      };
    }),
  }));
  if (probes.length > 0) results = await store.probe(probes, toSuperset(analysis));

  const corrections = new Map<string, Candidate>();
  for (const { word, trials } of typos) {
    const typed = unknown.find((term) => term.word === word);
    if (typed?.isInCollection() || typed?.isElsewhere()) continue;
    const passed = trials
      .filter(({ isListed }) => isListed())
      .map(({ candidate, evidence }) => ({
        candidate,
        rank: evidence.findIndex((check) => check()),
      }))
      .filter(({ rank }) => rank >= 0);
    const best = minBy(passed, ({ rank }) => rank);
    if (best) corrections.set(word, best.candidate);
  }
  const chosen = combinations.find((each) =>
    typos.every(({ word }) => each.corrections.get(word) === corrections.get(word)),
  );
  const found = unknown.filter(({ isInCollection }) => isInCollection()).map(({ word }) => word);
  return {
    ...toInterpretation(analysis, corrections, found),
    hasFullMatch: Boolean(chosen?.hasFullMatch()),
  };
}
