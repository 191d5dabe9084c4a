import { range } from 'es-toolkit';
import type { SampleContent, SandboxWork } from '../apps/sandbox/content.ts';
import * as build from '../apps/sandbox/sample/fields.ts';
import type { Fields, PrismicDocument } from '../libs/prismic/document.ts';
import { createProgramme } from './programme.ts';
import { createRandom } from './random.ts';
import { createPaths, type Paths } from './requests.ts';

/** The kinds of page, and how many of each 50 there are. */
const MIX = {
  articles: 17,
  webcomics: 1,
  child: 4,
  parent: 1,
  events: 21,
  exhibitions: 2,
  other: 4,
};
const KINDS = Object.entries(MIX).flatMap(([kind, count]) =>
  Array<keyof typeof MIX>(count).fill(kind as never),
);
const OTHER_TYPES = ['pages', 'books', 'guides', 'projects', 'seasons', 'visual-stories'];
const COMMON_WORDS =
  'the of and to a in that is was for it with as on by at from this which were'.split(' ');
const SYLLABLES =
  'an ber cal dor el fin gra hol im jun kes lor mi nat os pel qui ros sen tur ul ver wen'.split(
    ' ',
  );
const ENDINGS = ['', '', '', '', 's', 'ing', 'ed', 'é', '’s'];

/** What the benchmark knows of a workload, without its content. */
export interface Outline {
  pageIds: string[];
  /** The first is cited by a fifth of all pages. */
  workIds: string[];
  /** With exhibitions and scheduled children. */
  eventIds: string[];
  articleIds: string[];
  counts: { children: number; venues: number; links: number };
  paths: Paths;
}

/** The same seed and size always give the same content, but that its times are around today. */
export function createWorkload(size: number, seed: number): SampleContent & { outline: Outline } {
  const random = createRandom(seed);
  const { chance, below, pick, pickSkewed } = random;
  const idFrom = (alphabet: string, length: number) =>
    range(length)
      .map(() => pick(alphabet))
      .join('');
  const prismicId = () =>
    idFrom('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-', 16);

  const newWord = () =>
    range(2 + below(2))
      .map(() => pick(SYLLABLES))
      .join('') + pick(ENDINGS);
  const vocabulary = [...new Set([...COMMON_WORDS, ...range(40_000).map(newWord)])];
  const words = (count: number) =>
    range(count)
      .map(() => pickSkewed(vocabulary))
      .join(' ');

  const workIds = range(Math.round(size * 1.4)).map(() =>
    idFrom('abcdefghjkmnpqrstuvwxyz23456789', 8),
  );
  const works = workIds.map((id, n): SandboxWork => {
    if (n % 100 === 37) return { id, redirectTo: workIds[n - 1] as string };
    if (n % 100 === 61) return { id, deleted: true };
    return {
      id,
      title: words(9),
      type: 'Work',
      thumbnail: { url: `https://iiif.example/thumbs/${id}_0001.jp2/full/!200,200/0/default.jpg` },
      production: [{ dates: [{ label: String(1500 + (n % 500)) }] }],
      contributors: [{ primary: true, agent: { label: words(3) } }],
      workType: { label: 'Books' },
      availabilities: [{ id: pick(['online', 'closed-stores']) }],
    };
  });

  // Every Work is cited once, and the remaining links favour a few.
  const uncited = workIds.slice(1);
  const popular = workIds.slice(1);
  const nextLink = () => (chance(0.46) && uncited.pop()) || pickSkewed(popular);

  const programme = createProgramme(size, random, { words, prismicId });
  function picture() {
    const url = `https://images.example/${idFrom('0123456789abcdef', 36)}.jpg?auto=format,compress&rect=0,0,4000,2250`;
    const main = build.image({
      url,
      alt: words(18),
      copyright: `${words(4)} | ${words(2)} | | | CC-BY | |`,
    });
    return { ...main, '16:9': main.square };
  }

  const pageIds = range(size).map(prismicId);
  const titles = range(size).map(() => words(5));
  let linkCount = 0;
  const pages = pageIds.map((id, n): PrismicDocument => {
    const kind = KINDS[n % KINDS.length] ?? 'other';
    const isArticle = kind === 'articles' || kind === 'webcomics';
    const links = range(isArticle ? 8 : Number(n % 50 !== 49)).map((position) =>
      position === 0 && n % 5 === 0 ? (workIds[0] as string) : nextLink(),
    );
    linkCount += links.length;
    const paragraphs = range(isArticle ? 12 : 2).map((position) => {
      const link = links[position];
      return build.textSlice(
        `${words(98)}${link ? ` [${words(2)}](${build.workUrl(link)})` : ''}.`,
      );
    });
    const [type, fields] = ((): [string, Fields] => {
      if (isArticle) return [kind, programme.article()];
      if (kind === 'exhibitions') return [kind, programme.exhibition()];
      if (kind === 'other') return [pick(OTHER_TYPES), {}];
      return ['events', programme.event(kind === 'parent' ? pageIds.slice(n - MIX.child, n) : [])];
    })();
    return build.prismicDocument({
      id,
      uid: `page-${n}`,
      type,
      tags: kind === 'child' ? ['delist'] : [],
      published: new Date(Date.UTC(2017, 0) + below(8 * 365 * 86_400_000)).toISOString(),
      data: {
        title: build.heading(titles[n] ?? ''),
        body: [...paragraphs, ...(isArticle ? [build.imageSlice(picture(), words(15))] : [])],
        contributors: programme.credits(),
        promo: build.promo(words(20), picture()),
        ...fields,
      },
    });
  });

  const idsOf = (...types: string[]) =>
    pages.filter(({ type }) => types.includes(type)).map(({ id }) => id);
  const { linked, venues, ids } = programme;
  const searched = vocabulary.slice(COMMON_WORDS.length);
  return {
    documents: [...linked, ...venues, ...pages],
    works,
    outline: {
      pageIds,
      workIds,
      eventIds: idsOf('events', 'exhibitions'),
      articleIds: idsOf('articles', 'webcomics'),
      counts: {
        children: pages.filter(({ tags }) => tags?.includes('delist')).length,
        venues: venues.length,
        links: linkCount,
      },
      paths: createPaths({ pageIds, workIds, ids, vocabulary: searched, titles }, random),
    },
  };
}
