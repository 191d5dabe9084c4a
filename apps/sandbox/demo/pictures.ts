import { html } from 'ghtml';
import { toFields, toText } from '../../../libs/prismic/document.ts';
import { renderLink, toHref } from './links.ts';

/** The demo works offline, so it shows only the pictures that loopback serves. */
export function renderImage(url: unknown, alt = ''): string {
  const isLocal = typeof url === 'string' && /^http:\/\/127\.0\.0\.1:\d+\//.test(url);
  return isLocal ? html`<img src="${url}" alt="${alt}" />` : '';
}

/** A Prismic image with its credit, then its caption. */
export function renderFigure(value: unknown, captionMarkup = ''): string {
  const { url, alt, copyright } = toFields(value);
  const picture =
    renderImage(url, toText(alt)) ||
    html`<p class="absent">${toText(alt) ?? 'A picture that is not available offline.'}</p>`;
  return html`<figure>
    !${picture}
    <figcaption>!${renderCredit(copyright)}!${captionMarkup}</figcaption>
  </figure>`;
}

/** A credit is free text, or `title | author | source | link | licence`. */
export function renderCredit(value: unknown): string {
  const parts = (toText(value) ?? '').split('|').map((part) => part.trim());
  const href = toHref(trimPunctuation(parts[3] ?? ''));
  const rendered = parts.map((part, index) => {
    if (href && index === 0) return renderLink(href, html`${part || 'Source'}`);
    return href && index === 3 ? '' : renderWithLinks(part);
  });
  const credit = rendered.filter(Boolean).join(' · ');
  return credit && html`<p class="credit">!${credit}</p>`;
}

function renderWithLinks(text: string): string {
  return text
    .split(/([\s(]+)/)
    .map((word) => {
      const url = trimPunctuation(word);
      const href = url.includes('/') ? toHref(url) : undefined;
      return renderLink(href, html`${url}`) + html`${word.slice(url.length)}`;
    })
    .join('');
}

function trimPunctuation(word: string): string {
  return word.replace(/(?<![.,;:!?)\]'"’”])[.,;:!?)\]'"’”]+$/, '');
}
