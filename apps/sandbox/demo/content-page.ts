import { omit } from 'es-toolkit';
import { html } from 'ghtml';
import { CONTENT_TYPES } from '../../../libs/presets/wellcome/content-types.ts';
import { getPromo } from '../../../libs/presets/wellcome/promo.ts';
import { toEvent } from '../../../libs/presets/wellcome/events/to-event.ts';
import type { Inputs } from '../../../libs/content/build-records.ts';
import { createFollower } from '../../../libs/content/linked-documents.ts';
import {
  toFields,
  toItems,
  toText,
  type Fields,
  type PrismicDocument,
} from '../../../libs/prismic/document.ts';
import { DEFAULT_SITE } from '../site.ts';
import { describeDate } from './dates.ts';
import { renderEventDetails, renderSchedule } from './event-details.ts';
import { renderFields } from './fields.ts';
import type { Page } from './layout.ts';
import { renderImage } from './pictures.ts';

// These describe the page to other pages, or are in its header already.
const NOT_IN_BODY = [
  ...(DEFAULT_SITE.contentRules.ignoredFields ?? []),
  'title',
  'subtitle',
  'shortTitle',
  'contributorsTitle',
  'statusOverride',
];

/** Returns nothing for a document that is not a page, such as a person or a format. */
export function renderContentPage({ document, whole }: Inputs, tour?: string): Page | undefined {
  const type = CONTENT_TYPES.get(document.type);
  if (!type) return undefined;

  const data = toFields(document.data);
  const { follow } = createFollower(whole);
  const isEvent = ['events', 'exhibitions'].includes(document.type);
  const event = isEvent ? toEvent({ document, data, follow }).display : undefined;
  const variant = (type.variants?.find(({ name }) => name === tour) ?? type.variants?.[0])?.name;
  const { title = toText(data.title) ?? 'Untitled' } =
    type.display?.({ document, data, follow }, variant) ?? {};
  const format = toText(follow(data.format)?.data.title);
  const promo = getPromo(data);
  const hero = toFields(promo.image);

  const pageId = variant ? `${document.id}.${document.type}.${variant}` : document.id;
  const hasRecap = type.label === 'Article' && format?.toLowerCase() !== 'in pictures';
  const body =
    renderFields(omit(variant ? withOneTranscript(data, variant) : data, NOT_IN_BODY)) ||
    html`<p>${toText(promo.caption)}</p>`;

  // `no-cache` lets a change made on a Work's page show at the next visit, not ten seconds later.
  const main = html`<linked-works page-id="${pageId}" cache="no-cache">
    <article>
      <header class="story-header">
        <div>
          <p class="kicker">${format ?? type.label}</p>
          <h1>${title}</h1>
          <p class="byline">${describeByline(document, !isEvent)}</p>
          !${event ? renderEventDetails(event) : ''}
        </div>
        !${renderImage(hero.url, toText(hero.alt))}
      </header>
      <div class="prose">!${nestHeadings(body)} !${event ? renderSchedule(event) : ''}</div>
    </article>
    !${hasRecap ? html`<linked-works-recap work-url="/works/{id}"></linked-works-recap>` : ''}
  </linked-works>`;
  return { title, main };
}

function describeByline(
  { data, first_publication_date }: PrismicDocument,
  hasDate: boolean,
): string {
  const { contributors, publishDate, datePublished } = toFields(data);
  const names = toItems(contributors).map(({ contributor }) =>
    toText(toFields(toFields(contributor).data).name),
  );
  const date = hasDate && describeDate(publishDate ?? datePublished ?? first_publication_date);
  return [names.filter(Boolean).join(', '), date].filter(Boolean).join(' · ');
}

/** One document holds both tours: the audio with its transcripts, and the BSL with its subtitles. */
function withOneTranscript(data: Fields, tour: string): Fields {
  const otherTour =
    tour === 'bsl' ? ['audio_with_description', 'transcript'] : ['bsl_video', 'subtitles'];
  const slices = toItems(data.slices).map((slice) => ({
    ...slice,
    primary: omit(toFields(slice.primary), otherTour),
  }));
  return { ...data, slices };
}

/** Editors pick heading levels by eye. Under the page's h1, none may skip a level. */
function nestHeadings(markup: string): string {
  let level = 1;
  return markup.replace(/<(\/?)h([1-6])\b/g, (_tag, slash: string, written: string) => {
    if (!slash) level = Math.max(2, Math.min(Number(written), level + 1));
    return `<${slash}h${level}`;
  });
}
