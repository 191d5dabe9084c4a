import { range } from 'es-toolkit';
import t from 'tap';
import { parseQuery } from '#libs/search/query';
import { foldedCharacters, toWords } from '#libs/search/search-text';
import { MAX_VOCABULARY_WORDS, Vocabulary } from '#libs/search/vocabulary';
import { VocabularyCache } from '#libs/search/vocabulary-cache';
import { testBothModes } from '../support/services.js';
import { correctedTo, createArticles, PARTIAL, startSearch } from './search-site.js';

const PAGES = createArticles({
  scurvy: 'Scurvy',
  voyage: ['Voyages', 'What a sailor fears is scurvy.'],
  them: 'Them',
  letters: ['Letters', 'We wrote to them.'],
  surgeon: 'The surgeon',
  surgical: ['Tools', 'Surgical steel.'],
  surgery: ['Wards', 'Surgical masks and surgery.'],
  elmwood: 'Elmwood cottage',
  botany: ['Herbs', 'Botany for all.'],
  botanist: 'A botanist abroad',
  shingle: 'Shingle beaches',
  shingles: ['Rashes', 'A case of shingles.'],
  cjd: 'The id',
  cjds: ['Implants', 'On IUDs and IDs.'],
  hyphenated: ['Atlas', 'ISBN: 978-1-23-456789-7, or 0-19-852663-X.'],
  compact: ['Almanac', 'ISBN 9781987654320. Shelfmark GC27B1.'],
  spaced: ['Primer', 'ISBN 978 3 16 148410 0. Shelfmark WA/HMM/12.'],
  letterG: 'Penicillin G',
  sharp: ['Songs', 'A hymn in G#.'],
  flat: ['Dances', 'A waltz in G♭ and G++.'],
  glass: 'ガラス',
  crow: 'カラス',
  work: 'काम',
  less: 'कम',
  my: 'мой',
  mine: 'мои',
  four: ['Trades', 'Cooper, tanner, miller and glover.'],
  three: ['Guilds', 'Cooper, tanner and miller.'],
  two: ['Streets', 'Cooper and tanner.'],
  one: ['Mills', 'A glover, a glover and a glover.'],
});

testBothModes(t, 'search matches and ranks each class of input', async (t, mode) => {
  const { site, list, assertFinds } = await startSearch(t, mode, PAGES);
  const findIds = async (...args) => (await list(...args)).results.map(({ id }) => id);

  await t.test('stop words affect only the rank, unless there is no other word', async (t) => {
    await assertFinds(t, 'what is scurvy', ['scurvy', 'voyage']);
    await assertFinds(t, 'why was there any scurvy', ['scurvy', 'voyage']);
    await assertFinds(t, 'them', ['them', 'letters']);
    await assertFinds(t, 'to them', ['letters']);
  });

  await t.test('an unfinished word matches every completion, titles first', async (t) => {
    for (const query of ['sur', 'surg']) {
      const { results, correctedQuery } = await list(query);
      t.strictSame([results.length, results[0].id, correctedQuery], [3, 'surgeon', 'surgeon']);
    }
    await assertFinds(t, 'sur steel', ['surgical'], correctedTo('surgical steel'));
    await assertFinds(t, 'elm', ['elmwood'], correctedTo('elmwood'));
    await assertFinds(t, 'elm cottage', ['elmwood'], correctedTo('elmwood cottage'));
    // This is also the stem of "botany".
    await assertFinds(t, 'botani', ['botanist', 'botany']);
    await assertFinds(t, 'su', []);
  });

  await t.test('a plural as typed outranks its singular', async (t) => {
    await assertFinds(t, 'shingles', ['shingles', 'shingle']);
    await assertFinds(t, 'shingle', ['shingle', 'shingles']);
    await assertFinds(t, 'IDs', ['cjds', 'cjd']);
  });

  await t.test('an identifier matches with any punctuation', async (t) => {
    for (const [id, ...queries] of [
      ['hyphenated', '9781234567897', '978 1 23 456789 7', '978-1234567897', '019852663x'],
      ['compact', '978-1-98-765432-0', 'isbn 978.1.98.765432.0', 'GC/27/B/1'],
      ['spaced', '9783161484100', '978-3-16-148410-0', 'wahmm12', 'WA-HMM-12'],
    ])
      for (const query of queries) await assertFinds(t, query, [id]);
    await assertFinds(t, '978-1-00-000000-7', []);
  });

  await t.test('a symbol after a letter ranks its page first', async (t) => {
    for (const [query, id] of Object.entries({
      'G#': 'sharp',
      'g♯': 'sharp',
      'G♭': 'flat',
      'G++': 'flat',
      G: 'letterG',
    }))
      t.equal((await findIds(query))[0], id, query);
  });

  await t.test('marks that are not accents distinguish words', async (t) => {
    for (const [query, id] of Object.entries({
      ガラス: 'glass',
      カラス: 'crow',
      ｶﾞﾗｽ: 'glass',
      काम: 'work',
      कम: 'less',
      мой: 'my',
    }))
      await assertFinds(t, query, [id]);
    await assertFinds(t, 'ガラス'.normalize('NFD'), ['glass']);
  });

  await t.test('a date sort requires most of a long query’s words', async (t) => {
    const query = 'the cooper, the tanner, the miller or the glover';
    t.equal((await list(query, { route: 'articles' })).totalResults, 4);
    const byDate = await findIds(query, { route: 'articles', sort: 'publicationDate' });
    t.strictSame(byDate.toSorted(), ['four', 'three']);
  });

  await t.test('a repeated word weighs more in a question', async (t) => {
    t.equal((await findIds('waltz waltz waltz hymn steel masks'))[0], 'flat');
    t.equal((await findIds('waltz hymn hymn hymn steel masks'))[0], 'sharp');
  });

  await t.test('match=exact corrects, completes and relaxes nothing', async (t) => {
    const exact = { match: 'exact' };
    for (const query of ['scruvy', 'surg', 'scurvy steel'])
      await assertFinds(t, query, [], {}, exact);
    await assertFinds(t, 'the cooper tanner miller glover', ['four'], {}, exact);
    t.match((await list('cooper', { ...exact, pageSize: 1 })).nextPage, 'match=exact');
    t.match(await list('cooper', { match: 'fuzzy' }), {
      httpStatus: 400,
      description: /auto, exact/,
    });
  });

  await t.test(
    'a corrected search of cached documents makes at most two store calls',
    async (t) => {
      await list('', { pageSize: 100 });
      await list('scurvy steel');
      const { store } = site.backend;
      let callCount = 0;
      for (const name of ['list', 'probe', 'countWords', 'getDisplays']) {
        const method = store[name];
        store[name] = (...args) => (callCount++, method(...args));
      }
      for (const [query, params] of [
        ['scuvry'],
        ['coopr tannr'],
        ['scuvry steel'],
        ['coopr tanner miller and glover'],
        ['scuvry sailor', { type: 'Article' }],
      ]) {
        callCount = 0;
        t.ok((await list(query, params)).correctedQuery, query);
        t.ok(callCount <= 2, `${callCount} calls`);
      }
    },
  );
});

t.test('SEARCH_MATCH=exact is the default, which match=auto overrides', async (t) => {
  const { assertFinds } = await startSearch(t, 'embedded', PAGES, {
    env: { SEARCH_MATCH: 'exact' },
  });
  await assertFinds(t, 'elmwod', []);
  await assertFinds(t, 'elmwod', ['elmwood'], correctedTo('elmwood'), { match: 'auto' });
  await assertFinds(t, 'elmwood qzxvk', ['elmwood'], PARTIAL, { match: 'auto' });
});

t.test('parseQuery keeps the repeated words of a query that exceeds the word limit', async (t) => {
  const filler = range(60).map((n) => `x${n}y`);
  const { terms, isCut } = parseQuery(`${filler.join(' ')} quinine quinine`);
  t.strictSame([terms[0].word, terms[0].weight, isCut], ['quinine', 2, true]);
});

t.test('the caches that input can fill are bounded', async (t) => {
  toWords(
    range(0x20000, 0x28000)
      .map((code) => String.fromCodePoint(code))
      .join(''),
  );
  t.equal(foldedCharacters.size, 10_000);

  const counts = range(MAX_VOCABULARY_WORDS + 1).map((n) => [`w${n}`, 1]);
  const vocabulary = new Vocabulary([{ counts, isComplete: true }], {
    counts: [],
    isComplete: true,
  });
  t.strictSame(
    [vocabulary.has('w0'), vocabulary.has(`w${MAX_VOCABULARY_WORDS}`), vocabulary.isComplete],
    [true, false, false],
  );
});

testBothModes(t, 'an outdated vocabulary reveals no unpublished word', async (t, mode) => {
  const pages = createArticles({ secret: 'Embargoed gift', open: 'Public gift' });
  const { site, assertFinds } = await startSearch(t, mode, pages);
  await assertFinds(t, 'embargeod', ['secret'], correctedTo('embargoed'));
  site.backend.store.countWords = () => Promise.reject(new Error('Out of memory'));
  site.content.unpublish('page-secret');
  await site.reindex('page-secret');
  for (const query of ['embargeod', 'embarg']) await assertFinds(t, query, []);
  await assertFinds(t, 'embargeod gift', ['open'], PARTIAL);
  await assertFinds(t, 'pubilc', ['open'], correctedTo('public'));
  t.match(site.logs.join(), 'The search vocabulary did not load');
});

t.test('a large vocabulary is reloaded in the background', async (t) => {
  let counts = [['before', 2_000_000]];
  const replaced = Promise.withResolvers();
  const cache = new VocabularyCache({
    store: { countWords: async () => ({ counts: await counts, isComplete: true }) },
    onReplaced: replaced.resolve,
  });
  cache.isSubscribed = true;
  await cache.refresh();
  const load = Promise.withResolvers();
  counts = load.promise;
  cache.invalidate();
  await cache.refresh();
  t.strictSame([cache.latest.has('before'), cache.isExact], [true, false]);
  load.resolve([['after', 1]]);
  await replaced.promise;
  t.strictSame([cache.latest.has('after'), cache.isExact], [true, true]);
});
