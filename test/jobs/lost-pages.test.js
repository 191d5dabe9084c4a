import { range } from 'es-toolkit';
import t from 'tap';
import { FORMAT_VERSION } from '#libs/addressables/record';
import { getLiveIndex } from '#libs/store/store';
import { createArticle, createLibrary, pageId } from '../support/content.js';
import { createLatch, wrapIndexes } from '../support/latch.js';
import { respondWithNoDocuments, NO_DOCUMENTS } from '../support/invalid-responses.js';
import { requestSearchServer, testBothModes, testCluster } from '../support/services.js';
import { waitForValue, startSite } from '../support/site.js';

const whole = (count) => ({ pages: count, previews: count });

testBothModes(t, 'no one empty answer shortens a rebuild', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(600) });
  for (const [name, value] of [
    ['page', '1'],
    ['page', '6'],
  ]) {
    site.sandbox.prismic.fault = ({ searchParams }) => {
      if (searchParams.get(name) !== value) return;
      site.sandbox.prismic.fault = undefined;
      return NO_DOCUMENTS;
    };
    t.match(await site.runJob('rebuild'), { written: 600, deleted: 0, failed: 0 }, name);
    t.equal((await site.list({})).totalResults, 600);
  }
});

testCluster(t, 'an index that is deleted during a full run fills again', async (t) => {
  let latch;
  let written = 0;
  const wrap = wrapIndexes((index) => ({
    async put(writes) {
      if (written >= 100) await latch?.pass();
      const results = await index.put(writes);
      written += writes.length;
      return results;
    },
  }));
  const content = createLibrary(300);
  const site = await startSite(t, { mode: 'cluster', content, wrap, isIndexed: false });
  const { store } = site.backend;
  latch = createLatch();
  site.sandbox.prismic.latencyMs = ({ search }) => (search.includes(pageId(150)) ? 1000 : 0);
  const run = site.runJob('reindex');
  await latch.reached;
  await requestSearchServer('DELETE', (await getLiveIndex(store)).name);
  await store.prepare({ format: FORMAT_VERSION, repository: 'sandbox' });
  latch.open();

  t.equal((await run).failed, 1, 'the run says so');
  await site.runJob('poll-prismic');
  await waitForValue(t, site.census, whole(300));
});

testBothModes(
  t,
  'empty answers cannot empty a small index, or hide from a poll',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(40) });
    site.sandbox.prismic.fault = respondWithNoDocuments;
    for (const jobName of ['reindex', 'rebuild'])
      t.match(await site.runJob(jobName), {
        deleted: 0,
        failed: 40,
        failures: Array(40).fill({ reason: /40 of 40 documents/ }),
      });
    t.strictSame(await site.census(), whole(40));

    t.equal((await site.reindex(pageId(0))).deleted, 1, 'a named id is exempt');
    site.sandbox.prismic.fault = undefined;
    t.match(await site.runJob('poll-prismic'), { written: 1, failed: 0 });
    t.strictSame([await site.census(), await site.failures()], [whole(40), []]);
  },
);

testBothModes(t, 'a page goes only if Prismic lacks it when asked for its id', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(3) });
  site.sandbox.prismic.fault = ({ search }) => search.includes('document.type') && NO_DOCUMENTS;
  t.match(await site.runJob('reindex', { allowDeletes: true }), { deleted: 0, unchanged: 3 });
});

testBothModes(t, 'small lots of pages add up', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(60) });
  const outcomes = [];
  for (const last of [6, 12, 18]) {
    site.content.unpublish(...range(last).map(pageId));
    const { deleted, failed } = await site.runJob('poll-prismic');
    outcomes.push([deleted, failed]);
  }
  t.strictSame(outcomes, [
    [6, 0],
    [6, 0],
    [0, 6],
  ]);
});

testBothModes(t, 'an idle poll finds and repairs what was done to the index', async (t, mode) => {
  const tour = createArticle('tour', { type: 'exhibition-highlight-tours' });
  const { documents, works } = createLibrary(4);
  const site = await startSite(t, { mode, content: { documents: [...documents, tour], works } });
  site.content.publish(createArticle('newest'));
  await site.runJob('poll-prismic');
  await site.runJob('poll-prismic');

  const index = site.backend.store.index((await getLiveIndex(site.backend.store)).name);
  const [edited, copied, bsl] = await index.get([pageId(0), pageId(1), 'tour.bsl']);
  edited.value.display.title = 'Edited by hand';
  await index.put([
    { key: pageId(0), ...edited },
    { key: 'stray', value: copied.value },
    { key: 'tour.bsl', version: bsl.version, value: { deleted: true, source: {}, syncedAt: 0 } },
  ]);
  await index.refresh();
  await index.purgeTombstones(1);

  t.match(await site.runJob('poll-prismic'), { written: 2, deleted: 1, failed: 0 });
  t.match(await site.runJob('verify'), { written: 0, deleted: 0, unchanged: 6 });
});

testCluster(t, 'an old job that is retried has no leave to delete', async (t) => {
  const site = await startSite(t, { mode: 'cluster', content: createLibrary(71) });
  site.sandbox.prismic.fault = () => ({ status: 503 });
  t.equal((await site.runJob('reindex', { allowDeletes: true })).failed, 1);
  site.sandbox.prismic.fault = undefined;
  site.content.unpublish(...range(40).map(pageId));

  const runs = site.backend.bullQueues.find(({ name }) => name === 'runs');
  const [failedRun] = await runs.getFailed();
  await failedRun.updateData({ ...failedRun.data, state: undefined });
  await failedRun.retry();
  await site.waitUntilIdle();
  t.equal((await site.list({})).totalResults, 71);
  t.match(JSON.stringify(await site.failures()), '40 of 71 documents');
});
