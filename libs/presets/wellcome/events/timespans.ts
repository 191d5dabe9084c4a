import { parseDay, type Day, type ListParams, type Window } from '../../../config/index.ts';
import { getLondonDay, getWeekStart, timeOn } from '../london.ts';

const MONTHS = [
  'january',
  'february',
  'march',
  'april',
  'may',
  'june',
  'july',
  'august',
  'september',
  'october',
  'november',
  'december',
];

/** Matches spans that start before `endDay`, and end after both `now` and `notBefore`. */
function createWindow(endDay: Day, now: number, notBefore = now): Window {
  return { startsBefore: timeOn(endDay), endsAfter: Math.max(now, notBefore) };
}

const getFirstDayOfMonth = (now: number) => getLondonDay(now).with({ day: 1 });

function createMonthWindow(month: number, now: number): Window {
  const current = getFirstDayOfMonth(now);
  const first = current.add({ months: (month - current.month + 12) % 12 });
  return createWindow(first.add({ months: 1 }), now, timeOn(first));
}

/** An event is in a timespan if one of its times is in the window. */
export const TIMESPANS: Record<string, (now: number) => Window> = {
  today: (now) => createWindow(getLondonDay(now).add({ days: 1 }), now),
  'this-week': (now) => createWindow(getLondonDay(now).add({ days: 7 }), now),
  'this-weekend'(now) {
    const monday = getWeekStart(getLondonDay(now));
    return createWindow(monday.add({ weeks: 1 }), now, timeOn(monday.add({ days: 4 }), '17:00'));
  },
  'this-month': (now) => createWindow(getFirstDayOfMonth(now).add({ months: 1 }), now),
  future: (now) => ({ endsAfter: now }),
  past: (now) => ({ endsBy: now }),
  ...Object.fromEntries(
    MONTHS.map((name, index) => [name, (now: number) => createMonthWindow(index + 1, now)]),
  ),
};

/** The window that one time must match to satisfy `timespan`, `times.from` and `times.to`. */
export function getTimeWindow(params: ListParams, now: number): Window {
  const timespan = String(params.timespan);
  const timespanWindow = Object.hasOwn(TIMESPANS, timespan) ? TIMESPANS[timespan]?.(now) : {};
  return intersectWindows(timespanWindow ?? {}, getDateRangeWindow(params));
}

function getDateRangeWindow(params: ListParams): Window {
  const firstDay = parseDay(String(params['times.from']));
  const lastDay = parseDay(String(params['times.to']));
  const endsAfter = firstDay && timeOn(firstDay);
  const startsBefore = lastDay && timeOn(lastDay.add({ days: 1 }));
  // Without `endsBy`, a reversed range would match any span that covers both days.
  const isReversed = (endsAfter ?? -Infinity) >= (startsBefore ?? Infinity);
  return { startsBefore, endsAfter, endsBy: isReversed ? endsAfter : undefined };
}

/** Keeps the stricter of each bound. Unset bounds are omitted. */
export function intersectWindows(first: Window, second: Window): Window {
  const window: Window = {};
  for (const bound of ['startsBefore', 'endsAfter', 'endsBy'] as const) {
    const values = [first[bound], second[bound]].filter((value) => value !== undefined);
    if (values.length > 0) window[bound] = Math[bound === 'endsAfter' ? 'max' : 'min'](...values);
  }
  return window;
}
