import {
  toItems,
  NullableText,
  toText,
  parseTime,
  Type,
  type Entry,
  type Fields,
  type Source,
  type Static,
} from '../../../config/index.ts';
import { formatClockTime } from '../london.ts';

export const WEEKDAYS = [
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
  'sunday',
];
const NO_TIME = '00:00';

const clockTime = Type.String({ description: 'By the clock in London, such as 10:00.' });
const instant = Type.String({ description: 'In UTC: 2024-04-02T09:00:00.000Z.' });

export const Venue = Type.Object(
  {
    type: Type.Literal('Venue'),
    id: Type.String({ description: 'The Prismic id.' }),
    title: Type.String(),
    regularOpeningDays: Type.Array(
      Type.Object({
        dayOfWeek: Type.String({ enum: WEEKDAYS }),
        opens: clockTime,
        closes: clockTime,
        isClosed: Type.Boolean(),
      }),
      { description: 'Monday first.' },
    ),
    exceptionalClosedDays: Type.Array(
      Type.Object({
        overrideDate: instant,
        type: NullableText,
        startDateTime: Type.Literal(NO_TIME),
        endDateTime: Type.Literal(NO_TIME),
      }),
    ),
    exceptionalOpeningDays: Type.Array(
      Type.Object({
        overrideDate: instant,
        type: NullableText,
        opens: clockTime,
        closes: clockTime,
      }),
      { description: 'Days with special hours. Each is also in `exceptionalClosedDays`.' },
    ),
    nextOpeningDates: Type.Array(Type.Object({ open: instant, close: instant }), {
      description: 'The open days among the 50 that start today, in order.',
    }),
  },
  { title: 'Venue' },
);
export type Venue = Static<typeof Venue>;

export interface VenueEntry extends Entry {
  display: Omit<Venue, 'nextOpeningDates'>;
}

export function toVenue({ document, data }: Source): VenueEntry {
  const regularOpeningDays = WEEKDAYS.map((dayOfWeek) => {
    const [row = {}] = toItems(data[dayOfWeek]);
    return { dayOfWeek, ...readHours(row) };
  });
  const overrides = toItems(data.modifiedDayOpeningTimes).flatMap((row) => {
    const time = parseTime(row.overrideDate);
    if (time === undefined) return [];
    const day = { overrideDate: new Date(time).toISOString(), type: toText(row.type) ?? null };
    return { day, ...readHours(row) };
  });
  return {
    display: {
      type: 'Venue',
      id: document.id,
      title: toText(data.title) ?? '',
      regularOpeningDays,
      // The Items API expects every override here, including days with special hours.
      exceptionalClosedDays: overrides.map(({ day }) => ({
        ...day,
        startDateTime: NO_TIME,
        endDateTime: NO_TIME,
      })),
      exceptionalOpeningDays: overrides.flatMap(({ day, opens, closes, isClosed }) =>
        isClosed ? [] : { ...day, opens, closes },
      ),
    },
  };
}

/** Prismic has no time-of-day field. Editors enter a London time on any date, stored as UTC. */
function readHours(row: Fields): { opens: string; closes: string; isClosed: boolean } {
  const [opens, closes] = [parseTime(row.startDateTime), parseTime(row.endDateTime)].map((time) =>
    time === undefined ? undefined : formatClockTime(time),
  );
  return { opens: opens ?? NO_TIME, closes: closes ?? NO_TIME, isClosed: !opens };
}
