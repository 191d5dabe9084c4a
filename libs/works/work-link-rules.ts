import type { CatalogueConfig } from '../config/types.ts';
import { escapeRegExp, type WorkLinkRules } from './work-link.ts';

const DEFAULT_ID_PATTERN = /[\w.-]+/;
const MAX_ID_LENGTH = 200;
const LOCALE_SEGMENT = '(?:/[a-z]{2}(?:[-_][a-z]{2,4})?)?';

function toUrlForm(url: string): WorkLinkRules['forms'][number] {
  const [before = '', after = ''] = url.replace(/^https?:\/\/[^/]*/i, '').split('{id}');
  const [path = '', query] = before.split('?');
  const suffix = escapeRegExp(after.split(/[/?&#]/)[0] ?? '');
  const source =
    query === undefined
      ? `${escapeRegExp(path)}([^/?]+)${suffix}([/?]|$)`
      : `${escapeRegExp(path.replace(/\/$/, ''))}/?\\?(?:.*&)?${escapeRegExp(query.replace(/.*&/, ''))}([^&]+)${suffix}(&|$)`;
  return {
    host: new URL(url).hostname.replace(/^www\./, ''),
    pattern: `^${LOCALE_SEGMENT}${source}`,
  };
}

export function toWorkLinkRules({
  workUrl,
  workIdPattern = DEFAULT_ID_PATTERN,
  workIdDescription,
  lowerCaseIds,
}: CatalogueConfig): WorkLinkRules {
  const urls = [workUrl].flat();
  // With the y flag, a match would start at lastIndex. With m, ^ and $ would match a line.
  const flags = workIdPattern.flags.replace(/[gym]/g, '');
  return {
    url: urls[0] as string,
    forms: urls.map(toUrlForm),
    idPattern: [`^(?=.{1,${MAX_ID_LENGTH}}$)(?:${workIdPattern.source})$`, flags],
    idDescription: workIdDescription,
    lowerCaseIds,
  };
}
