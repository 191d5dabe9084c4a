import { once } from 'node:events';
import { createServer as createTlsServer } from 'node:tls';
import getPort from 'get-port';
import { Redis } from 'ioredis';
import t from 'tap';
import { openBackend } from '#libs/backend';
import { readSettings } from '#libs/config/settings';
import { openWorkerConnection } from '#libs/queue/bullmq/connection';
import { WELLCOME } from '#libs/presets/wellcome/index';
import { startRedis } from '#scripts/services';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { startProxy } from '../support/proxy.js';
import { startOwn, createStorage, testCluster } from '../support/services.js';
import { waitForValue, waitUntil, HEALING, startSite } from '../support/site.js';

const mode = 'cluster';

async function tell({ url }, ...command) {
  const redis = new Redis(url);
  return redis.call(...command).finally(() => redis.disconnect());
}

testCluster(t, 'events flow again after a failover, and after sockets fall silent', async (t) => {
  const [first, second] = [await startOwn(t, startRedis), await startOwn(t, startRedis)];
  if (!first) return;
  const proxy = await startProxy(t, first.url);
  const site = await startSite(t, {
    mode,
    content: createLibrary(2),
    env: { REDIS_URL: proxy.url },
  });
  async function unpublishes(id, message) {
    await site.get(id);
    site.content.unpublish(id);
    await waitUntil(async () => (await site.notifyDocuments(id)).status === 200, 20_000);
    await waitForValue(t, async () => (await site.get(id)).httpStatus, 404, message);
  }

  proxy.target = second.url;
  await tell(first, 'REPLICAOF', '127.0.0.1', new URL(second.url).port);
  await unpublishes(pageId(0), 'the old primary stays connected, as a replica');
  proxy.silence();
  await unpublishes(pageId(1), 'open sockets carry nothing');
});

testCluster(t, 'a run moves on from a worker that has lost Redis', async (t) => {
  const redis = await startOwn(t, startRedis);
  if (!redis) return;
  const proxy = await startProxy(t, redis.url);
  const site = await startSite(t, {
    mode,
    content: createLibrary(2),
    workers: 0,
    isIndexed: false,
    env: { REDIS_URL: redis.url },
    timing: { sourceTimeoutMs: 600_000 },
  });
  await site.addWorker({ REDIS_URL: proxy.url, POLL_SECONDS: '1' });
  const { prismic } = site.sandbox;
  let isStuck = false;
  prismic.fault = ({ pathname }) => pathname.endsWith('search') && (isStuck = true) && 'hang';
  await waitUntil(() => isStuck);
  proxy.target = undefined;
  proxy.cut();

  prismic.fault = undefined;
  await site.addWorker({ POLL_SECONDS: '1' });
  await waitForValue(t, site.census, { pages: 2, previews: 2 });

  proxy.target = redis.url;
  const countWorkers = async () => (await site.backend.bullQueues[0].getWorkers()).length;
  await waitForValue(t, countWorkers, 2, 'and the worker reconnects');
});

testCluster(t, 'a Redis that is full for a while loses no event and wedges no run', async (t) => {
  const redis = await startOwn(t, startRedis);
  if (!redis) return;
  const env = { REDIS_URL: redis.url };
  const site = await startSite(t, { mode, content: createLibrary(200), env, timing: HEALING });
  const { prismic, catalogue, editor } = site.sandbox;
  prismic.latencyMs = catalogue.latencyMs = 300;
  catalogue.fault = () => ({ status: 503 });
  site.content.publish(createArticle(pageId(1), { title: 'Edited', links: [workId(1)] }));
  prismic.requests = 0;
  const run = site.runJob('reindex');
  await waitUntil(() => prismic.requests > 1);
  t.strictSame(await editor.setWork(createWork(workId(0), 'Edited')), { delivered: true });

  await tell(redis, 'CONFIG', 'SET', 'maxmemory', '1');
  t.equal((await site.notifyWorks(workId(2))).status, 503);
  await waitUntil(() => site.logs.some((line) => line.includes('OOM')));
  prismic.latencyMs = catalogue.latencyMs = 0;
  catalogue.fault = undefined;
  await tell(redis, 'CONFIG', 'SET', 'maxmemory', '0');

  await run;
  t.equal((await site.get(pageId(1))).title, 'Edited');
  await waitForValue(t, () => site.previewTitles(pageId(0)), ['Edited']);
  t.equal((await site.runJob('reindex')).failed, 0);
});

testCluster(t, 'Redis Cluster is refused by name', async (t) => {
  const redis = await startOwn(t, async () =>
    startRedis(undefined, ['--cluster-enabled', 'yes', '--cluster-port', String(await getPort())]),
  );
  if (!redis) return;
  const settings = readSettings(
    { ...(await createStorage(t, mode)), REDIS_URL: redis.url },
    WELLCOME,
  );
  const backend = await openBackend(settings, console);
  t.teardown(() => backend.close());
  await t.rejects(backend.queue.check(), /names a Redis Cluster/);
});

testCluster(
  t,
  'check reports a Redis user with no channel permission, and the documented ACL works',
  async (t) => {
    const redis = await startOwn(t, startRedis);
    if (!redis) return;
    const storage = await createStorage(t, mode);
    const env = { ...storage, REDIS_URL: redis.url.replace('//', '//app:password@') };
    const keys = `${storage.INDEX_NAME}:*`;
    await tell(
      redis,
      'ACL',
      'SETUSER',
      'app',
      'on',
      '>password',
      `~${keys}`,
      '+@all',
      '-@dangerous',
      '+info',
    );
    const backend = await openBackend(readSettings(env, WELLCOME), console);
    t.teardown(() => backend.close());
    await t.rejects(backend.queue.check(), { message: /NOPERM/, remediation: /&INDEX_NAME:\*/ });

    await tell(redis, 'ACL', 'SETUSER', 'app', `&${keys}`);
    const site = await startSite(t, { mode, content: createLibrary(1), env });
    await site.get(pageId(0));
    await site.sandbox.editor.unpublish(pageId(0));
    await waitForValue(t, async () => (await site.get(pageId(0))).httpStatus, 404);
    t.strictSame((await site.admin('status')).body.problems, []);
  },
);

t.test('a rediss:// connection sends the TLS server name', async (t) => {
  const { promise: serverName, resolve } = Promise.withResolvers();
  const server = createTlsServer({
    SNICallback: (name, done) => (resolve(name), done(new Error('Enough.'))),
  });
  await once(server.listen(0, 'localhost'), 'listening');
  const connection = openWorkerConnection(`rediss://localhost:${server.address().port}`);
  t.teardown(() => (connection.close(), server.close()));
  t.equal(await serverName, 'localhost');
});
