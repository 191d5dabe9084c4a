import type { Event } from '../../../libs/presets/wellcome/events/event.ts';
import { getTimeWindow } from '../../../libs/presets/wellcome/events/timespans.ts';
import { describeMatchingTime } from './event-times.ts';
import { getChoices } from './facets.ts';
import type { Section } from './filtered-page.ts';
import { pagePath } from './links.ts';

const HEADINGS = {
  format: 'Format',
  audience: 'For',
  interpretation: 'Access',
  location: 'Where',
  place: 'Room',
  series: 'Series',
};
const SOON = { today: 'Today', 'this-weekend': 'This weekend', 'this-week': 'Next seven days' };

export const WHATS_ON: Section<Event> = {
  path: '/whats-on',
  title: 'What’s on',
  intro: 'Exhibitions, talks and things to try, in the building and online.',
  collection: 'events',
  nouns: ['event', 'events'],
  defaults: { timespan: 'future' },
  aggregations: [...Object.keys(HEADINGS), 'isAvailableOnline', 'timespan'],
  toGroups: (aggregations) => [
    {
      name: 'timespan',
      heading: 'When',
      isSingle: true,
      choices: [
        ...Object.entries(SOON).map(([value, label]) => ({ value, label })),
        ...getChoices(aggregations, 'timespan').reverse(),
      ],
    },
    ...Object.entries(HEADINGS).map(([name, heading]) => ({
      name,
      heading,
      choices: getChoices(aggregations, name),
    })),
    {
      name: 'isAvailableOnline',
      heading: 'Afterwards',
      // The API omits this bucket when its count is 0.
      emptyChoices: [{ value: 'true', label: 'Catch-up event', count: 0 }],
      choices: getChoices(aggregations, 'isAvailableOnline').filter(
        ({ value }) => value === 'true',
      ),
    },
  ],
  toTile: (event, params) => ({
    href: pagePath(event.id),
    imageUrl: event.image?.square?.url ?? event.image?.url,
    kicker: [event.format.label, event.series[0]?.title].filter(Boolean).join(' · '),
    title: event.title,
    text: [...event.locations.attendance, ...event.interpretations]
      .map(({ label }) => label)
      .join(' · '),
    when: describeMatchingTime(
      event,
      getTimeWindow(Object.fromEntries(params), Date.now()),
      Date.now(),
    ),
  }),
};
