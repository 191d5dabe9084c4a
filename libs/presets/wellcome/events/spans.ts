import { type Span } from '../../../config/index.ts';
import { getLondonDay, timeOn } from '../london.ts';

/** The `endDateTime` of an event time that has no end. The website requires both ends. */
export const OPEN_END = Date.UTC(2100, 1, 1);

const getEndOfDay = (time: number) => timeOn(getLondonDay(time).add({ days: 1 }));

/** A time with no `end` lasts until the end of its London day. A blank one has no span. */
export function toEventSpan(start?: number, end?: number): Span | undefined {
  if (start === undefined) return end === undefined ? undefined : { end };
  return { start, end: end ?? getEndOfDay(start) };
}

/** No `end` means ongoing. An `end` at midnight is a date without a time, so that day is included. */
export function toExhibitionSpan(start?: number, end?: number): Span {
  let spanEnd = Number.MAX_SAFE_INTEGER;
  if (end !== undefined) spanEnd = timeOn(getLondonDay(end)) === end ? getEndOfDay(end) : end;
  return start === undefined ? { end: spanEnd } : { start, end: spanEnd };
}
