import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../config/settings.ts';
import { OperationalError } from '../errors.ts';
import type { BulkThrottle } from '../priority.ts';
import { createLocalRateLimiter, type RateLimiter } from '../rate-limiter.ts';
import { createCatalogue, type Catalogue, type CatalogueOptions } from './catalogue.ts';
import { createPrismic, type Prismic } from './prismic.ts';
import type { SourceName } from './source-client.ts';

export interface Sources {
  prismic: Prismic;
  catalogue: Catalogue;
}

export interface SourceHooks extends Pick<CatalogueOptions, 'listPreviewedIds'> {
  throttle?: BulkThrottle;
  /** Shares `catalogue.requestsPerMinute` between processes. The default counts this process only. */
  rateLimiter?: RateLimiter;
  onResponse?: (labels: { source: SourceName; status: string }, seconds: number) => void;
}

/** `signal` aborts every request. */
export function createSources(
  {
    prismic,
    catalogueUrl,
    site,
    timing,
  }: Pick<Settings, 'prismic' | 'catalogueUrl' | 'site' | 'timing'>,
  signal: AbortSignal,
  {
    throttle,
    rateLimiter = createLocalRateLimiter(),
    listPreviewedIds,
    onResponse,
  }: SourceHooks = {},
): Sources {
  if (!prismic) throw new OperationalError('PRISMIC_REPOSITORY is not set.');
  const createOptions = (source: SourceName) => ({
    source,
    signal,
    timeoutMs: timing.sourceTimeoutMs,
    retryDelayMs: timing.requestRetryDelayMs,
    halfOpenAfterMs: timing.halfOpenAfterMs,
    onResponse: (status: string, seconds: number) => onResponse?.({ source, status }, seconds),
  });
  const { requestsPerMinute } = site.catalogue;
  async function waitForRateLimit(): Promise<void> {
    if (requestsPerMinute)
      await sleep(await rateLimiter.reserveRequest(60_000 / requestsPerMinute), undefined, {
        signal,
      });
  }
  return {
    prismic: createPrismic({
      ...createOptions('prismic'),
      // Documents start a job's CPU work. Throttling the Catalogue too would delay its completion.
      throttle,
      serviceName: 'Prismic',
      urlSetting: 'PRISMIC_ENDPOINT',
      baseUrl: prismic.endpoint,
      accessToken: prismic.accessToken,
      fetchLinks: site.linkedFields,
    }),
    catalogue: createCatalogue({
      ...createOptions('catalogue'),
      serviceName: 'The Catalogue',
      urlSetting: catalogueUrl ? 'CATALOGUE_API_URL' : 'the URL in catalogue.fetchWorks',
      baseUrl: catalogueUrl,
      site,
      waitForRateLimit,
      listPreviewedIds,
    }),
  };
}
