import t from 'tap';
import { promo, richText } from '#apps/sandbox/sample/fields';
import { createArticle, createPerson, createWork } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { startSite } from '../support/site.js';
import {
  documentLink,
  createEvent,
  createExhibition,
  createReader,
  rows,
  createEventTime,
  createTitledDocument,
} from './programme.js';

const NOW = Date.parse('2027-06-10T12:00Z');
const createTimes = (...days) =>
  days.map((day) => createEventTime(`${day}T10:00Z`, `${day}T11:00Z`));

const [promoSlice] = promo('Bring a pencil.');
promoSlice.primary.link = '/drawing';

const documents = [
  createEvent('blank-row', { times: [...createTimes('2027-01-05'), createEventTime(null, null)] }),
  createEvent('no-end-march', { times: [createEventTime('2027-03-04T19:00Z', null)] }),
  createEvent('no-end-today', { times: [createEventTime('2027-06-10T08:00Z', null)] }),
  createEvent('recurring', {
    times: createTimes('2020-01-01', '2027-06-12', '2027-08-20'),
    cost: ' £5 ',
    promo: [promoSlice],
    contributors: [{ contributor: documentLink('tutor'), role: documentLink('host') }],
    series: rows('series', 'classes'),
    locations: rows('location', 'studio'),
  }),
  createEvent('early-august', {
    times: createTimes('2027-08-01'),
    locations: rows('location', 'hall'),
  }),
  createEvent('autumn', { times: createTimes('2027-08-10', '2027-10-01') }),
  createExhibition('permanent', '2019-09-05T09:00Z', null, {
    isPermanent: 'yes',
    statusOverride: richText('Closed for repairs'),
    place: documentLink('hall'),
  }),
  createArticle('in-series', {
    links: ['a2239muq'],
    data: { series: rows('series', 'pantry', 'salt') },
  }),
  createArticle('essay', { data: { format: documentLink('essays') } }),
  createPerson('tutor', 'Tutor'),
  createTitledDocument('editorial-contributor-roles', 'host', 'Host'),
  createTitledDocument('event-series', 'classes', 'Classes'),
  createTitledDocument('series', 'pantry', 'The pantry'),
  createTitledDocument('series', 'salt', 'Salt'),
  createTitledDocument('article-formats', 'essays', 'Essay'),
  createTitledDocument('places', 'studio', 'Studio'),
  createTitledDocument('places', 'hall', 'Hall'),
];
const works = [createWork('a2239muq', 'On <i>Atropa</i> and CO<sub>2</sub>')];

testBothModes(t, 'event times, card fields and filters', async (t, mode) => {
  const site = await startSite(t, { mode, content: { documents, works } });
  const { get, ids } = createReader(site);
  t.capture(Date, 'now', () => NOW);
  const getEventIds = (query) => ids(`events?format=!exhibitions&${query}`);
  const getBuckets = async (path, name) =>
    (await get(`${path}&aggregations=${name}`)).aggregations[name].buckets.map(
      ({ data, count }) => `${data.label}: ${count}`,
    );

  await t.test('a blank row is ignored, and a time with no end lasts for its day', async (t) => {
    t.strictSame(await getEventIds('timespan=today'), ['no-end-today']);
    t.strictSame(await getEventIds('timespan=past'), ['no-end-march', 'blank-row', 'recurring']);
    t.equal((await get('events/blank-row')).times.length, 1);
  });

  await t.test('a date sort uses the times that matched the filter', async (t) => {
    const sort = 'sort=times.startDateTime';
    const august = ['early-august', 'autumn', 'recurring'];
    t.strictSame(await getEventIds('timespan=august'), august);
    t.strictSame(await getEventIds(`timespan=august&${sort}&sortOrder=asc`), august);
    t.strictSame(await getEventIds(`timespan=august&${sort}`), august.toReversed());
    t.strictSame(await getEventIds(`timespan=future&${sort}&sortOrder=desc`), [
      'autumn',
      'recurring',
      'early-august',
      'no-end-today',
    ]);
  });

  await t.test('times.from and times.to are inclusive, and apply to the same time', async (t) => {
    t.strictSame(await getEventIds('times.from=2027-08-01&times.to=2027-08-10'), [
      'early-august',
      'autumn',
    ]);
    t.strictSame(await ids('events?times.from=2027-07-01&times.to=2027-07-31'), ['permanent']);
    t.strictSame(await ids('events?times.from=2027-07-02&times.to=2027-07-01'), []);
    t.strictSame(await getBuckets('events?timespan=past&times.from=2027-06-11', 'timespan'), [
      'All events: 4',
      'Past events: 0',
      'Future events: 4',
    ]);
  });

  await t.test('an event and an exhibition have the fields of a card', async (t) => {
    t.hasStrict(await get('events/recurring'), {
      cost: '£5',
      isPermanent: false,
      promo: { caption: 'Bring a pencil.', link: '/drawing' },
      contributors: [{ contributor: { type: 'Person', label: 'Tutor' }, role: { label: 'Host' } }],
    });
    t.hasStrict(await get('events/permanent'), {
      isPermanent: true,
      statusOverride: 'Closed for repairs',
      locations: { places: [{ id: 'hall', label: 'Hall' }] },
    });
  });

  await t.test('series, place and isPermanent filter and aggregate', async (t) => {
    t.strictSame(await ids('events?series=classes'), ['recurring']);
    t.strictSame(await ids('events?place=hall'), ['permanent', 'early-august']);
    t.strictSame(await ids('events?isPermanent=true'), ['permanent']);
    t.strictSame(await ids('events?isPermanent=false&place=hall'), ['early-august']);
    t.strictSame(await ids('articles?series=salt'), ['in-series']);
    t.strictSame(await ids('articles?format=!essays'), ['in-series']);
    t.strictSame(await getBuckets('events?place=studio', 'place'), ['Hall: 2', 'Studio: 1']);
    t.strictSame(await getBuckets('events?', 'series'), ['Classes: 1']);
    t.strictSame(await getBuckets('events?', 'isPermanent'), ['Temporary: 6', 'Permanent: 1']);
    t.strictSame(await getBuckets('articles?', 'series'), ['The pantry: 1', 'Salt: 1']);
  });

  await t.test('bracketed array parameters filter, and CORS exposes the ETag', async (t) => {
    for (const query of [
      'place[]=hall&place[]=studio',
      'place%5B0%5D=hall&place%5B1%5D=studio',
      'place=hall&place[]=studio',
    ])
      t.strictSame(await getEventIds(query), ['recurring', 'early-august'], query);
    t.match(await get('events?timespan[]=past&timespan[]=future'), { httpStatus: 400 });
    const { headers } = await site.request('/content/v0/events');
    t.match(headers.get('access-control-expose-headers'), /\betag\b/i);
  });

  await t.test('a Work title is displayed and searched without its tags', async (t) => {
    t.strictSame(await site.previewTitles('in-series'), ['On Atropa and CO2']);
    t.strictSame(await ids('all?query=co2'), ['in-series']);
    t.strictSame(await ids('all?query=sub'), []);
  });
});
