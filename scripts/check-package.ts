// Installs the packed tarball in an empty directory, and uses it as a user would.
import assert from 'node:assert/strict';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import getPort from 'get-port';
import pWaitFor from 'p-wait-for';
import { sandboxSettings } from '../apps/sandbox/sandbox.ts';
import { startServices } from './services.ts';

const directory = await mkdtemp(join(tmpdir(), 'content-api-package-'));
const children: ResultPromise[] = [];

function run(args: string[], env: Record<string, string>): ResultPromise {
  const options = { cwd: directory, env: { PATH: process.env.PATH, ...env }, extendEnv: false };
  const child = execa(join(directory, 'node_modules/.bin/content-api'), args, {
    ...options,
    stderr: 'inherit',
  });
  child.catch(() => {});
  children.push(child);
  return child;
}

async function waitForText(url: string, text: string): Promise<void> {
  const hasText = async () => (await (await fetch(url)).text()).includes(text);
  const timeout = { milliseconds: 30_000, message: `${url} never had "${text}".` };
  await pWaitFor(() => hasText().catch(() => false), { interval: 100, timeout });
}

async function checkApi(port: string): Promise<void> {
  const root = `http://127.0.0.1:${port}/content/v0`;
  await waitForText(`${root}/all/Z-FyfxEAACIAwNl_`, 'a2239muq');
  await waitForText(`${root}/linked-works.js`, 'customElements');
  await waitForText(`${root}/docs`, 'swagger-ui');
}

const services = await startServices();
try {
  await execa('npm', ['pack', '--pack-destination', directory]);
  const [tarball = ''] = await readdir(directory);
  const files = (await execa('tar', ['-tzf', join(directory, tarball)])).stdout.split('\n');
  assert.deepEqual(
    files.filter((file) => /\/(test|bench|scripts)\//.test(file)),
    [],
  );
  await execa('npm', ['install', '--prefix', directory, join(directory, tarball)]);

  const ports = await Promise.all([getPort(), getPort(), getPort()]);
  const [embedded, cluster, sandbox] = ports.map(String) as [string, string, string];
  void run(['start'], { PORT: embedded });
  await checkApi(embedded);

  const env = {
    ...services.settings,
    ...sandboxSettings(`http://127.0.0.1:${sandbox}`),
    PORT: cluster,
  };
  for (const args of [['sandbox', '--port', sandbox], ['worker'], ['api']]) void run(args, env);
  await waitForText(`http://127.0.0.1:${sandbox}/`, '<html');
  assert.match(
    String((await run(['reindex', '--wait'], env)).stdout),
    /^[1-9]\d* written.* 0 failed/,
  );
  await checkApi(cluster);
  await waitForText(`http://127.0.0.1:${sandbox}/`, 'Waking the dead');
  console.log(`The package works: ${tarball}, ${files.length} files.`);
} finally {
  children.forEach((child) => child.kill());
  await Promise.allSettled(children);
  await Promise.all([services.remove(), rm(directory, { recursive: true, force: true })]);
}
