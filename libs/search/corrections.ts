import { range, sortBy, uniqBy } from 'es-toolkit';
import { toWords } from './search-text.ts';
import type { Vocabulary } from './vocabulary.ts';
import { isEnglishWord, isStopWord } from './word-forms.ts';

/** A number is never a typo. */
const CORRECTABLE = /^(?=[\p{L}\p{M}]+$)[^\u{10000}-\u{10ffff}]{3,30}$/u;
const TYPED_WORD = /[\p{L}\p{N}\p{M}\p{Cf}]+(?:['’]\p{L}+)*/gu;
/** Most shorter words are one edit from many others, so they are only completed. */
const MIN_LENGTH_FOR_EDIT = 4;
const MIN_LENGTH_FOR_TWO_EDITS = 8;
const MAX_COMPLETIONS = 3;

/** The lowest cost is the likeliest. */
const COST = {
  splitFirstLetter: 0.5,
  completion: 0.9,
  edit: 1,
  completionInQuestion: 1.1,
  split: 1.5,
  twoEdits: 2,
};

export interface Candidate {
  /** One word, or two for a word that should be split. */
  text: string;
  /** For a completion, the word as typed. */
  prefix?: string;
  /** The typed word is English, so it is replaced only if that makes a phrase with its neighbours. */
  needsPhrase: boolean;
}

export const isCorrectable = (word: string): boolean => CORRECTABLE.test(word);

function findSplits(word: string, vocabulary: Vocabulary) {
  return range(1, word.length - 1).flatMap((index) => {
    const parts = [word.slice(0, index), word.slice(index)];
    if (!parts.every((part) => vocabulary.has(part))) return [];
    const isLikely = index === 1 && !parts.some(isStopWord);
    return { text: parts.join(' '), cost: isLikely ? COST.splitFirstLetter : COST.split };
  });
}

function findRespellings(word: string, vocabulary: Vocabulary, hasCompletions: boolean) {
  if (word.length < MIN_LENGTH_FOR_EDIT) return [];
  const near = vocabulary.findSimilar(word, 1);
  const triesFar = near.length === 0 && !hasCompletions && word.length >= MIN_LENGTH_FOR_TWO_EDITS;
  const far = triesFar ? vocabulary.findSimilar(word, 2) : [];
  return [
    ...near.map((text) => ({ text, cost: COST.edit })),
    ...far.map((text) => ({ text, cost: COST.twoEdits })),
    ...findSplits(word, vocabulary),
  ];
}

/** The replacements for an unknown `word`, likeliest first. */
export function findCandidates(
  word: string,
  vocabulary: Vocabulary,
  isLikelyUnfinished: boolean,
): Candidate[] {
  const completions = vocabulary
    .findCompletions(word)
    .slice(0, MAX_COMPLETIONS)
    .map((text) => ({
      text,
      cost: isLikelyUnfinished ? COST.completion : COST.completionInQuestion,
    }));
  const found = [...completions, ...findRespellings(word, vocabulary, completions.length > 0)];
  return uniqBy(sortBy(found, ['cost']), ({ text }) => text).map(({ text, cost }) => ({
    text,
    prefix: text.startsWith(word) ? word : undefined,
    needsPhrase: cost >= COST.edit && isEnglishWord(word),
  }));
}

/** The query `text` with these words replaced, and everything else as it was typed. */
export function applyCorrections(
  text: string,
  corrections: ReadonlyMap<string, Candidate>,
): string {
  if (corrections.size === 0) return text;
  return text.replace(TYPED_WORD, (typed) => {
    const words = toWords(typed);
    const isChanged = words.some((word) => corrections.has(word));
    return isChanged ? words.map((word) => corrections.get(word)?.text ?? word).join(' ') : typed;
  });
}
