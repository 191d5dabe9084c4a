import { Type, type Static } from '../../../config/index.ts';
import { Contributors } from '../contributors.ts';
import { labelSchema, PrismicImage } from '../display-parts.ts';

export const ArticleFormat = labelSchema('ArticleFormat');
export const ArticleSeries = labelSchema('ArticleSeries');

export const Article = Type.Object(
  {
    type: Type.Literal('Article'),
    id: Type.String({ description: 'The Prismic id.' }),
    uid: Type.Optional(Type.String()),
    title: Type.String(),
    caption: Type.Optional(Type.String({ description: 'The promo caption.' })),
    publicationDate: Type.String({
      description: 'As Prismic spells it: 2025-04-24T10:55:24+0000.',
    }),
    format: ArticleFormat,
    contributors: Contributors,
    image: Type.Optional(PrismicImage),
    seriesTitle: Type.Optional(Type.String({ description: 'Of its first series.' })),
  },
  { title: 'Article' },
);
export type Article = Static<typeof Article>;
