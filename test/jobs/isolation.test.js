// A fault in one document, request or worker stays there.
import { range } from 'es-toolkit';
import t from 'tap';
import { FORMAT_VERSION } from '#libs/addressables/record';
import { CONCURRENCY } from '#libs/queue/queue';
import { IndexMissingError } from '#libs/store/store';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { waitForValue, waitUntil, HEALING, startSite } from '../support/site.js';

const pagesOf = async (site) => (await site.list({ pageSize: 100 })).results;
const previewsOf = async (site) => (await pagesOf(site)).flatMap((page) => page.linkedWorks);

/** A `wrap` that calls `before` ahead of one method of the Work table. */
const beforeWorks = (method, before) => (backend) => {
  const { store } = backend;
  const wrapped = async (items) => (await before(), store.works[method](items));
  return { ...backend, store: { ...store, works: { ...store.works, [method]: wrapped } } };
};

testBothModes(t, 'Work events that are stuck hold up no publish', async (t, mode) => {
  const ids = range(CONCURRENCY.works * 1.2).map(workId);
  const content = {
    documents: [createArticle('hub', { links: ids })],
    works: ids.map((id) => createWork(id)),
  };
  let stuck;
  let release;
  const site = await startSite(t, { mode, content, wrap: beforeWorks('put', () => stuck) });
  stuck = new Promise((resolve) => (release = resolve));
  t.teardown(release);

  ids.forEach((id) => site.content.setWork(createWork(id, 'Edited')));
  for (const id of ids) await site.notifyWorks(id);
  await waitUntil(
    async () => (await site.backend.queue.getDepths()).works.active === CONCURRENCY.works,
  );
  await site.sandbox.editor.publish(createArticle('plain'));
  await t.resolves(waitUntil(async () => (await site.get('plain')).title));

  release();
  const edited = ids.map(() => 'Edited');
  await waitForValue(
    t,
    () => site.previewTitles('hub'),
    edited,
    'and none of them is lost',
    60_000,
  );
});

testBothModes(t, 'Works are read one by one if their list is too long a URL', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(20), isIndexed: false });
  site.sandbox.catalogue.fault = (url) => url.searchParams.has('identifiers') && { status: 414 };
  t.equal((await site.runJob('reindex')).failed, 0);
  t.equal((await previewsOf(site)).length, 20);
});

testBothModes(t, 'a full run renews the previews of a page that has gone bad', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(2) });
  site.content.publish(createArticle(pageId(0), { links: range(2001).map(workId) }));
  for (const [answer, titles] of [
    [createWork(workId(0), 'Edited'), ['Edited']],
    [{ id: workId(0), deleted: true }, []],
  ]) {
    site.content.setWork(answer);
    t.strictSame(
      (await site.runJob('reindex')).failures.map(({ id }) => id),
      [pageId(0)],
    );
    t.strictSame(await site.previewTitles(pageId(0)), titles);
  }
});

testBothModes(t, 'an event leaves alone an index that is not for it', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(2) });
  const { store } = site.backend;
  for (const label of [
    { format: FORMAT_VERSION + 1, repository: 'sandbox' },
    { format: FORMAT_VERSION, repository: 'other' },
  ]) {
    const index = await store.createIndex(label);
    t.equal((await site.reindex(pageId(0))).failed, 0);
    await store.promote(index);
    for (const name of ['reindex-documents', 'reindex', 'rebuild'])
      t.match(await site.runJob(name, { ids: [pageId(0)] }), {
        failed: 1,
        failures: [{ reason: /^The index h/ }],
      });
    t.strictSame(await store.index(index).get([pageId(0)]), [undefined]);
    await store.promote(
      (await store.indexes()).find(
        ({ format, repository }) => format === FORMAT_VERSION && repository === 'sandbox',
      ).name,
    );
  }
});

testBothModes(t, 'an event that an older worker refused is followed up', async (t, mode) => {
  let ahead = 0;
  const wrap = (backend) => {
    const indexes = async () =>
      (await backend.store.indexes()).map((index) => ({ ...index, format: index.format + ahead }));
    return { ...backend, store: { ...backend.store, indexes } };
  };
  const site = await startSite(t, { mode, content: createLibrary(1), wrap, timing: HEALING });
  ahead = 1;
  site.content.setWork(createWork(workId(0), 'Edited'));
  await site.notifyWorks(workId(0));
  await waitUntil(async () => (await site.failures()).length > 0);
  ahead = 0;
  await t.resolves(waitUntil(async () => (await site.previewTitles(pageId(0)))[0] === 'Edited'));
});

testBothModes(t, 'a rebuild that cannot find the Work answers swaps nothing', async (t, mode) => {
  let isMissing = false;
  const wrap = beforeWorks('get', () => isMissing && Promise.reject(new IndexMissingError()));
  const site = await startSite(t, { mode, content: createLibrary(3), wrap });
  isMissing = true;
  t.ok((await site.runJob('rebuild')).failed > 0);
  t.equal((await previewsOf(site)).length, 3);
});
