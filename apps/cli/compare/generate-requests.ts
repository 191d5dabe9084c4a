import { uniq } from 'es-toolkit';
import { CONTENT_TYPES } from '../../../libs/presets/wellcome/content-types.ts';
import { parseRequest, replaceParams } from './api-request.ts';
import type { Deployment, Deployments } from './deployment.ts';
import { fetchFullList, getBucketKey, isResultList, type Result } from './result-list.ts';

const SEARCH_COUNT = 20;
const SAMPLED_PAGE_COUNT = 25;

const ARTICLE_FACETS = 'aggregations=format,contributors.contributor&pageSize=25';
const EVENT_FACETS =
  'aggregations=format,audience,interpretation,location,isAvailableOnline,timespan&pageSize=25';
const EVENTS_BY_DATE = '/events?format=!exhibitions&sort=times.startDateTime&pageSize=25';

/** The calls of Wellcome's website, Items API and monitoring that take no content as a parameter. */
const FIXED_PATHS = [
  '/management/healthcheck',
  '/all',
  '/all?query=bananana',
  '/articles?pageSize=4',
  '/articles?pageSize=11',
  '/articles?pageSize=11&page=2',
  '/venues',
  '/venues?title=library,library',
  '/venues?title=library,deepstore',
];

/** Each is also requested once for every bucket of its aggregations, with that value selected. */
const FACETED_PATHS = [
  `/articles?sort=publicationDate&sortOrder=desc&${ARTICLE_FACETS}`,
  `/articles?sort=publicationDate&sortOrder=asc&${ARTICLE_FACETS}`,
  `${EVENTS_BY_DATE}&timespan=future&sortOrder=asc&aggregations=format,audience,interpretation,location`,
  `${EVENTS_BY_DATE}&timespan=past&sortOrder=desc&aggregations=isAvailableOnline`,
  `/events?sort=times.startDateTime&sortOrder=desc&${EVENT_FACETS}`,
];

export interface GeneratedRequests {
  paths: string[];
  /** URLs of lists that could not be read to the end, so that some ids have no request. */
  incompleteLists: string[];
}

/** Generates a request for every id that either deployment lists, and each kind of list request. */
export async function generateRequests({
  reference,
  candidate,
}: Deployments): Promise<GeneratedRequests> {
  const incompleteLists: string[] = [];
  async function listResults(path: string): Promise<Result[]> {
    const lists = [reference, candidate].map(async (deployment) => {
      const { results, isComplete } = await fetchFullList(deployment, parseRequest(path));
      if (!isComplete) incompleteLists.push(deployment.baseUrl + path);
      return results;
    });
    return (await Promise.all(lists)).flat();
  }

  const [pages, articles, events] = await Promise.all([
    listResults('/all'),
    listResults('/articles'),
    listResults('/events'),
  ]);
  const pagePaths = uniq(pages.map(toPagePath));
  const workIds = await fetchWorkIds(reference, sampleEvenly(pagePaths, SAMPLED_PAGE_COUNT));
  const filteredPaths = await Promise.all(
    FACETED_PATHS.map((path) => generateFilteredPaths(reference, path)),
  );
  const paths = uniq([
    ...FIXED_PATHS,
    ...FACETED_PATHS,
    ...filteredPaths.flat(),
    ...workIds.map((id) => `/articles?linkedWork=${encodeURIComponent(id)}&pageSize=4`),
    ...toQueries(pages).map((query) => `/all?query=${query}`),
    ...toQueries(articles).map((query) => `/articles?query=${query}&${ARTICLE_FACETS}`),
    ...toQueries(events).map((query) => `/events?query=${query}&${EVENT_FACETS}`),
    ...pagePaths,
    ...articles.map(({ id }) => `/articles/${encodeURIComponent(id)}`),
    ...events.map(({ id }) => `/events/${encodeURIComponent(id)}`),
  ]);
  return { paths, incompleteLists: incompleteLists.sort() };
}

/** Uses the form that the website sends: `{id}.{prismicType}`, then any variant. */
function toPagePath({ id, type, highlightTourType }: Result): string {
  const [prismicType] = CONTENT_TYPES.entries().find(([, { label }]) => label === type) ?? [];
  return `/all/${encodeURIComponent([id, prismicType, highlightTourType].filter(Boolean).join('.'))}`;
}

/** Deterministic, so that two runs on the same content send the same requests. */
function sampleEvenly<Item>(items: Item[], count: number): Item[] {
  const step = Math.ceil(items.length / count);
  return items.filter((_, index) => index % step === 0);
}

/** Returns the two longest words of some titles, URL-encoded. */
function toQueries(results: Result[]): string[] {
  return sampleEvenly(uniq(results.map(({ title }) => title)), SEARCH_COUNT).flatMap((title) => {
    const words = title?.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    const longest = words.toSorted((first, second) => second.length - first.length).slice(0, 2);
    return encodeURIComponent(longest.join(' ')) || [];
  });
}

async function fetchWorkIds(deployment: Deployment, pagePaths: string[]): Promise<string[]> {
  const responses = await Promise.all(pagePaths.map((path) => deployment.get(path)));
  return responses.flatMap(
    ({ body }) => (body as { linkedWorks?: { id: string }[] } | null)?.linkedWorks?.[0]?.id ?? [],
  );
}

async function generateFilteredPaths(deployment: Deployment, path: string): Promise<string[]> {
  const { body } = await deployment.get(path);
  if (!isResultList(body)) return [];
  const request = parseRequest(path);
  return Object.entries(body.aggregations ?? {}).flatMap(([name, aggregation]) =>
    (aggregation?.buckets ?? [])
      .map(getBucketKey)
      // isAvailableOnline=false is a bucket, but not a filter.
      .filter((value) => value !== 'false')
      .map((value) => replaceParams(request, { [name]: value }).path),
  );
}
