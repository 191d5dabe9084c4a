import { parseTime } from '../../../libs/prismic/document.ts';

const LONDON = { dateStyle: 'long', timeZone: 'Europe/London' } as const;
const dates = new Intl.DateTimeFormat('en-GB', LONDON);
const times = new Intl.DateTimeFormat('en-GB', { ...LONDON, timeStyle: 'short' });

export function describeDate(timestamp: unknown): string | undefined {
  const time = parseTime(timestamp);
  return time === undefined ? undefined : dates.format(time);
}

/** As in "10 July 2025, 18:30–20:00". */
export function describeTimes(start: unknown, end: unknown): string | undefined {
  const from = parseTime(start);
  return from === undefined ? undefined : times.formatRange(from, parseTime(end) ?? from);
}
