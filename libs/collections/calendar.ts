import { attempt } from 'es-toolkit';

export type Day = Temporal.PlainDate;

/** Parses a day that is written YYYY-MM-DD, if there is such a day. */
export function parseDay(text: string): Day | undefined {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return undefined;
  return attempt(() => Temporal.PlainDate.from(text))[1] ?? undefined;
}
