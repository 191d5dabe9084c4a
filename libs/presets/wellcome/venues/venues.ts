import { deburr } from 'es-toolkit';
import { anyOf, createTermFilter, type CollectionConfig } from '../../../config/index.ts';
import { nextOpeningDates } from './opening-dates.ts';
import { toVenue, Venue, type VenueEntry } from './venue.ts';

/** Both sides go through this, so a title matches as written and as `cafe-and-shop`. */
const toSlug = (title: string) => deburr(title).toLowerCase().replace(/\s+/g, '-');

export const VENUES: CollectionConfig<VenueEntry> = {
  name: 'venues',
  schema: Venue,
  summary: 'Venues, with their opening times',
  description: 'All that match, in order of id.',
  isWhole: true,
  dependsOnTime: true,
  content: {
    prismicTypes: ['collection-venue'],
    listsDelisted: true,
    toEntry: toVenue,
    fields: {
      id: { kind: 'terms', of: ({ display }) => [display.id] },
      slug: { kind: 'terms', of: ({ display }) => [toSlug(display.title)] },
    },
  },
  filters: {
    id: createTermFilter('id', { description: 'Venues with any of these Prismic ids.' }),
    title: {
      description: 'Titles, as written or in the form `cafe-and-shop`.',
      accepts: { expected: 'titles', read: (text) => text },
      toPredicate: (titles) => anyOf('slug', titles.map(toSlug)),
    },
  },
  defaultSorts: () => [],
  complete: (venue, now) => ({ ...venue, nextOpeningDates: nextOpeningDates(venue, now) }),
};
