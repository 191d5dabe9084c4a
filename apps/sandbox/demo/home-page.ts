import { html } from 'ghtml';
import type { Addressable } from '../../../libs/addressables/addressable.ts';
import type { ApiTarget } from '../editor.ts';
import { fetchEvent, fetchList, isFirstRunUnfinished, type ResultList } from './content-api.ts';
import { describeMatchingTime } from './event-times.ts';
import { renderIntro, renderNotice, type Page, type Tile } from './layout.ts';
import { pagePath } from './links.ts';
import { formatCount, renderResults, renderSearchForm, STILL_INDEXING } from './lists.ts';

/** The searchable list. Like Wellcome's website, it forwards its query string to `/all`. */
export async function renderHomePage(api: ApiTarget, params: URLSearchParams): Promise<Page> {
  // Asked first, since a run that ends after the list was read does not vouch for that list.
  const isIndexing = await isFirstRunUnfinished(api);
  const list = await fetchList(api, params);
  const intro = renderIntro(
    'Stories from the collection',
    'Open a story and rest on a link to preview the object behind it. Follow the link to see every page that cites it.',
  );
  const notice = toNotice(list, isIndexing, params);
  const results =
    typeof list === 'string' || list.totalResults === 0 ? '' : await renderList(api, list, params);
  const main = html`!${intro} !${renderSearch(params)}
    <div id="results">!${notice ? renderNotice(notice) : ''} !${results}</div>`;
  return { title: params.get('query') || 'Stories from the collection', main };
}

function describeTypes(params: URLSearchParams): string {
  return params.getAll('type').join().split(',').filter(Boolean).join(' or ');
}

function renderSearch(params: URLSearchParams): string {
  const types = describeTypes(params);
  const query = params.get('query') ?? '';
  const everywhere = `/?${new URLSearchParams(query && { query }).toString()}`;
  const isNarrowed = params.has('type') || params.has('linkedWork');
  return renderSearchForm(
    '/',
    params,
    `Search ${types ? `pages of the type ${types}` : 'stories, exhibitions, events and books'}`,
    isNarrowed ? html`<p><a href="${everywhere}">Search everything</a></p>` : '',
  );
}

function toNotice(
  list: ResultList | string,
  isIndexing: boolean,
  params: URLSearchParams,
): string | undefined {
  if (typeof list === 'string') return list;
  if (isIndexing) return STILL_INDEXING;
  if (list.totalResults > 0) return undefined;
  return params.size > 0 ? 'Nothing matches. Try other words.' : 'Nothing is published yet.';
}

async function renderList(
  api: ApiTarget,
  list: ResultList,
  params: URLSearchParams,
): Promise<string> {
  const types = describeTypes(params);
  const count = formatCount(list.totalResults, 'page') + (types ? ` of the type ${types}` : '');
  const results = await Promise.all(list.results.map((page) => buildTile(api, page)));
  return renderResults({ ...list, results }, '/', params, count, (tile) => tile);
}

async function buildTile(api: ApiTarget, page: Addressable): Promise<Tile> {
  const workCount = page.linkedWorks.length;
  // `/all` gives only the first start and the last end, which would look like one long event.
  const event = ['Event', 'Exhibition'].includes(page.type)
    ? await fetchEvent(api, page.id)
    : undefined;
  return {
    href: pagePath(page.id, page.highlightTourType),
    imageUrl: page.image?.url,
    kicker: `${page.format ?? page.type}${workCount > 0 ? ` · ${formatCount(workCount, 'work')}` : ''}`,
    title: page.title,
    when: event && describeMatchingTime(event, {}, Date.now()),
    text: page.description,
  };
}
