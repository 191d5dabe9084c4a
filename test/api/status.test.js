import { range } from 'es-toolkit';
import t from 'tap';
import { workUrl } from '#apps/sandbox/sample/fields';
import { createVenue } from '../collections/programme.js';
import { createArticle, createWork, workId } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { startSite, waitForValue, waitUntil } from '../support/site.js';

const documents = [
  createArticle('listed', { links: [workId(6)] }),
  createArticle('delisted', { tags: ['delist'] }),
  createArticle('guide', { type: 'guides' }),
  createVenue('library', 'Library'),
];
const merges = range(6).map((index) => ({ id: workId(index), redirectTo: workId(index + 1) }));
const content = { documents, works: [...merges, createWork(workId(6))] };

testBothModes(t, 'status and draft reports are accurate', async (t, mode) => {
  // With no scheduled retry during the test, only the source's probe can clear the outage.
  const timing = { failureRetryMs: 600_000 };
  const site = await startSite(t, { mode, content, timing, env: { UNLISTED_TYPES: 'Guide' } });
  const getStatus = async () => (await site.admin('status')).body;

  await t.test('counts.listed excludes venues, delisted pages and unlisted types', async (t) => {
    t.hasStrict((await getStatus()).counts, { addressables: 4, listed: 1 });
  });

  await t.test('a draft link through six merges is reported as merged', async (t) => {
    const ref = site.content.saveDraft(createArticle('draft', { links: [workId(0)] }));
    const { body } = await site.request(
      `/content/v0/preview/draft?${new URLSearchParams({ ref })}`,
    );
    t.strictSame(
      body.linkProblems.map(({ problem, changeTo }) => [problem, changeTo]),
      [['merged', workUrl(workId(6))]],
    );
  });

  await t.test('an outage clears without waiting for the scheduled retry', async (t) => {
    site.sandbox.catalogue.fault = () => ({ status: 503 });
    await site.notifyWorks(workId(6));
    await waitUntil(async () => (await getStatus()).problems.length > 0);
    site.sandbox.catalogue.fault = undefined;
    await waitForValue(t, async () => (await getStatus()).problems, []);
  });
});
