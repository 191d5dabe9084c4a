// Each rule requires evidence of its cause, so that it cannot hide a defect with the same symptom.
import { attempt, isEqual, memoize } from 'es-toolkit';
import type { Addressable } from '../../../libs/addressables/addressable.ts';
import { CONTENT_TYPES } from '../../../libs/presets/wellcome/content-types.ts';
import { parseAddressableId } from '../../../libs/addressables/keys.ts';
import { parseWorkId } from '../../../libs/works/work-link.ts';
import { WORK_LINKS } from '../../../libs/presets/wellcome/work-links.ts';
import { parseTypeLabel } from '../../../libs/addressables/content-type.ts';
import { getParamValues, type ApiRequest } from './api-request.ts';
import type { ApiResponse, Deployment } from './deployment.ts';
import type { DocumentedDifference } from './difference.ts';
import { explainEnd, getSpans } from './event-times.ts';
import { getResultKey, isResultList, type Result } from './result-list.ts';

const REFERENCE_VENUE_LIMIT = 10;
const DATE_PARAMS = ['publicationDate.from', 'publicationDate.to'];

type Explanation = DocumentedDifference | undefined;

export interface Explainer {
  explainStatus(
    request: ApiRequest,
    reference: ApiResponse,
    candidate: ApiResponse,
  ): Promise<Explanation>;
  /** For a result that only the candidate lists. `referenceCount` is the other list's length. */
  explainAddedResult(
    request: ApiRequest,
    result: Result,
    referenceCount: number,
  ): Promise<Explanation>;
}

export function createExplainer(candidate: Deployment): Explainer {
  const isWebcomic = memoize(
    async (id: string) =>
      (await candidate.get(`/all/${encodeURIComponent(id)}.webcomics`)).status === 200,
  );

  async function isUnlisted(id: string): Promise<boolean> {
    const { body } = await candidate.get(`/all?query=${encodeURIComponent(id)}`);
    return isResultList(body) && !body.results.some((result) => result.id === id);
  }

  async function previewsAnyWork(result: Result, workIds: string[]): Promise<boolean> {
    const { body } = await candidate.get(`/all/${encodeURIComponent(result.id)}`);
    const { linkedWorks = [] } = (body ?? {}) as Partial<Addressable>;
    return linkedWorks.some(({ id, redirectedFrom = [] }) =>
      [id, ...redirectedFrom].some((workId) => workIds.includes(workId)),
    );
  }

  return {
    async explainStatus(request, { status: referenceStatus }, { status, body }) {
      const { collection, id, path } = request;
      const transition = `${referenceStatus} to ${status}`;
      if (!collection) {
        const isRemoved = transition === '200 to 404' && path.startsWith('/_elasticConfig');
        return isRemoved || transition === '404 to 200' ? 'service-route' : undefined;
      }
      if (!id)
        return transition === '200 to 400' && hasInvalidParam(request)
          ? 'invalid-parameter'
          : undefined;
      if (transition === '400 to 404' && !parseAddressableId(id)) return 'malformed-id';
      if (transition !== '404 to 200' || collection !== 'all') return undefined;
      const pageId = String((body as Result | null)?.id);
      if (await isWebcomic(pageId)) return 'webcomic';
      return (await isUnlisted(pageId)) ? 'unlisted-page' : undefined;
    },

    async explainAddedResult(request, result, referenceCount) {
      const { collection } = request;
      if (collection === 'venues')
        return referenceCount === REFERENCE_VENUE_LIMIT ? 'venue-limit' : undefined;
      const workIds = getParamValues(request, 'linkedWork');
      const canOmitWebcomics = collection === 'all' || workIds.length > 0;
      if (canOmitWebcomics && result.type === 'Article' && (await isWebcomic(result.id)))
        return 'webcomic';
      if (workIds.length > 0 && (await previewsAnyWork(result, workIds)))
        return 'additional-work-links';
      return explainDateBoundary(request, result, 'added');
    },
  };
}

function hasInvalidParam(request: ApiRequest): boolean {
  const isImpossibleDate = (text: string) =>
    /^\d{4}-\d\d-\d\d$/.test(text) && attempt(() => Temporal.PlainDate.from(text))[0] !== null;
  return (
    getParamValues(request, 'linkedWork').some((value) => !parseWorkId(value, WORK_LINKS)) ||
    getParamValues(request, 'type').some((value) => !parseTypeLabel(CONTENT_TYPES, value)) ||
    DATE_PARAMS.flatMap((name) => getParamValues(request, name)).some(isImpossibleDate)
  );
}

/** Returns the calendar date of `time` in London and in UTC, each as YYYY-MM-DD. */
function getDates(time: number): string[] {
  if (Number.isNaN(time)) return [];
  const instant = Temporal.Instant.fromEpochMilliseconds(time);
  return ['Europe/London', 'UTC'].map((zone) =>
    instant.toZonedDateTimeISO(zone).toPlainDate().toString(),
  );
}

/** For a result that only one side lists, because the two draw a date filter's bound differently. */
export function explainDateBoundary(
  { params }: ApiRequest,
  result: Result,
  change: 'added' | 'missing',
): Explanation {
  const [londonDate, utcDate] = getDates(Date.parse(result.publicationDate ?? ''));
  const [from, to] = DATE_PARAMS.map((name) => params.get(name) ?? '');
  const isOnBound = londonDate === to || (londonDate === from && utcDate !== from);
  if (isOnBound && change === 'added') return 'london-days';

  const timespan = params.get('timespan')?.toLowerCase() ?? 'all';
  if (timespan === 'all') return undefined;
  // In the candidate, such an exhibition ends later and such an event ends earlier.
  const endsLater = (change === 'added') !== (timespan === 'past');
  const endExplanation = explainEnd(result);
  if (endExplanation === (endsLater ? 'exhibition-end' : 'event-end')) return endExplanation;
  const [, utcToday] = getDates(Date.now());
  const startsTomorrowInLondonOnly = getSpans(result).some(({ start }) => {
    const [londonStart, utcStart] = getDates(start);
    return utcStart === utcToday && londonStart !== utcToday;
  });
  return timespan === 'today' && startsTomorrowInLondonOnly ? 'london-days' : undefined;
}

/** Returns the value that orders `result` in this list. Results with equal values are tied. */
function getSortValue({ collection, params }: ApiRequest, result: Result): unknown {
  if (collection === 'articles') return Date.parse(result.publicationDate ?? '');
  // Without a query, every page in /all has the same relevance. Venues have no sort.
  if (collection !== 'events') return undefined;

  const now = Date.now();
  // If the events in a schedule have times, only theirs are sorted by.
  const scheduledSpans = result.schedule?.flatMap(getSpans) ?? [];
  const spans = scheduledSpans.length > 0 ? scheduledSpans : getSpans(result);
  const getStarts = (include: (end: number) => boolean) =>
    spans.flatMap(({ start, end }) => (include(end) && !Number.isNaN(start) ? start : []));
  if (params.get('sort') !== 'times.startDateTime')
    return Math.min(...getStarts((end) => end > now));
  const ignoresEnd = !['past', 'future'].includes(params.get('timespan') ?? '');
  return params.get('sortOrder') === 'asc'
    ? Math.min(...getStarts((end) => ignoresEnd || end > now))
    : Math.max(...getStarts((end) => ignoresEnd || end <= now));
}

/** `reference` and `candidate` hold the same results, in different orders. */
export function explainOrder(
  request: ApiRequest,
  reference: Result[],
  candidate: Result[],
): Explanation {
  const { collection, params } = request;
  const timespan = (collection === 'events' && params.get('timespan')) || 'all';
  if (params.get('sort') === 'times.startDateTime') {
    const sortOrder = params.get('sortOrder');
    if (timespan === 'future' && !sortOrder) return 'future-order';
    if (['future desc', 'past asc'].includes(`${timespan} ${sortOrder}`))
      return 'matched-time-order';
  }

  const sortValues = new Map(
    candidate.map((result) => [getResultKey(result), getSortValue(request, result)]),
  );
  const excludedKeys = new Set<string>();
  /** Excludes more results, and checks whether the remaining ones differ only in the order of ties. */
  function isTiedWithout(exclude: (result: Result) => boolean): boolean {
    for (const result of reference.filter(exclude)) excludedKeys.add(getResultKey(result));
    const [first, second] = [reference, candidate].map((results) =>
      results
        .map(getResultKey)
        .filter((key) => !excludedKeys.has(key))
        .map((key) => sortValues.get(key)),
    );
    return isEqual(first, second);
  }
  if (isTiedWithout(() => false)) return 'tie-order';
  for (const code of ['exhibition-end', 'event-end'] as const)
    if (isTiedWithout((result) => explainEnd(result) === code)) return code;
  const hasWindow = !['all', 'past', 'future'].includes(timespan);
  return hasWindow && isTiedWithout((result) => getSpans(result).length > 1)
    ? 'matched-time-order'
    : undefined;
}
