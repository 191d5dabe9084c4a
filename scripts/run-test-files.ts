import { readdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { sum, union } from 'es-toolkit';
import { execa } from 'execa';
import PQueue from 'p-queue';

/** A test's processes end before they repay the optimising compilers, of JavaScript or of Wasm. */
export const SHORT_LIFE_FLAGS = ['--no-opt', '--liftoff-only'];

const TIMEOUT_SECONDS = 600;
/** A file spends about half its time waiting. */
const JOBS = Math.min(2 * availableParallelism(), 8);
/** Slowest first, and ahead of the rest, so that the run does not end on one file and idle cores. */
const SLOW_DIRECTORIES = ['processes', 'jobs', 'browser'];

export async function findTestFiles(): Promise<string[]> {
  const names = await readdir('test', { recursive: true });
  const all = names.filter((name) => name.endsWith('.test.js')).sort();
  const slow = SLOW_DIRECTORIES.flatMap((directory) =>
    all.filter((name) => dirname(name) === directory),
  );
  return union(slow, all).map((name) => join('test', name));
}

/**
 * Prints a line for each file as it ends, and all the output of one that fails. True if all pass.
 * tap's own runner would add a second to each file, with a loader that it cannot do without.
 */
export async function runTestFiles(files: string[], env?: NodeJS.ProcessEnv): Promise<boolean> {
  const failed: string[] = [];
  const passes: number[] = [];
  const startedAt = performance.now();
  const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

  async function run(file: string): Promise<void> {
    const result = await execa(process.execPath, [...SHORT_LIFE_FLAGS, file], {
      env: { ...env, TAP_TIMEOUT: String(TIMEOUT_SECONDS) },
      // For a file that is too stuck to time itself out.
      timeout: (TIMEOUT_SECONDS + 30) * 1000,
      stdin: 'ignore',
      all: true,
      reject: false,
    });
    const counts = /^# \{ (total: .*) \}$/m.exec(result.stdout)?.[1];
    const isGood = !result.failed && counts !== undefined;
    if (!isGood) failed.push(file);
    passes.push(Number(/pass: (\d+)/.exec(counts ?? '')?.[1] ?? 0));

    const skips = result.stdout.match(/^.*# SKIP.*$/gm) ?? [];
    const details = isGood ? [...new Set(skips), result.stderr] : [result.all, result.shortMessage];
    const verdict = `${isGood ? 'ok' : 'FAILED'} ${file} (${seconds(result.durationMs)})`;
    console.log([`${verdict} ${counts ?? 'no result'}`, ...details].filter(Boolean).join('\n'));
  }

  const queue = new PQueue({ concurrency: JOBS });
  let isInterrupted = false;
  process.once('SIGINT', () => (isInterrupted = true));
  await queue.addAll(files.map((file) => async () => isInterrupted || run(file)));

  const good = passes.length - failed.length;
  const took = seconds(performance.now() - startedAt);
  console.log(
    `\n${good} of ${files.length} files and ${sum(passes)} assertions passed in ${took}.`,
  );
  for (const file of failed) console.log(`FAILED ${file}`);
  return good === files.length;
}
