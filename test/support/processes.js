import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import processOnSpawn from 'process-on-spawn';
import { SHORT_LIFE_FLAGS } from '#scripts/run-test-files';
import { countServedItems, createApiClient, waitUntil, startSources } from './site.js';

// tap would load its own hooks into each command, which slows it and changes how signals end it.
processOnSpawn.removeAllListeners();

const CLI = fileURLToPath(import.meta.resolve('#apps/cli/main'));

/** Runs the command line with no settings but `env`. */
export function runCli(args, env, options) {
  return execa(process.execPath, [...SHORT_LIFE_FLAGS, CLI, ...args], {
    env: { NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE, ...env },
    extendEnv: false,
    reject: false,
    all: true,
    forceKillAfterDelay: false,
    ...options,
  });
}

/** Starts a command that keeps running, and waits until its output matches `ready`. */
export async function startCommand(t, args, env, ready) {
  const child = runCli(args, { PORT: '0', ...env });
  let output = '';
  child.all.on('data', (chunk) => (output += chunk));
  const stop = (signal) => (child.kill(signal), child);
  t.teardown(() => stop('SIGKILL'));
  await waitUntil(() => ready.test(output) || child.nodeChildProcess.exitCode !== null);
  if (!ready.test(output)) throw new Error(`${args[0]} did not start: ${output}`);
  return { pid: child.pid, stop, output: () => output, url: ready.exec(output)[1] };
}

export const serveWorker = (t, env) => startCommand(t, ['worker'], env, /waiting for jobs/);

export async function serveApi(t, env) {
  const api = await startCommand(t, ['api'], env, /listening at (http[^"]+)/);
  return { ...api, ...createApiClient(api.url) };
}

/** The API and workers as processes of their own, with the sandbox in this one. */
export async function startCluster(t, { workers: count = 2, ...options } = {}) {
  const sources = await startSources(t, { mode: 'cluster', ...options });
  const { sandbox, env } = sources;
  const workers = await Promise.all(Array.from({ length: count }, () => serveWorker(t, env)));
  const api = await serveApi(t, env);
  sources.api.url = api.url;

  async function command(...args) {
    const { exitCode, stdout, all } = await runCli([...args, '--json'], env);
    return { exitCode, all, ...(stdout && JSON.parse(stdout)) };
  }

  const census = () => countServedItems(api);
  /** A job stays in its queue until its failures are stored, so the queues are looked at first. */
  async function hasRecovered() {
    const status = async () => (await api.admin('status')).body;
    const { queues } = await status();
    const isIdle =
      queues &&
      Object.values(queues).every((depth) => depth.waiting + depth.active === 0) &&
      queues.live.delayed === 0;
    return isIdle && (await status()).failures?.total === 0;
  }
  return { sandbox, content: sandbox.content, env, workers, api, command, census, hasRecovered };
}
