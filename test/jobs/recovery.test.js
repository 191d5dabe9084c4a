import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import { DatabaseSync } from 'node:sqlite';
import t from 'tap';
import { UnavailableError } from '#libs/errors';
import { CONCURRENCY } from '#libs/queue/queue';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { createLatch, wrapIndexes } from '../support/latch.js';
import { moveClock } from '../support/invalid-responses.js';
import { testBothModes, testCluster } from '../support/services.js';
import { waitForValue, waitUntil, HEALING, startSite } from '../support/site.js';

const titleOf = async (site, n) => (await site.get(pageId(n))).title;

testCluster(t, 'a run whose children are removed fails, and is repeated', async (t) => {
  const content = { documents: range(1200).map((n) => createArticle(pageId(n))), works: [] };
  const site = await startSite(t, { mode: 'cluster', content, isIndexed: false, timing: HEALING });
  site.sandbox.prismic.latencyMs = (url) => (url.searchParams.has('fetchLinks') ? 2000 : 0);
  const run = site.runJob('reindex');
  const bulk = site.backend.bullQueues.find(({ name }) => name === 'bulk');
  await waitUntil(
    async () =>
      (await bulk.getActiveCount()) === CONCURRENCY.bulk && (await bulk.getWaitingCount()) > 300,
  );
  await bulk.drain();

  t.match(await run, { failed: 1, failures: [{ reason: /jobs were removed from the queue/ }] });
  site.sandbox.prismic.latencyMs = 0;
  await waitForValue(t, async () => (await site.list({})).totalResults, 1200);
  await waitForValue(t, site.failures, []);
});

testBothModes(t, 'a run that makes no progress fails, and blocks no later run', async (t, mode) => {
  const latch = createLatch();
  const wrap = wrapIndexes((index) => ({
    put: async (writes) => (await latch.pass(), index.put(writes)),
  }));
  const options = { mode, content: createLibrary(3), wrap, isIndexed: false };
  const site = await startSite(t, { ...options, timing: { noProgressTimeoutMs: 2000 } });
  t.teardown(latch.open);
  t.match(await site.runJob('reindex'), {
    failed: 1,
    failures: [{ reason: /no progress for 2 s/ }],
  });
  t.match(await site.runJob('reindex'), { failed: 0 });
  t.strictSame([await site.census(), await site.failures()], [{ pages: 3, previews: 3 }, []]);
});

t.test('an event outlives a file that takes no writes', async (t) => {
  const site = await startSite(t, { content: createLibrary(1), timing: HEALING });
  const db = new DatabaseSync(join(site.env.DATA_DIR, 'addressables.sqlite'), { timeout: 10_000 });
  t.teardown(() => db.close());
  const tables = db
    .prepare(
      `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'pages_*' AND name NOT GLOB 'sqlite_*'`,
    )
    .all();
  const forEachTable = (sql) => tables.forEach(({ name }) => db.exec(sql(name)));
  forEachTable(
    (name) =>
      `CREATE TRIGGER full_${name} BEFORE INSERT ON ${name} BEGIN SELECT RAISE(ABORT, 'No room'); END`,
  );
  site.content.setWork(createWork(workId(0), 'Edited'));
  t.equal((await site.notifyWorks(workId(0))).status, 200);
  await waitUntil(() => site.logs.some((line) => /No room/.test(line) && /update-work/.test(line)));
  // The fault outlasts the event's first recheck.
  await sleep(HEALING.recheckDelaysMs[0] * 3);

  forEachTable((name) => `DROP TRIGGER full_${name}`);
  await waitForValue(t, () => site.previewTitles(pageId(0)), ['Edited']);
});

testCluster(t, 'an event outlives a store that takes no writes', async (t) => {
  const mode = 'cluster';
  let refused = 0;
  let isFull = false;
  const unlessFull = (table) => ({
    ...table,
    put: (writes) =>
      isFull && ++refused ? Promise.reject(new UnavailableError('Full.')) : table.put(writes),
  });
  const wrap = ({ store, ...rest }) => ({
    ...rest,
    store: { ...store, works: unlessFull(store.works), failures: unlessFull(store.failures) },
  });
  const site = await startSite(t, { mode, content: createLibrary(1), wrap, timing: HEALING });
  isFull = true;
  await site.sandbox.editor.setWork(createWork(workId(0), 'Edited'));
  await waitUntil(() => refused > 4);
  isFull = false;
  await waitForValue(t, () => site.previewTitles(pageId(0)), ['Edited']);
});

testBothModes(t, 'a clock that was a day ahead leaves nothing behind', async (t, mode) => {
  const env = { POLL_SECONDS: '1' };
  const site = await startSite(t, { mode, content: createLibrary(2), env, timing: HEALING });
  const { editor, prismic, catalogue } = site.sandbox;
  const restore = moveClock(86_400_000);
  t.teardown(restore);
  await site.runJob('reindex');
  const before = prismic.requests;
  await waitUntil(() => prismic.requests > before + 1);
  catalogue.fault = () => ({ status: 503 });
  site.content.setWork(createWork(workId(1), 'Failed tomorrow'));
  await site.refreshWorks(workId(1));
  restore();
  catalogue.fault = undefined;

  await waitForValue(t, () => site.previewTitles(pageId(1)), ['Failed tomorrow'], 'a retry');
  site.content.publish(createArticle(pageId(1), { title: 'Polled' }));
  await waitForValue(t, () => titleOf(site, 1), 'Polled', 'a poll');
  await editor.setWork(createWork(workId(0), 'Edited with an event'));
  await waitForValue(t, () => site.previewTitles(pageId(0)), ['Edited with an event'], 'an event');
  for (const jobName of ['reindex', 'rebuild']) {
    site.content.setWork(createWork(workId(0), jobName));
    await site.runJob(jobName);
    await waitForValue(t, () => site.previewTitles(pageId(0)), [jobName], jobName);
  }
});

t.test('a webhook’s ref is used only while it is the master ref', async (t) => {
  const site = await startSite(t, { content: createLibrary(1) });
  const oldRef = site.content.masterRef;
  site.content.unpublish(pageId(0));
  t.equal(
    (await site.runJob('reindex-documents', { ids: [pageId(0)], isNamed: true, ref: oldRef }))
      .deleted,
    1,
  );

  site.content.publish(createArticle('new'));
  const { prismic } = site.sandbox;
  prismic.latencyMs = 200;
  prismic.requests = prismic.peakInFlight = 0;
  await site.runJob('reindex-documents', {
    ids: ['new'],
    isNamed: true,
    ref: site.content.masterRef,
  });
  t.strictSame([(await site.get('new')).id, prismic.requests, prismic.peakInFlight], ['new', 2, 2]);
});
