import { PRISMIC_ID } from '../prismic/document.ts';
import { all, anyOf, type Predicate } from '../search/predicate.ts';
import { parseWorkReference, type WorkLinkRules } from '../works/work-link.ts';
import type { ListParams } from './collection.ts';
import { parseDay, type Day } from './calendar.ts';

/** A query parameter that narrows a list. Its values are ORed. */
export interface Filter {
  description: string;
  /** It takes one value, where others take a list. */
  isSingle?: boolean;
  /** A value that starts with `!` is left out of the results, and of every facet. */
  canExclude?: boolean;
  /** The values, in any letter case; or how to read one, and what to say when that fails. */
  accepts: readonly string[] | { expected: string; read(text: string): string | undefined };
  toPredicate(values: string[], now: number, params: ListParams): Predicate;
}

/** Creates a filter that depends on the rest of the configuration. */
export type FilterFactory = (site: {
  workLinks: WorkLinkRules;
  timeZone: string;
  exampleWorkId?: string;
}) => Filter;

type Options = Pick<Filter, 'description'> & Partial<Filter>;

/** Matches a field against Prismic ids, or against whatever else `accepts` says. */
export function createTermFilter(field: string, options: Options): Filter {
  return {
    accepts: {
      expected: 'Prismic ids such as W7TfJRAAAJ1D0eLK',
      read: (text) => (PRISMIC_ID.test(text) ? text : undefined),
    },
    toPredicate: (values) => anyOf(field, values),
    ...options,
  };
}

export const DAY_FORMAT: Filter['accepts'] = {
  expected: 'a date that exists, as YYYY-MM-DD',
  read: (text) => parseDay(text) && text,
};

/** One end of an inclusive range of days, in the configured time zone. */
export function publishedOn(end: 'from' | 'to', description: string): FilterFactory {
  return ({ timeZone }) => ({
    description,
    isSingle: true,
    accepts: DAY_FORMAT,
    toPredicate([text = '']) {
      const getStart = (day: Day) => day.toZonedDateTime(timeZone).epochMilliseconds;
      const day = parseDay(text) as Day;
      const bound =
        end === 'from' ? { from: getStart(day) } : { before: getStart(day.add({ days: 1 })) };
      return { is: 'range', field: 'publicationTime', ...bound };
    },
  });
}

export const describeWorkIds = (exampleWorkId?: string): string =>
  exampleWorkId ? `Work ids such as ${exampleWorkId}` : 'Work ids or Work URLs';

export const LINKED_WORK: FilterFactory = ({ workLinks, exampleWorkId }) => ({
  description: `Pages that link to any of these Works${exampleWorkId ? `, such as \`${exampleWorkId}\`` : ''}, unless delisted.`,
  accepts: {
    expected: describeWorkIds(exampleWorkId),
    read: (text) => parseWorkReference(text, workLinks),
  },
  toPredicate: (ids) => all(anyOf('linkedWorks', ids), { is: 'listed' }),
});
