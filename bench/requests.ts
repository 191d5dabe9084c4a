// The requests that are timed.
import { range, uniq } from 'es-toolkit';
import type { FilterIds } from './programme.ts';
import type { Random } from './random.ts';

export type Paths = Record<
  'byId' | 'reverse' | 'search' | 'mistyped' | 'questions' | 'events' | 'articles',
  string[]
>;

const FACETED_LISTS = 2000;
const EVENT_FACETS = 'format,audience,interpretation,location,isAvailableOnline,timespan';

interface Subjects {
  pageIds: string[];
  workIds: string[];
  ids: FilterIds;
  /** Commonest first, without the words that every page has. */
  vocabulary: string[];
  titles: string[];
}

export function createPaths(
  { pageIds, workIds, ids, vocabulary, titles }: Subjects,
  { chance, below, pick, pickSkewed }: Random,
): Paths {
  const path = (route: string, params: Record<string, string>) =>
    `/content/v0/${route}?${new URLSearchParams(params).toString()}`;
  const distinct = (count: number, create: () => string) =>
    uniq(range(count * 3).map(create)).slice(0, count);
  const searches = (count: number, create: () => string) =>
    distinct(count, () => path('all', { query: create() }));
  const words = (count: number) =>
    range(count)
      .map(() => pickSkewed(vocabulary))
      .join(' ');
  const some = (count: number, from: string[]) =>
    uniq(range(count).map(() => pickSkewed(from)))
      .sort()
      .join(',');

  /** The two longest words of a title, one with a letter dropped, doubled or out of place. */
  function mistyped(): string {
    const [word = '', other] = pick(titles)
      .split(' ')
      .sort((a, b) => b.length - a.length);
    const at = 1 + below(word.length - 2);
    const [first, second] = [word.charAt(at), word.charAt(at + 1)];
    const typo = pick([second, first + first + second, second + first]);
    return `${word.slice(0, at)}${typo}${word.slice(at + 2)} ${other}`;
  }

  const eventFilters: (() => Record<string, string>)[] = [
    () => ({ format: some(4, ids.eventFormats) }),
    () => ({ format: '!exhibitions', audience: some(3, ids.audiences) }),
    () => ({ format: '!exhibitions', interpretation: some(4, ids.interpretations) }),
    () => ({ format: some(4, ids.eventFormats), location: 'in-our-building' }),
  ];
  const articleFilters: (() => Record<string, string>)[] = [
    () => ({ format: some(3, ids.articleFormats) }),
    () => ({ 'contributors.contributor': some(6, ids.people) }),
  ];
  const ordered = (sort: string) => ({ sort, sortOrder: pick(['asc', 'desc']), pageSize: '25' });

  return {
    byId: pageIds.slice(0, 5000).map((id) => `/content/v0/all/${id}`),
    reverse: workIds.slice(0, 5000).map((linkedWork) => path('all', { linkedWork })),
    search: searches(40_000, () => words(2)),
    mistyped: searches(20_000, mistyped),
    questions: searches(
      20_000,
      () => `what is the ${words(2)} of ${words(3)} and how was it ${words(2)} in a ${words(2)}?`,
    ),
    events: distinct(FACETED_LISTS, () =>
      path('events', {
        ...pick(eventFilters)(),
        ...(chance(0.8) && { timespan: pick(['future', 'past']) }),
        ...ordered('times.startDateTime'),
        aggregations: EVENT_FACETS,
      }),
    ),
    articles: distinct(FACETED_LISTS, () =>
      path('articles', {
        ...pick(articleFilters)(),
        ...ordered('publicationDate'),
        aggregations: 'format,contributors.contributor',
      }),
    ),
  };
}
