import { difference, isEqual, isPlainObject, omit, uniqBy } from 'es-toolkit';
import { HOUR_MS } from '../../../libs/clock.ts';
import { stripTags } from '../../../libs/presets/wellcome/work.ts';
import { diffJson, joinField, type Difference, type DocumentedDifference } from './difference.ts';
import { getSpans, OPEN_END } from './event-times.ts';

type LinkedWorks = { id: string }[];

/** Each rule explains a changed value in a field whose path matches `field`. */
const VALUE_RULES: {
  code: DocumentedDifference;
  field: RegExp;
  matches(reference: string, candidate: string): boolean;
}[] = [
  {
    // An event's own time comes first, so only a later one can be a scheduled event's.
    code: 'scheduled-fully-booked',
    field: /\btimes\[[1-9]\d*\]\.isFullyBooked\.\w+$/,
    matches: (reference, candidate) => reference === 'false' && candidate === 'true',
  },
  {
    code: 'title-tags',
    field: /\blinkedWorks\[\w+\]\.title$/,
    matches: (reference, candidate) => stripTags(reference) === candidate,
  },
  {
    code: 'london-hours',
    field: /\bregularOpeningDays\[\d\]\.(opens|closes)$/,
    matches: (reference, candidate) =>
      (parseInt(reference) + 1) % 24 === parseInt(candidate) &&
      reference.slice(2) === candidate.slice(2),
  },
  {
    code: 'london-hours',
    field: /\bnextOpeningDates\[\d+\]\.(open|close)$/,
    matches: (reference, candidate) => Date.parse(candidate) - Date.parse(reference) === HOUR_MS,
  },
];

/** Compares one page, article, event or venue. */
export function diffResource(reference: unknown, candidate: unknown, field: string): Difference[] {
  return diffFields(reference, candidate, field).map((found) => {
    const rule = VALUE_RULES.find(
      (rule) =>
        rule.field.test(found.field) &&
        rule.matches(String(found.reference), String(found.candidate)),
    );
    return rule ? { ...found, explanation: rule.code } : found;
  });
}

function diffFields(reference: unknown, candidate: unknown, field: string): Difference[] {
  if (hasLinkedWorks(reference) && hasLinkedWorks(candidate)) {
    return [
      ...diffJson(omit(reference, ['linkedWorks']), candidate, field),
      ...diffLinkedWorks(
        reference.linkedWorks,
        candidate.linkedWorks,
        joinField(field, 'linkedWorks'),
      ),
    ];
  }
  if (
    hasTimes(reference) &&
    hasTimes(candidate) &&
    reference.times.length > candidate.times.length
  ) {
    const isBlank = getSpans(reference).map(
      ({ start, end }) => Number.isNaN(start) && end >= OPEN_END,
    );
    const times = reference.times.filter((_, index) => !isBlank[index]);
    if (times.length === candidate.times.length) {
      return [
        {
          field: joinField(field, 'times'),
          reference: reference.times,
          candidate: candidate.times,
          explanation: 'blank-time',
        },
        ...diffJson({ ...reference, times }, candidate, field),
      ];
    }
  }
  return diffJson(reference, candidate, field);
}

function hasTimes(value: unknown): value is { times: unknown[] } {
  return isPlainObject(value) && Array.isArray(value.times);
}

function hasLinkedWorks(value: unknown): value is { linkedWorks: LinkedWorks } {
  return (
    isPlainObject(value) &&
    Array.isArray(value.linkedWorks) &&
    value.linkedWorks.every(isPlainObject)
  );
}

function diffLinkedWorks(
  reference: LinkedWorks,
  candidate: LinkedWorks,
  field: string,
): Difference[] {
  // A reference may repeat a Work that a page links to by both its id and a merged id.
  const referenceWorks = uniqBy(reference, ({ id }) => id);
  const referenceIds = referenceWorks.map(({ id }) => id);
  const candidateIds = candidate.map(({ id }) => id);
  const differences = referenceWorks.flatMap((work) => {
    const counterpart = candidate.find(({ id }) => id === work.id);
    return counterpart ? diffJson(work, counterpart, `${field}[${work.id}]`) : [];
  });
  if (isEqual(referenceIds, candidateIds)) return differences;

  const isSuperset =
    difference(referenceIds, candidateIds).length === 0 &&
    difference(candidateIds, referenceIds).length > 0;
  const explanation = isSuperset ? 'additional-work-links' : undefined;
  return [...differences, { field, reference: referenceIds, candidate: candidateIds, explanation }];
}
