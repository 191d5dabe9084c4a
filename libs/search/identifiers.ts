// Codes such as ISBNs and shelfmarks, which people punctuate in different ways.

/** Starts at the first separator, since most words have none. Group 1 is the part before it. */
const PUNCTUATED =
  /[-‐‑–./_](?<=(?<![a-z0-9])([a-z0-9]{1,32}).)[a-z0-9]+(?:[-‐‑–./_][a-z0-9]+){0,15}/gi;
/** Groups of digits with single spaces, and an ISBN's final X. */
const SPACED_DIGITS = /\b\d{1,12}(?: \d{1,12}){1,8}(?: ?x)?\b/gi;

/** A shorter number, such as 3.5 or 1914-18, means something else without its punctuation. */
const IDENTIFIER = /^(?:\d{7,40}|(?=.*\d)(?=.*[a-z])[a-z0-9]{4,40})$/i;

const removePunctuation = (text: string) => text.replace(/[^a-z0-9]/gi, '');

/** Whether `word`, which has no punctuation, is long enough to be a code. */
export const isIdentifier = (word: string): boolean => word.length <= 40 && IDENTIFIER.test(word);

/** Each punctuated or spaced identifier in `text`, as one word. */
export function findIdentifiers(text: string): string[] {
  return [...text.matchAll(PUNCTUATED), ...text.matchAll(SPACED_DIGITS)]
    .map(([rest, first = '']) => removePunctuation(first + rest))
    .filter(isIdentifier);
}

/** Hyphenates spaced identifiers, so that a query parser reads each as one group of words. */
export function hyphenateIdentifiers(text: string): string {
  return text.replace(SPACED_DIGITS, (digits) =>
    isIdentifier(removePunctuation(digits)) ? digits.replaceAll(' ', '-') : digits,
  );
}
