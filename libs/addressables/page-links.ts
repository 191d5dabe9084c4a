import { compact, memoize, trimEnd, uniq } from 'es-toolkit';
import { PermanentError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import {
  parseWorkLink,
  parseWorkReference,
  type WorkLink,
  type WorkLinkRules,
} from '../works/work-link.ts';
import type { Fragment } from './own-content.ts';

/** One link to a Work, as an editor wrote it. */
export interface PageLink extends WorkLink {
  url: string;
  /** The path to its field, such as `body #2 > text > text #4`. */
  where: string;
  /** The linked words, or the title in a credit. Records of format 1 lack this and `heading`. */
  words?: string;
  heading?: string;
}

/** Enough to find the place, and a page may have thousands of links under one long heading. */
const LABEL_CHARACTERS = 100;

const HALF_A_CHARACTER = /\p{Surrogate}/gu;
const SENTENCE_PUNCTUATION = [...".,;:!?…'’"];
/** A credit is free text between bars, so a URL may touch a label, brackets or the next sentence. */
const URL_SEPARATORS = [
  /[\s|<>(["“”‘]+|[)\]](?!\/)/,
  /(?<![=/])(?=https?:\/\/)/,
  /:(?![/\d])(?<=(?:^|\s|\|)[^\s/]{1,30}:)/,
];
const getUrlSeparator = memoize(
  (urlEndPattern: RegExp | undefined) =>
    new RegExp(
      compact([...URL_SEPARATORS, urlEndPattern])
        .map(({ source }) => source)
        .join('|'),
      'i',
    ),
);

export function extractPageLinks(
  fragments: Fragment[],
  rules: WorkLinkRules,
  urlEndPattern?: RegExp,
): PageLink[] {
  const links: PageLink[] = [];
  for (const { kind, value, path, words, heading } of fragments) {
    if (kind === 'text') continue;
    for (const url of kind === 'credit' ? splitCredit(value, urlEndPattern) : [value]) {
      const link = kind === 'work-id' ? toCardLink(url, rules) : parseWorkLink(url, rules);
      if (!link) continue;
      const where = describe(path) + (kind === 'credit' ? ' (credit)' : '');
      const labels = {
        ...toLabel('words', kind === 'credit' ? titleIn(value, url) : words),
        ...toLabel('heading', heading),
      };
      if (links.push({ ...link, url, where, ...labels }) > LIMITS.linksPerPage) {
        throw new PermanentError(`It has over ${LIMITS.linksPerPage} links to Works.`);
      }
    }
  }
  return links;
}

/** The distinct Work ids, in order of first appearance. */
export function listWorkIds(links: PageLink[]): string[] {
  return uniq(compact(links.map(({ id }) => id)));
}

function toCardLink(value: string, rules: WorkLinkRules): WorkLink {
  const id = parseWorkReference(value, rules);
  return id ? { id } : {};
}

function toLabel(name: 'words' | 'heading', text = ''): Partial<PageLink> {
  const isLong = text.length > LABEL_CHARACTERS;
  const label = text.slice(0, LABEL_CHARACTERS).replace(HALF_A_CHARACTER, '').trim();
  return label ? { [name]: isLong ? `${label}…` : label } : {};
}

/** A credit is `title | author | source | link | licence`. */
function titleIn(credit: string, url: string): string | undefined {
  const [title] = credit.split('|', 1);
  return title?.includes(url) ? undefined : title;
}

/** Returns the words of `credit` that could be URLs. */
function splitCredit(credit: string, urlEndPattern: RegExp | undefined): string[] {
  if (!credit.includes('/')) return [];
  return credit
    .split(getUrlSeparator(urlEndPattern))
    .filter((word) => word.includes('/'))
    .map((word) => trimEnd(word.replace(/^'/, ''), SENTENCE_PUNCTUATION));
}

function describe(path: readonly string[]): string {
  return path.join(' > ').replaceAll(' > #', ' #');
}
