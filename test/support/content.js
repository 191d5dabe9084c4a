import { heading, prismicDocument, textSlice, workUrl } from '#apps/sandbox/sample/fields';
import { toRecords } from '#libs/addressables/to-records';
import { DEFAULT_SITE } from '#apps/sandbox/site';

export function createWork(id, title = `Work ${id}`) {
  return { id, title, type: 'Work' };
}

export function createArticle(
  id,
  { title = `Article ${id}`, links = [], text = '', data, ...rest } = {},
) {
  const prose = [text, ...links.map((workId) => `[a Work](${workUrl(workId)})`)].join(' ');
  return prismicDocument({
    id,
    type: 'articles',
    data: { title: heading(title), body: [textSlice(prose)], ...data },
    ...rest,
  });
}

export function createPerson(id, name) {
  return prismicDocument({ id, type: 'people', data: { name } });
}

export const workId = (n) => `w${String(n).padStart(7, '0')}`;
export const pageId = (n) => `Page${String(n).padStart(12, '0')}`;

/** `count` articles, each citing a Work of its own. */
export function createLibrary(count) {
  const numbers = [...Array(count).keys()];
  return {
    documents: numbers.map((n) => createArticle(pageId(n), { links: [workId(n)] })),
    works: numbers.map((n) => createWork(workId(n))),
  };
}

export function buildTestRecords(document, whole = []) {
  return toRecords(document, new Map(whole.map((linked) => [linked.id, linked])), DEFAULT_SITE);
}
