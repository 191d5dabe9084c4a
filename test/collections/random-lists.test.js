// Both stores against a plain filter that works from the generated facts, and shares no code with them.
import assert from 'node:assert/strict';
import { countBy, range, sortBy, uniq } from 'es-toolkit';
import * as fc from 'fast-check';
import t from 'tap';
import { createArticle, createPerson, createWork, workId } from '../support/content.js';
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

const SEED = Number(process.env.LISTS_SEED ?? 12);
const DAY = 86_400_000;
// A Wednesday in winter, when London's days are UTC's.
const NOW = Date.parse('2027-01-13T12:00Z');
const day = (text) => Date.parse(`2027-${text}Z`);
const iso = (instant) => new Date(instant).toISOString();
const EVENT = 'dfc2b7f9-c362-47da-9644-b0f98212ccaa';
const EXHIBITION = '050ff9da-f8b6-4b15-9054-cbfca48766bc';
const ARTICLE = 'W7TfJRAAAJ1D0eLK';

const named = (prefix, count) => range(count).map((n) => `${prefix}${n}`);
// There are more people and audiences than their facets show.
const [FORMATS, PEOPLE, AUDIENCES] = [named('format', 3), named('person', 26), named('Group-', 14)];
const [ACCESS, WORKS, WORDS] = [named('access_', 3), range(3).map(workId), ['amber', 'velvet']];
const some = (values, maxLength = 2) => fc.array(fc.constantFrom(...values), { maxLength });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const oneOf = (...values) => fc.constantFrom(...values);

// On a coarse grid, so that there are ties, and times that fall on a boundary.
const span = fc
  .tuple(fc.integer({ min: -20, max: 50 }), oneOf(0.5, 1, 9))
  .map(([halfDays, days]) => ({
    start: NOW + (halfDays * DAY) / 2,
    end: NOW + (halfDays / 2 + days) * DAY,
  }));
const page = {
  format: maybe(oneOf(...FORMATS)),
  words: some(WORDS),
  works: some(WORKS),
  isDelisted: oneOf(false, false, false, true),
};
const gathering = {
  spans: fc.array(span, { maxLength: 3 }),
  audiences: some(AUDIENCES, 4),
  access: some(ACCESS),
  isOnline: fc.boolean(),
  hasPlace: fc.boolean(),
};
const sample = async (count, prefix, fields) =>
  (await fc.sample(fc.record(fields), { seed: SEED, numRuns: count, unbiased: true })).map(
    (facts, n) => ({ ...facts, id: prefix + n }),
  );

const stories = await sample(70, 'story', {
  ...page,
  by: some(PEOPLE, 3),
  hour: fc.nat(30).map((n) => n * 12),
});
const events = await sample(60, 'event', {
  ...{ ...page, ...gathering, isCatchUp: fc.boolean() },
  children: fc.array(fc.record(gathering), { maxLength: 2 }),
});
const shows = await sample(10, 'show', { ...page, span });

const pageOf = ({ words, works, isDelisted }) => ({
  text: words.join(' '),
  links: works,
  tags: isDelisted ? ['delist'] : [],
});
const formatOf = ({ format }) => format && documentLink(format);
const publishedOf = ({ hour }) => Date.parse('2026-01-01') + hour * 3_600_000;
const dataOf = (facts) => ({
  times: facts.spans.map(({ start, end }) => createEventTime(iso(start), iso(end))),
  audiences: rows('audience', ...facts.audiences),
  interpretations: rows('interpretationType', ...facts.access),
  isOnline: facts.isOnline,
  locations: facts.hasPlace ? rows('location', 'hall') : [],
});
const documents = [
  ...PEOPLE.map((id) => createPerson(id, id)),
  ...FORMATS.map((id) => createTitledDocument('event-formats', id, id)),
  ...AUDIENCES.map((id) => createTitledDocument('audiences', id, id)),
  ...ACCESS.map((id) => createTitledDocument('interpretation-types', id, id)),
  createTitledDocument('places', 'hall', 'Hall'),
  ...stories.map((facts) =>
    createArticle(facts.id, {
      ...{ ...pageOf(facts), published: iso(publishedOf(facts)) },
      data: { format: formatOf(facts), contributors: rows('contributor', ...facts.by) },
    }),
  ),
  ...events.flatMap((facts) => {
    const children = facts.children.map((child, n) =>
      createEvent(`${facts.id}-${n}`, dataOf(child), { tags: ['delist'] }),
    );
    const schedule = rows('event', ...children.map(({ id }) => id));
    const data = {
      ...dataOf(facts),
      format: formatOf(facts),
      availableOnline: facts.isCatchUp,
      schedule,
    };
    return [createEvent(facts.id, data, pageOf(facts)), ...children];
  }),
  ...shows.map((facts) => {
    const { data } = createExhibition(facts.id, iso(facts.span.start), iso(facts.span.end));
    const dates = { start: data.start, end: data.end, format: formatOf(facts) };
    return createArticle(facts.id, { type: 'exhibitions', ...pageOf(facts), data: dates });
  }),
];

/** For each listed item: the values that each filter can match. */
const ITEMS = {
  articles: stories.map((facts) => ({
    ...{ ...facts, format: [facts.format ?? ARTICLE], 'contributors.contributor': facts.by },
    linkedWork: facts.isDelisted ? [] : facts.works,
  })),
  events: [
    ...events.map((facts) => {
      const family = [facts, ...facts.children];
      const childSpans = facts.children.flatMap(({ spans }) => spans);
      return {
        ...{ ...facts, format: [facts.format ?? EVENT], isAvailableOnline: [`${facts.isCatchUp}`] },
        spans: childSpans.length > 0 ? childSpans : facts.spans,
        audience: family.flatMap(({ audiences }) => audiences),
        interpretation: family.flatMap(({ access }) => access),
        location: family.flatMap((one) =>
          [one.isOnline && 'online', one.hasPlace && 'in-our-building'].filter(Boolean),
        ),
      };
    }),
    ...shows.map(({ span: { start, end }, ...facts }) => ({
      ...{ ...facts, format: [EXHIBITION], location: ['in-our-building'], audience: [] },
      ...{ interpretation: [], isAvailableOnline: ['false'] },
      spans: [{ start, end: end % DAY === 0 ? end + DAY : end }],
    })),
  ]
    .filter(({ isDelisted }) => !isDelisted)
    .map((item) => ({ ...item, linkedWork: item.works })),
};

const within =
  (limit, floor = NOW) =>
  ({ start, end }) =>
    start < limit && end > floor;
const IN_TIMESPAN = {
  today: within(day('01-14T00:00')),
  'this-week': within(day('01-20T00:00')),
  'this-weekend': within(day('01-18T00:00'), day('01-15T17:00')),
  'this-month': within(day('02-01T00:00')),
  february: within(day('03-01T00:00'), day('02-01T00:00')),
  future: ({ end }) => end > NOW,
  past: ({ end }) => end <= NOW,
};

const TIME_FILTERS = ['timespan', 'times.from', 'times.to'];

function isSpanMatch({ timespan, 'times.from': from, 'times.to': to }, span) {
  if (from && to && from > to) return false;
  if (from && span.end <= Date.parse(from)) return false;
  if (to && span.start >= Date.parse(to) + DAY) return false;
  return IN_TIMESPAN[timespan]?.(span) ?? true;
}

const hasMatchingTime = (item, filters) =>
  TIME_FILTERS.every((name) => !filters[name]) ||
  item.spans.some((span) => isSpanMatch(filters, span));

function passes(item, name, value, filters) {
  if (TIME_FILTERS.includes(name))
    return hasMatchingTime(item, {
      ...filters,
      timespan: name === 'timespan' && value !== 'all' && value,
    });
  if (name === 'publicationDate.from') return publishedOf(item) >= Date.parse(value);
  if (name === 'publicationDate.to') return publishedOf(item) < Date.parse(value) + DAY;
  const included = value.filter((id) => !id.startsWith('!'));
  return included.length === 0 || included.some((id) => item[name].includes(id));
}

/** Numbers that sort ascending. */
function sortKeysOf(collection, filters, { sort, sortOrder }) {
  if (collection === 'articles')
    return [(item) => publishedOf(item) * (sort && sortOrder === 'asc' ? 1 : -1)];
  const first =
    (sign, test = () => true) =>
    (item) =>
      Math.min(...item.spans.filter(test).map(({ start }) => sign * start));
  const soonest = first(1, IN_TIMESPAN.future);
  const isMatch = (span) => isSpanMatch(filters, span);
  if (!sort) return [first(1, (span) => isMatch(span) && span.end > NOW), first(-1, isMatch)];
  const isFuture = filters.timespan === 'future';
  const isAscending = sortOrder ? sortOrder === 'asc' : isFuture;
  return [first(isAscending ? 1 : -1, isMatch), isFuture && isAscending ? first(1) : soonest];
}

function expected(collection, filters, options) {
  const { query, aggregations, page, pageSize } = options;
  const matching = (ignored) =>
    ITEMS[collection].filter(
      (item) =>
        (!query || item.words.includes(query)) &&
        !filters.format.includes(`!${item.format}`) &&
        Object.entries(filters).every(
          ([name, value]) => !value || name === ignored || passes(item, name, value, filters),
        ),
    );
  function bucketsOf(name) {
    const items = matching(name);
    if (name === 'timespan')
      return ['all', 'past', 'future'].map((id) => [
        id,
        items.filter((item) => passes(item, name, id, filters)).length,
      ]);
    const counts = countBy(
      items.flatMap((item) => uniq(item[name])),
      String,
    );
    const inOrder = (ids) =>
      sortBy(
        uniq(ids).map((id) => [id, counts[id] ?? 0]),
        [([, count]) => -count, ([id]) => id],
      );
    const top = inOrder(Object.keys(counts)).slice(0, name === 'audience' ? 10 : 20);
    const isKnown = (id) =>
      name !== 'isAvailableOnline' && ITEMS[collection].some((item) => item[name].includes(id));
    return inOrder([...top.map(([id]) => id), ...filters[name].filter(isKnown)]);
  }
  const ids = sortBy(matching(), [...sortKeysOf(collection, filters, options), 'id']).map(
    ({ id }) => id,
  );
  return {
    total: ids.length,
    ids: ids.slice((page - 1) * pageSize, page * pageSize),
    buckets: Object.fromEntries(aggregations.map((name) => [name, bucketsOf(name)])),
  };
}

const rarely = (values) => fc.oneof({ arbitrary: fc.constant([]), weight: 2 }, some(values, 3));
const date = maybe(fc.nat(16).map((n) => iso(Date.parse('2026-01-01') + n * DAY).slice(0, 10)));
const eventDate = fc.oneof(
  fc.constant(undefined),
  maybe(fc.integer({ min: -8, max: 20 }).map((days) => iso(NOW + days * DAY).slice(0, 10))),
);
const REQUESTS = {
  articles: {
    sort: 'publicationDate',
    facets: ['format', 'contributors.contributor'],
    filters: {
      format: rarely([...FORMATS, ARTICLE, 'unknown', `!${ARTICLE}`, `!${FORMATS[0]}`]),
      'contributors.contributor': rarely(PEOPLE),
      ...{ 'publicationDate.from': date, 'publicationDate.to': date, linkedWork: rarely(WORKS) },
    },
  },
  events: {
    sort: 'times.startDateTime',
    facets: ['format', 'audience', 'interpretation', 'location', 'isAvailableOnline', 'timespan'],
    filters: {
      format: rarely([...FORMATS, EVENT, EXHIBITION].flatMap((id) => [id, `!${id}`])),
      ...{ audience: rarely(AUDIENCES), interpretation: rarely(ACCESS), linkedWork: rarely(WORKS) },
      location: rarely(['online', 'in-our-building']),
      'times.from': eventDate,
      'times.to': eventDate,
      isAvailableOnline: oneOf([], [], ['true']),
      timespan: maybe(oneOf('past', 'future', ...Object.keys(IN_TIMESPAN))),
    },
  },
};

testBothModes(t, 'random lists equal a plain filter', async (t, mode) => {
  const site = await startSite(t, {
    mode,
    content: { documents, works: WORKS.map((id) => createWork(id)) },
  });
  const { get } = createReader(site);
  t.capture(Date, 'now', () => NOW);

  for (const [collection, { sort, facets, filters }] of Object.entries(REQUESTS)) {
    const options = fc
      .record({
        ...{ query: oneOf(undefined, undefined, ...WORDS), sort: oneOf(undefined, sort, sort) },
        ...{ sortOrder: oneOf(undefined, 'asc', 'desc'), aggregations: fc.subarray(facets) },
        ...{ page: oneOf(1, 1, 2), pageSize: oneOf(3, 100) },
      })
      // Relevance has tests of its own.
      .map((drawn) => (drawn.query ? { ...drawn, sort } : drawn));
    const seen = { results: 0, emptyBuckets: 0 };
    const property = fc.property(fc.record(filters), options, async (chosen, rest) => {
      const params = Object.entries({ ...chosen, ...rest }).filter(([, value]) => value);
      const body = await get(`${collection}?${new URLSearchParams(params)}`);
      const buckets = Object.entries(body.aggregations ?? {}).map(([name, { buckets }]) => [
        name,
        buckets.map(({ data, count }) => [data.id ?? `${data.value}`, count]),
      ]);
      const ids = body.results.map(({ id }) => id);
      const found = { total: body.totalResults, ids, buckets: Object.fromEntries(buckets) };
      assert.deepEqual(found, expected(collection, chosen, rest));
      seen.results += ids.length;
      seen.emptyBuckets += buckets.filter(
        ([name, list]) => name !== 'timespan' && list.at(-1)?.[1] === 0,
      ).length;
    });
    const run = fc.assert(property, { seed: SEED, numRuns: 250 });
    await t.resolves(run, collection);
    t.ok(
      seen.results > 500 && seen.emptyBuckets > 0,
      `the cases have substance: ${JSON.stringify(seen)}`,
    );
  }
});
