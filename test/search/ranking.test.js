import t from 'tap';
import { contributors } from '#apps/sandbox/sample/fields';
import { runQuery, meanReciprocalRank, SAMPLE_QUERIES } from '#bench/relevance';
import { fixtures, queries } from '#bench/search-queries';
import { createArticle, createPerson, workId } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { startSite } from '../support/site.js';

testBothModes(
  t,
  'the model-labelled queries reach a mean reciprocal rank of 0.95',
  async (t, mode) => {
    const site = await startSite(t, { mode, isIndexed: false });
    site.content.load({ documents: fixtures, works: [] });
    await site.runJob('reindex');

    const rank = meanReciprocalRank(await runQuery(site.url, SAMPLE_QUERIES));
    t.ok(queries.length >= 40);
    t.ok(rank >= 0.95, `mean reciprocal rank ${rank}`);
  },
);

testBothModes(t, 'search follows its stated rules', async (t, mode) => {
  const documents = [
    createArticle('title', {
      title: 'A long and winding title that mentions a lantern once',
      published: '2001-01-01',
    }),
    createArticle('byline', {
      data: { contributors: contributors('team') },
      published: '2002-01-01',
    }),
    createArticle('body', { text: 'lantern '.repeat(50) }),
    createPerson('team', 'Lantern studio'),
    createArticle('phrase', {
      text: `${'filler '.repeat(500)} the glass eye`,
      published: '2001-01-01',
    }),
    createArticle('scattered', { text: 'glass of eye and glass with eye or glass' }),
    createArticle('accents', {
      title: 'Röntgen’s café in Tromsø',
      text: "O'Brien studied X-rays. Лондон. O’Súilleabháin on l’électricité, Jeanne D’Arc and Bovril™.",
      uid: 'a-uid',
    }),
    createArticle('scripts', {
      text: 'Ιπποκράτης ΑΣΚΛΗΠΙΟΣ Qurʾān Hawaiʻi (黄帝内经) 東京の病院 การแพทย์ไทย',
    }),
    createArticle('Event_1', { type: 'events' }),
  ];
  const site = await startSite(t, { mode, content: { documents, works: [] } });
  const ids = async (query) => (await site.list({ query })).results.map(({ id }) => id);

  t.strictSame(
    (await ids('lanterns')).slice(2),
    ['body'],
    'a title or contributor outranks the body',
  );
  t.strictSame(
    await ids('glass eyes'),
    ['phrase', 'scattered'],
    'a phrase outranks scattered words',
  );
  for (const query of [
    'RONTGEN',
    "röntgen's",
    'rontgens cafe',
    'cafe\u0301',
    'tromso',
    'obrien',
    'O’Brien',
    'study x ray',
    'лондон',
    'Лондон’s',
    'O＇Brien',
    'ｃａｆé',
    '𝐜𝐚𝐟𝐞',
    'trom\u00adso',
    'x_rays',
    "O'Suilleabhain",
    'electricite',
    "L'electricite",
    'arc',
    "jeanne d'arc",
    'bovril',
    'a-uid',
    ' A-UID ',
    '"café" -tromsø*',
    'cafe:(tromso)~',
  ]) {
    t.strictSame(await ids(query), ['accents'], query);
  }
  for (const query of "ΙΠΠΟΚΡΑΤΗΣ Ασκληπιός quran qur'an qur´an hawaii 黄帝 病院 แพทย์".split(' '))
    t.strictSame(await ids(query), ['scripts'], query);
  t.strictSame(await ids('event'), ['Event_1'], 'the type is searched');
  t.equal((await site.list({ query: 'cafe OR lantern' })).isPartialMatch, true, 'OR is a word');
  t.strictSame(await ids('*'), []);
});

testBothModes(
  t,
  'a search keeps one order at every page size, filtered or not',
  async (t, mode) => {
    const kinds = {
      titlePhrase: { title: 'A glass eye' },
      titleWords: { title: 'An eye of glass' },
      bodyPhrase: { text: 'a glass eye' },
      bodyWords: { text: 'an eye of glass' },
    };
    const documents = Object.entries(kinds).flatMap(([kind, { title = 'Untitled', text = '' }]) =>
      ['articles', 'events', 'articles'].map((type, n) =>
        createArticle(`${kind}${n}`, {
          type,
          title,
          text: text + ' filler'.repeat(n * 200),
          links: [workId(n)],
        }),
      ),
    );
    documents.push(
      createArticle('hidden', { title: 'Glass eye', uid: 'glass', tags: ['delist'] }),
      createArticle('named', { title: 'Untitled', uid: 'glass-eye', type: 'events' }),
    );
    const site = await startSite(t, { mode, content: { documents, works: [] } });
    const byKind = (...numbers) =>
      Object.keys(kinds).flatMap((kind) => numbers.map((n) => kind + n));
    const withoutNumber = (id) => id.replace(/\d$/, '');

    for (const [params, expected] of [
      [{ query: 'glass eye' }, byKind(0, 1, 2)],
      [{ query: 'glass eye', type: 'Article' }, byKind(0, 2)],
      [{ query: 'glass eye', linkedWork: workId(2) }, byKind(2)],
      [{ query: 'glass-eye', type: 'Event' }, ['named', ...byKind(1)]],
    ]) {
      const whole = (await site.list({ ...params, pageSize: 100 })).results.map(({ id }) => id);
      t.strictSame(whole.map(withoutNumber), expected.map(withoutNumber));
      t.strictSame(whole.toSorted(), expected.toSorted());
      for (const pageSize of [1, 2, 5]) {
        const paged = [];
        for (let page = 1; page <= Math.ceil(whole.length / pageSize) + 1; page++) {
          const { results, totalResults } = await site.list({ ...params, pageSize, page });
          t.equal(totalResults, whole.length);
          paged.push(...results.map(({ id }) => id));
        }
        t.strictSame(paged, whole, `${JSON.stringify(params)}, ${pageSize} at a time`);
      }
    }
    const { totalResults } = await site.list({ query: 'glass', pageSize: 1 });
    t.equal(totalResults, 12, "a delisted page's uid does not count it");
  },
);
