import * as fc from 'fast-check';
import t from 'tap';
import { Value } from 'typebox/value';
import { renderDocument } from '#apps/sandbox/prismic-query';
import { image, prismicDocument, promo } from '#apps/sandbox/sample/fields';
import { nextOpeningDates } from '#libs/presets/wellcome/venues/opening-dates';
import { buildRecords, readInputs } from '#libs/content/build-records';
import { idsMissingOn } from '#libs/content/linked-documents';
import { DEFAULT_SITE } from '#apps/sandbox/site';
import { createArticle, createPerson } from '../support/content.js';
import {
  documentLink,
  createEvent,
  createExhibition,
  createHours,
  rows,
  createEventTime,
  createTitledDocument,
  createVenue,
} from './programme.js';

const label = (type, id, text) => ({ type, id, label: text });
const FREE = { inVenue: false, online: false };
const ONLINE = label('EventAttendance', 'online', 'Online');
const IN_BUILDING = label('EventAttendance', 'in-our-building', 'In our building');

/** Builds the first document's record, with every document as Prismic would send it. */
async function build(...documents) {
  const snapshot = new Map(documents.map((document) => [document.id, document]));
  const sent = (id) =>
    snapshot.has(id)
      ? JSON.parse(
          renderDocument(snapshot.get(id), snapshot, { fetchLinks: DEFAULT_SITE.linkedFields }),
        )
      : undefined;
  const fetched = [];
  const fetchLinked = async (id) => fetched.push(id) && sent(id);
  const [record] = buildRecords(
    await readInputs(sent(documents[0].id), fetchLinked, DEFAULT_SITE),
    DEFAULT_SITE,
  );
  return { ...record, fetched, shown: JSON.parse(Object.values(record.displays)[0]) };
}

t.test('an article has its contributors in order, and its first series', async (t) => {
  const picture = image({ url: 'https://i.example/wide' });
  const { shown, fetched, source } = await build(
    createArticle('a', {
      title: ' Salt ',
      uid: 'salt',
      data: {
        publishDate: '2020-05-01T09:00:00+0000',
        promo: promo('A mineral.', picture),
        format: documentLink('essay'),
        series: rows('series', 'gone', 'pantry'),
        contributors: [
          { contributor: documentLink('guild'), role: documentLink('author') },
          { contributor: documentLink('gone'), role: { link_type: 'Document' } },
          { contributor: null, role: documentLink('author') },
          { contributor: documentLink('desk') },
        ],
      },
    }),
    createTitledDocument('article-formats', 'essay', 'Essay'),
    createTitledDocument('editorial-contributor-roles', 'author', 'Author'),
    createTitledDocument('series', 'pantry', 'The pantry', {
      contributors: rows('contributor', 'cooks'),
    }),
    prismicDocument({ id: 'guild', type: 'organisations', data: { name: 'Guild' } }),
    createPerson('desk', 'Desk'),
    createPerson('cooks', 'Cooks'),
  );
  const role = label('EditorialContributorRole', 'author', 'Author');
  t.strictSame(shown, {
    ...{ type: 'Article', id: 'a', uid: 'salt', title: 'Salt', caption: 'A mineral.' },
    publicationDate: '2020-05-01T09:00:00+0000',
    format: label('ArticleFormat', 'essay', 'Essay'),
    contributors: [
      { type: 'Contributor', contributor: label('Organisation', 'guild', 'Guild'), role },
      { type: 'Contributor', role },
      { type: 'Contributor', contributor: label('Person', 'desk', 'Desk') },
    ],
    image: { type: 'PrismicImage', ...picture },
    seriesTitle: 'The pantry',
  });
  t.strictSame(fetched, ['pantry'], 'all else comes with the links');
  t.strictSame(source.uses.map(({ id, publishedAt }) => `${id}${publishedAt ? '' : '?'}`).sort(), [
    'author',
    'cooks',
    'desk',
    'essay',
    'gone?',
    'guild',
    'pantry',
  ]);
});

t.test('an event takes in its schedule, parent first', async (t) => {
  const { shown, query } = await build(
    createEvent('fair', {
      times: [createEventTime('2030-01-01T09:00Z', null)],
      locations: rows('location', 'hall'),
      schedule: rows('event', 'talk', 'fair', 'gone', 'undated'),
      series: rows('series', 'winter'),
      availableOnline: null,
    }),
    createEvent('talk', {
      isOnline: true,
      times: [
        createEventTime('2030-01-01T10:00Z', '2030-01-01T11:00Z', { onlineIsFullyBooked: 'yes' }),
      ],
      locations: rows('location', 'attic', 'hall'),
      audiences: rows('audience', 'young'),
      interpretations: rows('interpretationType', 'bsl', 'gone'),
      schedule: rows('event', 'fair'),
    }),
    createEvent('undated', { times: [createEventTime(null, null)] }),
    createTitledDocument('event-series', 'winter', 'Winter', {
      contributors: rows('contributor', 'desk', 'gone'),
    }),
    createPerson('desk', 'Desk'),
    ...[
      createTitledDocument('places', 'hall', 'Hall'),
      createTitledDocument('places', 'attic', 'Attic'),
    ],
    ...[
      createTitledDocument('audiences', 'young', 'Young'),
      createTitledDocument('interpretation-types', 'bsl', 'BSL'),
    ],
  );
  const talkTime = {
    startDateTime: '2030-01-01T10:00:00.000Z',
    endDateTime: '2030-01-01T11:00:00.000Z',
    isFullyBooked: { inVenue: false, online: true },
  };
  const OPEN = '2100-02-01T00:00:00.000Z';
  t.strictSame(shown, {
    ...{ type: 'Event', id: 'fair', uid: null, title: 'fair', isExhibition: false },
    times: [
      { startDateTime: '2030-01-01T09:00:00.000Z', endDateTime: OPEN, isFullyBooked: FREE },
      talkTime,
    ],
    format: label('EventFormat', 'dfc2b7f9-c362-47da-9644-b0f98212ccaa', 'Event'),
    locations: {
      type: 'EventLocations',
      isOnline: true,
      places: [label('EventPlace', 'hall', 'Hall'), label('EventPlace', 'attic', 'Attic')],
      attendance: [IN_BUILDING, ONLINE],
    },
    interpretations: [label('EventInterpretation', 'bsl', 'BSL')],
    audiences: [label('EventAudience', 'young', 'Young')],
    series: [{ id: 'winter', title: 'Winter', contributors: ['Desk'] }],
    isAvailableOnline: false,
    isPermanent: false,
    schedule: [
      { id: 'talk', title: 'talk', times: [talkTime] },
      { id: 'undated', title: 'undated', times: [] },
    ],
    contributors: [],
  });
  t.strictSame(
    query.lists.events.spans.times,
    [{ start: Date.parse('2030-01-01T10:00Z'), end: Date.parse('2030-01-01T11:00Z') }],
    'only the dated times of its children filter and sort it',
  );
});

t.test('an exhibition shows its own format, and is counted as an Exhibition', async (t) => {
  const { shown, query } = await build(
    createExhibition('show', '2020-01-01T10:00Z', null, { format: documentLink('small') }),
    createTitledDocument('exhibition-formats', 'small', 'Display'),
  );
  t.strictSame(shown.times, [{ startDateTime: '2020-01-01T10:00:00.000Z', isFullyBooked: FREE }]);
  t.strictSame(shown.format, label('EventFormat', 'small', 'Display'));
  t.strictSame(shown.locations, {
    type: 'EventLocations',
    isOnline: false,
    attendance: [IN_BUILDING],
  });
  t.strictSame(query.lists.events.terms.format, ['050ff9da-f8b6-4b15-9054-cbfca48766bc']);
});

t.test('a venue has London hours and special hours, and skips an undated override', async (t) => {
  const { shown } = await build(
    createVenue('v', 'Library', {
      monday: [
        { startDateTime: '2022-07-01T09:30:00+0100', endDateTime: '2019-01-01T18:00:00+0000' },
      ],
      tuesday: createHours('10:00', null),
      thursday: [createEventTime('2026-07-06T09:30Z', '2026-07-06T17:00Z')],
      modifiedDayOpeningTimes: [
        { overrideDate: null, type: 'Easter' },
        { overrideDate: '2030-12-25T00:00:00+0000', ...createEventTime(null, null) },
        {
          overrideDate: '2030-04-30T23:00:00+0000',
          type: 'other',
          ...createEventTime('2030-05-01T11:00Z', '2030-05-01T13:00Z'),
        },
      ],
    }),
  );
  t.strictSame(shown.regularOpeningDays.slice(0, 4), [
    { dayOfWeek: 'monday', opens: '09:30', closes: '18:00', isClosed: false },
    { dayOfWeek: 'tuesday', opens: '10:00', closes: '00:00', isClosed: false },
    { dayOfWeek: 'wednesday', opens: '00:00', closes: '00:00', isClosed: true },
    { dayOfWeek: 'thursday', opens: '10:30', closes: '18:00', isClosed: false },
  ]);
  t.equal(
    nextOpeningDates(shown, Date.parse('2026-07-09T00:00Z'))[0].open,
    '2026-07-09T09:30:00.000Z',
  );
  t.strictSame(shown.exceptionalOpeningDays, [
    { overrideDate: '2030-04-30T23:00:00.000Z', type: 'other', opens: '12:00', closes: '14:00' },
  ]);
  t.strictSame(shown.exceptionalClosedDays, [
    {
      overrideDate: '2030-12-25T00:00:00.000Z',
      type: null,
      startDateTime: '00:00',
      endDateTime: '00:00',
    },
    {
      overrideDate: '2030-04-30T23:00:00.000Z',
      type: 'other',
      startDateTime: '00:00',
      endDateTime: '00:00',
    },
  ]);
});

t.test('a path is followed to any depth, a level at a time, and a cycle ends', async (t) => {
  const ring = ['a', 'b', 'c'].map((id, n, ids) =>
    createEvent(id, { next: rows('to', ids[(n + 1) % 3]) }),
  );
  const whole = new Map();
  const levels = [];
  const paths = [Array(50).fill('next.to').join('.')];
  for (let ids; (ids = idsMissingOn(paths, ring[0].data, whole)).length > 0; levels.push(ids))
    for (const id of ids)
      whole.set(
        id,
        ring.find((document) => document.id === id),
      );
  t.strictSame(levels, [['b'], ['c'], ['a']]);
});

t.test('empty, null, broken and undated fields never fail a document', async (t) => {
  const leaf = fc.constantFrom(
    ...[null, '', 'soon', 7, true, [], {}, [{}], [null], '2030-01-01T10:00:00+0000'],
    ...[{ link_type: 'Any' }, documentLink('gone'), documentLink('doc'), documentLink('other')],
  );
  const fieldsFrom = (names, value) => fc.dictionary(fc.constantFrom(...names.split(' ')), value);
  const row = fieldsFrom(
    'startDateTime endDateTime overrideDate type event series contributor role location audience interpretationType primary',
    leaf,
  );
  const data = fieldsFrom(
    'title format times schedule series contributors locations audiences interpretations promo start end publishDate cost statusOverride isPermanent place monday modifiedDayOpeningTimes isOnline',
    fc.oneof(leaf, fc.array(row, { maxLength: 3 })),
  );
  const kinds = DEFAULT_SITE.collections.flatMap((collection) =>
    (collection.content?.prismicTypes ?? []).map((type) => ({ type, collection })),
  );
  const property = fc.property(fc.constantFrom(...kinds), data, data, async (kind, own, other) => {
    const { type, collection } = kind;
    const { shown } = await build(
      prismicDocument({ id: 'doc', type, data: own }),
      prismicDocument({ id: 'other', type, data: other }),
    );
    return Value.Check(collection.schema, collection.complete?.(shown, 0) ?? shown);
  });
  await t.resolves(fc.assert(property, { seed: 12, numRuns: 600 }));
});
