import { maxBy, minBy } from 'es-toolkit';
import {
  toFields,
  followEach,
  toItems,
  toText,
  parseTime,
  toTimestamp,
  type Addressable,
  type ContentType,
  type Fields,
  type Page,
} from '../../config/index.ts';
import { getPromo, getPromoImage } from './promo.ts';

function getContributors({ data, follow }: Page): string[] {
  return followEach(data.contributors, 'contributor', follow).flatMap(
    (contributor) => toText(contributor.data.name) ?? [],
  );
}

const COMMON: Partial<ContentType> = {
  title: 'title',
  description: ({ data }) => getPromo(toFields(data)).caption,
  image: ({ data }) => getPromoImage(toFields(data)),
  publicationDate: ({ data }) =>
    toTimestamp(toFields(data).publishDate) ?? toFields(data).datePublished,
  getContributors,
  linkedFields: ['people.name', 'organisations.name'],
};

const article: ContentType = {
  label: 'Article',
  formatType: 'article-formats',
  defaultFormat: 'Article',
};

export const CONTENT_TYPES: ReadonlyMap<string, ContentType> = new Map(
  Object.entries<ContentType>({
    articles: article,
    webcomics: { ...article, alsoAnswersTo: 'articles' },
    books: {
      label: 'Book',
      fieldNames: ['contributors'],
      display: (page) => ({
        title: join([toText(page.data.title), toText(page.data.subtitle)], ': '),
        contributors: join(getContributors(page), ', '),
      }),
    },
    events: {
      label: 'Event',
      fieldNames: ['times'],
      formatType: 'event-formats',
      display: ({ data }) => ({ times: spanOf(toItems(data.times)) }),
    },
    exhibitions: {
      label: 'Exhibition',
      fieldNames: ['dates'],
      formatType: 'exhibition-formats',
      defaultFormat: 'Exhibition',
      display: ({ data }) => ({
        dates: { start: toTimestamp(data.start) ?? null, end: toTimestamp(data.end) ?? null },
      }),
    },
    'exhibition-texts': {
      label: 'Exhibition text',
      fetchWhole: ['related_exhibition'],
      display: (page) => namedAfterExhibition(page, 'exhibition text'),
    },
    'exhibition-highlight-tours': {
      label: 'Exhibition highlight tour',
      fieldNames: ['highlightTourType'],
      fetchWhole: ['related_exhibition'],
      variants: [
        { name: 'audio', ownField: 'transcript' },
        { name: 'bsl', ownField: 'subtitles' },
      ],
      display: (page, variant) => ({
        ...namedAfterExhibition(
          page,
          variant === 'bsl' ? 'British Sign Language tour' : 'audio highlight tour',
        ),
        highlightTourType: variant,
      }),
    },
    pages: {
      label: 'Page',
      fieldNames: ['tags'],
      display: ({ document }) => ({ tags: document.tags ?? [] }),
    },
    projects: { label: 'Project', formatType: 'project-formats' },
    guides: { label: 'Guide', formatType: 'guide-formats' },
    seasons: { label: 'Season' },
    'visual-stories': { label: 'Visual story' },
  }).map(([name, type]) => [name, { ...COMMON, ...type }]),
);

function join(parts: (string | undefined)[], separator: string): string | undefined {
  return parts.filter(Boolean).join(separator) || undefined;
}

function namedAfterExhibition(page: Page, suffix: string): Partial<Addressable> {
  const exhibition = page.follow(page.data.related_exhibition)?.data ?? {};
  return {
    title: join([toText(exhibition.title) ?? toText(page.data.title), suffix], ' '),
    description: toText(page.data.intro_text) ?? toText(getPromo(exhibition).caption),
  };
}

/** The website needs both ends, so a row that lacks one does not count. */
function spanOf(rows: Fields[]): Addressable['times'] {
  const spans = rows.flatMap((row) => {
    const [start, end] = [parseTime(row.startDateTime), parseTime(row.endDateTime)];
    return start === undefined || end === undefined ? [] : { start, end };
  });
  const [first, last] = [minBy(spans, ({ start }) => start), maxBy(spans, ({ end }) => end)];
  if (!first || !last) return undefined;
  return { start: new Date(first.start).toISOString(), end: new Date(last.end).toISOString() };
}
