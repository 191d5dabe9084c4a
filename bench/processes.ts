import { readFileSync } from 'node:fs';
import { execaNode } from 'execa';
import pWaitFor from 'p-wait-for';

export type Env = Record<string, string>;

export const CLI = '../apps/cli/main.ts';

const optionsFor = (env: Env) =>
  ({ env: { ...env, PATH: process.env.PATH }, extendEnv: false, all: true }) as const;

export interface Server {
  /** What `ready` captured. */
  url: string;
  pid: number;
  startMs: number;
  output(): string;
  /** The most memory that it has held, as Linux counts it. */
  peakMegabytes(): number;
  stop(): Promise<unknown>;
}

const running = new Set<Server['stop']>();

/** Stops every server that `serve` has started. */
export const stopServers = (): Promise<unknown> => Promise.all([...running].map((stop) => stop()));

/** Starts a script, named relative to this directory, and waits until its output matches `ready`. */
export async function startServer(
  script: string,
  args: string[],
  env: Env,
  ready = /listening at (http[^"\s]+)/,
): Promise<Server> {
  const startedAt = performance.now();
  const child = execaNode(new URL(script, import.meta.url), args, {
    ...optionsFor(env),
    ipc: false,
    reject: false,
  });
  const stop = () => (running.delete(stop), child.kill(), child);
  running.add(stop);
  let output = '';
  child.all.on('data', (chunk) => (output += String(chunk)));
  await pWaitFor(() => ready.test(output) || child.nodeChildProcess.exitCode !== null, {
    interval: 5,
  });
  if (!ready.test(output)) throw new Error(`${script} did not start: ${output}`);
  return {
    url: ready.exec(output)?.[1] ?? '',
    pid: child.pid ?? NaN,
    startMs: performance.now() - startedAt,
    output: () => output,
    peakMegabytes: () =>
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]) / 1024,
    stop,
  };
}

export const serveWorker = (env: Env): Promise<Server> =>
  startServer(CLI, ['worker'], env, /waiting for jobs/);

/** Runs a script to its end, and throws if it fails. */
export async function runScript(
  script: string,
  args: string[],
  env: Env,
): Promise<{ stdout: string; durationMs: number }> {
  return execaNode(new URL(script, import.meta.url), args, { ...optionsFor(env), ipc: false });
}
