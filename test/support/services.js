import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import which from 'which';

const { TEST_ELASTICSEARCH_URL, TEST_ELASTICSEARCH_API_KEY, TEST_REDIS_URL, CI } = process.env;

export function skipOrFail(t, reason) {
  if (CI === 'true') t.fail(`CI may skip nothing: ${reason}`);
  else t.pass('skipped', { skip: reason });
}

export function testCluster(t, name, run) {
  if (process.env.TEST_QUICK) return;
  return t.test(name, async (t) =>
    TEST_REDIS_URL ? run(t) : skipOrFail(t, 'needs Redis and a search server: install micromamba'),
  );
}

export function testBothModes(t, name, run) {
  t.test(`${name} (embedded)`, (t) => run(t, 'embedded'));
  testCluster(t, `${name} (cluster)`, (t) => run(t, 'cluster'));
}

export async function temporaryDirectory(t) {
  const directory = await mkdtemp(join(tmpdir(), 'content-api-test-'));
  t.teardown(() => rm(directory, { recursive: true, force: true }));
  return directory;
}

/** Calls the test search server directly. */
export async function requestSearchServer(method, path, body) {
  const response = await fetch(`${TEST_ELASTICSEARCH_URL}/${path}`, {
    method,
    headers: {
      'content-type': 'application/json',
      ...(TEST_ELASTICSEARCH_API_KEY && { authorization: `ApiKey ${TEST_ELASTICSEARCH_API_KEY}` }),
    },
    body: body && JSON.stringify(body),
  });
  return response.json();
}

export async function runWithRedis(use) {
  const redis = new Redis(TEST_REDIS_URL);
  return use(redis).finally(() => redis.disconnect());
}

/** Settings for storage of the test's own. Only what has its random name is removed afterwards. */
export async function createStorage(t, mode) {
  if (mode === 'embedded') return { DATA_DIR: await temporaryDirectory(t) };

  const INDEX_NAME = `content-api-test-${randomBytes(6).toString('hex')}`;
  t.teardown(async () => {
    const indexes = Object.keys(await requestSearchServer('GET', `${INDEX_NAME}*/_alias`));
    if (indexes.length > 0) await requestSearchServer('DELETE', indexes.join(','));
    await runWithRedis(async (redis) => {
      for await (const keys of redis.scanStream({ match: `${INDEX_NAME}:*`, count: 1000 })) {
        if (keys.length > 0) await redis.del(keys);
      }
    });
  });
  return {
    INDEX_NAME,
    ELASTICSEARCH_URL: TEST_ELASTICSEARCH_URL,
    ELASTICSEARCH_API_KEY: TEST_ELASTICSEARCH_API_KEY,
    REDIS_URL: TEST_REDIS_URL,
  };
}

/** A server for a test that stops or reconfigures it. */
export async function startOwn(t, start) {
  const canInstall = ['micromamba', 'mamba', 'conda'].some((name) =>
    which.sync(name, { nothrow: true }),
  );
  if (!canInstall) return skipOrFail(t, 'needs servers that it may restart: install micromamba');
  const service = await start();
  t.teardown(() => service.remove());
  return service;
}
