import { html } from 'ghtml';
import { getPromo } from '../../../libs/presets/wellcome/promo.ts';
import { toFields, toText } from '../../../libs/prismic/document.ts';
import { PREVIEW_COOKIE } from '../../../libs/prismic/preview-cookie.ts';
import type { Content } from '../content.ts';
import { renderIntro, renderNotice, renderTiles, type Page } from './layout.ts';

export const END_PREVIEW_COOKIE = `${PREVIEW_COOKIE}=; Path=/; Max-Age=0`;

/** Not HttpOnly, since Prismic's toolbar and our script both read it. */
export function toPreviewCookie(ref: string): string {
  return `${PREVIEW_COOKIE}=${encodeURIComponent(ref)}; Path=/; SameSite=Lax`;
}

/** Where Prismic sends an editor who presses Preview. */
export function previewPath(documentId: string, token: string): string {
  return `/preview?${new URLSearchParams({ token, documentId }).toString()}`;
}

export const PREVIEW_BAR = html`<form class="preview-bar" method="post" action="/preview/end">
  <p>You are in a preview. Readers see only what is published.</p>
  <button>Leave the preview</button>
</form>`;

export const PREVIEW_ENDED = 'The preview has ended, since its draft was published or discarded.';

/** Stands in for the list of documents in Prismic's editor. */
export function renderDraftsPage(content: Content): Page {
  const tiles = [...content.drafts.values()].map(({ ref, document: { id, data } }) => {
    const promo = getPromo(data);
    return {
      href: previewPath(id, ref),
      imageUrl: toText(toFields(promo.image).url),
      kicker: content.documents.has(id) ? 'Edited' : 'Never published',
      title: toText(data.title),
      text: toText(promo.caption),
    };
  });
  const intro = renderIntro(
    'Drafts',
    'Open a draft to preview it as its editor would, with its cards and any bad links marked.',
  );
  const list = tiles.length > 0 ? renderTiles('pages', tiles) : renderNotice('There is no draft.');
  return { title: 'Drafts', main: intro + list };
}
