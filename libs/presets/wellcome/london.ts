import { type Day } from '../../config/index.ts';

/** Days, weeks and opening hours are London's, wherever this process runs. */
export const TIME_ZONE = 'Europe/London';

const toLondonTime = (time: number) =>
  Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(TIME_ZONE);

export function getLondonDay(time: number): Day {
  return toLondonTime(time).toPlainDate();
}

/** Formats epoch milliseconds as HH:MM in London. */
export function formatClockTime(time: number): string {
  return toLondonTime(time).toPlainTime().toString({ smallestUnit: 'minute' });
}

/** In epoch milliseconds. With no clock time, it is the start of the day. */
export function timeOn(day: Day, plainTime?: Temporal.PlainTimeLike): number {
  return day.toZonedDateTime({ timeZone: TIME_ZONE, plainTime }).epochMilliseconds;
}

export const getWeekStart = (day: Day): Day => day.subtract({ days: day.dayOfWeek - 1 });
