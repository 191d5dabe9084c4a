import { range } from 'es-toolkit';
import t from 'tap';
import { UnavailableError } from '#libs/errors';
import { createArticle, createLibrary, pageId, workId } from '../support/content.js';
import { respondWithNoDocuments, respondWithNoWorks } from '../support/invalid-responses.js';
import { waitForValue, waitUntil, HEALING, startSite } from '../support/site.js';

const ids = range(10).map(pageId);
t.test('a recheck is subject to the deletion threshold, unless its event failed', async (t) => {
  const timing = { ...HEALING, recheckDelaysMs: [1000], permanentFailureRetryMs: 600_000 };
  const site = await startSite(t, { content: createLibrary(10), timing });
  await site.notifyDocuments(...ids);
  await site.waitUntilIdle();
  site.sandbox.prismic.fault = respondWithNoDocuments;
  await waitUntil(async () => (await site.failures()).some(({ rejectedKinds }) => rejectedKinds));
  t.equal((await site.census()).pages, 10);

  site.sandbox.prismic.fault = () => ({ status: 503 });
  site.content.unpublish(...ids);
  t.equal((await site.reindex(...ids)).failed, 10);
  site.sandbox.prismic.fault = undefined;
  await waitForValue(t, async () => (await site.census()).pages, 0);
});

t.test('a job whose failure cannot be recorded is kept, and is not duplicated', async (t) => {
  let rejectedCount = 0;
  let isFull = false;
  const wrap = ({ store, ...rest }) => {
    const put = (rows) =>
      isFull && ++rejectedCount
        ? Promise.reject(new UnavailableError('Full.'))
        : store.failures.put(rows);
    return { ...rest, store: { ...store, failures: { ...store.failures, put } } };
  };
  const site = await startSite(t, { content: createLibrary(1), wrap });
  isFull = true;
  site.sandbox.prismic.fault = ({ search }) => search.includes(pageId(0)) && { status: 500 };
  await site.sandbox.editor.unpublish(pageId(0));
  await waitUntil(() => rejectedCount >= 3);
  const { waiting, active, delayed } = (await site.backend.queue.getDepths()).live;
  t.equal(waiting + active + delayed, 1);
  site.sandbox.prismic.fault = undefined;
  await waitForValue(t, async () => (await site.census()).pages, 0);
});

t.test('a failure goes with the last link to its Work', async (t) => {
  const site = await startSite(t, { content: createLibrary(2), timing: HEALING });
  site.sandbox.catalogue.fault = ({ href }) => href.includes(workId(0)) && { status: 500 };
  t.equal((await site.refreshWorks(workId(0))).failed, 1);
  await site.sandbox.editor.publish(createArticle(pageId(0)));
  await waitForValue(t, site.failures, []);
});

t.test('a Catalogue that is overloaded, or knows no Work, is not asked for each', async (t) => {
  const site = await startSite(t, { content: createLibrary(100) });
  const { catalogue } = site.sandbox;
  for (const fault of [
    (url) => url.pathname.endsWith('/works') && { status: 429 },
    respondWithNoWorks,
  ]) {
    const requestedIds = new Set();
    catalogue.fault = (url) => {
      if (!url.pathname.endsWith('/works')) requestedIds.add(url.pathname);
      return fault(url);
    };
    t.equal((await site.runJob('poll-catalogue')).failed, 100);
    t.ok(requestedIds.size <= 5, `${requestedIds.size} Works were requested alone`);
  }
});

t.test('an unpublish that ends a rebuild’s ref does not fail it', async (t) => {
  const site = await startSite(t, { content: createLibrary(150) });
  site.sandbox.prismic.fault = ({ searchParams }) => {
    if (searchParams.get('page') !== '2') return;
    site.sandbox.prismic.fault = undefined;
    site.content.unpublish(pageId(149));
    site.content.expireRefs();
  };
  t.match(await site.runJob('rebuild'), { written: 149, deleted: 1, failed: 0 });
});
