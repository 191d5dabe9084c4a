import { html } from 'ghtml';
import { CONTENT_TYPES } from '../../../libs/presets/wellcome/content-types.ts';
import { toFields } from '../../../libs/prismic/document.ts';
import { parseWorkLink } from '../../../libs/works/work-link.ts';
import { WORK_LINKS } from '../../../libs/presets/wellcome/work-links.ts';

export function workPath(id: string): string {
  return `/works/${encodeURIComponent(id)}`;
}

export function pagePath(id: string, tourType?: string): string {
  return `/pages/${encodeURIComponent(id)}${tourType ? `/${tourType}` : ''}`;
}

/** Where a written URL leads on this site. A Work link keeps its id and whatever follows it. */
export function toHref(written: string): string | undefined {
  const url = written.trim();
  const id = parseWorkLink(url, WORK_LINKS)?.id;
  // A safelink has no plain `/works/` in it, so it loses its suffix with its wrapper.
  if (id) return workPath(id) + (/\/works\/\w{8}([/?#].*)/i.exec(url)?.[1] ?? '');
  return /^(https?:\/\/|mailto:|tel:|#)/i.test(url) ? url : undefined;
}

/** The target of a Link field or of a hyperlink span. */
export function hrefOfLink(value: unknown): string | undefined {
  const { link_type, id, url, type } = toFields(value);
  if (link_type === 'Document') {
    return CONTENT_TYPES.has(String(type)) ? pagePath(String(id)) : undefined;
  }
  return link_type && typeof url === 'string' ? toHref(url) : undefined;
}

/** Wraps markup in a link, if there is anywhere to go. */
export function renderLink(href: string | undefined, markup: string): string {
  return href && markup.trim() ? html`<a href="${href}">!${markup}</a>` : markup;
}
