import { setTimeout as sleep } from 'node:timers/promises';
import { retry } from 'es-toolkit';
import t from 'tap';
import { FORMAT_VERSION } from '#libs/addressables/record';
import { TIMING } from '#libs/config/timing';
import { getLiveIndex } from '#libs/store/store';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { requestSearchServer, testBothModes, testCluster } from '../support/services.js';
import { HEALING, waitForValue, waitUntil, startSite } from '../support/site.js';

const indexNames = async (site) => (await site.backend.store.indexes()).map(({ name }) => name);
const differences = (summary) => Object.values(summary.differences);

testBothModes(t, 'readers see no gap in a rebuild, and no change is lost', async (t, mode) => {
  const site = await startSite(t, {
    mode,
    content: createLibrary(300),
    workers: 2,
    env: { CACHE_MB: '0' },
  });
  site.sandbox.prismic.latencyMs = 100;
  const [before] = await indexNames(site);
  let isDone = false;
  const untilDone = async (step) => {
    let count = 0;
    while (!isDone) await step(count++);
    return count;
  };
  const wrong = [];
  const published = [];
  const unpublished = [];

  const read = untilDone(async (n) => {
    const { totalResults } = await site.list({ type: 'Article' });
    if (totalResults !== 300) wrong.push(`a list of ${totalResults}`);
    if ((await site.previewTitles(pageId(n % 300)))?.length !== 1) wrong.push(pageId(n % 300));
    for (const id of published.slice(-3))
      if ((await site.get(id)).id !== id) wrong.push(`${id} went away`);
    for (const id of unpublished.slice(-3))
      if ((await site.get(id)).id === id) wrong.push(`${id} came back`);
  });
  const edit = untilDone(async (n) => {
    const [kept, dropped] = [`kept${n}`, `dropped${n}`];
    for (const id of [kept, dropped])
      await site.sandbox.editor.publish(createArticle(id, { type: 'events' }));
    await waitUntil(async () => (await site.get(kept)).id && (await site.get(dropped)).id);
    published.push(kept);
    await site.sandbox.editor.unpublish(dropped);
    await site.sandbox.editor.setWork(createWork(workId(n), 'Edited'));
    await waitUntil(
      async () =>
        (await site.get(dropped)).httpStatus === 404 &&
        (await site.previewTitles(pageId(n)))[0] === 'Edited',
    );
    unpublished.push(dropped);
  });

  const rebuilt = site.runJob('rebuild');
  await waitUntil(async () => (await indexNames(site)).length === 2);
  const { failed } = await rebuilt.finally(() => (isDone = true));
  const [reads, edits] = await Promise.all([read, edit]);

  t.strictSame([failed, wrong], [0, []]);
  t.ok(reads > 5 && edits > 1, `${reads} reads and ${edits} rounds of edits`);
  t.match(await indexNames(site), { length: 1, 0: new RegExp(`^(?!${before}$)`) });
  t.strictSame(differences(await site.runJob('verify')), [[], [], []]);
});

testBothModes(
  t,
  'a rebuild takes in changes that had no webhook, and the cache follows the swap',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(5) });
    const seen = async () => [
      (await site.get(pageId(0))).title,
      (await site.list({})).totalResults,
    ];
    await seen();
    let hasChanged = false;
    site.sandbox.catalogue.fault = () => {
      if (hasChanged) return;
      hasChanged = true;
      site.content.publish(createArticle(pageId(0), { title: 'Meanwhile' }));
      site.content.unpublish(pageId(1));
    };
    await site.runJob('rebuild');
    t.strictSame(await seen(), ['Meanwhile', 4]);
  },
);

testBothModes(t, 'a rebuild that fails leaves the live index alone', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(5) });
  const before = await indexNames(site);
  site.sandbox.prismic.fault = (url) => url.search.includes('Page0') && { status: 500 };
  const { failures } = await site.runJob('rebuild');
  t.match(
    failures.find(({ name }) => name === 'scan').reason,
    /live index is unchanged: 5 documents.*Prismic answered 500/,
  );
  t.strictSame([await indexNames(site), (await site.list({})).totalResults], [before, 5]);
});

testBothModes(
  t,
  'an index in an older format rebuilds by itself, from the stored Work answers',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(5), timing: HEALING });
    const { store } = site.backend;
    site.sandbox.catalogue.fault = () => ({ status: 503 });
    // The running worker may delete the new index as abandoned, before its promotion.
    const replaceIndex = (format) =>
      retry(
        async () => store.promote(await store.createIndex({ format, repository: 'sandbox' })),
        5,
      );
    await replaceIndex(FORMAT_VERSION - 1);

    await waitUntil(async () => (await getLiveIndex(store)).format === FORMAT_VERSION);
    await waitUntil(async () => (await site.get(pageId(4))).id);
    t.strictSame(await site.previewTitles(pageId(4)), [`Work ${workId(4)}`]);

    await waitUntil(async () => (await indexNames(site)).length === 1);
    await replaceIndex(FORMAT_VERSION + 1);
    t.match(await site.reindex(pageId(0)), { failed: 1, failures: [{ reason: /newer release/ }] });
  },
);

testBothModes(
  t,
  'verify names what is missing, stale and left over, and reindex repairs it',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(10) });
    const { store } = site.backend;
    const index = store.index((await getLiveIndex(store)).name);
    const [missing, stale, copied] = await index.get([0, 1, 2].map(pageId));
    stale.value.display.title = 'Edited by hand';
    await index.put([
      {
        key: pageId(0),
        value: { deleted: true, source: missing.value.source, syncedAt: 0 },
        version: missing.version,
      },
      { key: pageId(1), ...stale },
      { key: 'stray', value: copied.value },
    ]);
    site.content.setWork(createWork(workId(5), 'Edited unannounced'));

    const stored = async () => [
      await index.get([pageId(1), pageId(5), 'stray']),
      await store.works.get([workId(5)]),
    ];
    const before = await stored();
    t.strictSame(differences(await site.runJob('verify')), [
      [pageId(0)],
      [pageId(1), pageId(5)],
      ['stray'],
    ]);
    t.strictSame(await stored(), before, 'it writes nothing');

    t.match(await site.runJob('reindex'), { written: 3, deleted: 1, failed: 0 });
    t.strictSame(differences(await site.runJob('verify')), [[], [], []]);
  },
);

testCluster(t, 'damage done straight to the search server is found and repaired', async (t) => {
  const site = await startSite(t, { mode: 'cluster', content: createLibrary(10) });
  const alias = site.env.INDEX_NAME;
  await requestSearchServer('DELETE', `${alias}/_doc/${pageId(0)}`);
  await requestSearchServer('PUT', `${alias}/_doc/${pageId(1)}`, {
    display: { title: 'Only this' },
  });
  await requestSearchServer('PUT', `${alias}/_doc/stray.articles`, { anything: true });
  t.strictSame(differences(await site.runJob('verify')), [
    [pageId(0)],
    [pageId(1)],
    ['stray.articles'],
  ]);
  await site.runJob('reindex');
  t.strictSame(differences(await site.runJob('verify')), [[], [], []]);

  await requestSearchServer('DELETE', (await indexNames(site))[0]);
  t.equal((await site.runJob('poll-prismic')).written, 10);
  t.equal((await site.list({})).totalResults, 10, 'a deleted index is filled by the next poll');
});

testCluster(t, 'a publish waits for a new index whose shard has not started', async (t) => {
  const timing = { jobRetryDelayMs: TIMING.jobRetryDelayMs };
  const site = await startSite(t, { mode: 'cluster', content: createLibrary(3), timing });
  const { INDEX_NAME } = site.env;
  const placement = 'index.routing.allocation.require._name';
  const template = { settings: { [placement]: 'nowhere' } };
  const pattern = `${INDEX_NAME}-pages-*`;
  await requestSearchServer('PUT', `_index_template/${INDEX_NAME}`, {
    index_patterns: [pattern],
    template,
  });
  t.teardown(() => requestSearchServer('DELETE', `_index_template/${INDEX_NAME}`));

  const rebuilt = site.runJob('rebuild');
  await waitUntil(async () => (await indexNames(site)).length === 2);
  site.content.publish(createArticle('new'));
  const published = site.reindex('new');
  await sleep(500);
  await requestSearchServer('PUT', `${pattern}/_settings`, { [placement]: null });
  t.strictSame([(await published).failures, (await rebuilt).failures], [[], []]);
  t.equal((await site.get('new')).id, 'new');
});

testBothModes(t, 'a job that a rebuild trips at any step still does it all', async (t, mode) => {
  let trip = () => {};
  const wrap = (backend) => {
    const index = (name) => {
      const real = backend.store.index(name);
      const tripping = (step) => [step, (...args) => (trip(name), real[step](...args))];
      const steps = ['get', 'put', 'refresh', 'summaries'];
      return { ...real, ...Object.fromEntries(steps.map(tripping)) };
    };
    return { ...backend, store: { ...backend.store, index } };
  };
  const site = await startSite(t, { mode, content: createLibrary(30), wrap });
  const { repository } = await getLiveIndex(site.backend.store);
  const next = await site.backend.store.createIndex({ format: FORMAT_VERSION, repository });

  let wasTripped = true;
  let step = 0;
  for (; wasTripped; step++) {
    const previews = async () =>
      (await site.list({ linkedWork: workId(step) })).results[0].linkedWorks.length;
    t.equal(await previews(), 1);
    let calls = 0;
    wasTripped = false;
    trip = (name) => {
      if (name !== next || calls++ !== step) return;
      wasTripped = true;
      throw new Error('No shard is available.');
    };
    site.content.setWork({ id: workId(step), deleted: true });
    t.strictSame((await site.refreshWorks(workId(step))).failures, [], `step ${step}`);
    await waitForValue(t, previews, 0, 'the cached list has followed', 5000);
  }
  t.ok(step > 3, `${step} steps`);
});
