import { isIP } from 'node:net';
import { homedir } from 'node:os';
import { Cron } from 'croner';
import { cleanEnv, EnvError, makeValidator } from 'envalid';
import { parseTypeLabel } from '../addressables/content-type.ts';
import { OperationalError } from '../errors.ts';
import { OPERATOR_PATH, PUBLIC_PATH } from './address.ts';
import { resolveSite, type Site } from './site.ts';
import { TIMING, type Timing } from './timing.ts';
import type { Config } from './types.ts';

export type Environment = Record<string, string | undefined>;

export interface Settings {
  host: string;
  port: number;
  publicUrl?: string;
  /** Where the public routes are mounted, without a trailing slash. Empty for the root. */
  basePath: string;
  /** Addresses and CIDR ranges whose X-Forwarded-For header identifies the client. */
  trustedProxies: string[];
  /** Absent in embedded mode. */
  cluster?: { elasticsearch: { url: string; apiKey?: string }; redisUrl: string };
  dataDir: string;
  indexName: string;
  prismic?: { repository: string; endpoint: string; accessToken?: string };
  catalogueUrl: string;
  site: Site;
  /** Addressable types, such as Guide, that are served by id and are in no list. */
  unlistedTypes: string[];
  /** The default for a list's `match` parameter. */
  searchMatch: 'auto' | 'exact';
  prismicWebhookSecret?: string;
  adminToken?: string;
  /** Those of the two that were made up for the sample content, and so may be shown. */
  madeUpSecrets?: { ADMIN_TOKEN?: string; PRISMIC_WEBHOOK_SECRET?: string };
  snsTopicArns: string[];
  pollSeconds: number;
  workPollSeconds: number;
  reindexCron: string;
  cacheBytes: number;
  logLevel: string;
  accessLog: boolean;
  /** Every credential above, for the log to strike out. */
  secrets: string[];
  timing: Timing;
}

export type ScheduleSettings = Pick<Settings, 'pollSeconds' | 'workPollSeconds' | 'reindexCron'>;

/** Messages say what is expected and never quote the value, which may be a secret. */
const setting = <Value>(expected: string, parse: (text: string) => Value | false | undefined) =>
  makeValidator<Value>((text: string) => {
    try {
      const value = parse(text);
      if (value !== false && value !== undefined) return value;
    } catch {
      // Reported below, in the same words.
    }
    throw new EnvError(`must be ${expected}`);
  });

function toUrl(value: string, schemes: string[]): string | undefined {
  const { protocol, host, password } = new URL(value);
  decodeURIComponent(password);
  if (schemes.includes(protocol.slice(0, -1)) && host !== '') return value.replace(/\/+$/, '');
}

const text = setting('text', (value) => value);
const matching = (pattern: RegExp, expected: string) =>
  setting(expected, (value) => pattern.test(value) && value);
const wholeNumber = (max: number) =>
  setting(
    `a whole number from 0 to ${max}`,
    (value) => /^\d+$/.test(value) && +value <= max && +value,
  );
const url = (schemes: string[]) =>
  setting(`a URL that starts with ${schemes.map((s) => `${s}://`).join(' or ')}`, (value) =>
    toUrl(value, schemes),
  );
const HTTP = ['http', 'https'];
const httpUrl = url(HTTP);
const listOf = (expected: string, parse: (item: string) => string | false) =>
  setting(`${expected}, separated by commas`, (value) => {
    const items = value
      .split(/[\s,]+/)
      .filter(Boolean)
      .map(parse);
    return items.length > 0 && items.every((item) => item !== false) && items;
  });

const unset = { default: undefined };

const SPECS = {
  HOST: text({ default: '127.0.0.1' }),
  PORT: wholeNumber(65_535)({ default: 3000 }),
  PUBLIC_URL: setting(
    'a URL that starts with http:// or https://, and has no query',
    (value) => !/[?#]/.test(value) && toUrl(value, HTTP)?.replace(/\/content\/v0(\/all)?$/, ''),
  )(unset),
  TRUSTED_PROXIES: listOf('IP addresses or CIDR ranges, such as 10.0.0.0/8', (item) => {
    const [, address = '', bits = '1'] = /^([^/]+)(?:\/([1-9]\d*))?$/.exec(item) ?? [];
    return isIP(address) > 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128) && item;
  })({ default: [] as string[] }),
  BASE_PATH: setting(
    '/ or a path such as /content/v0, outside /admin, /webhooks and /management',
    (value) =>
      /^(\/[\w~-][\w.~-]*)*\/?$/.test(value) &&
      !OPERATOR_PATH.test(value) &&
      value.replace(/\/$/, ''),
  )({ default: PUBLIC_PATH }),
  ELASTICSEARCH_URL: httpUrl(unset),
  ELASTICSEARCH_API_KEY: text(unset),
  REDIS_URL: url(['redis', 'rediss'])(unset),
  DATA_DIR: text({ default: '.data' }),
  INDEX_NAME: matching(
    /^[a-z0-9][a-z0-9._-]{0,99}$/,
    'up to 100 lower-case letters, digits, dots, hyphens and underscores',
  )({ default: 'addressables' }),
  PRISMIC_REPOSITORY: matching(/^[a-z0-9][a-z0-9-]*$/i, 'a repository name, not a URL')(unset),
  PRISMIC_ENDPOINT: httpUrl(unset),
  PRISMIC_ACCESS_TOKEN: text(unset),
  CATALOGUE_API_URL: httpUrl(unset),
  WORK_LINK_HOSTS: listOf('host names with no path', (item) => {
    const { hostname, pathname } = new URL(item.replace(/^(https?:\/\/)?(\*?\.)?/i, 'https://'));
    return /^[a-z0-9.-]+$/.test(hostname) && pathname === '/' && hostname;
  })(unset),
  UNLISTED_TYPES: text(unset),
  SEARCH_MATCH: setting(
    'auto or exact',
    (value) => (value === 'auto' || value === 'exact') && value,
  )({ default: 'auto' }),
  PRISMIC_WEBHOOK_SECRET: text(unset),
  ADMIN_TOKEN: text(unset),
  SNS_TOPIC_ARNS: listOf(
    'SNS topic ARNs',
    (item) => /^arn:aws[a-z-]*:sns:[a-z0-9-]+:\d+:[\w.-]+$/.test(item) && item,
  )({ default: [] as string[] }),
  POLL_SECONDS: wholeNumber(86_400)({ default: 30 }),
  WORK_POLL_SECONDS: wholeNumber(86_400)({ default: 900 }),
  REINDEX_CRON: setting(
    'a cron pattern, such as "0 3 * * *"',
    (value) => !value.includes(':') && new Cron(value).nextRun() !== null && value,
  )({ default: '0 3 * * *' }),
  CACHE_MB: wholeNumber(16_384)({ default: 32 }),
  ACCESS_LOG: matching(/^(true|false)$/i, 'true or false')({ default: 'false' }),
  LOG_LEVEL: matching(
    /^(debug|info|warn|error|silent)$/,
    'debug, info, warn, error or silent',
  )({
    default: 'info',
  }),
};

export const SETTING_NAMES = Object.keys(SPECS);

export interface Needs {
  cluster?: boolean;
  /** In cluster mode only: embedded mode falls back on the sample content. */
  prismic?: boolean;
  /** In either mode. */
  repository?: boolean;
}

/** Names every bad setting in one error. An empty value counts as unset. */
export function readSettings(
  environment: Environment,
  config: Config,
  needs: Needs = {},
): Settings {
  const given: Environment = {};
  for (const name of SETTING_NAMES) given[name] = unquoted(environment[name]) || undefined;

  const problems = problemsBetween(given, needs);
  const contentTypes = new Map(Object.entries(config.contentTypes));
  const unlistedTypes = (given.UNLISTED_TYPES ?? '')
    .split(',')
    .filter((name) => name.trim())
    .map((name) => parseTypeLabel(contentTypes, name));
  if (unlistedTypes.includes(undefined)) {
    const labels = new Set(contentTypes.values().map(({ label }) => label));
    problems.push(`UNLISTED_TYPES must be any of ${[...labels].join(', ')}, separated by commas.`);
  }
  const env = cleanEnv(given, SPECS, {
    reporter({ errors }) {
      problems.unshift(
        ...Object.entries(errors).map(([name, error]) => `${name} ${error.message}.`),
      );
      if (problems.length > 0) {
        throw new OperationalError(['Some settings need fixing:', ...problems].join('\n  '));
      }
    },
  });

  const { ELASTICSEARCH_URL: url, ELASTICSEARCH_API_KEY: apiKey, REDIS_URL: redisUrl } = env;
  const repository = env.PRISMIC_REPOSITORY?.toLowerCase() ?? repositoryAt(env.PRISMIC_ENDPOINT);
  const passwords = [url, redisUrl].map((value) => value && new URL(value).password);
  return {
    host: env.HOST,
    port: env.PORT,
    publicUrl: env.PUBLIC_URL,
    basePath: env.BASE_PATH,
    trustedProxies: env.TRUSTED_PROXIES,
    cluster: url && redisUrl ? { elasticsearch: { url, apiKey }, redisUrl } : undefined,
    dataDir: env.DATA_DIR.replace(/^~(?=[/\\]|$)/, homedir),
    indexName: env.INDEX_NAME,
    prismic: repository
      ? {
          repository,
          endpoint: env.PRISMIC_ENDPOINT ?? `https://${repository}.cdn.prismic.io/api/v2`,
          accessToken: env.PRISMIC_ACCESS_TOKEN,
        }
      : undefined,
    catalogueUrl: env.CATALOGUE_API_URL ?? config.catalogue.apiUrl ?? '',
    site: resolveSite(config, env.WORK_LINK_HOSTS),
    unlistedTypes: unlistedTypes.filter((label) => label !== undefined),
    searchMatch: env.SEARCH_MATCH,
    prismicWebhookSecret: env.PRISMIC_WEBHOOK_SECRET,
    adminToken: env.ADMIN_TOKEN,
    snsTopicArns: env.SNS_TOPIC_ARNS,
    pollSeconds: env.POLL_SECONDS,
    workPollSeconds: env.WORK_POLL_SECONDS,
    reindexCron: env.REINDEX_CRON,
    cacheBytes: env.CACHE_MB * 1024 * 1024,
    logLevel: env.LOG_LEVEL,
    accessLog: env.ACCESS_LOG.toLowerCase() === 'true',
    secrets: [
      apiKey,
      env.PRISMIC_ACCESS_TOKEN,
      env.PRISMIC_WEBHOOK_SECRET,
      env.ADMIN_TOKEN,
      ...passwords,
    ].flatMap((secret) => secret || []),
    timing: TIMING,
  };
}

/** `docker run --env-file` and Windows's `set` keep the quotes around a value. */
function unquoted(value = ''): string {
  return value
    .trim()
    .replace(/^(["'])(.*)\1$/s, '$2')
    .trim();
}

function repositoryAt(endpoint: string | undefined): string | undefined {
  return endpoint && new URL(endpoint).hostname.replace(/(\.cdn)?\.prismic\.io$/, '');
}

function problemsBetween(given: Environment, needs: Needs): string[] {
  const problems: string[] = [];
  const missing = ['ELASTICSEARCH_URL', 'REDIS_URL'].filter((name) => !given[name]);
  const isEmbedded = missing.length === 2;
  if (missing.length === 1) {
    problems.push(
      `${missing[0]} is not set. Set ELASTICSEARCH_URL and REDIS_URL together, or neither.`,
    );
  } else if (isEmbedded && needs.cluster) {
    problems.push('ELASTICSEARCH_URL and REDIS_URL are not set. To run without them, use `start`.');
  }
  const wantsPrismic =
    given.PRISMIC_ACCESS_TOKEN ??
    (needs.repository || (needs.prismic && (needs.cluster || !isEmbedded)));
  if (wantsPrismic && !given.PRISMIC_REPOSITORY && !given.PRISMIC_ENDPOINT) {
    problems.push('PRISMIC_REPOSITORY is not set. Name the Prismic repository to index.');
  }
  return problems;
}
