import {
  createLabelField,
  LINKED_WORK,
  createTermFilter,
  publishedOn,
  type CollectionConfig,
} from '../../../config/index.ts';
import { Agent } from '../contributors.ts';
import { Article, ArticleFormat, ArticleSeries } from './article.ts';
import { toArticle, type ArticleEntry } from './to-article.ts';

export const ARTICLES: CollectionConfig<ArticleEntry> = {
  name: 'articles',
  schema: Article,
  summary: 'Search and filter articles and webcomics',
  description:
    'In order of relevance with a `query`, and otherwise newest first. Delisted ones are listed.',
  byId: {
    summary: 'One article or webcomic',
    description: 'A Prismic id.',
    example: 'Z-FyfxEAACIAwNl_',
  },
  content: {
    prismicTypes: ['articles', 'webcomics'],
    linkedFields: ['article-formats.title', 'editorial-contributor-roles.title'],
    fetchWhole: ['series.series'],
    wholeTypes: ['series', 'webcomic-series'],
    listsDelisted: true,
    toEntry: toArticle,
    fields: {
      format: createLabelField(({ display }) => [display.format]),
      series: createLabelField(({ series }) => series),
      contributor: createLabelField(({ display }) =>
        display.contributors.flatMap((c) => c.contributor ?? []),
      ),
    },
  },
  filters: {
    format: createTermFilter('format', {
      description: 'Articles in any of these formats. A leading `!` excludes a format.',
      canExclude: true,
    }),
    series: createTermFilter('series', { description: 'Articles in any of these series.' }),
    'contributors.contributor': createTermFilter('contributor', {
      description: 'Articles by any of these people or organisations.',
    }),
    'publicationDate.from': publishedOn('from', 'Published on or after this day in London.'),
    'publicationDate.to': publishedOn('to', 'Published on or before this day in London.'),
    linkedWork: LINKED_WORK,
  },
  facets: {
    format: { field: 'format', size: 20, schema: ArticleFormat },
    'contributors.contributor': { field: 'contributor', size: 20, schema: Agent },
    series: { field: 'series', size: 20, schema: ArticleSeries },
  },
  sorts: {
    publicationDate: ({ sortOrder = 'desc' }) => [{ field: 'publicationTime', order: sortOrder }],
  },
  defaultSorts: () => [{ field: 'publicationTime', order: 'desc' }],
};
