// The workload's linked documents, and the fields of articles and events that point to them.
import { range, uniq } from 'es-toolkit';
import { toPrismicTimestamp } from '../apps/sandbox/content.ts';
import * as build from '../apps/sandbox/sample/fields.ts';
import { venues } from '../apps/sandbox/sample/venues.ts';
import type { Fields, PrismicDocument } from '../libs/prismic/document.ts';
import { getLondonDay, timeOn } from '../libs/presets/wellcome/london.ts';
import type { Random } from './random.ts';

/** What lists can be filtered by, commonest first. */
export type FilterIds = Record<
  'people' | 'articleFormats' | 'eventFormats' | 'audiences' | 'interpretations',
  string[]
>;

export interface Programme {
  linked: PrismicDocument[];
  venues: PrismicDocument[];
  ids: FilterIds;
  credits(): Fields[];
  article(): Fields;
  event(childIds: string[]): Fields;
  exhibition(): Fields;
}

export function createProgramme(
  size: number,
  { chance, below, pick, pickSkewed }: Random,
  { words, prismicId }: { words: (count: number) => string; prismicId: () => string },
): Programme {
  const linked: PrismicDocument[] = [];
  const titled = () => ({ title: build.heading(words(2)) });
  const create = (type: string, count: number, data: () => Fields = titled) =>
    range(Math.ceil(count)).map(() => {
      const id = prismicId();
      linked.push(build.prismicDocument({ id, type, data: data() }));
      return id;
    });

  const people = create('people', size / 10, () => ({ name: words(2) }));
  const roles = create('editorial-contributor-roles', 6);
  const credits = () =>
    uniq(range(1 + below(2)).map(() => pickSkewed(people))).map((id) => ({
      contributor: build.documentLink(id),
      role: build.documentLink(pickSkewed(roles)),
      description: [],
    }));
  const credited = () => ({ ...titled(), contributors: credits() });
  const series = create('series', size / 100, credited);
  const eventSeries = create('event-series', size / 200, credited);
  const articleFormats = create('article-formats', 10);
  const eventFormats = create('event-formats', 18);
  const exhibitionFormats = create('exhibition-formats', 3);
  const places = create('places', 12);
  const audiences = create('audiences', 6);
  const interpretations = create('interpretation-types', 12);

  const upTo = (most: number, field: string, ids: string[]) =>
    build.rows(field, ...uniq(range(below(most + 1)).map(() => pickSkewed(ids))));
  const formatOf = (ids: string[]) =>
    chance(0.9) ? build.documentLink(pickSkewed(ids)) : { link_type: 'Any' };

  const today = getLondonDay(Date.now());
  // Nothing ends today, so no event passes from future to past during a measurement.
  const at = (day: number, hour: number) =>
    toPrismicTimestamp(timeOn(today) + ((day === 0 ? 2 : day) * 24 + hour) * 3_600_000);
  const someDay = () => (chance(0.2) ? 2 + below(180) : -2 - below(2500));

  return {
    linked,
    venues: venues(today),
    ids: { people, articleFormats, eventFormats, audiences, interpretations },
    credits,
    article: () => ({
      format: formatOf(articleFormats),
      series: chance(0.4) ? build.rows('series', pick(series)) : [],
    }),
    event(childIds) {
      const [day, hour] = [someDay(), 10 + below(9)];
      return {
        format: formatOf(eventFormats),
        times: range(chance(0.7) ? 1 : 2 + below(4)).map((week) => ({
          startDateTime: at(day + 7 * week, hour),
          endDateTime: at(day + 7 * week, hour + 2),
          isFullyBooked: chance(0.1) ? 'yes' : null,
          onlineIsFullyBooked: null,
        })),
        locations: chance(0.85) ? build.rows('location', pickSkewed(places)) : [],
        isOnline: chance(0.25),
        availableOnline: chance(0.15),
        audiences: upTo(2, 'audience', audiences),
        interpretations: upTo(3, 'interpretationType', interpretations),
        series: chance(0.3) ? build.rows('series', pick(eventSeries)) : [],
        schedule: build.rows('event', ...childIds),
      };
    },
    exhibition() {
      const day = someDay();
      return { format: formatOf(exhibitionFormats), start: at(day, 10), end: at(day + 120, 18) };
    },
  };
}
