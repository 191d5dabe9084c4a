import { range } from 'es-toolkit';
import t from 'tap';
import { toErrorBody } from '#libs/http/error-body';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { respondWithNoWorks, moveClock } from '../support/invalid-responses.js';
import { testBothModes } from '../support/services.js';
import { waitForValue, waitUntil, HEALING, startSite } from '../support/site.js';

const COUNT = 60;
const WHOLE = { pages: COUNT, previews: COUNT };
const content = createLibrary(COUNT);
const edited = (n) => createArticle(pageId(n), { title: 'Edited', links: [workId(n)] });
const deleteWorks = (site, numbers) =>
  numbers.forEach((n) => site.content.setWork({ id: workId(n), deleted: true }));

testBothModes(t, 'a Catalogue that knows no Work at all removes no preview', async (t, mode) => {
  const site = await startSite(t, { mode, content, timing: HEALING });
  site.sandbox.catalogue.fault = respondWithNoWorks;
  site.content.publish(...range(5).map(edited), createArticle('new', { links: [workId(999)] }));
  site.content.setWork(createWork(workId(999)));

  t.match(await site.reindex(...range(5).map(pageId), 'new'), { written: 6, failed: 6 });
  t.equal((await site.refreshWorks(...range(COUNT).map(workId))).failed, COUNT);
  t.equal((await site.runJob('reindex', { allowDeletes: true })).failed, COUNT + 1);
  t.strictSame(await site.census(), { pages: COUNT + 1, previews: COUNT });

  site.sandbox.catalogue.fault = undefined;
  await waitForValue(t, site.census, { pages: COUNT + 1, previews: COUNT + 1 });
  await waitForValue(t, site.failures, []);
});

t.test('a 404 that ends before the Catalogue is shown to be healthy removes nothing', async (t) => {
  const site = await startSite(t, { content });
  site.sandbox.catalogue.fault = (url) => {
    site.sandbox.catalogue.fault = undefined;
    return respondWithNoWorks(url);
  };
  await site.refreshWorks(workId(0));
  t.strictSame(await site.census(), WHOLE);
});

t.test('only the Catalogue’s own words remove a preview', async (t) => {
  const site = await startSite(t, { content });
  for (const [status, words] of [
    [404, `Page not found for URL /catalogue/v2/works/${workId(0)}`],
    [410, 'This API is now decommissioned.'],
  ]) {
    site.sandbox.catalogue.fault = ({ pathname }) =>
      pathname.endsWith(workId(0)) && { status, body: toErrorBody(status, words) };
    t.equal((await site.refreshWorks(workId(0))).failed, 1);
    t.strictSame(await site.census(), WHOLE);
  }
  site.sandbox.catalogue.fault = undefined;
  deleteWorks(site, [0]);
  site.content.works.delete(workId(1));
  t.match(await site.refreshWorks(workId(0), workId(1)), { written: 2, failed: 0 });
  t.equal((await site.census()).previews, COUNT - 2);
});

testBothModes(t, 'small lots add up, and what has come back does not count', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  async function lose(numbers) {
    deleteWorks(site, numbers);
    site.content.publish(...numbers.map(edited));
    const { failures } = await site.reindex(...numbers.map(pageId));
    return [(await site.census()).previews, failures[0]?.reason.split('. ')[0]];
  }
  t.strictSame(await lose(range(0, 6)), [54, undefined]);
  t.strictSame(await lose(range(6, 12)), [48, undefined]);
  t.strictSame(await lose(range(12, 18)), [
    48,
    'Deletion threshold exceeded: 18 of 60 Works (30%, limit 20%), including 12 lost in the last day',
  ]);

  content.works.slice(0, 12).forEach((found) => site.content.setWork(found));
  await site.runJob('poll-catalogue');
  await site.runJob('poll-catalogue');
  t.strictSame([(await site.census()).previews, await site.failures()], [54, []]);
});

testBothModes(t, 'a mistyped WORK_LINK_HOSTS meets the guard', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  await site.restart({ WORK_LINK_HOSTS: 'welcomecollection.org' });
  const reason = /60 of 60 Works.*check WORK_LINK_HOSTS.*--allow-deletes/;
  for (const jobName of ['reindex', 'poll-prismic', 'rebuild']) {
    t.match(
      await site.runJob(jobName),
      { failed: COUNT, failures: Array(COUNT).fill({ reason }) },
      jobName,
    );
    t.strictSame(await site.census(), WHOLE);
  }
  site.content.publish(edited(0), createArticle('new', { links: [workId(1)] }));
  await site.reindex(pageId(0), 'new');
  t.strictSame(await site.previewTitles(pageId(0)), [`Work ${workId(0)}`]);

  await site.restart();
  t.equal((await site.runJob('poll-prismic')).failed, 0);
  t.strictSame(await site.census(), { pages: COUNT + 1, previews: COUNT + 1 });
  t.strictSame(await site.failures(), []);

  await site.restart({ WORK_LINK_HOSTS: 'elsewhere.example' });
  t.equal((await site.runJob('reindex', { allowDeletes: true })).failed, 0);
  t.equal((await site.census()).previews, 0);
});

testBothModes(t, 'once the Catalogue has recovered, the guard is forgotten', async (t, mode) => {
  const site = await startSite(t, { mode, content, timing: HEALING });
  deleteWorks(site, range(30));
  t.match((await site.runJob('reindex')).failures[0], { reason: /30 of 60 Works/ });
  content.works.forEach((found) => site.content.setWork(found));

  site.content.publish(createArticle('new'));
  t.equal((await site.runJob('poll-prismic')).failed, 0);
  await waitForValue(t, site.failures, []);
  t.equal((await site.census()).previews, COUNT);
});

testBothModes(t, 'a Work that is served stale past its first recheck heals', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(1), timing: HEALING });
  let staleReads = 0;
  site.sandbox.catalogue.staleWork = (id) => (staleReads++ < 2 ? createWork(id) : undefined);
  await site.sandbox.editor.setWork(createWork(workId(0), 'Edited'));
  await waitForValue(t, () => site.previewTitles(pageId(0)), ['Edited']);
  const countRechecks = async () => (await site.backend.queue.getDepths()).bulk.delayed;
  await waitForValue(t, countRechecks, 0, 'and then it is left alone');
});

testBothModes(t, 'with no events, the Catalogue poll keeps every card fresh', async (t, mode) => {
  const site = await startSite(t, { mode, content, env: { WORK_POLL_SECONDS: '1' } });
  site.sandbox.prismic.fault = () => ({ status: 500 });
  const titles = () => Promise.all(range(3).map((n) => site.previewTitles(pageId(n))));
  site.content.setWork(createWork(workId(0), 'Edited'));
  site.content.setWork({ id: workId(1), redirectTo: workId(0) });
  deleteWorks(site, [2]);
  await waitForValue(t, titles, [['Edited'], ['Edited'], []]);

  site.content.setWork(createWork(workId(2), 'Back'));
  await waitForValue(t, titles, [['Edited'], ['Edited'], ['Back']]);
  await waitUntil(() => site.logs.some((line) => line.includes('The Catalogue poll has finished')));
});

t.test(
  'a Catalogue poll costs a request for each 100 Works, and none for the long dead',
  async (t) => {
    const site = await startSite(t, { content: createLibrary(450), isIndexed: false });
    deleteWorks(site, range(20));
    site.content.setWork({ id: workId(20), redirectTo: workId(21) });
    await site.runJob('reindex');
    const { catalogue } = site.sandbox;
    t.teardown(moveClock(2 * 3_600_000));
    const singles = [];
    catalogue.fault = ({ pathname }) =>
      void (pathname.endsWith('/works') || singles.push(pathname));
    catalogue.requests = 0;
    t.match(await site.runJob('poll-catalogue'), { written: 0, failed: 0 });
    t.ok(catalogue.requests <= 7, `${catalogue.requests} requests`);
    t.strictSame(
      singles.filter((path) => !path.endsWith(workId(21))),
      [],
    );
  },
);
