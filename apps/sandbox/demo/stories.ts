import type { Article } from '../../../libs/presets/wellcome/articles/article.ts';
import { describeDate } from './dates.ts';
import { getChoices } from './facets.ts';
import type { Section } from './filtered-page.ts';
import { pagePath } from './links.ts';

const HEADINGS = { format: 'Format', 'contributors.contributor': 'By', series: 'Series' };

export const STORIES: Section<Article> = {
  path: '/stories',
  title: 'Stories',
  intro: 'Essays, pictures and comics about the things in our care.',
  collection: 'articles',
  nouns: ['story', 'stories'],
  aggregations: Object.keys(HEADINGS),
  toGroups: (aggregations) =>
    Object.entries(HEADINGS).map(([name, heading]) => ({
      name,
      heading,
      choices: getChoices(aggregations, name),
    })),
  toTile: ({ id, image, format, seriesTitle, title, caption, publicationDate }) => ({
    href: pagePath(id),
    imageUrl: image?.square?.url ?? image?.url,
    kicker: [format.label, seriesTitle].filter(Boolean).join(' · '),
    title,
    text: caption,
    when: describeDate(publicationDate),
  }),
};
