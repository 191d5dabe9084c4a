import { capitalize, differenceBy, sortBy } from 'es-toolkit';
import { html } from 'ghtml';
import { getLondonDay } from '../../../libs/presets/wellcome/london.ts';
import { toOpeningPeriod } from '../../../libs/presets/wellcome/venues/opening-dates.ts';
import type { Venue } from '../../../libs/presets/wellcome/venues/venue.ts';
import type { ApiTarget } from '../editor.ts';
import { fetchList } from './content-api.ts';
import { describeDate, describeTimes } from './dates.ts';
import { renderDetails, renderIntro, renderNotice, type Page } from './layout.ts';

export async function renderOpeningTimes(api: ApiTarget): Promise<Page> {
  const title = 'Opening times';
  const list = await fetchList<Venue>(api, {}, 'venues');
  const body =
    typeof list === 'string' || list.results.length === 0
      ? renderNotice(typeof list === 'string' ? list : 'No venue is published yet.')
      : html`<div class="venues">!${list.results.map(renderVenue)}</div>`;
  return { title, main: renderIntro(title, 'All times are by the clock in London.') + body };
}

function renderVenue(venue: Venue): string {
  const now = Date.now();
  // A record in index format 2 has no `exceptionalOpeningDays`.
  const { exceptionalClosedDays, exceptionalOpeningDays = [] } = venue;
  const getDay = ({ overrideDate }: { overrideDate: string }) =>
    getLondonDay(Date.parse(overrideDate));
  const specialPeriods = exceptionalOpeningDays
    .map((override) => toOpeningPeriod(getDay(override), override))
    .filter(({ close }) => Date.parse(close) > now);
  const next = sortBy([...venue.nextOpeningDates, ...specialPeriods], ['open']).find(
    ({ close }) => Date.parse(close) > now,
  );
  const lead = next && Date.parse(next.open) <= now ? 'Open now' : 'Next open';
  const days = venue.regularOpeningDays.map(
    ({ dayOfWeek, opens, closes, isClosed }): [string, string] => [
      capitalize(dayOfWeek),
      isClosed ? 'Closed' : `${opens}–${closes}`,
    ],
  );
  const closures = differenceBy(
    exceptionalClosedDays,
    exceptionalOpeningDays,
    ({ overrideDate }) => overrideDate,
  )
    .filter((override) => Temporal.PlainDate.compare(getDay(override), getLondonDay(now)) >= 0)
    .map(({ overrideDate }) => describeDate(overrideDate));
  return html`<section>
    <h2>${venue.title || 'Untitled'}</h2>
    <p class="when">
      ${next ? `${lead}: ${describeTimes(next.open, next.close)}` : 'Closed for now'}
    </p>
    !${renderDetails(Object.fromEntries(days))}
    <p>${closures.length > 0 ? `Closed on ${closures.join(', ')}.` : ''}</p>
    !${specialPeriods.map(({ open, close }) => html`<p>Special hours: ${describeTimes(open, close)}.</p>`)}
  </section>`;
}
