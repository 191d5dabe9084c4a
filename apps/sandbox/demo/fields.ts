import { asHTML, type HTMLRichTextMapSerializer, type RichTextField } from '@prismicio/client';
import { omit } from 'es-toolkit';
import { html } from 'ghtml';
import { toFields, toItems, toText, type Fields } from '../../../libs/prismic/document.ts';
import { parseWorkId } from '../../../libs/works/work-link.ts';
import { WORK_LINKS } from '../../../libs/presets/wellcome/work-links.ts';
import { hrefOfLink, renderLink, toHref, workPath } from './links.ts';
import { renderCredit, renderFigure } from './pictures.ts';

const SERIALIZER: HTMLRichTextMapSerializer = {
  hyperlink: ({ node, children }) => renderLink(hrefOfLink(node.data), children),
  image: ({ node }) => renderFigure(node),
  // The default would put a third party's markup on the page.
  embed: ({ node }) => renderEmbed(node.oembed),
  label: ({ children }) => children,
};

/** Renders by the shape of each field, so that any slice of any content type shows something. */
export function renderFields(fields: Fields): string {
  if (toFields(fields.image).url) {
    const { title, image, caption, ...rest } = fields;
    const figure = renderFigure(image, renderField('caption', caption));
    return renderField('title', title) + figure + renderFields(rest);
  }
  return Object.entries(fields)
    .map(([name, value]) => renderField(name, value))
    .join('');
}

function renderField(name: string, value: unknown): string {
  if (name === 'title') return renderTitle(value);
  if (name === 'tasl') return renderCredit(value);
  if (Array.isArray(value)) {
    const items = toItems(value);
    const isRichText = items.length > 0 && items.every(({ type }) => typeof type === 'string');
    return isRichText ? renderRichText(items) : items.map(renderItem).join('');
  }

  const field = toFields(value);
  if (field.dimensions) return renderFigure(field);
  if (field.embed_url) return renderEmbed(field);
  // A linked document is as likely to be a format or a place as a page.
  const href = field.link_type === 'Document' ? undefined : hrefOfLink(field);
  return renderLinkParagraph(href, toText(field.text) ?? toText(field.name));
}

function renderTitle(value: unknown): string {
  const title = toText(value);
  return title ? html`<h2>${title}</h2>` : '';
}

function renderRichText(blocks: Fields[]): string {
  const filled = blocks.filter(({ text }) => typeof text !== 'string' || text.trim());
  try {
    return asHTML(filled as unknown as RichTextField, { serializer: SERIALIZER });
  } catch {
    return html`<p>${toText(filled)}</p>`;
  }
}

/** One item of a group, or one slice. */
function renderItem(item: Fields): string {
  if (typeof item.slice_type === 'string') return renderSlice(item);
  const linkText = toText(item.linkText);
  if (!linkText) return renderFields(item);
  return renderLinkParagraph(hrefOfLink(item.link ?? item.documentLink), linkText);
}

function renderSlice({ slice_type, primary, items }: Fields): string {
  const fields = toFields(primary);
  const markup =
    slice_type === 'archiveCardList'
      ? renderFields(omit(fields, ['items'])) + renderArchiveCards([fields.items, items])
      : renderFields(fields) + renderField('items', items);
  return markup && html`<div class="slice" data-slice="${slice_type}">!${markup}</div>`;
}

function renderArchiveCards(groups: unknown[]): string {
  const cards = groups.flatMap(toItems).flatMap((item) => {
    const id = parseWorkId(toText(item.id) ?? '', WORK_LINKS);
    if (!id) return [];
    const link = renderLink(workPath(id), html`${toText(item.label) ?? 'See the archive'}`);
    return html`<li>!${link} ${toText(item.archive_description)}</li>`;
  });
  return html`<ul>
    !${cards}
  </ul>`;
}

function renderEmbed(value: unknown): string {
  const { embed_url, title } = toFields(value);
  return renderLinkParagraph(toHref(toText(embed_url) ?? ''), toText(title));
}

function renderLinkParagraph(href: string | undefined, text = 'Find out more'): string {
  return href ? html`<p>!${renderLink(href, html`${text}`)}</p>` : '';
}
