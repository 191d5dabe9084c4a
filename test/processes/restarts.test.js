import t from 'tap';
import { readSettings } from '#libs/config/settings';
import { createElasticsearchStore } from '#libs/store/elasticsearch/elasticsearch-store';
import { getLiveIndex } from '#libs/store/store';
import { WELLCOME } from '#libs/presets/wellcome/index';
import { startOpenSearch, startRedis } from '#scripts/services';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { serveApi, startCluster } from '../support/processes.js';
import { startOwn, testCluster } from '../support/services.js';
import { waitUntil } from '../support/site.js';

const COUNT = 1000;
const WHOLE = { pages: COUNT, previews: COUNT };
const edited = (n, title) => createArticle(pageId(n), { title, links: [workId(n)] });

async function haltInMidRun(site, service) {
  const { catalogue } = site.sandbox;
  const before = catalogue.requests;
  catalogue.latencyMs = 500;
  const result = site.command('reindex', '--wait');
  await waitUntil(() => catalogue.requests > before + 2);
  await service.halt('SIGKILL');
  catalogue.latencyMs = 0;
  return { result };
}

testCluster(t, 'Redis restarts', async (t) => {
  const redis = await startOwn(t, startRedis);
  if (!redis) return;
  const site = await startCluster(t, {
    content: createLibrary(COUNT),
    env: { REDIS_URL: redis.url },
  });
  const apis = [site.api, await serveApi(t, site.env)];
  const titles = () =>
    Promise.all(
      apis.flatMap((api) => [
        api.get(pageId(0)),
        api.list({ linkedWork: workId(0) }).then(({ results }) => results[0]),
      ]),
    );
  const allShow = (title) =>
    waitUntil(async () => (await titles()).every((page) => page.title === title), 20_000);

  await t.test('a run that it interrupts finishes', async (t) => {
    const { result } = await haltInMidRun(site, redis);
    await redis.start();
    t.hasStrict(await result, { exitCode: 0, written: COUNT, failed: 0 });
    t.strictSame(await site.census(), WHOLE);
  });

  await t.test('a change, and a swap, reach the caches of two API processes', async (t) => {
    await allShow(`Article ${pageId(0)}`);
    await site.sandbox.editor.publish(edited(0, 'Second'));
    await t.resolves(allShow('Second'));
    site.content.publish(edited(0, 'Third'));
    await site.command('rebuild', '--wait');
    t.strictSame(
      (await titles()).map(({ title }) => title),
      Array(4).fill('Third'),
    );
  });

  await t.test('while it is away, reads go on and are fresh, and webhooks get a 503', async (t) => {
    await redis.halt('SIGKILL');
    t.match((await site.api.notifyWorks(workId(0))).body, { type: 'Error', httpStatus: 503 });
    t.strictSame(await site.census(), WHOLE);
    t.equal(
      (await (await serveApi(t, site.env)).get(pageId(1))).id,
      pageId(1),
      'an API can even start',
    );

    const { cluster, indexName } = readSettings(site.env, WELLCOME);
    const store = createElasticsearchStore(cluster.elasticsearch, indexName);
    t.teardown(() => store.close());
    const index = store.index((await getLiveIndex(store)).name);
    const [{ value, version }] = await index.get([pageId(0)]);
    value.display.title = 'Unannounced';
    await index.put([{ key: pageId(0), value, version }]);
    await index.refresh();
    await t.resolves(allShow('Unannounced'));
  });

  await t.test('once it is back, events flow again', async (t) => {
    await redis.start();
    site.content.publish(edited(0, 'Fourth'));
    await waitUntil(async () => (await site.api.notifyDocuments(pageId(0))).status === 200);
    await t.resolves(allShow('Fourth'));
  });
});

testCluster(t, 'the search server restarts', async (t) => {
  const server = await startOwn(t, startOpenSearch);
  if (!server) return;
  const site = await startCluster(t, {
    content: createLibrary(COUNT),
    env: { ELASTICSEARCH_URL: server.url, ELASTICSEARCH_API_KEY: '' },
  });
  const { api } = site;
  await site.command('reindex', '--wait');
  site.content.setWork(createWork(workId(900), 'Edited before the outage'));

  const { result } = await haltInMidRun(site, server);
  t.match(
    await result,
    { exitCode: 1, all: /Elasticsearch does not answer/ },
    '--wait tells the truth',
  );
  t.strictSame(await site.sandbox.editor.publish(edited(1, 'Edited in the outage')), {
    delivered: true,
  });
  t.match(await api.get(pageId(2)), { type: 'Error', httpStatus: 503 });
  const statuses = ['healthcheck', 'ready'].map(
    async (path) => (await api.request(`/management/${path}`)).status,
  );
  t.strictSame(await Promise.all(statuses), [200, 503]);

  await server.start();
  await waitUntil(site.hasRecovered, 180_000);
  t.strictSame(
    [(await api.get(pageId(1))).title, await api.previewTitles(pageId(900))],
    ['Edited in the outage', ['Edited before the outage']],
  );
  t.strictSame(await site.census(), WHOLE);

  await api.get(pageId(3));
  await server.halt('SIGKILL');
  t.equal(
    (await api.get(pageId(3))).id,
    pageId(3),
    'a cached page is served while the store is down',
  );
});
