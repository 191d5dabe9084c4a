import type { FieldName } from './fields.ts';
import type { Predicate } from './predicate.ts';

/** Alternatives. A form with spaces is a phrase, which only a stemmed field can match. */
export type Forms = string[];

export interface MatchTerm {
  forms: Forms;
  /** Every unstemmed word that starts with this matches too, and adds no score. */
  prefix?: string;
  /** Multiplies the term's score. */
  weight?: number;
}

/** Matches a record that has at least `minTerms` of `terms`, each in any of `fields`. */
export interface Match {
  fields: FieldName[];
  terms: MatchTerm[];
  minTerms: number;
}

/** The records that match, and any whose id or uid is one of `names`. */
export interface Selection {
  match: Match;
  names: string[];
}

/** A record that matches gains `points`, and the match's BM25 score times `weight`. */
export interface Boost {
  match: Match;
  points: number;
  weight?: number;
}

/** A search as plain data. A record's score is the BM25 score of `match` plus its `boosts`. */
export interface Search extends Selection {
  boosts: Boost[];
}

/** For a record that `names` selects. It exceeds all other boosts together. */
export const NAME_POINTS = 20_000;

export interface Scope {
  collection: string;
  where: Predicate;
}

/** Asks whether any record in `scope` is selected. */
export interface Probe extends Selection {
  scope: Scope;
}

export interface WordCounts {
  /** Each word, and how many records have it. */
  counts: [word: string, count: number][];
  /** False if the rarest words were omitted. */
  isComplete: boolean;
}

/** The reads of the live index that spelling correction needs. */
export interface WordReads {
  /** Every record that a probe selects is in `superset`, so a store may examine only those. */
  probe(probes: Probe[], superset?: Match): Promise<boolean[]>;
  /** Up to `limit` words of an unstemmed `field`, from the records in `scope` only. */
  countWords(scope: Scope, field: FieldName, limit: number): Promise<WordCounts>;
}

/** Each distinct form with its weight, so that a form that several terms share scores once. */
export function getFormWeights(terms: MatchTerm[]): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { forms, weight = 1 } of terms)
    for (const form of forms) weights.set(form, Math.max(weight, weights.get(form) ?? 0));
  return weights;
}
