import { uniq, uniqBy } from 'es-toolkit';
import {
  followEach,
  toItems,
  toText,
  parseTime,
  type Entry,
  type Fields,
  type Source,
  type Span,
} from '../../../config/index.ts';
import { getPromo } from '../promo.ts';
import { toContributors } from '../contributors.ts';
import { listContributorNames, getPrismicImage, toLabel } from '../display-parts.ts';
import type { Event, EventTime } from './event.ts';
import { EVENT_FORMAT, EXHIBITION_FORMAT } from './formats.ts';
import { OPEN_END, toEventSpan, toExhibitionSpan } from './spans.ts';

export const ONLINE = { type: 'EventAttendance', id: 'online', label: 'Online' } as const;
export const IN_BUILDING = {
  type: 'EventAttendance',
  id: 'in-our-building',
  label: 'In our building',
} as const;

export interface EventEntry extends Entry {
  display: Event;
  /** The times that filters and sorts use. */
  spans: Span[];
}

export function toEvent(source: Source): EventEntry {
  const { document, data, follow } = source;
  const { spans, ...rest } = (document.type === 'exhibitions' ? readExhibition : readEvent)(source);
  const { series, audiences, interpretations } = rest;
  return {
    display: {
      type: 'Event',
      id: document.id,
      uid: toText(document.uid) ?? null,
      title: toText(data.title) ?? '',
      image: getPrismicImage(data),
      ...rest,
      contributors: toContributors(data, follow),
      promo: toPromo(data),
    },
    spans,
    labels: [
      ...series.map(({ title }) => title),
      ...[rest.format, ...audiences, ...interpretations].map(({ label }) => label),
    ],
  };
}

type CommonField = 'type' | 'id' | 'uid' | 'title' | 'image' | 'contributors' | 'promo';
type TypeSpecificFields = Omit<Event, CommonField> & { spans: Span[] };

function readEvent({ document, data, follow }: Source): TypeSpecificFields {
  const children = followEach(data.schedule, 'event', follow).filter(
    ({ id }) => id !== document.id,
  );
  const members = [data, ...children.map((child) => child.data)];
  function collectLabels<Name extends string>(type: Name, group: string, field: string) {
    const linked = members.flatMap((member) => followEach(member[group], field, follow));
    return uniqBy(linked, ({ id }) => id).map((one) => toLabel(type, one));
  }

  const ownTimes = readTimes(data);
  const childTimes = children.flatMap((child) => readTimes(child.data));
  const schedule = children.map((child) => ({
    id: child.id,
    title: toText(child.data.title) ?? '',
    times: readTimes(child.data).map(({ time }) => time),
  }));
  const format = follow(data.format);
  const places = collectLabels('EventPlace', 'locations', 'location');
  const attendance = uniq(
    members.flatMap((member) => [
      ...(member.isOnline ? [ONLINE] : []),
      ...(followEach(member.locations, 'location', follow).length > 0 ? [IN_BUILDING] : []),
    ]),
  );
  return {
    times: [...ownTimes, ...childTimes].map(({ time }) => time),
    schedule: schedule.length > 0 ? schedule : undefined,
    isExhibition: false,
    format: format ? toLabel('EventFormat', format) : EVENT_FORMAT,
    locations: {
      type: 'EventLocations',
      isOnline: attendance.includes(ONLINE),
      ...(places.length > 0 && { places }),
      attendance,
    },
    interpretations: collectLabels('EventInterpretation', 'interpretations', 'interpretationType'),
    audiences: collectLabels('EventAudience', 'audiences', 'audience'),
    series: followEach(data.series, 'series', follow).map((series) => ({
      id: series.id,
      title: toText(series.data.title) ?? '',
      contributors: listContributorNames(series, follow),
    })),
    isAvailableOnline: Boolean(data.availableOnline),
    isPermanent: false,
    cost: toText(data.cost),
    spans: (childTimes.length > 0 ? childTimes : ownTimes).map(({ span }) => span),
  };
}

function readExhibition({ data, follow }: Source): TypeSpecificFields {
  const [start, end] = [parseTime(data.start), parseTime(data.end)];
  const format = follow(data.format);
  const place = follow(data.place);
  return {
    times: [toTime(start, end)],
    isExhibition: true,
    format: format ? toLabel('EventFormat', format) : EXHIBITION_FORMAT,
    locations: {
      type: 'EventLocations',
      isOnline: false,
      places: place && [toLabel('EventPlace', place)],
      attendance: [IN_BUILDING],
    },
    interpretations: [],
    audiences: [],
    series: [],
    isAvailableOnline: false,
    isPermanent: Boolean(data.isPermanent),
    statusOverride: toText(data.statusOverride),
    spans: [toExhibitionSpan(start, end)],
  };
}

/** Skips blank rows, which Prismic adds to an empty group. */
function readTimes(data: Fields): { time: EventTime; span: Span }[] {
  return toItems(data.times).flatMap((row) => {
    const [start, end] = [parseTime(row.startDateTime), parseTime(row.endDateTime)];
    const span = toEventSpan(start, end);
    return span ? { time: toTime(start, end ?? OPEN_END, row), span } : [];
  });
}

function toPromo(data: Fields): Event['promo'] {
  const promo = getPromo(data);
  const [caption, link] = [toText(promo.caption), toText(promo.link)];
  return caption || link ? { caption, link } : undefined;
}

function toTime(start?: number, end?: number, row: Fields = {}): EventTime {
  const toIsoString = (time?: number) =>
    time === undefined ? undefined : new Date(time).toISOString();
  return {
    startDateTime: toIsoString(start),
    endDateTime: toIsoString(end),
    isFullyBooked: {
      inVenue: Boolean(row.isFullyBooked),
      online: Boolean(row.onlineIsFullyBooked),
    },
  };
}
