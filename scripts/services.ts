import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa, type Options, type ResultPromise } from 'execa';
import getPort from 'get-port';
import pWaitFor from 'p-wait-for';
import { OperationalError } from '../libs/errors.ts';
import { installServices, IS_ROOT, OPENSEARCH_HOME, PREFIX } from './install-services.ts';

const NOBODY = 65_534;
const START_TIMEOUT_MS = 180_000;

/** A real server on loopback, with its data in a temporary directory. */
export interface Service {
  url: string;
  /** Ends the process and keeps the data, for `start` to find again. */
  halt(signal?: NodeJS.Signals): Promise<void>;
  start(): Promise<void>;
  /** Ends the process and deletes the data. */
  remove(): Promise<void>;
}

interface Launch {
  url: string;
  directory: string;
  command: [file: string, ...args: string[]];
  options?: Options;
  isReady: () => Promise<boolean>;
}

async function launch({
  url,
  directory,
  command: [file, ...args],
  options,
  isReady,
}: Launch): Promise<Service> {
  let child: ResultPromise;
  const service: Service = {
    url,
    async start() {
      child = execa(file, args, {
        ...options,
        cwd: directory,
        all: true,
        reject: false,
        forceKillAfterDelay: 20_000,
      });
      let output: string | undefined;
      void child.then(({ all }) => (output = String(all)));
      await pWaitFor(
        () => {
          if (output !== undefined)
            throw new OperationalError(`${file} stopped:\n${output.slice(-2000)}`);
          return isReady().catch(() => false);
        },
        { interval: 100, timeout: START_TIMEOUT_MS },
      );
    },
    async halt(signal = 'SIGTERM') {
      child.kill(signal);
      await child;
    },
    async remove() {
      await service.halt('SIGKILL');
      await rm(directory, { recursive: true, force: true });
    },
  };
  await service.start().catch(async (error) => {
    await service.remove();
    throw error;
  });
  return service;
}

const freePort = (port?: number) => getPort({ port, host: '127.0.0.1' });

export async function startRedis(preferredPort?: number, more: string[] = []): Promise<Service> {
  await installServices();
  const port = String(await freePort(preferredPort));
  const settings = [
    '--bind',
    '127.0.0.1',
    '--port',
    port,
    '--save',
    '',
    '--appendonly',
    'yes',
    ...more,
  ];
  return launch({
    url: `redis://127.0.0.1:${port}`,
    directory: await mkdtemp(join(tmpdir(), 'content-api-redis-')),
    command: [join(PREFIX, 'bin', 'redis-server'), ...settings, '--maxmemory-policy', 'noeviction'],
    isReady: async () =>
      (await execa(join(PREFIX, 'bin', 'redis-cli'), ['-p', port, 'ping'])).stdout === 'PONG',
  });
}

export async function startOpenSearch(preferredPort?: number): Promise<Service> {
  await installServices();
  const port = await freePort(preferredPort);
  const url = `http://127.0.0.1:${port}`;
  const directory = await mkdtemp(join(tmpdir(), 'content-api-opensearch-'));
  await cp(join(OPENSEARCH_HOME, 'config'), join(directory, 'config'), { recursive: true });
  // The JVM would write its log inside the installation, which every server shares.
  const jvmOptions = join(directory, 'config', 'jvm.options');
  const withoutGcLog = (await readFile(jvmOptions, 'utf8')).replace(/^.*gc\.log.*$/gm, '');
  await writeFile(jvmOptions, withoutGcLog);
  if (IS_ROOT) await execa('chown', ['-R', `${NOBODY}:${NOBODY}`, directory]);

  const settings = Object.entries({
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port,
    'transport.port': await freePort(),
    'path.data': join(directory, 'data'),
    'path.logs': join(directory, 'logs'),
    'cluster.routing.allocation.disk.threshold_enabled': false,
  });
  return launch({
    url,
    directory,
    command: [
      join(OPENSEARCH_HOME, 'bin', 'opensearch'),
      ...settings.map(([name, value]) => `-E${name}=${value}`),
    ],
    options: {
      ...(IS_ROOT && { uid: NOBODY, gid: NOBODY }),
      env: {
        OPENSEARCH_JAVA_HOME: join(PREFIX, 'lib', 'jvm'),
        OPENSEARCH_JAVA_OPTS: `-Xms1g -Xmx1g ${process.env.OPENSEARCH_JAVA_OPTS ?? ''}`,
        OPENSEARCH_PATH_CONF: join(directory, 'config'),
        OPENSEARCH_TMPDIR: directory,
      },
    },
    isReady: async () =>
      (await fetch(`${url}/_cluster/health?wait_for_status=yellow&timeout=1s`)).ok,
  });
}

export interface Services {
  settings: { ELASTICSEARCH_URL: string; REDIS_URL: string };
  remove(): Promise<void>;
}

export async function startServices(
  ports: { redis?: number; search?: number } = {},
): Promise<Services> {
  const redis = await startRedis(ports.redis);
  console.error('Starting Redis and OpenSearch, which takes about 15 s.');
  const search = await startOpenSearch(ports.search).catch(async (error) => {
    await redis.remove();
    throw error;
  });
  return {
    settings: { ELASTICSEARCH_URL: search.url, REDIS_URL: redis.url },
    remove: async () => void (await Promise.all([redis.remove(), search.remove()])),
  };
}
