import { uniq } from 'es-toolkit';
import type { LinkedWork } from '../works/linked-work.ts';
import { toSearchText } from './search-text.ts';

/** What a page is found by, as its editors wrote it. */
export interface PageText {
  id: string;
  uid: string | null;
  type: string;
  format?: string;
  title?: string;
  contributors: string[];
  description?: string;
  body: string[];
  /** Such as its series and audiences. They count nearly as much as the title. */
  labels?: string[];
  /** Further ids that find it when typed exactly, such as its series'. */
  otherIds?: string[];
}

/** The part of a record that searches read. Its prose has been through `toSearchText`. */
export interface Searchable {
  /** The id and uid, for an exact search. */
  names: string[];
  type: string;
  format: string;
  title: string;
  contributors: string;
  description: string;
  body: string;
  /** The titles and main contributors of the Works that it links to. It comes with their previews. */
  works?: string;
}

export function toSearchable(page: PageText): Searchable {
  return {
    names: uniq([page.id, page.uid?.toLowerCase() ?? page.id, ...(page.otherIds ?? [])]),
    type: page.type,
    format: toSearchText(page.format ?? ''),
    title: toSearchText(page.title ?? ''),
    contributors: toSearchText([...page.contributors, ...(page.labels ?? [])].join(', ')),
    description: toSearchText(page.description ?? ''),
    body: toSearchText(page.body.join('\n')),
  };
}

export function toWorksText(works: LinkedWork[]): string {
  return toSearchText(works.flatMap((work) => [work.title, work.mainContributor]).join(' '));
}
