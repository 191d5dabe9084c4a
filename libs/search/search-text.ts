import { deburr, difference } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { findIdentifiers } from './identifiers.ts';

/** With the accents that people type for one, and the marks of Qurʾān and Hawaiʻi. */
const APOSTROPHE = "['‘’＇`´′ʹʻʼʽʾʿ]";
const POSSESSIVE = String.raw`(?<=\S${APOSTROPHE})[sS](?![\w\u00c0-\u1fff])`;
/** As in l’anatomie and d’Arc, where the word that follows must be found by itself. */
const ELISION = String.raw`(?<=\b[dlDL]${APOSTROPHE})`;
/** Each character that is no plain letter, digit or space. The `u` flag would be slow. */
const TO_FOLD = new RegExp(
  String.raw`[\ud800-\udbff][\udc00-\udfff]|[^a-z A-Z0-9](?:${POSSESSIVE}|(${ELISION})|)`,
  'g',
);
/** Accents and optional vowel points. Indic and Thai vowel signs and kana voicing marks are letters. */
const ACCENT = String.raw`(?![\u3099\u309a])(?=\p{M})[\p{sc=Zinh}\p{sc=Cyrl}\p{sc=Hebr}\p{sc=Arab}\p{sc=Syrc}]`;
const TO_DROP = new RegExp(String.raw`${APOSTROPHE}[sS]?|${ACCENT}|\p{Cf}`, 'gu');
/** These decompose to a letter and an accent, but are separate letters of their alphabets. */
const DISTINCT_LETTER = /^[йїў]$/i;
/** Their voicing marks compose only in the full-width form. */
const HALF_WIDTH_KANA = /[\uff66-\uff9f]+/g;

/** The signs in F#, B♭ and C++, and the word that each is indexed as. */
const SYMBOL_WORDS = new Map([
  ['#', '♯'],
  ['♯', '♯'],
  ['♭', '♭'],
  ['+', '✚'],
]);
export const SYMBOLS: ReadonlySet<string> = new Set(SYMBOL_WORDS.values());
const SUFFIX_SYMBOL = /[#♯♭+](?<=[a-z0-9][#♯♭+]{1,3})(?![a-z0-9]{2})/gi;
/** These put no spaces between words, so each character counts as one, and a word as a phrase. */
const UNSPACED =
  /[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]/gu;

/** The stops of N.H.S. and J. R. R., and the comma of 10,000. */
const INNER_MARK =
  /\.(?<=(?:^|[^\w\u00c0-\u1fff'’])[a-z]\.)(?: (?=[a-z]\.)|(?=[a-z](?![\w\u00c0-\u1fff])))|,(?<=\d,)(?=\d{3}(?!\d))/gi;
/** What stands between the parts of X-ray. */
const JOINER = /^[-‐‑–－]$/;
/** The two parts around a joiner, unless it stands between digits, as in 1914-18. */
const PARTS = /-(?<=([^ -]+)-)(?!(?<=\d-)\d)(?=([^ -]+))/g;

function foldCharacter(found: string): string {
  if (JOINER.test(found)) return '-';
  if (SYMBOLS.has(found) || DISTINCT_LETTER.test(found)) return found.toLowerCase();
  if (found.normalize('NFKD') === '&') return ' and ';
  // A sign such as ™ spells no letters.
  const parts = found.replace(TO_DROP, '').replace(/\p{S}/u, ' ').normalize('NFKD');
  // Through upper case, since ς and σ are one letter, and the stores do not agree on that.
  const letters = deburr(parts.replace(TO_DROP, '').toUpperCase().toLowerCase()).normalize('NFC');
  return letters.replace(/[^\p{L}\p{N}\p{M}]/gu, ' ').replace(UNSPACED, ' $& ');
}

/** Bounded, since a query may hold any of a million code points. */
export const foldedCharacters = new LRUCache<string, string>({
  max: 10_000,
  memoMethod: foldCharacter,
});

/** Leaves only letters, digits, `SYMBOLS`, spaces and hyphens, so that both stores see the same words. */
function toFolded(text: string): string {
  return text
    .replace(HALF_WIDTH_KANA, (kana) => kana.normalize('NFKC'))
    .normalize('NFC')
    .replace(SUFFIX_SYMBOL, (sign) => ` ${SYMBOL_WORDS.get(sign)} `)
    .replace(INNER_MARK, '')
    .replace(TO_FOLD, (found, elision?: string) =>
      elision === undefined ? foldedCharacters.memo(found) : ' ',
    );
}

/**
 * Text as it is stored: folded, with each hyphenated pair and identifier in place as its parts and
 * at the end as one word. The stores themselves fold A to Z, and English endings.
 */
export function toSearchText(text: string): string {
  const folded = toFolded(text);
  const pairs = Array.from(folded.matchAll(PARTS), ([, left, right]) => `${left}${right}`);
  const words = [
    folded.replaceAll('-', ' '),
    ...pairs,
    ...difference(findIdentifiers(text), pairs),
  ];
  // Otherwise V8 keeps two bytes a character if `text` had any character outside Latin-1.
  return Buffer.from(words.join(' ')).toString();
}

export function toWords(text: string): string[] {
  return toFolded(text).toLowerCase().split(/[ -]/).filter(Boolean);
}
