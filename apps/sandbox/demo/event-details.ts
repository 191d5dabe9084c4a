import { sumBy } from 'es-toolkit';
import { html } from 'ghtml';
import type { Event, EventTime } from '../../../libs/presets/wellcome/events/event.ts';
import { describeEventTime, describeExhibitionDates } from './event-times.ts';
import { renderDetails } from './layout.ts';
import { pagePath } from './links.ts';

const joinLabels = (items: { label: string }[] = []) => items.map(({ label }) => label).join(', ');

function renderTimes(times: EventTime[], event: Event): string[] {
  return times.map((time) => html`<p class="when">${describeEventTime(time, event)}</p>`);
}

/** Renders the dates, place and access of an event or exhibition. */
export function renderEventDetails(event: Event): string {
  const { times, schedule = [], locations } = event;
  const ownTimeCount = times.length - sumBy(schedule, (child) => child.times.length);
  const dates = event.isExhibition
    ? html`<p class="when">${describeExhibitionDates(event)}</p>`
    : renderTimes(times.slice(0, ownTimeCount), event).join('');
  const details = renderDetails({
    Status: event.statusOverride,
    Where: [joinLabels(locations.places), locations.isOnline && 'Online']
      .filter(Boolean)
      .join(', '),
    For: joinLabels(event.audiences),
    Access: joinLabels(event.interpretations),
    Cost: event.cost,
    Afterwards: event.isAvailableOnline ? 'Catch up online' : undefined,
  });
  return dates + details;
}

export function renderSchedule(event: Event): string {
  if (!event.schedule) return '';
  const items = event.schedule.map(
    ({ id, title, times }) =>
      html`<li>
        <a href="${pagePath(id)}">${title || 'Untitled'}</a> !${renderTimes(times, event)}
      </li>`,
  );
  return html`<h2>Schedule</h2>
    <ul class="schedule">
      !${items}
    </ul>`;
}
