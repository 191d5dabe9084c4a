import type { Follow } from '../content/linked-documents.ts';
import type { Fields, PrismicDocument } from '../prismic/document.ts';
import type { Addressable, TypeFieldName } from './addressable.ts';
import type { VariantName } from './keys.ts';

/** What a content type can read. Whatever it reads through `follow` is kept current. */
export interface Page {
  document: PrismicDocument;
  data: Fields;
  follow: Follow;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- A site's own fields have no types.
type SiteDocument = Omit<PrismicDocument, 'data'> & { data: any };

/** A field name, or a function that returns a field's value or plain text. */
export type FieldSelector = string | ((document: SiteDocument) => unknown);

export interface ContentType {
  /** The `type` in responses. */
  label: string;
  title?: FieldSelector;
  description?: FieldSelector;
  image?: FieldSelector;
  /** The default is the first publication date. */
  publicationDate?: FieldSelector;
  /** Names that find the page in a search. */
  getContributors?(page: Page): string[];
  /** The fields that `follow` reads, as `type.field`. Prismic sends them with each link. */
  linkedFields?: string[];
  /** The Prismic type that its `format` field links to. */
  formatType?: string;
  defaultFormat?: string;
  /** Link fields whose whole document is needed, since `fetchLinks` cannot reach slices. */
  fetchWhole?: string[];
  /** Another Prismic type that may end its id. */
  alsoAnswersTo?: string;
  /** One record for each. A variant leaves the others' field out of its search text and links. */
  variants?: { name: VariantName; ownField: string }[];
  /** The type-specific fields that `display` returns, for the OpenAPI document. */
  fieldNames?: TypeFieldName[];
  /** Fields beyond, or in place of, those that all Addressables have. */
  display?(page: Page, variant?: string): Partial<Addressable>;
}

export type ContentTypes = ReadonlyMap<string, ContentType>;

/** Reads a `type` in any letter case, or the Prismic type that it is named after. */
export function parseTypeLabel(contentTypes: ContentTypes, text: string): string | undefined {
  const name = text.trim().toLowerCase();
  const type = contentTypes.get(name);
  if (type && !type.alsoAnswersTo) return type.label;
  return contentTypes.values().find(({ label }) => label.toLowerCase() === name)?.label;
}
