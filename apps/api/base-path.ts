import type { IncomingMessage } from 'node:http';
import { OPERATOR_PATH, PUBLIC_PATH } from '../../libs/config/address.ts';

/**
 * Returns Fastify's `rewriteUrl` option, which maps `basePath` to PUBLIC_PATH. Routes are declared
 * with their public paths, so that links, metrics and the OpenAPI document need no translation.
 */
export function createUrlRewriter(
  basePath: string,
): ((request: IncomingMessage) => string) | undefined {
  if (basePath === PUBLIC_PATH) return undefined;
  return ({ url = '/' }) => {
    if (OPERATOR_PATH.test(url)) return url;
    // No route matches the root, so any other path returns 404.
    return url.startsWith(`${basePath}/`) ? PUBLIC_PATH + url.slice(basePath.length) : '/';
  };
}
