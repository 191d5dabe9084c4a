// What the sources say when they are broken and do not know it.
import { toErrorBody } from '#libs/http/error-body';

/** The Catalogue, with an empty index behind it. */
export function respondWithNoWorks({ pathname }) {
  const id = /works\/(\w+)$/.exec(pathname)?.[1];
  return id
    ? { status: 404, body: toErrorBody(404, `Work not found for identifier ${id}`) }
    : { status: 200, body: { type: 'ResultList', totalResults: 0, results: [] } };
}

export const NO_DOCUMENTS = { status: 200, body: { results: [], total_results_size: 0 } };

/** Prismic, with a good ref and nothing under it. */
export const respondWithNoDocuments = ({ pathname }) => pathname.endsWith('search') && NO_DOCUMENTS;

/** Moves this process's clock, until the function that it gives is called. */
export function moveClock(ms) {
  const { now } = Date;
  Date.now = () => now() + ms;
  return () => void (Date.now = now);
}
