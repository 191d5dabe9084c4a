import t from 'tap';
import { Value } from 'typebox/value';
import { createResultListSchema } from '#apps/api/list-schemas';
import { readSettings } from '#libs/config/settings';
import { DEFAULT_SITE } from '#apps/sandbox/site';
import { WELLCOME } from '#libs/presets/wellcome/index';
import { createArticle, createPerson } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { waitUntil, startSite } from '../support/site.js';
import {
  createEvent,
  createHours,
  createReader,
  rows,
  createEventTime,
  createTitledDocument,
  createVenue,
} from './programme.js';

const STORY = 'Z-FyfxEAACIAwNl_';
const DELISTED = 'aCx2pBEAACEAb7Dq';
const CHILD = 'aGp1aREAACIAf1Pr';
const LIBRARY = 'Wv3nB2AAACEAv2Lb';

testBothModes(t, 'the collections serve the sample content', async (t, mode) => {
  const site = await startSite(t, { mode });
  const { get, ids } = createReader(site);
  const titles = async (path) => (await get(path)).results.map(({ title }) => title);

  await t.test('every list fits its schema, with every facet filled', async (t) => {
    for (const collection of DEFAULT_SITE.collections) {
      const facets = Object.keys(collection.facets ?? {});
      const body = await get(`${collection.name}?pageSize=100&aggregations=${facets}`);
      t.strictSame(
        [...Value.Errors(createResultListSchema(collection), body)],
        [],
        collection.name,
      );
      t.ok(body.results.length > 3);
      for (const name of facets) t.ok(body.aggregations[name].buckets.length > 1, name);
    }
  });

  await t.test('an id is found in its own collections only', async (t) => {
    const statuses = (id) =>
      Promise.all(
        ['all', 'articles', 'events', 'venues'].map(
          async (name) => (await site.request(`/content/v0/${name}/${id}`)).status,
        ),
      );
    t.strictSame(await statuses(STORY), [200, 200, 404, 404]);
    t.strictSame(await statuses(CHILD), [200, 404, 200, 404]);
    t.strictSame(await statuses(LIBRARY), [404, 404, 404, 404]);
    t.strictSame(await ids(`all?query=${LIBRARY}`), []);
  });

  await t.test('a delisted article is listed, but not for a Work', async (t) => {
    t.strictSame(await ids('articles?query=milkmaid'), [DELISTED]);
    const [{ id }] = (await site.get(DELISTED)).linkedWorks;
    t.notOk((await ids(`articles?linkedWork=${id}`)).includes(DELISTED));
    t.ok((await ids('articles?linkedWork=a2239muq')).includes(STORY));
    t.notOk((await ids('events?pageSize=100')).includes(CHILD));
    t.strictSame(await get('articles?linkedWork=zzzzzzzz&aggregations=format'), {
      ...{ type: 'ResultList', results: [], pageSize: 10, totalPages: 0, totalResults: 0 },
      aggregations: { format: { type: 'Aggregation', buckets: [] } },
    });
  });

  await t.test('a search reaches series and labels, and gives the best first', async (t) => {
    const inSeries = ['A forest drawn in ink', 'Hooke’s small worlds'];
    t.strictSame((await titles('articles?query=Yd4sAhEAACIAs1Fs')).sort(), inSeries);
    t.strictSame((await titles('articles?query=seen+and+shown')).slice(0, 2).sort(), inSeries);
    const byLearning = await titles('articles?query=learning+department');
    t.ok(inSeries.every((title) => byLearning.includes(title)));
    t.strictSame(await titles('events?query=ages+14+to+19'), ['Open doors day']);
    t.strictSame(
      await ids('articles?query=heart&sort=relevance&sortOrder=asc'),
      await ids('articles?query=heart'),
    );
  });

  await t.test('values are read as people type them, and page links keep them', async (t) => {
    t.strictSame(await titles('events?format=+FESTIVAL+,&timespan=Future'), ['Open doors day']);
    const { results: events } = await get('events?pageSize=100');
    const others = events.filter(({ isExhibition }) => !isExhibition).map(({ id }) => id);
    t.ok(others.length > 0 && others.length < events.length);
    t.strictSame(await ids('events?format=!Exhibitions&pageSize=100'), others);
    const path =
      'events?format=!exhibitions&sort=times.startDateTime&aggregations=location&pageSize=2';
    const next = await (await fetch((await get(path)).nextPage)).json();
    t.strictSame(next, await get(`${path}&page=2`));
    for (const title of [
      'Café and shop',
      'cafe-and-shop',
      'CAFE AND SHOP',
      'Café and shop'.normalize('NFD'),
    ])
      t.strictSame(await titles(`venues?title=${title}`), ['Café and shop']);
    t.strictSame(await titles('venues?title=library,library'), ['Library']);
    t.strictSame(await titles(`venues?title=library,deepstore&id=${LIBRARY}`), ['Library']);
    t.strictSame(await get('venues?title=attic&page=x'), { type: 'ResultList', results: [] });
  });

  await t.test('a bad value is refused, with its parameter and what is allowed', async (t) => {
    const cases = {
      'articles?sort=title': /^sort .*relevance, publicationDate/,
      'articles?sortOrder=asc,desc': /^sortOrder .*asc, desc/,
      'articles?sort=relevance&sort=publicationDate': /^sort must be given once/,
      'articles?aggregations=format,colour': /^aggregations .*"colour".*contributors.contributor/,
      'articles?series=!W7TfJRAAAJ1D0eLK': /^series .*Prismic ids/,
      'events?times.from=2025-02-31': /^times.from .*YYYY-MM-DD/,
      'events?isPermanent=yes': /^isPermanent .*true, false/,
      'articles?contributors.contributor=a+b': /^contributors.contributor .*Prismic ids/,
      'articles?publicationDate.to=2025-02-31': /^publicationDate.to .*YYYY-MM-DD/,
      'articles?publicationDate.from=yesterday': /^publicationDate.from .*YYYY-MM-DD/,
      'events?format=!': /^format .*workshop/,
      'events?timespan=past,future': /^timespan .*this-weekend.*december/,
      'events?timespan=constructor': /^timespan /,
      'events?location=moon': /^location .*online, in-our-building/,
      'events?isAvailableOnline=false': /^isAvailableOnline .*true/,
      'events?linkedWork=x': /^linkedWork /,
      'events?pageSize=101': /^pageSize /,
      [`events?audience=${Array(101).fill('a')}`]: /^audience .*100/,
      'venues?id=a"b': /^id .*Prismic ids/,
    };
    for (const [path, description] of Object.entries(cases))
      t.match(await get(path), { httpStatus: 400, description }, path.slice(0, 60));
  });

  await t.test('the most values that every filter takes are answered', async (t) => {
    const many = [...Array(100).keys()].map((n) => `id${n}`);
    const filters = `format=${many}&audience=${many}&interpretation=${many}`;
    const body = await get(
      `events?${filters}&query=the&aggregations=format,audience,interpretation`,
    );
    t.equal(body.totalResults, 0);
  });
});

testBothModes(t, 'UNLISTED_TYPES are served by id, and are in no list', async (t, mode) => {
  const site = await startSite(t, { mode, env: { UNLISTED_TYPES: 'guides, EXHIBITION' } });
  const { get, ids } = createReader(site);
  const types = new Set((await get('all?pageSize=100')).results.map(({ type }) => type));
  t.strictSame(
    ['Guide', 'Exhibition', 'Exhibition text'].map((type) => types.has(type)),
    [false, false, true],
  );
  t.strictSame(await ids('all?type=Guide'), []);
  t.equal((await get('all/ZfG3sxAAACQAg2Hd')).type, 'Guide');
  t.strictSame(await ids('all?query=ZfG3sxAAACQAg2Hd'), []);
  t.match(await get('events?format=exhibitions&aggregations=format'), { totalResults: 0 });
  t.throws(
    () => readSettings({ UNLISTED_TYPES: 'Guide,Poem' }, WELLCOME),
    /UNLISTED_TYPES must be .*Guide/,
  );
});

testBothModes(t, 'a change to a linked document reaches its pages', async (t, mode) => {
  const child = (start) =>
    createEvent(
      'child',
      { times: [createEventTime(start, start)], locations: rows('location', 'room') },
      { tags: ['delist'] },
    );
  const series = (type, title) =>
    createTitledDocument(type, type, title, { contributors: rows('contributor', 'desk') });
  const documents = [
    createEvent('parent', {
      schedule: rows('event', 'child'),
      series: rows('series', 'event-series'),
    }),
    createArticle('story', { data: { series: rows('series', 'series') } }),
    ...[child('2030-01-01'), series('series', 'Old'), series('event-series', 'Old')],
    ...[createTitledDocument('places', 'room', 'Old'), createPerson('desk', 'Old')],
    createVenue('venue', 'Library', { monday: createHours('10:00', '18:00') }),
  ];
  const site = await startSite(t, { mode, content: { documents, works: [] } });
  const { get, ids } = createReader(site);
  const parent = () => get('events/parent');
  const listed = async () => (await get('events')).results[0];
  const changes = [
    [
      (year) => child(`${year}-01-01`),
      async () => (await listed()).times[0].startDateTime.slice(0, 4),
    ],
    [
      (text) => createTitledDocument('places', 'room', text),
      async () => (await parent()).locations.places?.[0].label,
    ],
    [(text) => createPerson('desk', text), async () => (await parent()).series[0].contributors[0]],
    [(text) => series('event-series', text), async () => (await parent()).series[0]?.title],
    [(text) => series('series', text), async () => (await get('articles/story')).seriesTitle],
    [(text) => createVenue('venue', text), async () => (await get('venues')).results[0]?.title],
  ];

  for (const [make, read] of changes) {
    const { id } = make('2031');
    await read();
    site.content.publish(make('2031'));
    await site.notifyDocuments(id);
    await t.resolves(
      waitUntil(async () => (await read()) === '2031', 20_000),
      `${id}, by webhook`,
    );
  }
  t.strictSame(await ids('articles?query=2031'), ['story']);

  // As a date that differs: publishing twice in one second leaves it the same.
  const later = changes.map(([make]) => ({
    ...make('2032'),
    last_publication_date: '2025-01-01T00:00:00+0000',
  }));
  const fresh = await startSite(t, { mode, content: { documents, works: [] } });
  const afterPoll = async (path) => (await fresh.request(`/content/v0/${path}`)).text;
  for (const document of later) {
    const path = { series: 'articles/story', venue: 'venues' }[document.id] ?? 'events/parent';
    const count = async () => (await afterPoll(path)).split('"2032').length;
    const before = await count();
    fresh.content.load({ documents: [document], works: [] });
    await fresh.runJob('poll-prismic');
    await t.resolves(
      waitUntil(async () => (await count()) > before, 20_000),
      `${document.id}, by poll`,
    );
  }

  site.content.unpublish('room', 'venue');
  await site.notifyDocuments('room', 'venue');
  await waitUntil(
    async () => !(await parent()).locations.places && (await ids('venues')).length === 0,
  );
  site.content.publish(createTitledDocument('places', 'room', 'Back'));
  await site.notifyDocuments('room');
  await t.resolves(
    waitUntil(async () => (await parent()).locations.places),
    'a broken link is restored',
  );

  const everything = () => Promise.all(['articles', 'events', 'venues'].map(afterPoll));
  const before = await everything();
  await fresh.runJob('rebuild');
  t.strictSame(await everything(), before, 'a rebuild gives the same answers');
});
