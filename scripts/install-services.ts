import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { execa } from 'execa';
import pWaitFor from 'p-wait-for';
import which from 'which';
import { OperationalError } from '../libs/errors.ts';

const OPENSEARCH_VERSION = '3.5.0';
const INSTALL_TIMEOUT_MS = 600_000;
const SQLITE_BUSY = 5;

export const IS_ROOT = process.getuid?.() === 0;

// OpenSearch refuses to run as root, and the user it runs as cannot reach root's home.
const CACHE = IS_ROOT ? '/var/cache' : (process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'));
export const PREFIX = join(CACHE, 'content-api', `opensearch-${OPENSEARCH_VERSION}`);
const OPENSEARCH_SUBDIRECTORY = join('libexec', 'opensearch');
export const OPENSEARCH_HOME = join(PREFIX, OPENSEARCH_SUBDIRECTORY);

/** Installs Redis and OpenSearch from conda-forge, once, however many processes call it together. */
export async function installServices(prefix = PREFIX): Promise<void> {
  const marker = join(prefix, 'installed');
  if (existsSync(marker)) return;

  await mkdir(dirname(prefix), { recursive: true });
  // Node has no flock. SQLite's lock is also released by the kernel if its process is killed.
  using lock = new DatabaseSync(`${prefix}.lock`);
  await pWaitFor(() => tryLock(lock), { interval: 250, timeout: INSTALL_TIMEOUT_MS });
  if (existsSync(marker)) return;
  await runInstaller(prefix);
  await writeFile(marker, '');
}

function tryLock(lock: DatabaseSync): boolean {
  try {
    lock.exec('BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return false;
    throw error;
  }
}

async function runInstaller(prefix: string): Promise<void> {
  const installers = await Promise.all(
    ['micromamba', 'mamba', 'conda'].map((name) => which(name, { nothrow: true })),
  );
  const installer = installers.find(Boolean);
  if (!installer) {
    throw new OperationalError(
      'Redis and OpenSearch come from conda-forge: install micromamba, mamba or conda.',
    );
  }

  console.error(`Installing Redis and OpenSearch from conda-forge into ${prefix}`);
  await rm(prefix, { recursive: true, force: true });
  const packages = [`opensearch=${OPENSEARCH_VERSION}`, 'redis-server'];
  const args = [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...packages,
  ];
  const { failed, all } = await execa(installer, args, { all: true, reject: false });
  if (failed)
    throw new OperationalError(`${installer} could not install Redis and OpenSearch:\n${all}`);

  await mkdir(join(prefix, OPENSEARCH_SUBDIRECTORY, 'plugins'), { recursive: true });
}
