import { range } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { type Day } from '../../../config/index.ts';
import { getLondonDay, timeOn } from '../london.ts';
import type { Venue, VenueEntry } from './venue.ts';

const DAYS_AHEAD = 50;

/** Each of a venue's 100 times needs a time zone lookup, and the result is valid all day. */
const cache = new LRUCache<string, Venue['nextOpeningDates']>({ max: 200 });

/** Today counts even after closing time. */
export function nextOpeningDates(
  venue: VenueEntry['display'],
  now: number,
): Venue['nextOpeningDates'] {
  const today = getLondonDay(now);
  const key = JSON.stringify([today, venue]);
  const dates = cache.get(key) ?? computeOpeningDates(today, venue);
  cache.set(key, dates);
  return dates;
}

function computeOpeningDates(today: Day, venue: VenueEntry['display']): Venue['nextOpeningDates'] {
  const closed = venue.exceptionalClosedDays.map(({ overrideDate }) =>
    getLondonDay(Date.parse(overrideDate)),
  );
  return range(DAYS_AHEAD).flatMap((days) => {
    const day = today.add({ days });
    const hours = venue.regularOpeningDays[day.dayOfWeek - 1];
    if (!hours || hours.isClosed || closed.some((other) => day.equals(other))) return [];
    return toOpeningPeriod(day, hours);
  });
}

/** Converts London clock times on `day` to UTC. `closes` before `opens` is on the next day. */
export function toOpeningPeriod(
  day: Day,
  { opens, closes }: { opens: string; closes: string },
): Venue['nextOpeningDates'][number] {
  const closingDay = closes < opens ? day.add({ days: 1 }) : day;
  return { open: toIsoString(day, opens), close: toIsoString(closingDay, closes) };
}

const toIsoString = (day: Day, clockTime: string) => new Date(timeOn(day, clockTime)).toISOString();
