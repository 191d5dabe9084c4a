import { range } from 'es-toolkit';
import t from 'tap';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { startSite } from '../support/site.js';

const failedIds = ({ failures }) => failures.map(({ id }) => id);
const idsIn = ({ searchParams }) => searchParams.get('q')?.match(/Page\d+/g) ?? [];

testBothModes(t, 'a page past a limit fails alone in a rebuild, and stays', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(10) });
  const [before] = await site.backend.store.indexes();
  site.content.publish(
    createArticle(pageId(0), { title: 'Too many', links: range(2001).map(workId) }),
    createArticle(pageId(1), { title: 'Edited', links: [workId(1)] }),
  );
  t.strictSame(failedIds(await site.runJob('rebuild')), [pageId(0)]);
  t.not((await site.backend.store.indexes())[0].name, before.name);
  t.strictSame(
    [await site.census(), (await site.get(pageId(0))).title, (await site.get(pageId(1))).title],
    [{ pages: 10, previews: 10 }, `Article ${pageId(0)}`, 'Edited'],
  );
});

testBothModes(t, 'a Work that makes the Catalogue fail does so alone', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(60) });
  const { catalogue } = site.sandbox;
  let listCount;
  catalogue.fault = ({ href, searchParams }) => {
    if (searchParams.has('identifiers')) listCount++;
    return href.includes(workId(7)) && { status: 500 };
  };
  for (const jobName of ['reindex', 'rebuild', 'poll-catalogue']) {
    range(60).forEach((n) => site.content.setWork(createWork(workId(n), jobName)));
    listCount = 0;
    t.strictSame(failedIds(await site.runJob(jobName)), [workId(7)]);
    t.strictSame(
      [await site.previewTitles(pageId(7)), await site.previewTitles(pageId(8))],
      [[`Work ${workId(7)}`], [jobName]],
    );
  }
  t.equal(listCount, 1, 'a Catalogue poll keeps it out of the others’ request');
});

testBothModes(t, 'an answer that is too large is asked for in parts', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(60), isIndexed: false });
  site.sandbox.prismic.fault = (url) =>
    url.searchParams.has('fetchLinks') &&
    (url.searchParams.has('page') || idsIn(url).length > 4) && { status: 413 };
  t.match(await site.runJob('reindex'), { written: 60, failed: 0 });
});

testBothModes(t, 'a document that Prismic cannot serve fails alone', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(20) });
  const ids = range(20).map(pageId);
  site.content.publish(...ids.map((id) => createArticle(id, { title: 'Edited' })));
  site.sandbox.prismic.fault = (url) => idsIn(url).includes(pageId(3)) && { status: 500 };
  const result = await site.reindex(...ids);
  t.strictSame([result.written, failedIds(result)], [19, [pageId(3)]]);
});

t.test('an outage opens the circuit breaker, and no request is split', async (t) => {
  const timing = { halfOpenAfterMs: 600_000, heartbeatMs: 600_000 };
  const site = await startSite(t, { content: createLibrary(60), timing });
  const { prismic, catalogue } = site.sandbox;
  prismic.fault = ({ pathname }) => pathname.endsWith('search') && { status: 500 };
  catalogue.fault = () => ({ status: 500 });
  prismic.requests = catalogue.requests = 0;
  t.equal((await site.refreshWorks(...range(60).map(workId))).failed, 60);
  t.equal(catalogue.requests, 8, 'four attempts each at the list and at the probe');
  t.equal((await site.reindex(...range(30).map(pageId))).failed, 30);
  t.equal(prismic.requests, 10, 'the ref and four attempts, for the ids and for the probe');
});
