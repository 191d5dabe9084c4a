import {
  all,
  DAY_FORMAT,
  createLabelField,
  LINKED_WORK,
  createTermFilter,
  type CollectionConfig,
  type Filter,
  type ListParams,
  type Order,
  type Predicate,
  type Sort,
  type Window,
} from '../../../config/index.ts';
import {
  Event,
  EventAttendance,
  EventAudience,
  EventFormat,
  EventInterpretation,
  EventPlace,
  EventSeries,
  EventTimespan,
  OnlineAvailability,
  Permanence,
} from './event.ts';
import { EXHIBITION_FORMAT, FORMAT_OR_ALIAS } from './formats.ts';
import { getTimeWindow, intersectWindows, TIMESPANS } from './timespans.ts';
import { IN_BUILDING, ONLINE, toEvent, type EventEntry } from './to-event.ts';

export const EVENTS: CollectionConfig<EventEntry> = {
  name: 'events',
  schema: Event,
  summary: 'Search and filter events and exhibitions',
  description: 'In order of relevance with a `query`, and otherwise soonest first.',
  byId: {
    summary: 'One event or exhibition',
    description: 'A Prismic id.',
    example: 'aAe5kxEAACIAw1Bd',
  },
  dependsOnTime: true,
  content: {
    prismicTypes: ['events', 'exhibitions'],
    linkedFields: [
      'event-formats.title',
      'exhibition-formats.title',
      'places.title',
      'audiences.title',
      'interpretation-types.title',
      'editorial-contributor-roles.title',
    ],
    fetchWhole: ['schedule.event', 'series.series'],
    wholeTypes: ['event-series'],
    toEntry: toEvent,
    fields: {
      format: createLabelField(({ display }) => [
        display.isExhibition ? EXHIBITION_FORMAT : display.format,
      ]),
      audience: createLabelField(({ display }) => display.audiences),
      interpretation: createLabelField(({ display }) => display.interpretations),
      location: createLabelField(({ display }) => display.locations.attendance),
      place: createLabelField(({ display }) => display.locations.places ?? []),
      series: createLabelField(({ display }) =>
        display.series.map(({ id, title }) => ({ type: 'EventSeries', id, label: title })),
      ),
      permanence: {
        kind: 'labelled',
        of: ({ display: { isPermanent: value } }) => [
          {
            id: String(value),
            data: { type: 'PermanenceBoolean', value, label: value ? 'Permanent' : 'Temporary' },
          },
        ],
      },
      catchUp: {
        kind: 'labelled',
        of: ({ display: { isAvailableOnline: value } }) => [
          {
            id: String(value),
            data: { type: 'OnlineAvailabilityBoolean', value, label: 'Catch-up event' },
          },
        ],
      },
      times: { kind: 'spans', of: ({ spans }) => spans },
    },
  },
  filters: {
    format: createTermFilter('format', {
      description: 'Ids, or aliases such as `workshop`. `!exhibitions` leaves exhibitions out.',
      accepts: FORMAT_OR_ALIAS,
      canExclude: true,
    }),
    audience: createTermFilter('audience', { description: 'Events for any of these audiences.' }),
    interpretation: createTermFilter('interpretation', {
      description: 'Events with any of these kinds of access.',
    }),
    location: createTermFilter('location', {
      description: 'How one can attend.',
      accepts: [ONLINE.id, IN_BUILDING.id],
    }),
    place: createTermFilter('place', {
      description: 'Events and exhibitions in any of these places.',
    }),
    series: createTermFilter('series', { description: 'Events in any of these series.' }),
    isPermanent: createTermFilter('permanence', {
      description: '`true` for permanent exhibitions; `false` for everything else.',
      accepts: ['true', 'false'],
      isSingle: true,
    }),
    isAvailableOnline: createTermFilter('catchUp', {
      description: 'Events that can be caught up with afterwards.',
      accepts: ['true'],
      isSingle: true,
    }),
    timespan: {
      description: 'Events with a time in this span, by the clock in London.',
      accepts: ['all', ...Object.keys(TIMESPANS)],
      isSingle: true,
      toPredicate: (_values, now, params) => toTimePredicate(params, now),
    },
    'times.from': createDateFilter('Events with a time on or after this day in London.'),
    'times.to': createDateFilter('Events with a time on or before this day in London.'),
    linkedWork: LINKED_WORK,
  },
  facets: {
    format: { field: 'format', size: 20, schema: EventFormat },
    audience: { field: 'audience', size: 10, schema: EventAudience },
    interpretation: { field: 'interpretation', size: 20, schema: EventInterpretation },
    location: { field: 'location', size: 2, schema: EventAttendance },
    place: { field: 'place', size: 20, schema: EventPlace },
    series: { field: 'series', size: 20, schema: EventSeries },
    isPermanent: { field: 'permanence', size: 2, schema: Permanence },
    isAvailableOnline: { field: 'catchUp', size: 2, schema: OnlineAvailability, dropsEmpty: true },
    timespan: {
      schema: EventTimespan,
      buckets: Object.entries({ all: 'All', past: 'Past', future: 'Future' }).map(([id, word]) => ({
        data: { type: 'EventTimespan', id, label: `${word} events` },
        toPredicate: (now, params) => toTimePredicate({ ...params, timespan: id }, now),
      })),
    },
  },
  sorts: { 'times.startDateTime': getDateSorts },
  defaultSorts(now, params) {
    const window = getTimeWindow(params, now);
    return [
      toStartSort('asc', intersectWindows(window, { endsAfter: now })),
      toStartSort('desc', window),
    ];
  },
};

/** One predicate covers every time filter, so that the same time must satisfy them all. */
function toTimePredicate(params: ListParams, now: number): Predicate {
  const window = getTimeWindow(params, now);
  return Object.keys(window).length > 0 ? { is: 'overlap', field: 'times', window } : all();
}

function createDateFilter(description: string): Filter {
  return {
    description,
    isSingle: true,
    accepts: DAY_FORMAT,
    // This predicate also restricts the `timespan` facet, which must ignore the selected timespan.
    toPredicate: (_values, now, params) => toTimePredicate({ ...params, timespan: 'all' }, now),
  };
}

function toStartSort(order: Order, window: Window = {}): Sort {
  return { field: 'times', order, window };
}

/** Sorts by the times that matched the filters. */
function getDateSorts(params: ListParams, now: number): Sort[] {
  const isFuture = params.timespan === 'future';
  const order = params.sortOrder ?? (isFuture ? 'asc' : 'desc');
  // In an ascending list of future events, the next start is already the first key.
  const tieBreakWindow = isFuture && order === 'asc' ? {} : { endsAfter: now };
  return [toStartSort(order, getTimeWindow(params, now)), toStartSort('asc', tieBreakWindow)];
}
