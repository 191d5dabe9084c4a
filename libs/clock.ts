export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** How far apart processes' clocks may be. */
export const CLOCK_MARGIN_MS = 2000;

/** A time in the future came from a wrong clock. It means "unknown", and never "recent". */
export function isWithin(ms: number, time: number | undefined): boolean {
  const age = Date.now() - (time ?? NaN);
  return age > -CLOCK_MARGIN_MS && age < ms;
}
