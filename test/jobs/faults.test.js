import t from 'tap';
import { startWorker } from '#apps/worker/worker';
import { createLog } from '#libs/telemetry/log';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { NO_DOCUMENTS } from '../support/invalid-responses.js';
import { testBothModes } from '../support/services.js';
import { waitUntil, HEALING, startSite } from '../support/site.js';

const [A, B] = [1, 2].map(workId);
const content = {
  documents: [createArticle('one', { links: [A] })],
  works: [createWork(A, 'A'), createWork(B, 'B')],
};
const range = (count) => [...Array(count).keys()];
const total = async (site) => (await site.list({})).totalResults;
const hasRecovered = async (site) => (await site.failures()).length === 0;
const redirect = (location) => ({ status: 302, headers: { location } });

testBothModes(
  t,
  'in a Catalogue outage the text updates, previews stay, and it heals',
  async (t, mode) => {
    const site = await startSite(t, { mode, content, timing: HEALING });
    site.sandbox.catalogue.fault = () => ({ status: 503 });
    site.content.publish(createArticle('one', { title: 'Edited', links: [A, B] }));

    const { written, failures } = await site.runJob('reindex');
    t.strictSame([written, failures.map(({ id }) => id).sort()], [1, [A, B]]);
    t.strictSame(
      [(await site.get('one')).title, await site.previewTitles('one')],
      ['Edited', ['A']],
    );

    site.sandbox.catalogue.fault = undefined;
    await waitUntil(
      async () => (await site.previewTitles('one')).length === 2 && hasRecovered(site),
    );
    t.strictSame(await site.previewTitles('one'), ['A', 'B']);
  },
);

t.test('a publish does not wait for a Catalogue that never answers', async (t) => {
  const site = await startSite(t, { content, timing: { sourceTimeoutMs: 600_000 } });
  site.sandbox.catalogue.fault = () => 'hang';
  await site.sandbox.editor.publish(createArticle('one', { title: 'Edited', links: [A] }));
  await waitUntil(async () => (await site.get('one')).title === 'Edited');
  t.strictSame(await site.previewTitles('one'), ['A']);
});

t.test('an answer that is not an answer never means gone', async (t) => {
  const site = await startSite(t, {
    content,
    timing: { sourceTimeoutMs: 300 },
  });
  const faults = {
    HTML: () => 'html',
    'half a body': () => 'half-body',
    silence: () => 'hang',
    'a 404 page': () => ({ status: 404, body: '<h1>Not found</h1>' }),
    'a gateway’s 404': () => ({ status: 404, body: { message: 'No route' } }),
    'other JSON': () => ({ status: 200, body: { ok: true } }),
    'a short page': () => ({ status: 200, body: { results: [], total_results_size: 1 } }),
    'a redirect loop': (url) => redirect(url.pathname),
    'a redirect to another origin': () => redirect(`${site.url}/catalogue/v2/works/${B}`),
  };
  for (const [name, fault] of Object.entries(faults)) {
    site.sandbox.catalogue.fault = fault;
    site.sandbox.prismic.fault = (url) => url.pathname.endsWith('search') && fault(url);
    const runs = await Promise.all([site.refreshWorks(A), site.reindex('one')]);
    t.strictSame(
      [runs.map(({ failures }) => failures.map(({ id }) => id)), await site.previewTitles('one')],
      [[[A], ['one']], ['A']],
      name,
    );
  }
});

t.test('Works still resolve if the Catalogue stops taking lists of ids', async (t) => {
  const site = await startSite(t, { content: createLibrary(5), isIndexed: false });
  site.sandbox.catalogue.fault = (url) => url.searchParams.has('identifiers') && { status: 400 };
  t.equal((await site.runJob('reindex')).failed, 0);
  t.equal((await site.previewTitles(pageId(4))).length, 1);
});

testBothModes(t, 'an event that fails is kept until it succeeds', async (t, mode) => {
  const site = await startSite(t, { mode, content, timing: HEALING });
  site.sandbox.prismic.fault = () => ({ status: 500 });
  await site.sandbox.editor.unpublish('one');
  await waitUntil(async () => (await site.failures())[0]?.isNamed);
  t.equal((await site.get('one')).id, 'one');

  site.sandbox.prismic.fault = undefined;
  await waitUntil(() => hasRecovered(site));
  t.equal((await site.get('one')).httpStatus, 404);
});

testBothModes(t, 'a bad document fails alone, by id, until it is fixed', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(5) });
  const body = JSON.parse('['.repeat(100) + ']'.repeat(100));
  site.content.publish(
    createArticle(pageId(0), { data: { body } }),
    createArticle(pageId(1), { title: 'Edited' }),
  );
  t.match(await site.runJob('reindex'), {
    written: 1,
    unchanged: 3,
    failed: 1,
    failures: [{ id: pageId(0), reason: /nest over 40/ }],
  });
  t.equal((await site.previewTitles(pageId(0))).length, 1, 'its last good version stays');
  t.strictSame(
    (await site.failures()).map(({ id, cause }) => [id, cause.isPermanent]),
    [[pageId(0), true]],
  );

  site.content.publish(createArticle(pageId(0)));
  await site.reindex(pageId(0));
  t.ok(await hasRecovered(site));
});

testBothModes(
  t,
  'over 20% of the documents are not dropped unless confirmed or named',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(100) });
    site.content.unpublish(...range(21).map(pageId));
    site.content.publish(createArticle(pageId(99), { title: 'Edited' }));
    for (const jobName of ['poll-prismic', 'reindex', 'rebuild']) {
      t.match(
        await site.runJob(jobName),
        {
          failed: 21,
          failures: Array(21).fill({ reason: /21 of 100 documents.*--allow-deletes/ }),
        },
        jobName,
      );
      t.equal(await total(site), 100);
    }
    t.equal((await site.get(pageId(99))).title, 'Edited', 'other changes still apply');
    t.match(await site.runJob('reindex', { allowDeletes: true }), { deleted: 21, failed: 0 });

    site.content.unpublish(...range(36).map(pageId));
    t.match(
      await site.runJob('poll-prismic'),
      { deleted: 15, failed: 0 },
      '15 of 79 is within the limit',
    );
    site.content.unpublish(...range(100).map(pageId));
    t.match(
      await site.reindex(...range(100).map(pageId)),
      { deleted: 64, failed: 0 },
      'named ids are exempt',
    );
  },
);

testBothModes(
  t,
  'over 20% of the Works are not dropped unless confirmed or named',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(100) });
    const previews = async () =>
      (await site.list({ pageSize: 100 })).results.flatMap(({ linkedWorks }) => linkedWorks).length;
    range(30).forEach((n) => site.content.works.delete(workId(n)));
    for (const jobName of ['reindex', 'rebuild', 'reindex']) {
      t.match(
        await site.runJob(jobName),
        {
          failed: 30,
          failures: Array(30).fill({ reason: /30 of 100 Works.*--allow-deletes/ }),
        },
        jobName,
      );
      t.equal(await previews(), 100);
    }
    await site.refreshWorks(workId(0));
    t.equal(await previews(), 99);
    t.equal((await site.runJob('reindex', { allowDeletes: true })).failed, 0);
    t.equal(await previews(), 70);
  },
);

testBothModes(t, 'a publish does not drop the Works that the guard is holding', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(60) });
  const previews = async () =>
    (await site.list({ pageSize: 100 })).results.flatMap(({ linkedWorks }) => linkedWorks).length;
  site.content.setWork(createWork(workId(999)));
  range(60).forEach((n) => site.content.works.delete(workId(n)));
  t.equal((await site.runJob('reindex')).failed, 60);

  site.content.publish(createArticle('hub', { links: range(20).map(workId) }));
  t.match(await site.reindex('hub'), {
    failed: 20,
    failures: Array(20).fill({ reason: /60 of 60 Works/ }),
  });
  t.equal(await previews(), 80);
  for (const jobName of ['poll-prismic', 'poll-catalogue']) {
    await site.runJob(jobName);
    t.equal(await previews(), 80, `nor does a ${jobName} after it`);
  }
  await site.runJob('reindex', { allowDeletes: true });
  t.equal(await previews(), 0);
});

testBothModes(t, 'a repository that empties in mid-run loses no page', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(60) });
  site.sandbox.prismic.fault = (url) => {
    if (!url.search.includes('document.id') || site.content.documents.size === 0) return;
    site.content.unpublish(...site.content.documents.keys());
    site.content.expireRefs();
  };
  await site.runJob('reindex');
  t.strictSame([site.content.documents.size, await total(site)], [0, 60]);
});

testBothModes(t, 'the index refuses a worker for another repository', async (t, mode) => {
  const { settings, backend } = await startSite(t, { mode, content });
  const other = { ...settings, prismic: { ...settings.prismic, repository: 'staging' } };
  await t.rejects(
    startWorker(other, backend, await createLog(settings)),
    /holds the Prismic repository "sandbox", not "staging"/,
  );
});

testBothModes(t, 'a reindex reads a stored page that the listing omits', async (t, mode) => {
  const site = await startSite(t, { mode, content: createLibrary(60) });
  site.content.publish(createArticle(pageId(1), { title: 'Edited' }));
  site.sandbox.prismic.fault = ({ searchParams }) => searchParams.has('page') && NO_DOCUMENTS;
  t.match(await site.runJob('reindex'), { written: 1, unchanged: 59, failed: 0 });
});
