import { PUBLIC_PATH } from '../../../libs/config/address.ts';

export const COLLECTION_NAMES = ['all', 'articles', 'events', 'venues'] as const;
export type CollectionName = (typeof COLLECTION_NAMES)[number];

/** A GET request, relative to a deployment's base URL. */
export interface ApiRequest {
  path: string;
  params: URLSearchParams;
  /** Undefined for a route that serves no content, such as the health check. */
  collection?: CollectionName;
  id?: string;
}

/**
 * Reduces a path or an absolute URL to the part after the base URL. The host and dot segments are
 * dropped, so a line of input cannot direct a request outside the two base URLs.
 */
export function toRelativePath(target: string): string | undefined {
  const url = URL.parse(/^https?:\/\//i.test(target) ? target : `http://host/${target}`);
  if (!url) return undefined;
  const pathname = url.pathname.replace(/^\/+/, '/');
  const hasPrefix = `${pathname}/`.startsWith(`${PUBLIC_PATH}/`);
  return (hasPrefix ? pathname.slice(PUBLIC_PATH.length) || '/' : pathname) + url.search;
}

export function parseRequest(path: string): ApiRequest {
  const { pathname, searchParams: params } = new URL(`http://host${path}`);
  const [, name, id] = /^\/([^/]+)(?:\/([^/]+))?\/?$/.exec(pathname) ?? [];
  return { path, params, collection: COLLECTION_NAMES.find((known) => known === name), id };
}

/** Copies `request` with other parameter values. An undefined value removes the parameter. */
export function replaceParams(
  request: ApiRequest,
  values: Record<string, string | undefined>,
): ApiRequest {
  const params = new URLSearchParams(request.params);
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) params.delete(name);
    else params.set(name, value);
  }
  const [pathname = ''] = request.path.split('?');
  return parseRequest(params.size > 0 ? `${pathname}?${params.toString()}` : pathname);
}

/** Reads a parameter whose values may be repeated or comma-separated. */
export function getParamValues({ params }: ApiRequest, name: string): string[] {
  return params
    .getAll(name)
    .flatMap((text) => text.split(',').flatMap((item) => item.trim() || []));
}

export function isSearch({ collection, id, params }: ApiRequest): boolean {
  return collection !== 'venues' && !id && Boolean(params.get('query')?.trim());
}
