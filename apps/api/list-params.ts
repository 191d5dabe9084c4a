import type { Collection, ListParams } from '../../libs/collections/collection.ts';
import { LIMITS } from '../../libs/limits.ts';
import { HttpError, quoteValue } from './errors.ts';
import { getParameters, type Parameter } from './list-schemas.ts';

type RawParams = Record<string, string | string[] | undefined>;

/** Treats `name[]` and `name[0]`, which axios and qs send for an array, as repeats of `name`. */
function mergeBracketedParams(params: RawParams): RawParams {
  const merged = Object.create(null) as Record<string, string[]>;
  for (const [key, value = []] of Object.entries(params))
    (merged[key.replace(/\[\d*\]$/, '')] ??= []).push(...[value].flat());
  return merged;
}

/** Brings a query string into the schema's shape. Unknown names and empty values are dropped. */
export function parseListParams(collection: Collection, queryString: RawParams): ListParams {
  const raw = mergeBracketedParams(queryString);
  const getValues = (name: string) =>
    raw[name] ? [...new Set([raw[name]].flat().map((value) => value.trim()))].filter(Boolean) : [];

  function readSingle(name: string): string | undefined {
    const [value, other] = getValues(name);
    if (other) throw new HttpError(400, `${name} must be given once.`);
    return value;
  }

  function readInteger(name: string): number | undefined {
    const value = readSingle(name);
    if (value === undefined) return undefined;
    if (/^-?\d{1,15}$/.test(value)) return Number(value);
    throw new HttpError(400, `${name} must be a whole number, not ${quoteValue(value)}.`);
  }

  function readItem(
    name: string,
    { accepts, canExclude, isSingle }: Parameter,
    item: string,
  ): string {
    // The schema refuses what is not in a list of values, and names those that are.
    if (!('read' in accepts))
      return accepts.find((value) => value.toLowerCase() === item.toLowerCase()) ?? item;
    const mark = canExclude && item.startsWith('!') ? '!' : '';
    const value = accepts.read(item.slice(mark.length));
    if (value) return mark + value;
    const rule = `${isSingle ? 'be' : 'hold'} ${accepts.expected}`;
    throw new HttpError(400, `${name} must ${rule}, not ${quoteValue(item)}.`);
  }

  function readParameter(name: string, parameter: Parameter): string | string[] | undefined {
    if (parameter.isSingle) {
      const value = readSingle(name);
      return value && readItem(name, parameter, value);
    }
    const items = getValues(name)
      .flatMap((value) => value.split(','))
      .map((item) => item.trim())
      .filter(Boolean);
    return items.length > 0 ? items.map((item) => readItem(name, parameter, item)) : undefined;
  }

  const params: ListParams = collection.isWhole ? {} : { query: readSingle('query') };
  for (const [name, parameter] of getParameters(collection))
    if (raw[name]) params[name] = readParameter(name, parameter);
  if (collection.isWhole) return params;
  params.page = readInteger('page');
  params.pageSize = readInteger('pageSize');
  return params;
}

export function assertWithinWindow({ page = 1, pageSize = 0 }: ListParams): void {
  if (page * pageSize <= LIMITS.resultWindow) return;
  throw new HttpError(400, `page must not go past result ${LIMITS.resultWindow}. Narrow the list.`);
}

/** An unpaged list has none of these fields. */
export function toPaging(total: number, params: ListParams, routeUrl: string): object {
  const { page, pageSize } = params;
  if (!page || !pageSize) return {};
  const totalPages = Math.ceil(total / pageSize);
  const linkTo = (target: number) => {
    const given = Object.entries({ ...params, page: target }).filter(([, value]) => value);
    const pairs = given.map(([name, value]): [string, string] => [name, String(value)]);
    return `${routeUrl}?${new URLSearchParams(pairs).toString()}`;
  };
  const hasNext = page < totalPages && (page + 1) * pageSize <= LIMITS.resultWindow;
  return {
    pageSize,
    totalPages,
    totalResults: total,
    ...(page > 1 && { prevPage: linkTo(page - 1) }),
    ...(hasNext && { nextPage: linkTo(page + 1) }),
  };
}
