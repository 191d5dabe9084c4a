import { pick } from 'es-toolkit';
import t from 'tap';
import {
  contributors,
  documentLink,
  heading,
  prismicDocument,
  promo,
} from '#apps/sandbox/sample/fields';
import {
  createArticle,
  createLibrary,
  pageId,
  createPerson,
  createWork,
  workId,
} from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { omitMasterRefHint, waitForValue, HEALING, startSite } from '../support/site.js';

const [A, B, C] = [1, 2, 3].map(workId);
const counts = ({ written, unchanged, deleted, failed }) => [written, unchanged, deleted, failed];
const exhibition = (title, caption) =>
  prismicDocument({
    id: 'show',
    type: 'exhibitions',
    data: { title: heading(title), promo: promo(caption) },
  });
const content = {
  documents: [
    createArticle('one', { links: [A, B] }),
    createArticle('two', { links: [A] }),
    createArticle('book', { type: 'books', data: { contributors: contributors('team') } }),
    createArticle('tour', {
      type: 'exhibition-highlight-tours',
      data: { related_exhibition: documentLink('show') },
    }),
    exhibition('Sleep', 'About sleep.'),
    createPerson('team', 'Editors'),
  ],
  works: [
    createWork(A, 'A'),
    createWork(B, 'B'),
    createWork(C, 'C'),
    createWork(workId(4), 'Always live'),
  ],
};
const BSL = 'tour.exhibition-highlight-tours.bsl';

testBothModes(t, 'a Prismic webhook updates whatever the document touches', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  const { editor } = site.sandbox;
  const citing = async (linkedWork) =>
    (await site.list({ linkedWork })).results.map(({ id }) => id);
  t.strictSame([(await site.get('new')).httpStatus, await citing(C)], [404, []]);

  await editor.publish(createArticle('new', { links: [C] }));
  await waitForValue(t, () => site.previewTitles('new'), ['C'], 'a publish');
  await waitForValue(t, () => citing(C), ['new']);

  await editor.publish(createPerson('team', 'Renamed'));
  await waitForValue(
    t,
    async () => (await site.get('book')).contributors,
    'Renamed',
    'a renamed contributor',
  );
  await editor.unpublish('team');
  await waitForValue(
    t,
    async () => pick(await site.get('book'), ['id', 'contributors']),
    { id: 'book' },
    'an unpublished one',
  );
  await editor.publish(createPerson('team', 'Back'));
  await waitForValue(
    t,
    async () => (await site.get('book')).contributors,
    'Back',
    'one that returns',
  );

  await editor.publish(exhibition('Dreams', 'About dreams.'));
  await waitForValue(
    t,
    async () => (await site.get(BSL)).description,
    'About dreams.',
    'a tour’s exhibition',
  );

  await editor.unpublish('new');
  await editor.unpublish('tour');
  const statuses = () =>
    Promise.all(['new', 'tour', BSL].map(async (id) => (await site.get(id)).httpStatus));
  await waitForValue(t, statuses, [404, 404, 404], 'an unpublish');
  await waitForValue(t, () => citing(C), []);
});

testBothModes(t, 'a Work’s webhook updates every page, without Prismic', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  site.sandbox.prismic.fault = () => ({ status: 500 });
  const both = async () => [await site.previewTitles('one'), await site.previewTitles('two')];
  const change = async (changed, expected, message) => {
    await site.sandbox.editor.setWork(changed);
    await waitForValue(t, both, expected, message);
  };

  await change(createWork(A, 'A2'), [['A2', 'B'], ['A2']], 'an edit');
  await change({ id: A, redirectTo: B }, [['B'], ['B']], 'a merge');
  await change(createWork(B, 'B2'), [['B2'], ['B2']], 'an edit to the target');
  await change({ id: B, redirectTo: C }, [['C'], ['C']], 'a second merge');
  t.strictSame((await site.get('one')).linkedWorks[0].redirectedFrom, [A, B]);
  await change({ id: C, deleted: true }, [[], []], 'a deletion');
  await change(createWork(C, 'C2'), [['C2'], ['C2']], 'a return');
});

testBothModes(t, 'a changed Work reaches every page, whoever fetched it', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  site.content.setWork(createWork(A, 'A2'));
  await site.reindex('one');
  t.strictSame(await site.previewTitles('two'), ['A2']);
});

testBothModes(t, 'a Work that no page cites costs no request', async (t, mode) => {
  const site = await startSite(t, { mode, content });
  const before = site.sandbox.catalogue.requests;
  t.strictSame((await site.refreshWorks(C)).uncited, [C]);
  t.equal(site.sandbox.catalogue.requests, before);
});

testBothModes(
  t,
  'a poll repairs lost Prismic events, and an idle one costs one request',
  async (t, mode) => {
    const site = await startSite(t, { mode, content });
    await site.runJob('poll-prismic');
    const before = site.sandbox.prismic.requests;
    await site.runJob('poll-prismic');
    t.equal(site.sandbox.prismic.requests - before, 1);

    site.content.publish(createArticle('one', { title: 'Edited' }), createArticle('new'));
    site.content.unpublish('two', 'team');
    t.match(await site.runJob('poll-prismic'), { written: 3, deleted: 1, failed: 0 });
    t.strictSame(
      [(await site.get('one')).title, pick(await site.get('book'), ['id', 'contributors'])],
      ['Edited', { id: 'book' }],
    );

    const edited = site.content.documents.get('one');
    site.content.load({
      documents: [{ ...edited, data: { title: heading('Same second') } }],
      works: [],
    });
    t.strictSame(
      counts(await site.runJob('poll-prismic')),
      [1, 1, 0, 0],
      'only what is as new as the last poll is read',
    );
    t.equal((await site.get('one')).title, 'Same second');
  },
);

testBothModes(t, 'the poll and the daily run fire by themselves', async (t, mode) => {
  const polled = await startSite(t, { mode, content, env: { POLL_SECONDS: '1' } });
  polled.content.publish(createArticle('one', { title: 'Polled' }));
  await waitForValue(t, async () => (await polled.get('one')).title, 'Polled');

  const daily = await startSite(t, { mode, content, env: { REINDEX_CRON: '*/2 * * * * *' } });
  daily.content.setWork(createWork(A, 'Daily'));
  await waitForValue(t, () => daily.previewTitles('two'), ['Daily']);
});

testBothModes(t, 'a source that lags behind its event is checked again', async (t, mode) => {
  const site = await startSite(t, {
    mode,
    content,
    timing: { ...HEALING, recheckDelaysMs: [2000] },
  });
  const { prismic, catalogue } = site.sandbox;
  const oldRef = site.content.masterRef;
  prismic.staleRef = () => oldRef;
  prismic.fault = omitMasterRefHint;
  catalogue.staleWork = (id) => content.works.find((old) => old.id === id);
  site.content.publish(createArticle('one', { title: 'Edited' }));
  site.content.setWork(createWork(A, 'A2'));
  await Promise.all([site.reindex('one'), site.refreshWorks(A)]);
  const state = async () => [(await site.get('one')).title, await site.previewTitles('two')];
  t.strictSame(await state(), ['Article one', ['A']]);

  prismic.staleRef = catalogue.staleWork = undefined;
  await waitForValue(t, state, ['Edited', ['A2']]);
});

testBothModes(
  t,
  'a full run batches its calls, and rewrites only what changed',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(450), isIndexed: false });
    t.strictSame(counts(await site.runJob('reindex')), [450, 0, 0, 0]);
    t.ok(site.sandbox.catalogue.requests < 45 && site.sandbox.prismic.requests < 90);

    const index = site.backend.store.index((await site.backend.store.indexes())[0].name);
    const before = await index.get([pageId(1)]);
    site.content.setWork(createWork(workId(2), 'Edited'));
    site.content.setWork({ id: workId(3), deleted: true });
    site.content.unpublish(pageId(4));
    t.strictSame(counts(await site.runJob('reindex')), [2, 447, 1, 0]);
    t.strictSame(await index.get([pageId(1)]), before);
    t.strictSame(
      [await site.previewTitles(pageId(2)), await site.previewTitles(pageId(3))],
      [['Edited'], []],
    );
  },
);

t.test('a reindex requests every document once, whatever the total', async (t) => {
  for (const count of [0, 7, 100, 301]) {
    const site = await startSite(t, { content: createLibrary(count), isIndexed: false });
    const requestedIds = [];
    site.sandbox.prismic.fault = ({ search }) =>
      void requestedIds.push(...(search.match(/Page\d+/g) ?? []));
    t.strictSame([(await site.runJob('reindex')).written, requestedIds.length], [count, count]);
  }
});
