import type { Fields, PrismicDocument } from '../../../libs/prismic/document.ts';
import { toPrismicTimestamp } from '../content.ts';

export interface ImageOptions {
  url: string;
  alt?: string;
  /** The credit: `title | author | source | link | licence`. */
  copyright?: string;
  squareUrl?: string;
}

export interface DocumentOptions {
  id: string;
  type: string;
  uid?: string;
  tags?: string[];
  /** The first publication, as any ISO date. */
  published?: string;
  /** The last publication; the first by default. */
  updated?: string;
  data: Fields;
}

const MARKDOWN_LINK = /\[([^\]]*)\]\(([^)]*)\)/g;

export function workUrl(id: string): string {
  return `https://wellcomecollection.org/works/${id}`;
}

/** An ISO date as Prismic spells it: `2024-10-23T14:49:47+0000`. */
export function timestamp(date: string): string {
  return toPrismicTimestamp(Date.parse(date));
}

export function webLink(url: string): Fields {
  return { link_type: 'Web', url };
}

/** The sandbox adds the target's type and data when it serves the link. */
export function documentLink(id: string): Fields {
  return { link_type: 'Document', id };
}

/** Blank lines divide blocks, `## ` starts a heading and `[text](url)` makes a hyperlink span. */
export function richText(markdown: string, type = 'paragraph'): Fields[] {
  return markdown
    .split(/\n\s*\n/)
    .map((source) => source.replace(/\s*\n\s*/g, ' ').trim())
    .filter(Boolean)
    .map((source) =>
      source.startsWith('## ') ? toBlock(source.slice(3), 'heading2') : toBlock(source, type),
    );
}

function toBlock(source: string, type: string): Fields {
  const spans: Fields[] = [];
  // Spans count characters of the finished text, which has lost the markup of earlier links.
  let removed = 0;
  const text = source.replace(MARKDOWN_LINK, (link, label: string, url: string, at: number) => {
    const start = at - removed;
    spans.push({ start, end: start + label.length, type: 'hyperlink', data: webLink(url) });
    removed += link.length - label.length;
    return label;
  });
  return { type, text, spans, direction: 'ltr' };
}

/** A title field. */
export function heading(text: string): Fields[] {
  return richText(text, 'heading1');
}

export function image({ url, alt, copyright, squareUrl = url }: ImageOptions): Fields {
  const described = { alt: alt ?? null, copyright: copyright ?? null };
  return {
    dimensions: { width: 1600, height: 900 },
    ...described,
    url,
    square: { dimensions: { width: 900, height: 900 }, ...described, url: squareUrl },
  };
}

export function slice(type: string, primary: Fields, items: Fields[] = []): Fields {
  return {
    variation: 'default',
    version: 'initial',
    items,
    primary,
    slice_type: type,
    slice_label: null,
  };
}

export function textSlice(markdown: string): Fields {
  return slice('text', { text: richText(markdown) });
}

export function standfirstSlice(markdown: string): Fields {
  return slice('standfirst', { text: richText(markdown) });
}

/** The fields of an `editorialImage` slice, and of each item in a gallery. */
export function captioned(picture: Fields, caption = ''): Fields {
  return { image: picture, caption: richText(caption), hasRoundedCorners: false };
}

export function imageSlice(picture: Fields, caption = ''): Fields {
  return slice('editorialImage', captioned(picture, caption));
}

export function gallerySlice(title: string, items: Fields[]): Fields {
  return slice('editorialImageGallery', { title: heading(title), isFrames: false }, items);
}

/** A `promo` field. Prismic sends an empty image as `{}`. */
export function promo(caption: string, picture: Fields = {}): Fields[] {
  const primary = { caption: richText(caption), image: picture, link: null };
  return [{ primary, items: [], slice_type: 'editorialImage', slice_label: null }];
}

/** A `contributors` group, from the ids of people or organisations. */
export function contributors(...ids: string[]): Fields[] {
  return ids.map((id) => ({
    role: { link_type: 'Any' },
    contributor: documentLink(id),
    description: [],
  }));
}

/** A group whose rows each have one link, in `field`. */
export function rows(field: string, ...ids: string[]): Fields[] {
  return ids.map((id) => ({ [field]: documentLink(id) }));
}

export function prismicDocument(options: DocumentOptions): PrismicDocument {
  const { id, type, uid, tags = [], published = '2024-10-23T14:49:47Z', data } = options;
  return {
    id,
    uid: uid ?? null,
    type,
    tags,
    lang: 'en-gb',
    first_publication_date: timestamp(published),
    last_publication_date: timestamp(options.updated ?? published),
    data,
  };
}
