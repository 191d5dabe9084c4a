import {
  toFields,
  isFields,
  type Fields,
  type PrismicDocument,
} from '../../libs/prismic/document.ts';
import type { Snapshot } from './content.ts';

const DATE_PATHS = ['document.first_publication_date', 'document.last_publication_date'];

function valueAt(document: PrismicDocument, path: string): unknown {
  const [scope, name = '', field] = path.split('.');
  if (scope === 'my' && field === 'uid') return document.type === name ? document.uid : undefined;
  return document[name as keyof PrismicDocument];
}

function toPredicate(q: string): (document: PrismicDocument) => boolean {
  const [, name, path = '', json = ''] = /^\[\[([\w.]+)\(([\w.-]+), ?(.*)\)\]\]$/.exec(q) ?? [];
  const isKnownPath = /^(document\.(id|type|tags)|my\.[\w-]+\.uid)$/.test(path);
  if (!isKnownPath || !['at', 'any', 'in'].includes(name ?? '')) {
    throw new Error(`The sandbox cannot run the predicate ${q}`);
  }
  const requested = new Set([JSON.parse(json) as unknown].flat());
  return (document) => {
    const value = valueAt(document, path);
    return Array.isArray(value) ? value.some((tag) => requested.has(tag)) : requested.has(value);
  };
}

/** The documents that match every predicate, in the order asked for. */
export function selectDocuments(
  snapshot: Snapshot,
  { predicates, orderings, lang }: { predicates: string[]; orderings: string; lang: string },
): PrismicDocument[] {
  const tests = predicates.map(toPredicate);
  const found = [...snapshot.values()].filter(
    (document) =>
      tests.every((test) => test(document)) &&
      (lang === '*' || (document.lang ?? 'en-gb') === lang),
  );
  for (const ordering of orderings.replace(/[[\]]/g, '').split(',').filter(Boolean).reverse()) {
    const [path = '', direction] = ordering.trim().split(' ');
    if (!DATE_PATHS.includes(path)) throw new Error(`The sandbox cannot order by ${path}`);
    const field = path.replace('document.', '') as 'first_publication_date';
    const sign = direction === 'desc' ? -1 : 1;
    found.sort((a, b) => sign * (Number(a[field] > b[field]) - Number(a[field] < b[field])));
  }
  return found;
}

/** A document as the API sends it: its links say what their targets are under this ref. */
export function renderDocument(
  document: PrismicDocument,
  snapshot: Snapshot,
  { fetch, fetchLinks }: { fetch?: string[]; fetchLinks: string[] },
): string {
  const data = fetch ? pickFields(document, fetch) : document.data;
  const envelope = { uid: null, url: null, tags: [], lang: 'en-gb', ...document, data };
  return JSON.stringify(envelope, (_key, value: unknown) =>
    isFields(value) && value.link_type === 'Document' && typeof value.id === 'string'
      ? renderLink(value, snapshot.get(value.id), fetchLinks)
      : value,
  );
}

function pickFields({ type, data }: PrismicDocument, paths: string[]): Fields {
  return Object.fromEntries(
    Object.entries(toFields(data)).filter(([name]) => paths.includes(`${type}.${name}`)),
  );
}

function renderLink(link: Fields, target: PrismicDocument | undefined, paths: string[]): Fields {
  if (!target) return { id: link.id, type: 'broken_type', link_type: 'Document', isBroken: true };
  const { id, type, uid, tags, first_publication_date, last_publication_date } = target;
  const reachable = Object.entries(pickFields(target, paths)).flatMap(([name, value]) => {
    if (!Array.isArray(value)) return toFields(value).link_type ? [] : [[name, value] as const];
    // fetchLinks reaches no group or slice zone, and only the first block of a rich text.
    return 'spans' in toFields(value[0]) ? [[name, value.slice(0, 1)] as const] : [];
  });
  return {
    id,
    type,
    tags: tags ?? [],
    first_publication_date,
    last_publication_date,
    ...(uid && { uid }),
    ...(reachable.length > 0 && { data: Object.fromEntries(reachable) }),
    link_type: 'Document',
    isBroken: false,
  };
}
