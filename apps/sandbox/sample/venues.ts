import type { Day } from '../../../libs/collections/calendar.ts';
import { getWeekStart, timeOn } from '../../../libs/presets/wellcome/london.ts';
import { WEEKDAYS } from '../../../libs/presets/wellcome/venues/venue.ts';
import type { PrismicDocument } from '../../../libs/prismic/document.ts';
import { toPrismicTimestamp } from '../content.ts';
import { prismicDocument } from './fields.ts';

/** Monday first. */
type Week = (string | null)[];

const DAY = '10:00-18:00';
const OFFICE = '10:00-16:00';

const VENUES: [id: string, title: string, week: Week][] = [
  ['Wv3nA1AAACIAv1Ga', 'Galleries', [null, DAY, DAY, '10:00-20:00', DAY, DAY, DAY]],
  ['Wv3nB2AAACEAv2Lb', 'Library', [DAY, DAY, DAY, '10:00-20:00', DAY, OFFICE, null]],
  ['Wv3nC3AAACMAv3Cs', 'Café and shop', Array<string>(7).fill('08:30-18:00')],
  ['Wv3nD4AAACQAv4Ds', 'Deepstore', [OFFICE, OFFICE, OFFICE, OFFICE, OFFICE, null, null]],
];

/** All are closed on the Tuesday of the week after next, and have short hours on the Wednesday. */
export function venues(today: Day): PrismicDocument[] {
  const closedDay = getWeekStart(today).add({ weeks: 2, days: 1 });
  const shortDay = closedDay.add({ days: 1 });
  const toRow = (hours?: string | null) => {
    const stamps = hours?.split('-').map((time) => `2022-01-01T${time}:00+0000`);
    return { startDateTime: stamps?.[0] ?? null, endDateTime: stamps?.[1] ?? null };
  };
  return VENUES.map(([id, title, week]) =>
    prismicDocument({
      id,
      type: 'collection-venue',
      published: '2022-01-01T10:00:00Z',
      updated: new Date(timeOn(today)).toISOString(),
      data: {
        title,
        ...Object.fromEntries(WEEKDAYS.map((day, n) => [day, [toRow(week[n])]])),
        modifiedDayOpeningTimes: [
          { overrideDate: toPrismicTimestamp(timeOn(closedDay)), type: 'other', ...toRow() },
          {
            overrideDate: toPrismicTimestamp(timeOn(shortDay)),
            type: 'other',
            ...toRow('12:00-16:00'),
          },
        ],
      },
    }),
  );
}
