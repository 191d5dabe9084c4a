import { isPlainObject } from 'es-toolkit';

/** The differences in docs/switch-over.md and docs/collections.md, which do not fail a comparison. */
export const DOCUMENTED_DIFFERENCES = {
  'unlisted-page': 'A page that is not listed in /all is served by id',
  webcomic: 'A webcomic is in /all, and matches linkedWork',
  'malformed-id': 'A malformed id returns 404, not 400',
  'invalid-parameter': 'An invalid linkedWork, type or date returns 400, not 200',
  'service-route': 'A route that serves no content is added or removed',
  'additional-work-links': 'Work links in quotes and other slices are counted',
  'empty-linked-work-list': 'A linkedWork with no match returns an ordinary empty list',
  'tie-order': 'Tied results, tied buckets and venues are in another order',
  'selected-bucket': 'A selected value always has a bucket',
  'future-order': 'timespan=future sorts in ascending order by default',
  'london-days': 'Days are whole days in London',
  'exhibition-end': 'An exhibition with no end, or on its last day, is current',
  'scheduled-fully-booked': 'A scheduled event’s time can be fully booked',
  'event-end': 'An event time with no end is current only on the day that it starts',
  'blank-time': 'A blank row of an event’s times is omitted',
  'matched-time-order': 'Events are sorted by the times that matched the timespan',
  'london-hours': 'Opening hours that were entered on a summer date are an hour later',
  'title-tags': 'Formatting tags are removed from a linked Work’s title',
  'venue-limit': 'More than 10 venues are listed',
} as const;

export type DocumentedDifference = keyof typeof DOCUMENTED_DIFFERENCES;

export interface Difference {
  /** `status`, or a path into the body, such as `results[ID].title`. */
  field: string;
  /** Undefined if the field is absent on that side. */
  reference: unknown;
  candidate: unknown;
  explanation?: DocumentedDifference;
}

export function joinField(parent: string, key: string): string {
  return parent ? `${parent}.${key}` : key;
}

/** Compares two JSON values, ignoring object keys that only `candidate` has. */
export function diffJson(reference: unknown, candidate: unknown, field: string): Difference[] {
  if (isPlainObject(reference) && isPlainObject(candidate)) {
    return Object.keys(reference).flatMap((key) =>
      diffJson(reference[key], candidate[key], joinField(field, key)),
    );
  }
  if (Array.isArray(reference) && Array.isArray(candidate) && reference.length === candidate.length)
    return reference.flatMap((item, index) =>
      diffJson(item, candidate[index], `${field}[${index}]`),
    );
  return reference === candidate ? [] : [{ field: field || 'body', reference, candidate }];
}
