import type { Settings } from './settings.ts';

/** The prefix of every public route in the URLs that clients use, whatever BASE_PATH is. */
export const PUBLIC_PATH = '/content/v0';

/** The routes that stay at the root, whatever BASE_PATH is. */
export const OPERATOR_PATH = /^\/(admin|webhooks|management)([/?]|$)/;

export function listensEverywhere({ host }: Settings): boolean {
  return host === '0.0.0.0' || host === '::';
}

/** Where this machine's users reach the API. */
export function getApiUrl(settings: Settings): string {
  const host = listensEverywhere(settings) ? '127.0.0.1' : settings.host;
  return settings.publicUrl ?? `http://${host.includes(':') ? `[${host}]` : host}:${settings.port}`;
}
