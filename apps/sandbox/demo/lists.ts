import { html } from 'ghtml';
import type { ResultList } from './content-api.ts';
import { renderNotice, renderTiles, type Tile } from './layout.ts';

export const STILL_INDEXING =
  'The first run has not finished, so pages may be missing. Reload soon.';

/** A new search keeps the filters, and starts from its first page. `more` is markup. */
export function renderSearchForm(
  path: string,
  params: URLSearchParams,
  label: string,
  more = '',
): string {
  const filters = [...params]
    .filter(([name]) => !['query', 'match', 'page', 'pageSize'].includes(name))
    .map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`);
  return html`<form class="search" role="search" action="${path}#results">
    <label for="query">${label}</label>
    <div class="control">
      <input id="query" name="query" type="search" value="${params.get('query') ?? ''}" />
      <button>Search</button>
    </div>
    !${filters} !${more}
  </form>`;
}

function renderSearchNotes(
  { correctedQuery, isPartialMatch }: ResultList<unknown>,
  path: string,
  params: URLSearchParams,
): string {
  const notes = [
    correctedQuery && `Showing results for “${correctedQuery}”.`,
    isPartialMatch && 'No page has all of those words, so these have some of them.',
  ].filter(Boolean);
  const notice = notes.length > 0 ? renderNotice(notes.join(' ')) : '';
  if (!correctedQuery) return notice;
  const exact = new URLSearchParams(params);
  exact.set('match', 'exact');
  exact.delete('page');
  return html`!${notice}
    <p>
      <a href="${path}?${exact.toString()}">Search instead for “${params.get('query') ?? ''}”</a>
    </p>`;
}

export function renderResults<Result>(
  list: ResultList<Result>,
  path: string,
  params: URLSearchParams,
  count: string,
  toTile: (result: Result) => Tile,
): string {
  function renderPageLink(page: number, text: string): string {
    const target = new URLSearchParams(params);
    target.set('page', String(page));
    return html`<a href="${path}?${target.toString()}#results">${text}</a>`;
  }
  const { totalPages, prevPage, nextPage } = list;
  const page = Number(params.get('page')) || 1;
  if (page > totalPages) {
    return html`!${renderNotice(`There is no page ${page}. The results end on page ${totalPages}.`)}
      <p>!${renderPageLink(totalPages, 'Go to the last page')}</p>`;
  }
  const position = `Page ${page} of ${totalPages}`;
  const paging = html`<nav class="paging" aria-label="Results">
    !${prevPage ? renderPageLink(page - 1, 'Previous page') : ''}
    <span>${position}</span>
    !${nextPage ? renderPageLink(page + 1, 'Next page') : ''}
  </nav>`;
  return html`!${renderSearchNotes(list, path, params)}
    <p class="count">${totalPages > 1 ? `${count} · ${position}` : count}</p>
    !${renderTiles('pages', list.results.map(toTile))} !${totalPages > 1 ? paging : ''}`;
}

export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-GB')} ${count === 1 ? noun : plural}`;
}
