import { sortBy } from 'es-toolkit';
import type { Event, EventTime } from '../../../libs/presets/wellcome/events/event.ts';
import { OPEN_END, toEventSpan } from '../../../libs/presets/wellcome/events/spans.ts';
import { parseTime } from '../../../libs/prismic/document.ts';
import type { Span } from '../../../libs/search/list-query.ts';
import type { Window } from '../../../libs/search/predicate.ts';
import { describeDate, describeTimes } from './dates.ts';
import { formatCount } from './lists.ts';

function getEnd({ endDateTime }: EventTime): string | undefined {
  return parseTime(endDateTime) === OPEN_END ? undefined : endDateTime;
}

function isInWindow({ start = Infinity, end }: Span, window: Window): boolean {
  const { startsBefore = Infinity, endsAfter = -Infinity, endsBy = Infinity } = window;
  return start < startsBefore && end > endsAfter && end <= endsBy;
}

function describeAvailability({ isFullyBooked }: EventTime, { locations }: Event): string {
  const { inVenue, online } = isFullyBooked;
  const isHybrid = locations.attendance.length > 1;
  if (isHybrid && inVenue !== online)
    return `Fully booked ${online ? 'online' : 'in our building'}`;
  return inVenue || online ? 'Fully booked' : '';
}

/** Formats one `time` of `event`, with its availability. */
export function describeEventTime(time: EventTime, event: Event): string {
  const parts = [
    describeTimes(time.startDateTime, getEnd(time)),
    describeAvailability(time, event),
  ];
  return parts.filter(Boolean).join(' · ');
}

export function describeExhibitionDates({ times: [time] }: Event): string {
  const dates = [describeDate(time?.startDateTime), describeDate(time?.endDateTime) ?? 'ongoing'];
  return dates.filter(Boolean).join(' – ');
}

/** Describes the time that the API sorted by: the next one in `window`, or else the last. */
export function describeMatchingTime(
  event: Event,
  window: Window,
  now: number,
): string | undefined {
  if (event.isExhibition) return describeExhibitionDates(event);
  // The API filters an event by the times of its schedule, if that has any.
  const scheduled = event.schedule?.filter(({ times }) => times.length > 0) ?? [];
  const sessions = scheduled.length > 0 ? scheduled : [{ title: '', times: event.times }];
  const matches = sessions.flatMap(({ title, times }) =>
    times.flatMap((time) => {
      const span = toEventSpan(parseTime(time.startDateTime), parseTime(getEnd(time)));
      return span && isInWindow(span, window) ? { title, time, ...span } : [];
    }),
  );
  const sorted = sortBy(matches, ['start']);
  const unfinished = sorted.filter(({ end }) => end > now);
  const match = unfinished[0] ?? sorted.at(-1);
  const otherCount = (unfinished.length || sorted.length) - 1;
  if (!match) return undefined;
  return [
    match.title,
    describeEventTime(match.time, event),
    otherCount > 0 && formatCount(otherCount, 'other time'),
  ]
    .filter(Boolean)
    .join(' · ');
}
