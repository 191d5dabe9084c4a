import { range } from 'es-toolkit';
import t from 'tap';
import { updateMetadata } from '#libs/indexing/metadata';
import { enqueueRun } from '#libs/jobs/enqueue';
import { CONCURRENCY } from '#libs/queue/queue';
import { getLiveIndex } from '#libs/store/store';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { HEALING, startSite, waitForValue, waitUntil } from '../support/site.js';

const countRuns = (site, title) =>
  site.logs.filter((line) => line.includes(`The ${title} has finished`)).length;

testBothModes(
  t,
  'ten reindex commands run at most one reindex after the active one',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(3), isIndexed: false });
    const { queue } = site.backend;
    site.sandbox.prismic.latencyMs = 300;
    await enqueueRun(queue, { name: 'reindex', payload: {} });
    await waitUntil(() => site.sandbox.prismic.requests > 0);
    await Promise.all(range(9).map(() => enqueueRun(queue, { name: 'reindex', payload: {} })));
    await t.rejects(enqueueRun(queue, { name: 'reindex', payload: { overrideToken: 'a' } }), {
      code: 'RUN_IN_PROGRESS',
    });
    site.sandbox.prismic.latencyMs = 0;
    await site.waitUntilIdle();
    t.equal(countRuns(site, 'reindex'), 2);
  },
);

testBothModes(
  t,
  'an invalid document does not hold back the last good reindex or poll',
  async (t, mode) => {
    const content = createLibrary(3);
    content.documents.push(createArticle('invalid', { links: range(2001).map(workId) }));
    const site = await startSite(t, { mode, content });
    await site.runJob('poll-prismic');
    t.match((await site.admin('status')).body, {
      lastGoodFullRun: { at: String },
      lastGoodPoll: { at: String },
      failures: { total: 1 },
    });
    site.sandbox.prismic.requests = 0;
    await site.runJob('poll-prismic');
    t.equal(site.sandbox.prismic.requests, 1, 'the checkpoint has advanced past it');
  },
);

testBothModes(t, 'a failed rebuild is not repeated automatically', async (t, mode) => {
  const site = await startSite(t, {
    mode,
    content: createLibrary(3),
    timing: HEALING,
    env: { LOG_LEVEL: 'debug' },
  });
  const { name } = await getLiveIndex(site.backend.store);
  site.sandbox.prismic.fault = () => ({ status: 503 });
  t.equal((await site.runJob('rebuild')).failed, 1);
  site.sandbox.prismic.fault = undefined;
  const retryCount = countRuns(site, 'retry of failed items');
  await waitUntil(() => countRuns(site, 'retry of failed items') > retryCount + 4);
  const { index, diagnoses, failures } = (await site.admin('status')).body;
  t.strictSame(
    [index.name, countRuns(site, 'rebuild'), failures.jobs[0].retriesItself],
    [name, 1, false],
  );
  t.matchOnly(
    diagnoses.map(({ title, advice }) => `${title}. ${advice}`),
    [/^The rebuild failed. Waiting will not.*content-api retry/],
  );
});

testBothModes(
  t,
  'the next poll indexes a page that failed in a partial Prismic outage',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(3) });
    site.content.publish(createArticle(pageId(0), { title: 'Edited' }));
    site.sandbox.prismic.fault = ({ search }) => search.includes(pageId(0)) && { status: 500 };
    t.equal((await site.runJob('poll-prismic')).failed, 1);
    site.sandbox.prismic.fault = undefined;
    t.match(await site.runJob('poll-prismic'), { written: 1, failed: 0 });
    t.strictSame(await site.failures(), []);
  },
);

testBothModes(
  t,
  'a poll reads every page that another release or setting built',
  async (t, mode) => {
    const link = { link_type: 'Web', url: `https://other.example/works/${workId(0)}` };
    const documents = [
      createArticle('linking', { data: { link } }),
      createArticle('newest', { published: '2026-01-01' }),
    ];
    const site = await startSite(t, {
      mode,
      content: { documents, works: [createWork(workId(0), 'A')] },
    });
    await site.runJob('poll-prismic');
    t.match(await site.runJob('poll-prismic'), { written: 0, unchanged: 0 });
    await site.restart({ WORK_LINK_HOSTS: 'wellcomecollection.org,other.example' });
    t.match(await site.runJob('poll-prismic'), { written: 1, unchanged: 1 });
    t.strictSame(await site.previewTitles('linking'), ['A']);

    await updateMetadata(site.backend.store, 'verifiedVersions', (verified) => ({
      ...verified,
      hashes: [],
    }));
    t.match(await site.runJob('poll-prismic'), { written: 0, unchanged: 2 });
  },
);

testBothModes(
  t,
  'a Catalogue that never responds holds no slot of the live queue',
  async (t, mode) => {
    const count = CONCURRENCY.live + 20;
    const site = await startSite(t, {
      mode,
      content: createLibrary(count),
      timing: { sourceTimeoutMs: 600_000 },
    });
    site.sandbox.catalogue.fault = () => 'hang';
    const ids = range(count).map(pageId);
    site.content.publish(
      ...ids.map((id, n) => createArticle(id, { title: 'Edited', links: [workId(n)] })),
    );
    for (const start of range(0, count, 55))
      await site.notifyDocuments(...ids.slice(start, start + 55));
    await site.sandbox.editor.unpublish(pageId(0));
    await waitForValue(t, site.census, { pages: count - 1, previews: count - 1 });
    await waitForValue(
      t,
      async () => (await site.list({ query: 'Edited' })).totalResults,
      count - 1,
    );
    await waitForValue(t, async () => (await site.backend.queue.getDepths()).live.active, 0);
  },
);

testBothModes(t, 'jobs wait out a short outage without using their attempts', async (t, mode) => {
  const site = await startSite(t, {
    mode,
    content: createLibrary(3),
    timing: { childOutageWaitMs: 600_000 },
  });
  site.content.publish(
    createArticle(pageId(0), { title: 'Named' }),
    createArticle(pageId(1), { title: 'Event' }),
  );
  site.sandbox.prismic.fault = () => ({ status: 503 });
  site.sandbox.prismic.requests = 0;
  const run = site.reindex(pageId(0));
  await site.notifyDocuments(pageId(1));
  // Four attempts of each job would have ended well before this many requests.
  await waitUntil(() => site.sandbox.prismic.requests > 80);
  site.sandbox.prismic.fault = undefined;
  t.match(await run, { written: 1, failed: 0 });
  await waitForValue(t, async () => (await site.get(pageId(1))).title, 'Event');
  await waitForValue(t, site.failures, []);
});

t.test('a job that has stalled three times fails by name, and no poll repeats it', async (t) => {
  let stalledCount = 0;
  const wrap = ({ queue, ...rest }) => {
    const startProcessing = (processor) =>
      queue.startProcessing((job) =>
        processor(job.payload.id === pageId(0) ? { ...job, stalledCount } : job),
      );
    return { ...rest, queue: { ...queue, startProcessing } };
  };
  const site = await startSite(t, { content: createLibrary(2), wrap });
  site.content.publish(createArticle(pageId(0), { title: 'Edited' }));
  stalledCount = 3;
  t.match(await site.runJob('poll-prismic'), {
    failed: 1,
    failures: [{ id: pageId(0), reason: /3 workers died/ }],
  });
  stalledCount = 0;
  for (const jobName of ['poll-prismic', 'retry-failures'])
    t.equal((await site.runJob(jobName)).written, 0);
  t.match(await site.runJob('retry-failures', { isManual: true }), { written: 1, failed: 0 });
});
