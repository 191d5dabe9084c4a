import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { PREFIX } from './install-services.ts';

const CACHE = dirname(PREFIX);
const PROMTOOL = join(CACHE, 'promtool');

/**
 * The promtool on the PATH, or else one from the system's apt sources. Its package is unpacked and
 * not installed, which needs no root and starts no Prometheus. Undefined where there is no apt.
 */
export async function installPromtool(): Promise<string | undefined> {
  const found = existsSync(PROMTOOL) ? PROMTOOL : await which('promtool', { nothrow: true });
  if (found) return found;
  if (!(await which('apt-get', { nothrow: true }))) return undefined;

  await mkdir(CACHE, { recursive: true });
  const cwd = await mkdtemp(join(CACHE, 'apt-'));
  try {
    await mkdir(join(cwd, 'lists', 'partial'), { recursive: true });
    const own = ['-o', `Dir::State::Lists=${join(cwd, 'lists')}`, '-o', `Dir::Cache=${cwd}`];
    const apt = (...args: string[]) => execa('apt-get', [...own, ...args], { cwd });
    await apt('update');
    // Debian 12 has it inside prometheus, and later releases in a package of its own.
    await apt('download', 'promtool').catch(() => apt('download', 'prometheus'));
    const archive = (await readdir(cwd)).find((name) => name.endsWith('.deb')) ?? '';
    await execa('dpkg-deb', ['--extract', archive, 'files'], { cwd });
    await rename(join(cwd, 'files', 'usr', 'bin', 'promtool'), PROMTOOL);
    return PROMTOOL;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
