import { createArticle } from '../support/content.js';
import { startSite } from '../support/site.js';

/** Articles by name: a title, or a title and text. No query is an id, which would always match. */
export const createArticles = (pages) =>
  Object.entries(pages).map(([id, page]) => {
    const [title, text] = [page].flat();
    return createArticle(`page-${id}`, { title, text });
  });

export async function startSearch(t, mode, documents, { works = [], env } = {}) {
  const site = await startSite(t, { mode, content: { documents, works }, env });
  async function list(query, { route = 'all', ...params } = {}) {
    const search = new URLSearchParams({ query, ...params });
    const { text } = await site.request(`/content/v0/${route}?${search}`);
    return JSON.parse(text.replaceAll('"id":"page-', '"id":"'));
  }

  /** Asserts the whole list, in order, and all that it says of the search. */
  async function assertFinds(t, query, ids, notes = {}, params = {}) {
    const { results, totalResults, correctedQuery, isPartialMatch } = await list(query, params);
    t.strictSame(
      { ids: results.map(({ id }) => id), totalResults, correctedQuery, isPartialMatch },
      {
        ids,
        totalResults: ids.length,
        correctedQuery: undefined,
        isPartialMatch: undefined,
        ...notes,
      },
      `${params.route ?? 'all'}: ${query.slice(0, 50)}`,
    );
  }
  return { site, list, assertFinds };
}

export const PARTIAL = { isPartialMatch: true };
export const correctedTo = (correctedQuery) => ({ correctedQuery });
