import { DAY_MS } from '../../../libs/clock.ts';
import type { Result } from './result-list.ts';

/** An API reports a missing end as absent, or as a date after this one. */
export const OPEN_END = Date.parse('2100-01-01');

/** Returns an event's times in epoch milliseconds. A missing `start` is NaN. */
export function getSpans({ times }: Pick<Result, 'times'>): { start: number; end: number }[] {
  if (!Array.isArray(times)) return [];
  return (times as ({ startDateTime?: string; endDateTime?: string } | null)[]).map((time) => ({
    start: Date.parse(time?.startDateTime ?? ''),
    end: Date.parse(time?.endDateTime ?? '') || OPEN_END,
  }));
}

/** Returns the reason why the two APIs disagree on when `result` ends, if they do. */
export function explainEnd(result: Result): 'exhibition-end' | 'event-end' | undefined {
  const now = Date.now();
  const ends = getSpans(result).map(({ end }) => end);
  const hasOpenEnd = ends.some((end) => end >= OPEN_END);
  if (!result.isExhibition) return hasOpenEnd ? 'event-end' : undefined;
  const isOnLastDay = ends.some((end) => end <= now && end > now - DAY_MS);
  return hasOpenEnd || isOnLastDay ? 'exhibition-end' : undefined;
}
