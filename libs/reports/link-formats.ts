import { stringify } from 'csv-stringify/sync';
import type { LinkReport } from './links.ts';

/** Programs read these by position, so a new column goes last. */
export const COLUMNS = {
  pageTitle: 'Page',
  pageType: 'Type',
  pageId: 'Prismic id',
  where: 'Where',
  url: 'Link',
  problem: 'Problem',
  advice: 'What to do',
  changeTo: 'Change it to',
  words: 'Linked words',
  editUrl: 'Edit in Prismic',
};
const KEYS = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];

/** The mark makes Excel read UTF-8, and no cell can start a formula. */
export function linksToCsv({ links, unchecked }: LinkReport): string {
  const rows = [...links, ...unchecked].map((link) => KEYS.map((key) => link[key]?.trim()));
  return stringify([Object.values(COLUMNS), ...rows], {
    bom: true,
    escape_formulas: true,
    // Some spreadsheets split on semicolons, which would let a formula start in mid-cell.
    quoted: true,
    record_delimiter: 'windows',
  });
}

export function describeCounts({ links, unchecked }: LinkReport): string {
  const count = ({ length }: unknown[]) => (length === 1 ? '1 link' : `${length} links`);
  const bad = `${count(links)} ${links.length === 1 ? 'needs' : 'need'} attention.`;
  if (unchecked.length === 0) return links.length > 0 ? bad : 'No link to a Work needs attention.';
  const unknown = `${count(unchecked)} could not be checked, since the catalogue has not answered.`;
  return links.length > 0 ? `${bad} ${unknown}` : unknown;
}
