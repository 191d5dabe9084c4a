import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

export const SCRATCH = mkdtempSync(join(tmpdir(), 'content-api-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

const ROUND_ROBIN_SCRIPT = `
  local requests, n = {}, 0
  init = function(args)
    for path in io.lines(args[1]) do requests[#requests + 1] = wrk.format("GET", path) end
  end
  request = function()
    n = n % #requests + 1
    return requests[n]
  end`;

/** Requests a second over 32 connections. Throws if any request fails. */
export async function generateLoad(
  origin: string,
  paths: string[],
  seconds: number,
): Promise<number> {
  const [script, list] = [join(SCRATCH, 'paths.lua'), join(SCRATCH, 'paths.txt')];
  await Promise.all([writeFile(script, ROUND_ROBIN_SCRIPT), writeFile(list, paths.join('\n'))]);
  const { stdout } = await execa('wrk', [
    '-t1',
    '-c32',
    `-d${seconds}s`,
    '--timeout=30s',
    '-s',
    script,
    origin,
    '--',
    list,
  ]);
  if (/Non-2xx|Socket errors/.test(stdout))
    throw new Error(`Requests to ${origin} failed:\n${stdout}`);
  return Number(/Requests\/sec:\s*([\d.]+)/.exec(stdout)?.[1]);
}
