import { range } from 'es-toolkit';
import t from 'tap';
import { heading } from '#apps/sandbox/sample/fields';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { testBothModes, testCluster, runWithRedis } from '../support/services.js';
import { HEALING, startSite, waitForValue, waitUntil } from '../support/site.js';

const COUNT = 100;
const content = createLibrary(COUNT);
const COMPLETE = { pages: COUNT, previews: COUNT };

/** Replaces the documents' `data`, and keeps their publication dates. */
function overwriteData(site, numbers, getData) {
  const documents = numbers.map((n) => ({ ...content.documents[n], data: getData(n) }));
  site.content.load({ documents, works: [] });
}
const toTitleOnly = (n) => ({ title: heading(`Article ${pageId(n)}`) });

testBothModes(t, 'concurrent publishes cannot remove over 20% of the previews', async (t, mode) => {
  const site = await startSite(t, { mode, content, workers: 2 });
  range(COUNT - 1).forEach((n) => site.content.works.delete(workId(n)));
  await Promise.all(range(80).map((n) => site.notifyDocuments(pageId(n))));
  await waitUntil(
    async () => (await site.failures()).filter((row) => row.rejectedKinds).length >= 60,
  );
  await site.waitUntilIdle();
  await site.runJob('poll-catalogue');
  const { previews } = await site.census();
  t.ok(previews >= 80, `${previews} previews remain`);
});

testBothModes(t, 'merging every Work into one counts as a loss', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  const countWorks = async () =>
    new Set((await site.list({ pageSize: 100 })).results.map((page) => page.linkedWorks[0].id))
      .size;
  range(1, COUNT).forEach((n) => site.content.setWork({ id: workId(n), redirectTo: workId(0) }));
  for (const jobName of ['poll-catalogue', 'reindex']) {
    t.match((await site.runJob(jobName)).failures[0], { reason: /99 of 100 Works/ });
    t.equal(await countWorks(), COUNT);
  }
  t.equal((await site.runJob('reindex', { allowDeletes: true })).failed, 0);
  t.equal(await countWorks(), 1);
});

testBothModes(
  t,
  'content that disappears with no new date is kept, or restored by a poll',
  async (t, mode) => {
    const site = await startSite(t, { mode, content });
    // Otherwise every page is as new as the checkpoint, and each poll reads it anyway.
    site.content.publish(createArticle('newest'));
    await site.runJob('poll-prismic');
    const complete = { pages: COUNT + 1, previews: COUNT };
    const restoreAndPoll = async () => {
      site.content.load(content);
      await site.runJob('poll-prismic');
      t.strictSame([await site.census(), await site.failures()], [complete, []]);
    };

    for (const [getData, reason] of [
      [() => ({}), /no fields/],
      [toTitleOnly, /100 of 100 Works/],
      [(n) => ({ ...content.documents[n].data, title: [] }), /100 of 101 documents/],
    ]) {
      overwriteData(site, range(COUNT), getData);
      t.match(await site.runJob('reindex'), {
        written: 0,
        failed: COUNT,
        failures: { 0: { reason } },
      });
      t.strictSame(
        [await site.census(), (await site.get(pageId(0))).title],
        [complete, `Article ${pageId(0)}`],
      );
      await restoreAndPoll();
    }

    overwriteData(site, range(10), toTitleOnly);
    t.match(
      await site.runJob('reindex'),
      { written: 10, failed: 0 },
      'a loss within the threshold applies',
    );
    await site.runJob('poll-prismic');
    await restoreAndPoll();
  },
);

testBothModes(t, 'links that an editor removes are not a loss', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  site.content.publish(...range(COUNT).map((n) => createArticle(pageId(n))));
  t.match(await site.runJob('poll-prismic'), { written: COUNT, failed: 0 });
  t.strictSame(await site.census(), { pages: COUNT, previews: 0 });
});

testBothModes(
  t,
  '--allow-deletes approves only the kind of loss that is on record',
  async (t, mode) => {
    const site = await startSite(t, { mode, content });
    site.content.unpublish(...range(30).map(pageId));
    t.equal((await site.runJob('poll-prismic')).failed, 30);
    range(30, 80).forEach((n) => site.content.works.delete(workId(n)));

    t.match(await site.runJob('reindex', { allowDeletes: true }), { deleted: 30, failed: 50 });
    t.strictSame(await site.census(), { pages: 70, previews: 70 });
    t.equal((await site.runJob('reindex', { allowDeletes: true })).failed, 0);
    t.strictSame(await site.census(), { pages: 70, previews: 20 });
  },
);

testCluster(
  t,
  '--allow-deletes is not applied again after Redis is restored from a snapshot',
  async (t) => {
    const site = await startSite(t, { mode: 'cluster', content });
    const pattern = `${site.env.INDEX_NAME}:*`;
    await site.stopWorkers();
    site.content.unpublish(...range(30).map(pageId));
    const run = site.runJob('reindex', { allowDeletes: true });
    await waitUntil(async () => (await site.backend.queue.getDepths()).runs.waiting === 1);
    const snapshot = await runWithRedis(async (redis) =>
      Promise.all(
        (await redis.keys(pattern)).map(async (key) => [key, await redis.dumpBuffer(key)]),
      ),
    );
    await site.addWorker();
    t.equal((await run).deleted, 30);

    await site.stopWorkers();
    await runWithRedis(async (redis) => {
      await redis.del(await redis.keys(pattern));
      for (const [key, value] of snapshot) await redis.restore(key, 0, value);
    });
    site.content.unpublish(...range(COUNT).map(pageId));
    await site.addWorker();
    await site.waitUntilIdle();
    t.match((await site.failures())[0].cause.reason, /70 of 70 documents/);
    t.equal((await site.census()).pages, 70);
  },
);

testBothModes(
  t,
  'ids stay named if their webhook arrives before the source shows the removal',
  async (t, mode) => {
    const timing = { ...HEALING, recheckDelaysMs: [1000, 2000, 4000] };
    const site = await startSite(t, { mode, content, timing });
    const [pageIds, workIds] = [range(30).map(pageId), range(30, 60).map(workId)];
    await Promise.all([site.notifyDocuments(...pageIds), site.notifyWorks(...workIds)]);
    await site.waitUntilIdle();
    t.strictSame(await site.census(), COMPLETE);

    site.content.unpublish(...pageIds);
    workIds.forEach((id) => site.content.setWork({ id, deleted: true }));
    await waitForValue(t, site.census, { pages: 70, previews: 40 });
    await waitForValue(t, site.failures, []);
  },
);

t.test('a chain of merges is followed up to the limit', async (t) => {
  const merges = range(6).map((n) => ({ id: workId(n), redirectTo: workId(n + 1) }));
  const documents = [createArticle('one', { links: [workId(0)] })];
  const site = await startSite(t, {
    content: { documents, works: [...merges, createWork(workId(6), 'Last')] },
  });
  t.strictSame(await site.previewTitles('one'), ['Last']);
});

t.test('an event for an invalid document does not exempt its later loss', async (t) => {
  const site = await startSite(t, { content: createLibrary(10) });
  const ids = range(10).map(pageId);
  site.content.publish(...ids.map((id) => createArticle(id, { links: range(2001).map(workId) })));
  t.equal((await site.reindex(...ids)).failed, 10);
  site.content.unpublish(...ids);
  t.equal((await site.runJob('poll-prismic')).deleted, 0);
  t.equal((await site.census()).pages, 10);
});
