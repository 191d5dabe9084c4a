import { range } from 'es-toolkit';
import t from 'tap';
import {
  documentLink,
  heading,
  prismicDocument,
  richText,
  slice,
} from '#apps/sandbox/sample/fields';
import { LIMITS } from '#libs/limits';
import { createArticle, createWork, workId } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { correctedTo, createArticles, PARTIAL, startSearch } from './search-site.js';

const cell = (type, text) => ({ key: 'cellkey', type, content: richText(text) });
const rows = (...cells) => ({ rows: [{ key: 'rowkey', cells }] });

const PAGES = [
  ...createArticles({
    jenner: ['Edward Jenner', 'A country doctor, and his cowpox.'],
    typhus: 'Typhus in Glasgow',
    shipyards: ['Shipyards', 'The yards of Glasgow.'],
    lice: ['Lice', 'They carry typhus.'],
    epidemic: ['An epidemic', 'Of laughter.'],
    tin: 'The tin bath',
    moth: ['Silk moth', 'A moth that spins, and a moth that does not. It is in a house.'],
    moths: ['Wardrobes', 'Home to the moth.'],
    organs: 'Organs in jars',
    organisation: ['Organization', 'How to run an organ recital.'],
    generous: 'Generous gifts',
    general: ['Notes', 'A general in the ward.'],
    goodNews: ['Notes', 'Good news.'],
    newTown: 'New towns',
    tCell: 'The T-cell',
    bCell: 'The B cell',
    sars: 'SARS-2 at sea',
    vitamin: 'Vitamin B 12',
    midwinter: 'Midwinter feasts',
    bedrest: 'Bed rest',
    checkup: 'The check-up',
    rnib: 'The R.N.I.B. library',
    unesco: 'UNESCO lists',
    bees: '25,000 bees',
    wasps: '40000 wasps',
    salt: 'Salt & Vinegar',
    bread: 'Bread and dripping',
    tumour: 'A tumour of the ear',
    pediatric: 'Pediatric wards',
    ischaemia: 'Ischaemia explained',
    feet: 'Bound feet',
    child: 'The sickly child',
    larvae: 'Larvae at work',
    casket: 'A casket for relics',
    basket: ['The picnic basket', 'A basket.'],
    baskets: ['Weaving', 'One basket a day.'],
    dissection: ['Dissection', 'By candlelight.'],
    ownWord: ['Shells', `${'Filler. '.repeat(300)} On engravings.`],
  }),
  createArticle('citing', { title: 'Prints', links: [workId(1)] }),
  createArticle('table', {
    title: 'Doses',
    data: {
      body: [
        slice('table', {
          table: { head: rows(cell('header', 'Drachms')), body: rows(cell('data', 'Scruples')) },
        }),
        slice('searchResults', { query: 'hiddenquery', showClosingTimes: 'yes' }),
      ],
    },
  }),
];
const ENGRAVED = {
  ...createWork(workId(1), 'Engraved skeletons'),
  contributors: [{ primary: true, agent: { label: 'Cheselden, William' } }],
};

testBothModes(t, 'a search finds the page, however it is typed', async (t, mode) => {
  const { site, list, assertFinds } = await startSearch(t, mode, PAGES, { works: [ENGRAVED] });

  await t.test('with extra words', async (t) => {
    await assertFinds(t, 'who was edward jenner', ['jenner']);
    await assertFinds(t, 'jenner biography', ['jenner'], PARTIAL);
    await assertFinds(t, 'typhus glasgow', ['typhus']);
    await assertFinds(t, 'typhus in glasgow', ['typhus']);

    const long = await list('typhus epidemic in glasgow');
    t.match(long, { totalResults: 4, isPartialMatch: true, results: [{ id: 'typhus' }] });
    const full = await list('lice carry typhus, lice-carry');
    t.strictSame(
      full.results.map(({ id }) => id),
      ['lice', 'typhus'],
    );
    t.equal(full.isPartialMatch, undefined, 'a page has every word');
  });

  await t.test('with a typo, or unfinished', async (t) => {
    for (const typo of [
      'tyhpus',
      'typus',
      'typhuss',
      'tiphus',
      'yphus',
      'ryphus',
      'ytphus',
      'typh',
    ])
      await assertFinds(t, `${typo} glasgow`, ['typhus'], correctedTo('typhus glasgow'));
    await assertFinds(t, 'disekction', ['dissection'], correctedTo('dissection'));
    await assertFinds(t, 'candleli', ['dissection'], correctedTo('candlelight'));
    await assertFinds(t, 'edwrad jener', ['jenner'], correctedTo('edward jenner'));
    await assertFinds(t, '"Édward" Jennre!', ['jenner'], correctedTo('"Édward" jenner!'));
    await assertFinds(t, 'edward jener biography', ['jenner'], {
      ...correctedTo('edward jenner biography'),
      ...PARTIAL,
    });
  });

  await t.test('the other words choose between corrections', async (t) => {
    await assertFinds(t, 'zasket', ['basket', 'baskets'], correctedTo('basket'));
    await assertFinds(t, 'zasket for relics', ['casket'], correctedTo('casket for relics'));
    await assertFinds(t, 'silk mouth', ['moth'], correctedTo('silk moth'));
  });

  await t.test('but a real word is no typo, and nonsense finds nothing', async (t) => {
    await assertFinds(t, 'casket', ['casket']);
    const apart = await list('picnic casket');
    t.strictSame([apart.totalResults, apart.correctedQuery], [2, undefined]);
    for (const query of [
      'horse',
      'the horse',
      '25001',
      'tix',
      'qzxvk',
      'what is the qzxvk of b',
      '?!',
    ])
      await assertFinds(t, query, []);
  });

  await t.test('the word as typed, and its plural, come before others of its stem', async (t) => {
    await assertFinds(t, 'organ', ['organs', 'organisation']);
    await assertFinds(t, 'general', ['general', 'generous']);
    await assertFinds(t, 'generous', ['generous', 'general']);
    await assertFinds(t, 'news', ['goodNews', 'newTown']);
    await assertFinds(t, 'new', ['newTown', 'goodNews']);
  });

  await t.test('joined or split', async (t) => {
    for (const [id, ...queries] of [
      ['tCell', 'tcell', 't cell', 'T‑cells'],
      ['sars', 'sars2', 'sars 2'],
      ['vitamin', 'b12', 'vitamin B-12'],
      ['midwinter', 'mid-winter', 'mid winter feast'],
      ['checkup', 'checkups', 'check up'],
      ['rnib', 'rnib', 'R.N.I.B', 'r n i b'],
      ['unesco', 'U.N.E.S.C.O.'],
      ['bees', '25000', '25,000 bees', '25 000'],
      ['wasps', '40,000'],
      ['salt', 'salt and vinegar', 'salt&vinegar'],
      ['bread', 'bread & dripping'],
    ]) {
      for (const query of queries) await assertFinds(t, query, [id]);
    }
    await assertFinds(t, 'bedrest', ['bedrest'], correctedTo('bed rest'));
    await assertFinds(t, 'bcell', ['bCell'], correctedTo('b cell'));
  });

  await t.test('in either spelling, singular or plural', async (t) => {
    for (const [query, id] of Object.entries({
      tumors: 'tumour',
      'paediatric ward': 'pediatric',
      ischemia: 'ischaemia',
      'bound foot': 'feet',
      children: 'child',
      louse: 'lice',
      larva: 'larvae',
    })) {
      await assertFinds(t, query, [id]);
    }
  });

  await t.test('only by what a reader sees', async (t) => {
    await assertFinds(t, 'drachms scruples', ['table']);
    for (const query of ['header', 'data', 'cellkey', 'rowkey', 'hiddenquery', 'yes'])
      await assertFinds(t, query, []);
  });

  await t.test('however long or repetitive the query', async (t) => {
    const fill = (text) =>
      [...text.repeat(LIMITS.queryCharacters)].slice(0, LIMITS.queryCharacters).join('');
    const junk = range(300).map((n) => `qz${n.toString(26).replace(/\d/g, 'x')}v`);
    await assertFinds(t, fill('cowpox  '), ['jenner']);
    await assertFinds(t, `${'a '.repeat(990)}cowpox`, ['jenner']);
    await assertFinds(t, `cowpox ${junk.join(' ')}`.slice(0, 2000), ['jenner'], PARTIAL);
    const chinese = String.fromCodePoint(...range(0x4e00, 0x4e00 + LIMITS.queryCharacters));
    for (const query of [chinese, fill('ﷺ'), fill('😀'), fill('q'), fill('q-'), fill('q.')])
      await assertFinds(t, query, []);
    // These have the most forms, and each form is several clauses.
    const manyForms = range(32).map((n) => `${junk[n]}ize`);
    await assertFinds(t, `cowpox-${manyForms.join('-')}`, ['jenner'], PARTIAL);
    t.match(await list(`${fill('q')}q`), { httpStatus: 400, description: /2000/ });
  });

  await t.test('by the Works that it cites, below any page’s own text', async (t) => {
    await assertFinds(t, 'cheselden', ['citing']);
    await assertFinds(t, 'prints by cheselden', ['citing']);
    await assertFinds(t, 'prints skeleton', ['citing']);
    await assertFinds(t, 'engraved', ['ownWord', 'citing']);
    await assertFinds(t, 'chesleden', ['citing'], correctedTo('cheselden'));
    await assertFinds(t, 'chese', ['citing'], correctedTo('cheselden'));

    site.content.setWork(createWork(workId(1), 'Osteographia'));
    await site.refreshWorks(workId(1));
    await assertFinds(t, 'osteographia', ['citing']);
    await assertFinds(t, 'cheselden', []);
  });
});

testBothModes(t, 'corrections come only from pages that are listed now', async (t, mode) => {
  const documents = [
    createArticle('open', { title: 'Mandrake roots', text: 'Bezoar stones.' }),
    createArticle('gone', { title: 'Theriac jars', text: 'Bezoat.' }),
    createArticle('edited', { title: 'Laudanum drops' }),
    createArticle('delisted', {
      title: 'Belladonna berries',
      text: 'Mandrage, wolf bane.',
      tags: ['delist'],
    }),
    createArticle('guide', { type: 'guides', title: 'Quinine bark' }),
    createArticle('talk', { type: 'events', title: 'Mandrakk night' }),
    // Enough others that the engine has no cause to purge what is deleted.
    ...range(40).map((n) => createArticle(`other${n}`)),
  ];
  const { site, assertFinds } = await startSearch(t, mode, documents, {
    env: { UNLISTED_TYPES: 'Guide' },
  });
  async function assertNothingRevealed(...queries) {
    for (const route of ['all', 'articles', 'events'])
      for (const query of queries) await assertFinds(t, query, [], {}, { route });
  }

  await assertNothingRevealed('beladonna', 'belladon', 'beladona', 'wolfbane', 'quinnine', 'quini');
  await assertFinds(t, 'belladonna', ['delisted'], {}, { route: 'articles' });
  await assertFinds(t, 'mandrage', ['open'], correctedTo('mandrake'));
  await assertFinds(t, 'mandrakk', [], {}, { route: 'articles' });

  await assertFinds(t, 'theriak', ['gone'], correctedTo('theriac'));
  await assertFinds(t, 'laudnum', ['edited'], correctedTo('laudanum'));
  await assertFinds(t, 'bezoat', ['gone']);
  await assertNothingRevealed('kalomel');

  site.content.unpublish('gone');
  site.content.publish(createArticle('edited', { title: 'Calomel drops' }));
  await site.reindex('gone', 'edited');
  await assertNothingRevealed('theriak', 'theri', 'laudnum', 'lauda');
  await assertFinds(t, 'bezoat', ['open'], correctedTo('bezoar'));
  await assertFinds(t, 'kalomel', ['edited'], correctedTo('calomel'));
});

testBothModes(t, 'totals, facets and pages agree with a changed search', async (t, mode) => {
  const linked = (id, type, title) =>
    prismicDocument({ id, type, data: { title: heading(title) } });
  const event = (id, title, format, data) =>
    createArticle(id, { type: 'events', title, data: { format: documentLink(format), ...data } });
  const documents = [
    linked('tour', 'event-formats', 'Tour'),
    linked('talk', 'event-formats', 'Talk'),
    linked('series', 'event-series', 'Poisons'),
    event('both', 'Arsenic wallpaper', 'tour'),
    ...range(4).map((n) => event(`arsenic${n}`, 'Arsenic', n % 2 ? 'tour' : 'talk')),
    event('titled', 'Poisons of the garden and the hedge', 'talk'),
    event('inSeries', 'Hemlock', 'talk', { series: [{ series: documentLink('series') }] }),
    event('inText', 'Yew', 'talk', {
      body: [slice('text', { text: richText('Poisons, poisons.') })],
    }),
  ];
  const { list, assertFinds } = await startSearch(t, mode, documents);
  const route = 'events';
  await assertFinds(t, 'poison', ['titled', 'inSeries', 'inText'], {}, { route });
  await assertFinds(t, 'arsenic wallpaper', [], {}, { route, format: 'talk' });

  for (const [query, total] of Object.entries({
    arsnic: 5,
    'arsenic hemlock': 6,
    'arsnic walpaper': 1,
  })) {
    const whole = await list(query, { route, aggregations: 'format' });
    const ids = whole.results.map(({ id }) => id);
    t.equal(whole.totalResults, total, query);

    const chosen = [];
    for (const { data, count } of whole.aggregations.format.buckets) {
      const part = await list(query, { route, format: data.id });
      t.strictSame(
        [part.totalResults, part.correctedQuery, part.isPartialMatch],
        [count, whole.correctedQuery, whole.isPartialMatch],
      );
      chosen.push(...part.results.map(({ id }) => id));
    }
    t.strictSame(chosen.toSorted(), ids.toSorted(), 'the facets divide the list');

    const paged = [];
    for (let page = await list(query, { route, pageSize: 2 }); page;) {
      paged.push(...page.results.map(({ id }) => id));
      page = page.nextPage && (await (await fetch(page.nextPage)).json());
    }
    t.strictSame(paged, ids, 'the page links keep the search');
    const byDate = await list(query, { route, sort: 'times.startDateTime' });
    t.strictSame(byDate.results.map(({ id }) => id).toSorted(), ids.toSorted());
  }
});
