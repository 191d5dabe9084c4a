import { html } from 'ghtml';
import type { ApiTarget } from '../editor.ts';
import { fetchList, isFirstRunUnfinished } from './content-api.ts';
import { renderFilters, type Aggregations, type FilterGroup } from './facets.ts';
import { renderIntro, renderNotice, type Page, type Tile } from './layout.ts';
import { formatCount, renderResults, renderSearchForm, STILL_INDEXING } from './lists.ts';

/** A page that shows one of the API's collections, with its facets as filters. */
export interface Section<Result> {
  path: string;
  title: string;
  intro: string;
  collection: string;
  /** What is counted, in the singular and the plural. */
  nouns: [string, string];
  defaults?: Record<string, string>;
  aggregations: string[];
  toGroups(aggregations?: Aggregations): FilterGroup[];
  toTile: (result: Result, params: URLSearchParams) => Tile;
}

export async function renderSection<Result>(
  section: Section<Result>,
  api: ApiTarget,
  given: URLSearchParams,
): Promise<Page> {
  const { path, title, nouns } = section;
  const params = new URLSearchParams(given);
  for (const [name, value] of Object.entries(section.defaults ?? {}))
    if (!params.get(name)) params.set(name, value);
  const apiParams = new URLSearchParams(params);
  apiParams.set('aggregations', section.aggregations.join());
  const isIndexing = await isFirstRunUnfinished(api);
  const list = await fetchList<Result>(api, apiParams, section.collection);

  const top =
    renderIntro(title, section.intro) + renderSearchForm(path, params, `Search ${nouns[1]}`);
  if (typeof list === 'string')
    return {
      title,
      main: top + renderNotice(list) + html`<p><a href="${path}">Start again</a></p>`,
    };
  const results =
    list.totalResults === 0
      ? renderNotice(
          isIndexing ? STILL_INDEXING : 'Nothing matches. Try other words, or fewer filters.',
        )
      : renderResults(list, path, params, formatCount(list.totalResults, ...nouns), (result) =>
          section.toTile(result, params),
        );
  const filters = renderFilters(path, params, section.toGroups(list.aggregations));
  return {
    title,
    main: html`!${top}
      <a class="skip-link" href="#results">Skip to results</a>
      <div class="filtered">
        !${filters}
        <div id="results">
          <a class="filters-link" href="#filters">Change filters</a>!${results}
        </div>
      </div>`,
  };
}
