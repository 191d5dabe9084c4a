// Nothing large holds up a publish, or disturbs readers for nothing.
import { chunk, range } from 'es-toolkit';
import t from 'tap';
import { documentLink, heading, prismicDocument } from '#apps/sandbox/sample/fields';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { countJobs, waitForValue, waitUntil, startSite } from '../support/site.js';

const format = (title) =>
  prismicDocument({ id: 'format', type: 'article-formats', data: { title: heading(title) } });

testBothModes(t, 'a publish is processed before the pages of a renamed format', async (t, mode) => {
  const data = { format: documentLink('format') };
  const documents = [format('Essay'), ...range(600).map((n) => createArticle(pageId(n), { data }))];
  const timing = { sourceTimeoutMs: 600_000 };
  const site = await startSite(t, { mode, content: { documents, works: [] }, timing });
  const { prismic, editor } = site.sandbox;
  let stuck = 0;
  prismic.fault = ({ search }) => (search.includes('Page0') && ++stuck ? 'hang' : undefined);

  await editor.publish(format('Long read'));
  await waitUntil(() => stuck >= 5);
  t.equal((await site.backend.queue.getDepths()).live.active, 0, 'the pages are in the bulk queue');
  await editor.publish(createArticle('urgent'));
  await waitForValue(t, async () => (await site.get('urgent')).id, 'urgent');
});

testBothModes(t, '50,000 Work ids are five jobs, in a queue of their own', async (t, mode) => {
  const site = await startSite(t, {
    mode,
    content: createLibrary(1),
    workers: 0,
    isIndexed: false,
  });
  for (const n of range(1, 6))
    await site.notifyWorks(...range(n * 10_000, (n + 1) * 10_000).map(workId));
  const { queue } = site.backend;
  t.strictSame([await countJobs(queue), (await queue.getDepths()).runs.waiting], [5, 5]);

  await site.addWorker();
  await site.waitUntilIdle();
  t.strictSame([site.sandbox.catalogue.requests, await site.failures()], [0, []]);
});

testBothModes(t, 'a run that changes nothing leaves the caches full', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(5), workers: 2 });
  const misses = async () => {
    await Promise.all([site.get(pageId(0)), site.list({})]);
    return (await site.admin('metrics')).text.match(/^.*cache_reads.*"miss".*$/gm).sort();
  };
  // The first run's invalidation may still be in flight.
  await site.runJob('verify');
  const before = await misses();
  for (const jobName of ['reindex', 'poll-prismic'])
    t.equal((await site.runJob(jobName)).written, 0);
  t.strictSame(await misses(), before);
});

t.test('a run asks once for each Work, though it meets more than it keeps in memory', async (t) => {
  const ids = range(12_000).map(workId);
  const links = [...chunk(ids, 2000), ids.slice(0, 3)];
  const documents = links.map((some, n) => createArticle(pageId(n), { links: some }));
  const content = { documents, works: ids.map((id) => createWork(id)) };
  const site = await startSite(t, { content, isIndexed: false });
  const asked = [];
  site.sandbox.catalogue.fault = ({ searchParams, pathname }) =>
    void asked.push(...(searchParams.get('identifiers') ?? pathname.slice(-8)).split(','));

  t.match(await site.runJob('reindex'), { written: 7, failed: 0 });
  t.equal(asked.length, ids.length);
  t.equal(new Set(asked).size, ids.length);
  t.strictSame(await site.census(), { pages: 7, previews: 12_003 });
});
