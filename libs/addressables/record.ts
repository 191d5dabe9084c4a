import type { ListValues } from '../search/list-query.ts';
import type { Searchable } from '../search/searchable.ts';
import type { Addressable } from './addressable.ts';
import type { PageLink } from './page-links.ts';

/** Raise this when records or their mapping change. Workers then rebuild older indexes. */
export const FORMAT_VERSION = 3;

/** A linked document that a record copies from. It has no date while it is unpublished. */
export interface Use {
  id: string;
  publishedAt?: number;
}

export interface PageRecord {
  /** A venue is no Addressable, and has one here only so that reports can name it. */
  display: Addressable;
  /** As JSON, for each other collection that it is in. */
  displays: Record<string, string>;
  /** What lists filter and rank on. */
  query: Searchable & {
    key: string;
    /** Every id as written and every id merged into, dead ones too. */
    linkedWorks: string[];
    /** A link does not lead straight to a preview, so the link report must look at this page. */
    hasOddLinks: boolean;
    /** It is in the lists of `/all`. */
    listed: boolean;
    /** In lower case. */
    lang?: string;
    publicationTime: number;
    /** For each other collection that lists it. */
    lists: Record<string, ListValues>;
  };
  /** What the record was made from. */
  source: { prismicType: string; publishedAt: number; uses: Use[]; links: PageLink[] };
}

/** Stays where a page was, so that a slow job cannot write the page back. */
export interface Tombstone {
  deleted: true;
  source: { publishedAt: number };
}

/** `syncedAt` is when Prismic was last read for it. */
export type StoredRecord = (PageRecord | Tombstone) & { syncedAt: number };

/** A record that was edited by hand may be neither a page nor a tombstone. */
export function isPage(record: StoredRecord | undefined): record is PageRecord & StoredRecord {
  const { display, query, source } = (record ?? {}) as Partial<PageRecord>;
  return Boolean(display?.linkedWorks && query && source?.links && source.uses);
}

export function isTombstone(record: StoredRecord): boolean {
  return 'deleted' in record;
}

/** A record without its search text. */
export interface Summary {
  key: string;
  display?: Partial<Addressable>;
  source?: Partial<PageRecord['source']>;
  query?: Partial<Pick<PageRecord['query'], 'linkedWorks'>>;
}
