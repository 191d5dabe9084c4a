// Cluster mode without Docker: Redis, OpenSearch, the sandbox, two workers and the API.
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { execa, type ResultPromise } from 'execa';
import getPort from 'get-port';
import pWaitFor from 'p-wait-for';
import { printUrls } from '../apps/cli/output.ts';
import { sandboxSettings } from '../apps/sandbox/sandbox.ts';
import { getApiUrl } from '../libs/config/address.ts';
import { readSettings } from '../libs/config/settings.ts';
import { formatError, OperationalError } from '../libs/errors.ts';
import { WELLCOME } from '../libs/presets/wellcome/index.ts';
import { startServices, type Services } from './services.ts';

const CLI = fileURLToPath(new URL('../apps/cli/main.ts', import.meta.url));
const sampleArgs = process.argv.slice(2);
const children: ResultPromise[] = [];
let services: Services | undefined;

const stopRequest = new AbortController();
const stopped = new Promise((resolve) => stopRequest.signal.addEventListener('abort', resolve));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopRequest.abort());

async function run(): Promise<void> {
  const apiUrl = getApiUrl(readSettings(process.env, WELLCOME));
  services = await startServices({ redis: 6379, search: 9200 });
  const sandboxPort = await getPort({ port: 3001, host: '127.0.0.1' });
  const sandboxUrl = `http://127.0.0.1:${sandboxPort}`;
  const forCommands = {
    ...services.settings,
    ...sandboxSettings(sandboxUrl),
    ADMIN_TOKEN: randomUUID(),
    PRISMIC_WEBHOOK_SECRET: randomUUID(),
  };
  const env = { ...forCommands, PRISMIC_ACCESS_TOKEN: '' };

  function spawn(...args: string[]): ResultPromise {
    // In a group of its own, so that Ctrl-C comes from here, once, and before Redis goes.
    const child = execa('node', [CLI, ...args], {
      env,
      reject: false,
      detached: true,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    children.push(child);
    return child;
  }
  function serve(...args: string[]): void {
    if (stopRequest.signal.aborted) return;
    void spawn(...args).then(() => {
      if (!stopRequest.signal.aborted) process.exitCode = 1;
      stopRequest.abort();
    });
  }
  const isResponding = (url: string) =>
    fetch(url).then(
      ({ ok }) => ok,
      () => false,
    );
  const waitFor = (url: string) =>
    pWaitFor(async () => stopRequest.signal.aborted || isResponding(url), { interval: 200 });

  serve('sandbox', `--port=${sandboxPort}`, ...sampleArgs);
  serve('worker');
  serve('worker');
  await waitFor(`${sandboxUrl}/api/v2`);
  await Promise.race([stopped, spawn('reindex', '--wait')]);
  // Last, or it would warn that there is no index yet.
  serve('api');
  await waitFor(`${apiUrl}/management/ready`);
  if (stopRequest.signal.aborted) return;

  printUrls(apiUrl, sandboxUrl, sampleArgs.length === 0);
  console.log('\nTo run commands against this stack, set:');
  for (const [name, value] of Object.entries(forCommands)) console.log(`  export ${name}=${value}`);
  console.log('\nCtrl-C stops everything and deletes its data.');
  await stopped;
}

try {
  await run();
} catch (error) {
  if (!(error instanceof OperationalError)) throw error;
  if (!stopRequest.signal.aborted) console.error(formatError(error));
  process.exitCode = 1;
} finally {
  children.forEach((child) => child.kill());
  await Promise.all(children);
  await services?.remove();
}
