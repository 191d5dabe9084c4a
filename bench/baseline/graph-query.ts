import { chunk, memoize } from 'es-toolkit';
import type { Conditions } from '../../apps/sandbox/conditions.ts';
import type { Content } from '../../apps/sandbox/content.ts';
import { renderDocument } from '../../apps/sandbox/prismic-query.ts';
import { listMissingIds } from '../../libs/addressables/to-records.ts';
import type { PrismicDocument } from '../../libs/prismic/document.ts';
import { DEFAULT_SITE } from '../../apps/sandbox/site.ts';

export interface GraphAnswer {
  results: PrismicDocument[];
  /** What the results need from two links away, where fetchLinks does not reach. */
  linked: PrismicDocument[];
  total_pages: number;
}

/**
 * Stands in for Prismic's graphQuery, which the sandbox cannot run: 100 documents and all that
 * they link to, in one answer. The sandbox counts and delays it like any other.
 */
export function answerGraphQueries(content: Content): Conditions['fault'] {
  const pagesOf = memoize((snapshot: Content['documents']) => {
    const toJson = (documents: PrismicDocument[]) =>
      documents
        .map((one) => renderDocument(one, snapshot, { fetchLinks: DEFAULT_SITE.linkedFields }))
        .join();
    return chunk([...snapshot.values()], 100).map((results, _, { length }) => {
      const whole = new Map<string, PrismicDocument | undefined>();
      for (const document of results)
        for (let ids; (ids = listMissingIds(document, whole, DEFAULT_SITE)).length > 0;)
          ids.forEach((id) => whole.set(id, snapshot.get(id)));
      const linked = [...whole.values()].filter((document) => document !== undefined);
      return Buffer.from(
        `{"total_pages":${length},"results":[${toJson(results)}],"linked":[${toJson(linked)}]}`,
      );
    });
  });
  return ({ searchParams }) => {
    if (!searchParams.has('graphQuery')) return undefined;
    const body = pagesOf(content.documents)[Number(searchParams.get('page')) - 1];
    return { status: 200, headers: { 'content-type': 'application/json' }, body };
  };
}
