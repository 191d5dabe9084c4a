import t from 'tap';
import { enqueueRun } from '#libs/jobs/enqueue';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { createLatch, wrapIndexes } from '../support/latch.js';
import { testBothModes } from '../support/services.js';
import { omitMasterRefHint, waitUntil, startSite } from '../support/site.js';

const A = workId(1);
const content = { documents: [createArticle('one', { links: [A] })], works: [createWork(A, 'A')] };

/** A site where `slowly(start)` holds a job between reading its sources and writing. */
async function startWithSlowWriter(t, mode) {
  let latch;
  const wrap = wrapIndexes((index) => ({
    async put(writes) {
      await latch?.pass();
      return index.put(writes);
    },
  }));
  const site = await startSite(t, { mode, content, wrap });
  async function slowly(start) {
    latch = createLatch();
    const run = start();
    await latch.reached;
    return () => (latch.open(), run);
  }
  return { ...site, slowly };
}

testBothModes(t, 'a slow job cannot write an old page back', async (t, mode) => {
  const site = await startWithSlowWriter(t, mode);
  site.content.publish(createArticle('one', { title: 'Second' }));
  const finish = await site.slowly(() => site.runJob('reindex'));
  site.content.publish(createArticle('one', { title: 'Third' }));
  await site.reindex('one');
  t.equal((await site.get('one')).title, 'Third', 'a publish does not wait for the run');
  t.equal((await finish()).failed, 0);
  t.equal((await site.get('one')).title, 'Third');
});

testBothModes(
  t,
  'a slow job cannot revive a page, even one that was never indexed',
  async (t, mode) => {
    const site = await startWithSlowWriter(t, mode);
    site.content.publish(createArticle('tour', { type: 'exhibition-highlight-tours' }));
    const finish = await site.slowly(() => site.runJob('reindex'));
    site.content.unpublish('tour');
    await site.reindex('tour');
    await finish();
    t.strictSame(
      (await site.list({})).results.map(({ id }) => id),
      ['one'],
    );
  },
);

testBothModes(t, 'a slow delete cannot remove a page that has come back', async (t, mode) => {
  const site = await startWithSlowWriter(t, mode);
  site.content.unpublish('one');
  const finish = await site.slowly(() => site.runJob('poll-prismic'));
  site.content.load(content);
  await site.reindex('one');
  await finish();
  t.equal((await site.get('one')).id, 'one');
});

testBothModes(
  t,
  'a Work that changes while its page is being written still reaches it',
  async (t, mode) => {
    const site = await startWithSlowWriter(t, mode);
    site.content.publish(createArticle('new', { links: [A] }));
    const finish = await site.slowly(() => site.reindex('new'));
    site.content.setWork(createWork(A, 'A2'));
    await site.refreshWorks(A);
    await finish();
    t.strictSame(await site.previewTitles('new'), ['A2']);
  },
);

testBothModes(
  t,
  'a job that stored a Work and then died is made good by the next',
  async (t, mode) => {
    const site = await startSite(t, { mode, content });
    const [{ value, version }] = await site.backend.store.works.get([A]);
    value.finding.work.title = 'A2';
    await site.backend.store.works.put([{ key: A, value, version }]);
    site.content.setWork(createWork(A, 'A2'));
    await site.refreshWorks(A);
    t.strictSame(await site.previewTitles('one'), ['A2']);
  },
);

testBothModes(t, 'a slow answer from the Catalogue cannot replace a newer one', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  const { catalogue } = site.sandbox;
  let isAnswered = false;
  catalogue.latencyMs = () => (isAnswered ? 0 : ((isAnswered = true), 1500));
  const slow = site.refreshWorks(A);
  await waitUntil(() => isAnswered);
  site.content.setWork(createWork(A, 'A2'));
  await Promise.all([slow, site.refreshWorks(A)]);
  t.strictSame(await site.previewTitles('one'), ['A2']);
});

testBothModes(t, 'an old ref never lowers the stored publication date', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  const oldRef = site.content.masterRef;
  site.sandbox.prismic.fault = omitMasterRefHint;
  site.content.publish(createArticle('one', { title: 'Second' }));
  await site.reindex('one');
  site.sandbox.prismic.staleRef = () => oldRef;
  t.match(await site.reindex('one'), { failed: 1, failures: [{ reason: /older version/ }] });
  t.equal((await site.get('one')).title, 'Second');
});

testBothModes(
  t,
  'a publish is indexed while a reindex has all of its requests stuck',
  async (t, mode) => {
    const timing = { sourceTimeoutMs: 600_000 };
    const site = await startSite(t, {
      mode,
      content: createLibrary(1500),
      isIndexed: false,
      timing,
    });
    const { prismic } = site.sandbox;
    let stuckCount = 0;
    prismic.fault = ({ searchParams }) =>
      searchParams.get('page') > 1 && ++stuckCount ? 'hang' : undefined;
    await enqueueRun(site.backend.queue, { name: 'reindex', payload: {} });
    await waitUntil(() => stuckCount === 12);

    await site.sandbox.editor.publish(createArticle(pageId(1400), { title: 'Urgent' }));
    await waitUntil(async () => (await site.get(pageId(1400))).title === 'Urgent');
    t.equal(stuckCount, 12, 'bulk requests never take the last four slots');
  },
);

testBothModes(t, 'no job applies the previous master ref', async (t, mode) => {
  const site = await startSite(t, {
    mode,
    content: { documents: [createArticle('old')], works: [] },
  });
  const listIds = async () => (await site.list({})).results.map(({ id }) => id);
  const oldRef = site.content.masterRef;
  site.content.unpublish('old');
  site.content.publish(createArticle('new'));
  await site.runJob('poll-prismic');

  site.sandbox.prismic.staleRef = () => oldRef;
  for (const name of ['reindex-documents', 'poll-prismic', 'poll-prismic', 'reindex']) {
    const { failures } = await site.runJob(name, { ids: ['old', 'new'], isNamed: true });
    t.strictSame([failures, await listIds()], [[], ['new']], name);
  }

  site.sandbox.prismic.fault = omitMasterRefHint;
  t.match((await site.reindex('old', 'new')).failures[0], { reason: /older version/ });
  t.strictSame(await listIds(), ['new']);
});

testBothModes(
  t,
  'a stale ref that no job has seen is detected, or else a poll undoes its effect',
  async (t, mode) => {
    const site = await startWithSlowWriter(t, mode);
    site.content.publish(createArticle('unseen'));
    const unseenRef = site.content.masterRef;
    site.content.publish(createArticle('new'));
    await site.runJob('poll-prismic');
    site.content.setWork(createWork(A, 'Edited'));
    const finish = await site.slowly(() => site.runJob('reindex'));

    site.sandbox.prismic.staleRef = () => unseenRef;
    t.equal((await site.reindex('new')).deleted, 0, 'the uncached master ref replaces it');
    site.sandbox.prismic.fault = omitMasterRefHint;
    t.equal((await site.reindex('new')).deleted, 1);
    site.sandbox.prismic.staleRef = site.sandbox.prismic.fault = undefined;
    await finish();
    await site.runJob('poll-prismic');
    t.equal((await site.get('new')).title, 'Article new');
  },
);
