import t from 'tap';
import { TIMESPANS } from '#libs/presets/wellcome/events/timespans';
import { nextOpeningDates } from '#libs/presets/wellcome/venues/opening-dates';
import { createArticle, buildTestRecords } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { startSite } from '../support/site.js';
import {
  createEvent,
  createExhibition,
  createHours,
  createReader,
  createEventTime,
  createVenue,
} from './programme.js';

const at = (text) => Date.parse(`${text}Z`);
const spell = (instant) => instant && new Date(instant).toISOString().slice(0, 16);

// Now, then for each timespan: what a time must start before and, if not now, end after. All in UTC.
const WINDOWS = {
  // The Saturday before the clocks go forward.
  '2027-03-27T12:00': {
    today: ['2027-03-28T00:00'],
    'this-week': ['2027-04-02T23:00'],
    'this-weekend': ['2027-03-28T23:00'],
    'this-month': ['2027-03-31T23:00'],
    march: ['2027-03-31T23:00'],
    april: ['2027-04-30T23:00', '2027-03-31T23:00'],
    february: ['2028-03-01T00:00', '2028-02-01T00:00'],
  },
  // A day of 23 hours, and one of 25.
  '2027-03-28T00:30': { today: ['2027-03-28T23:00'], 'this-weekend': ['2027-03-28T23:00'] },
  '2027-10-30T23:30': { today: ['2027-11-01T00:00'], 'this-month': ['2027-11-01T00:00'] },
  // The Monday before the clocks go back.
  '2027-10-25T09:00': {
    'this-week': ['2027-11-01T00:00'],
    'this-weekend': ['2027-11-01T00:00', '2027-10-29T16:00'],
    october: ['2027-11-01T00:00'],
    november: ['2027-12-01T00:00', '2027-11-01T00:00'],
  },
  // Either side of a summer midnight that ends a week and a month.
  '2024-06-30T22:59': {
    today: ['2024-06-30T23:00'],
    'this-weekend': ['2024-06-30T23:00'],
    'this-month': ['2024-06-30T23:00'],
    june: ['2024-06-30T23:00'],
  },
  '2024-06-30T23:00': {
    today: ['2024-07-01T23:00'],
    'this-week': ['2024-07-07T23:00'],
    'this-weekend': ['2024-07-07T23:00', '2024-07-05T16:00'],
    'this-month': ['2024-07-31T23:00'],
    may: ['2025-05-31T23:00', '2025-04-30T23:00'],
    june: ['2025-06-30T23:00', '2025-05-31T23:00'],
    july: ['2024-07-31T23:00'],
    august: ['2024-08-31T23:00', '2024-07-31T23:00'],
    september: ['2024-09-30T23:00', '2024-08-31T23:00'],
  },
  // Either side of a year's end.
  '2026-12-31T23:59': {
    today: ['2027-01-01T00:00'],
    'this-week': ['2027-01-07T00:00'],
    'this-weekend': ['2027-01-04T00:00', '2027-01-01T17:00'],
    'this-month': ['2027-01-01T00:00'],
    december: ['2027-01-01T00:00'],
    january: ['2027-02-01T00:00', '2027-01-01T00:00'],
  },
  '2027-01-01T00:00': {
    'this-month': ['2027-02-01T00:00'],
    december: ['2028-01-01T00:00', '2027-12-01T00:00'],
  },
};

const library = JSON.parse(
  buildTestRecords(
    createVenue('v', 'Library', {
      ...{ monday: createHours('10:00', '18:00'), friday: createHours('20:00', '01:00') },
      ...{ saturday: createHours('10:00', '16:00'), sunday: createHours('00:30', '16:00') },
      modifiedDayOpeningTimes: [{ overrideDate: '2027-04-30T23:00:00+0000' }],
    }),
  )[0].displays.venues,
);
const openings = (now) =>
  nextOpeningDates(library, at(now)).map(({ open, close }) => `${spell(open)} ${spell(close)}`);

t.test('a closing time of 24:00 is the midnight that ends the day', async (t) => {
  const [{ displays }] = buildTestRecords(
    createVenue('v', 'Café', { monday: createHours('20:00', '24:00') }),
  );
  const [{ close }] = nextOpeningDates(JSON.parse(displays.venues), at('2027-01-04T12:00'));
  t.equal(close, '2027-01-05T00:00:00.000Z');
});

for (const zone of ['UTC', 'Europe/London', 'Pacific/Kiritimati', 'America/Los_Angeles']) {
  t.test(`timespans and opening dates are London’s, in a process in ${zone}`, async (t) => {
    process.env.TZ = zone;
    t.equal(new Intl.DateTimeFormat().resolvedOptions().timeZone, zone);
    for (const [now, windows] of Object.entries(WINDOWS)) {
      for (const [name, [limit, floor = now]] of Object.entries(windows)) {
        const { startsBefore, endsAfter } = TIMESPANS[name](at(now));
        t.strictSame([spell(startsBefore), spell(endsAfter)], [limit, floor], `${name} at ${now}`);
      }
    }

    t.strictSame(openings('2027-03-27T23:59').slice(0, 4), [
      '2027-03-27T10:00 2027-03-27T16:00',
      '2027-03-28T00:30 2027-03-28T15:00',
      '2027-03-29T09:00 2027-03-29T17:00',
      '2027-04-02T19:00 2027-04-03T00:00',
    ]);
    t.strictSame(openings('2027-10-30T23:00').slice(0, 2), [
      '2027-10-30T23:30 2027-10-31T16:00',
      '2027-11-01T10:00 2027-11-01T18:00',
    ]);
    t.equal(openings('2027-10-30T22:59')[0], '2027-10-30T09:00 2027-10-30T15:00');
    t.strictSame(
      openings('2027-04-30T12:00').slice(0, 2),
      ['2027-04-30T19:00 2027-05-01T00:00', '2027-05-01T23:30 2027-05-02T15:00'],
      'an override at 23:00 UTC on 30 April closes 1 May',
    );
    const overNewYear = openings('2026-12-28T00:00');
    t.strictSame(
      [overNewYear.length, overNewYear[1], overNewYear.at(-1)],
      [29, '2027-01-01T20:00 2027-01-02T01:00', '2027-02-15T10:00 2027-02-15T18:00'],
      'the 50th day is the last',
    );
  });
}

testBothModes(t, 'answers follow the clock, though they are cached', async (t, mode) => {
  const documents = [
    createEvent('evening', { times: [createEventTime('2027-06-10T18:00Z', '2027-06-10T20:00Z')] }),
    createEvent('small-hours', {
      times: [createEventTime('2027-06-10T23:00Z', '2027-06-10T23:30Z')],
    }),
    createEvent('either-side', {
      times: [
        createEventTime('2027-06-01T10:00Z', '2027-06-01T11:00Z'),
        createEventTime('2027-07-20T10:00Z', '2027-07-20T11:00Z'),
      ],
    }),
    createExhibition('last-day', '2027-01-01T00:00Z', '2027-06-09T23:00Z'),
    createExhibition('endless', '2020-01-01T00:00Z', null),
    createVenue('v', 'Library', {
      thursday: createHours('10:00', '18:00'),
      friday: createHours('10:00', '18:00'),
    }),
    createArticle('eve', { published: '2025-06-09T22:59:59Z' }),
    createArticle('first', { published: '2025-06-09T23:00:00Z' }),
    createArticle('last', { published: '2025-06-10T22:59:59Z' }),
    createArticle('morrow', { published: '2025-06-10T23:00:00Z' }),
  ];
  const site = await startSite(t, { mode, content: { documents, works: [] } });
  const { get, ids } = createReader(site);
  let now;
  t.capture(Date, 'now', () => now);
  const during = async (timespan) => (await ids(`events?timespan=${timespan}`)).sort();
  const firstOpening = async () => (await get('venues')).results[0].nextOpeningDates[0].open;

  now = at('2027-06-10T19:59:59');
  t.strictSame(await during('today'), ['endless', 'evening', 'last-day']);
  t.strictSame(await during('past'), ['either-side']);
  t.strictSame(await during('july'), ['either-side', 'endless']);
  t.strictSame(
    await ids('events?timespan=future&sort=times.startDateTime'),
    ['endless', 'last-day', 'evening', 'small-hours', 'either-side'],
    'soonest first',
  );

  now = at('2027-06-10T20:00:00');
  t.strictSame(await during('today'), ['endless', 'last-day']);
  t.strictSame(await during('past'), ['either-side', 'evening']);
  t.equal(await firstOpening(), '2027-06-10T09:00:00.000Z');

  now = at('2027-06-10T23:00:00');
  t.strictSame(await during('today'), ['endless', 'small-hours']);
  t.strictSame(await during('past'), ['either-side', 'evening', 'last-day']);
  t.equal(await firstOpening(), '2027-06-11T09:00:00.000Z');

  const { headers } = await site.request('/content/v0/events');
  t.match(headers.get('cache-control'), 'max-age=10, stale-while-revalidate=15,');
  t.strictSame(
    await ids('articles?publicationDate.from=2025-06-10&publicationDate.to=2025-06-10'),
    ['last', 'first'],
  );
});
