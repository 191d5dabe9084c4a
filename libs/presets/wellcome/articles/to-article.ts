import {
  followEach,
  toText,
  toTimestamp,
  type Entry,
  type Source,
  type Static,
} from '../../../config/index.ts';
import { getPromo } from '../promo.ts';
import { toContributors } from '../contributors.ts';
import { listContributorNames, getPrismicImage, toLabel } from '../display-parts.ts';
import type { Article, ArticleSeries } from './article.ts';

const DEFAULT_FORMAT = { type: 'ArticleFormat', id: 'W7TfJRAAAJ1D0eLK', label: 'Article' } as const;

export interface ArticleEntry extends Entry {
  display: Article;
  series: Static<typeof ArticleSeries>[];
}

export function toArticle({ document, data, follow }: Source): ArticleEntry {
  const format = follow(data.format);
  const series = followEach(data.series, 'series', follow);
  return {
    display: {
      type: 'Article',
      id: document.id,
      uid: toText(document.uid),
      title: toText(data.title) ?? '',
      caption: toText(getPromo(data).caption),
      publicationDate:
        toTimestamp(data.publishDate) ??
        toTimestamp(document.first_publication_date) ??
        document.last_publication_date,
      format: format ? toLabel('ArticleFormat', format) : DEFAULT_FORMAT,
      contributors: toContributors(data, follow),
      image: getPrismicImage(data),
      seriesTitle: toText(series[0]?.data.title),
    },
    series: series.map((linked) => toLabel('ArticleSeries', linked)),
    labels: series.flatMap((one) => [
      toText(one.data.title) ?? '',
      ...listContributorNames(one, follow),
    ]),
    otherIds: series.map(({ id }) => id),
  };
}
