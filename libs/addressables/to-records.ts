import { omitBy } from 'es-toolkit';
import type { Content } from '../collections/collection.ts';
import { toListValues } from '../collections/fields.ts';
import { createFollower, idsMissingOn, type WholeDocuments } from '../content/linked-documents.ts';
import { PermanentError } from '../errors.ts';
import {
  toFields,
  toText,
  parseTime,
  toTimestamp,
  type Fields,
  type PrismicDocument,
} from '../prismic/document.ts';
import { toSearchable } from '../search/searchable.ts';
import type { WorkLinkRules } from '../works/work-link.ts';
import type { Addressable } from './addressable.ts';
import type { ContentType, ContentTypes, FieldSelector } from './content-type.ts';
import { toKey } from './keys.ts';
import { readOwnContent, type ContentRules } from './own-content.ts';
import { extractPageLinks } from './page-links.ts';
import type { PageRecord } from './record.ts';

/** The part of a site's configuration that decides a document's records. */
export interface RecordRules {
  contentTypes: ContentTypes;
  /** The collections that keep a display and fields of their own in a record. */
  contents: (Content & { name: string })[];
  contentRules: ContentRules;
  workLinks: WorkLinkRules;
}

const getContents = ({ contents }: RecordRules, type: string) =>
  contents.filter(({ prismicTypes }) => prismicTypes.includes(type));

/** The linked documents that `toRecords` needs whole, beyond `whole`. They may lead on to more. */
export function listMissingIds(
  { type, data }: PrismicDocument,
  whole: WholeDocuments,
  rules: RecordRules,
): string[] {
  const declarations = [rules.contentTypes.get(type), ...getContents(rules, type)];
  return idsMissingOn(
    declarations.flatMap((declaration) => declaration?.fetchWhole ?? []),
    data,
    whole,
  );
}

/** A document's records, as yet without previews. A type that is in no collection has none. */
export function toRecords(
  document: PrismicDocument,
  whole: WholeDocuments,
  rules: RecordRules,
): PageRecord[] {
  const { contentRules, workLinks } = rules;
  const contents = getContents(rules, document.type);
  const addressable = rules.contentTypes.get(document.type);
  if (!addressable && !contents[0]) return [];
  const type: ContentType = addressable ?? { label: document.type };
  const publishedAt = parseTime(document.last_publication_date);
  if (publishedAt === undefined) throw new PermanentError('It has no last_publication_date.');

  const data = toFields(document.data);
  const fragments = addressable ? readOwnContent(data, contentRules) : [];
  const { follow, uses } = createFollower(whole);
  const isDelisted = Array.isArray(document.tags) && document.tags.includes('delist');

  const displays: PageRecord['displays'] = {};
  const lists: PageRecord['query']['lists'] = {};
  const entries = contents.map((content) => {
    const entry = content.toEntry({ document, data, follow });
    displays[content.name] = JSON.stringify(entry.display);
    if (content.listsDelisted || !isDelisted)
      lists[content.name] = toListValues(content.fields, entry);
    return entry;
  });
  const labels = entries.flatMap((entry) => entry.labels ?? []);
  const otherIds = entries.flatMap((entry) => entry.otherIds ?? []);

  const page = { document, data, follow };
  const select = (selector: FieldSelector | undefined, ...defaultNames: string[]) =>
    typeof selector === 'function'
      ? [selector({ ...document, data })]
      : (selector ? [selector] : defaultNames).map((name) => data[name]);
  const contributors = type.getContributors?.(page) ?? [];
  const common = {
    type: type.label,
    id: document.id,
    uid: toText(document.uid) ?? null,
    lang: toText(document.lang),
    title: select(type.title, 'title', 'meta_title').map(toText).find(Boolean),
    description: toText(select(type.description, 'meta_description')[0]),
    publicationDate:
      toTimestamp(select(type.publicationDate)[0]) ?? toTimestamp(document.first_publication_date),
    image: toImage(select(type.image, 'meta_image')[0]),
    format: type.formatType && (toText(follow(data.format)?.data.title) ?? type.defaultFormat),
  };

  return (type.variants ?? [undefined]).map((variant) => {
    const fields = {
      ...common,
      ...type.display?.(page, variant?.name),
    };
    const display: Addressable = withoutAbsent({
      ...fields,
      title: fields.title ?? '',
      linkedWorks: [],
    });
    const othersFields = type.variants?.filter((v) => v !== variant).map((v) => v.ownField) ?? [];
    const own = fragments.filter(({ path }) => !othersFields.some((f) => path.includes(f)));
    const body = own.filter(({ kind }) => kind === 'text').map(({ value }) => value);
    const links = extractPageLinks(own, workLinks, contentRules.urlEndPattern);
    return {
      display,
      displays,
      query: {
        key: toKey(document.id, variant?.name),
        ...toSearchable({ ...display, contributors, body, labels, otherIds }),
        linkedWorks: [],
        hasOddLinks: false,
        listed: addressable !== undefined && !isDelisted,
        ...(display.lang && { lang: display.lang.toLowerCase() }),
        publicationTime: parseTime(display.publicationDate) ?? publishedAt,
        lists,
      },
      source: { prismicType: document.type, publishedAt, uses: uses(), links },
    };
  });
}

/** `value` is an image field or a URL. */
function toImage(value: unknown): Addressable['image'] {
  const { url, alt } = typeof value === 'string' ? { url: value } : toFields(value);
  return typeof url === 'string' && url ? withoutAbsent({ url, alt: toText(alt) }) : undefined;
}

/** Records are compared with stored JSON, which has no undefined. */
function withoutAbsent<T extends object>(value: T): T {
  return omitBy(value as Fields, (field) => field === undefined) as T;
}
