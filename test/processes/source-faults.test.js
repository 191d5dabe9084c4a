import t from 'tap';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { startCluster } from '../support/processes.js';
import { testCluster, runWithRedis } from '../support/services.js';
import { ADMIN_TOKEN, waitUntil, WEBHOOK_SECRET } from '../support/site.js';

const COUNT = 500;
const WHOLE = { pages: COUNT, previews: COUNT };
const TOKEN = 'MC5zecret.prismic-token';

testCluster(t, 'two worker processes lose nothing when the sources fail', async (t) => {
  const site = await startCluster(t, {
    content: createLibrary(COUNT),
    env: { PRISMIC_ACCESS_TOKEN: TOKEN, LOG_LEVEL: 'debug' },
  });
  const { api, content, census } = site;
  const { prismic, catalogue } = site.sandbox;
  prismic.accessToken = TOKEN;
  const said = [];
  async function command(...args) {
    const result = await site.command(...args);
    said.push(result.all);
    return result;
  }
  const reindex = () => command('reindex', '--wait');

  await t.test('a full run fills the index', async (t) => {
    t.hasStrict(await reindex(), { exitCode: 0, written: COUNT, failed: 0 });
    t.strictSame(await census(), WHOLE);
  });

  await t.test('refresh-works updates every page that cites a Work', async (t) => {
    const ids = [1, 2, 3].map(pageId);
    content.publish(...ids.map((id) => createArticle(id, { links: [workId(0)] })));
    await command('reindex', ...ids, '--wait');
    content.setWork(createWork(workId(0), 'Edited'));
    t.hasStrict(await command('refresh-works', workId(0), '--wait'), { exitCode: 0, written: 4 });
    const { results } = await api.list({ linkedWork: workId(0) });
    t.strictSame(
      results.map(({ linkedWorks }) => linkedWorks[0].title),
      Array(4).fill('Edited'),
    );
  });

  await t.test('a Catalogue outage', async (t) => {
    catalogue.fault = () => ({ status: 503 });
    content.setWork(createWork(workId(9), 'Edited in the outage'));
    t.hasStrict(await reindex(), { exitCode: 1, failed: COUNT - 3, deleted: 0 });
    t.strictSame(await census(), WHOLE);
    catalogue.fault = undefined;
    t.hasStrict(await command('retry', '--wait'), { exitCode: 0 });
    t.strictSame(await api.previewTitles(pageId(9)), ['Edited in the outage']);
    t.equal((await api.admin('status')).body.failures.total, 0);
    t.strictSame(await census(), WHOLE);
  });

  await t.test('one answer in five is a 429', async (t) => {
    let calls = 0;
    prismic.fault = catalogue.fault = () => ++calls % 5 === 0 && { status: 429 };
    content.setWork(createWork(workId(10), 'Edited while limited'));
    t.hasStrict(await reindex(), { exitCode: 0, written: 1, failed: 0 });
    t.ok(calls >= 10, 'at least two were refused');
    t.strictSame(await census(), WHOLE);
    prismic.fault = catalogue.fault = undefined;
  });

  await t.test('a Prismic 500 on one page of a scan', async (t) => {
    prismic.fault = (url) =>
      url.searchParams.get('page') === '3' && { status: 500, body: { url: url.href } };
    content.unpublish(pageId(499));
    t.match(await reindex(), {
      exitCode: 1,
      deleted: 0,
      failed: 1,
      failures: [{ name: 'scan', reason: 'Prismic answered 500.' }],
    });
    t.strictSame(await census(), WHOLE);
    prismic.fault = undefined;
    t.hasStrict(await command('retry', '--wait'), { exitCode: 0 });
    await waitUntil(async () => (await api.get(pageId(499))).httpStatus === 404);
    t.equal((await api.admin('status')).body.failures.total, 0);
    content.publish(createLibrary(COUNT).documents[499]);
  });

  await t.test('a ref that expires in mid-run', async (t) => {
    prismic.fault = (url) => {
      if (url.searchParams.get('page') !== '2') return;
      prismic.fault = undefined;
      content.publish(createArticle(pageId(20), { title: 'Edited', links: [workId(20)] }));
      content.expireRefs();
    };
    t.hasStrict(await reindex(), { exitCode: 0, written: 2, deleted: 0, failed: 0 });
    t.strictSame(await census(), WHOLE);
  });

  await t.test('an emptied repository', async (t) => {
    const documents = [...content.documents.values()];
    content.unpublish(...documents.map(({ id }) => id));
    t.match(await reindex(), {
      exitCode: 1,
      deleted: 0,
      failed: COUNT,
      failures: Array(COUNT).fill({ reason: /500 of 500 documents.*--allow-deletes/ }),
    });
    t.strictSame(await census(), WHOLE);
    content.load({ documents, works: [] });
    t.hasStrict(await command('retry', '--wait'), { exitCode: 0, written: 0, deleted: 0 });
    t.equal((await api.admin('status')).body.failures.total, 0);
  });

  await t.test('no secret is in a log, a job record or a response', async (t) => {
    // The sandbox quotes the token in its refusal.
    prismic.accessToken = 'another';
    await api.notifyDocuments(pageId(1));
    t.match(await command('reindex', pageId(2), '--wait'), {
      exitCode: 1,
      all: /PRISMIC_ACCESS_TOKEN/,
    });
    said.push(
      (await api.post('/webhooks/prismic', { secret: WEBHOOK_SECRET, documents: 1.5 })).text,
    );
    for (const path of ['status', 'metrics', 'queues/api/queues?activeQueue=live&status=completed'])
      said.push((await api.admin(path)).text);

    const records = await runWithRedis(async (redis) => {
      const keys = await redis.keys(`${site.env.INDEX_NAME}:*`);
      const read = async (key) =>
        ({ hash: () => redis.hgetall(key), stream: () => redis.xrange(key, '-', '+') })[
          await redis.type(key)
        ]?.();
      return JSON.stringify(await Promise.all(keys.map(read)));
    });
    const logs = [...site.workers, api].map((child) => child.output()).join();
    for (const text of [records, logs])
      t.ok(text.includes('Prismic answered 401'), 'the failure itself is there');
    // The log's own last resort must not have been needed either.
    for (const secret of [TOKEN, WEBHOOK_SECRET, ADMIN_TOKEN, '[secret]'])
      t.notOk([records, logs, ...said].join().includes(secret), secret);
  });
});
