import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { chunk } from 'es-toolkit';
import t from 'tap';
import { contributors } from '#apps/sandbox/sample/fields';
import { addPreviews } from '#libs/addressables/previews';
import { isPage } from '#libs/addressables/record';
import { DEFAULT_SITE } from '#apps/sandbox/site';
import { planList } from '#libs/search/plan-list';
import { parseQuery } from '#libs/search/query';
import { toFullSearch } from '#libs/search/rank';
import { ForeignIndexError, IndexMissingError, getLiveIndex } from '#libs/store/store';
import { prepareBackends } from '../support/backend.js';
import { createArticle, pageId, buildTestRecords, workId } from '../support/content.js';
import { requestSearchServer, testBothModes, testCluster } from '../support/services.js';

const [ADDRESSABLES] = DEFAULT_SITE.collections;

const LABEL = { format: 1, repository: 'museum' };
const listOf = (params) =>
  planList(ADDRESSABLES, { pageSize: 10, ...params }, { unlistedTypes: [] }).query;
const ALL = listOf({});
const searchFor = (text, names = []) => {
  const query = parseQuery(text);
  return { ...toFullSearch(query), names };
};
const tombstone = (syncedAt) => ({ deleted: true, source: { publishedAt: 1 }, syncedAt });
const record = (...args) => ({
  ...addPreviews(buildTestRecords(createArticle(...args))[0], new Map(), []),
  syncedAt: 1,
});
const created = (value) => ({ key: value.query.key, value, version: undefined });

async function openStore(t, mode) {
  const { store } = await (await prepareBackends(t, mode))();
  await store.prepare(LABEL);
  return { store, index: store.index((await getLiveIndex(store)).name) };
}

async function keysIn(summaries) {
  const keys = [];
  for await (const batch of summaries) keys.push(...batch.map(({ key }) => key));
  return keys.sort();
}

testBothModes(t, 'prepare creates one labelled index, however many call it', async (t, mode) => {
  const open = await prepareBackends(t, mode);
  const [{ store }, other] = [await open(), await open()];
  await t.rejects(store.getDisplays(['a']), new IndexMissingError());
  await t.rejects(store.list(ALL), new IndexMissingError());
  t.ok((await Promise.all([store.prepare(LABEL), other.store.prepare(LABEL)])).includes(true));
  t.equal(await store.prepare({ format: 2, repository: 'other' }), false);
  const indexes = await store.indexes();
  t.strictSame(indexes, [{ ...LABEL, name: indexes[0].name, isLive: true }]);
});

testBothModes(t, 'a write needs the version that was read', async (t, mode) => {
  const { store, index } = await openStore(t, mode);
  for (const table of [index, store.works, store.notes]) {
    const put = async (value, version) => (await table.put([{ key: 'a', value, version }]))[0];
    t.strictSame(await table.get(['a']), [undefined]);
    const written = await put(record('a', { title: 'One' }));
    t.equal(await put(record('a')), 'conflict');
    const [first, absent] = await table.get(['a', 'b']);
    t.strictSame([first.value, absent], [record('a', { title: 'One' }), undefined]);
    t.strictSame(written, { version: first.version });
    t.not(await put(tombstone(1), first.version), 'conflict');
    t.equal(await put(record('a'), first.version), 'conflict');
    t.equal(await put(record('a')), 'conflict');
    t.strictSame(await table.put([created(record('b')), created(record('b'))]), [
      { version: (await table.get(['b']))[0].version },
      'conflict',
    ]);
  }
});

testBothModes(t, 'tombstones are hidden, and purged when old', async (t, mode) => {
  const { store, index } = await openStore(t, mode);
  await index.put([
    created(record('live')),
    created(record('old', { links: [workId(1)] })),
    { key: 'new', value: tombstone(20) },
  ]);
  await index.put([
    { key: 'old', value: tombstone(10), version: (await index.get(['old']))[0].version },
  ]);
  t.strictSame(
    (await store.getDisplays(['live', 'old', 'none'])).map((found) => found?.prismicType),
    ['articles', undefined, undefined],
  );

  await index.refresh();
  t.strictSame(await index.keys(), ['live']);
  t.strictSame(await keysIn(index.summaries()), ['live']);
  t.equal((await store.list({ ...ALL, search: searchFor('article') })).total, 1);
  t.equal((await store.count()).addressables, 1);

  await index.purgeTombstones(15);
  t.strictSame((await index.get(['live', 'old', 'new'])).map(Boolean), [true, false, true]);
});

testBothModes(
  t,
  'lists filter, order and count; summaries find by what a page mentions',
  async (t, mode) => {
    const { store, index } = await openStore(t, mode);
    const [one, two] = [workId(1), workId(2)];
    await index.put(
      [
        record('b', { links: [one], published: '2021-01-01' }),
        record('a', {
          links: [one, two],
          published: '2021-01-01',
          data: { contributors: contributors('team') },
        }),
        record('c', { links: [two], published: '2022-01-01', type: 'events' }),
        record('hidden', { links: [one], tags: ['delist'] }),
      ].map(created),
    );
    await index.refresh();
    const list = async (query) => {
      const { total, keys } = await store.list({ ...ALL, ...query });
      return [total, ...keys];
    };
    t.strictSame(await list({}), [3, 'c', 'a', 'b']);
    t.strictSame(await list({ from: 1, size: 1 }), [3, 'a']);
    t.strictSame(await list(listOf({ linkedWork: [one] })), [2, 'a', 'b']);
    t.strictSame(await list(listOf({ linkedWork: [one, two], type: ['Event', 'Book'] })), [1, 'c']);
    t.strictSame(await list({ search: searchFor('work'), from: 50 }), [3]);
    t.strictSame(await list({ search: searchFor('', ['b', 'hidden']) }), [1, 'b']);
    t.strictSame(await keysIn(index.summaries({ citing: [one] })), ['a', 'b', 'hidden']);
    t.strictSame(await keysIn(index.summaries({ using: ['team'] })), ['a']);
    t.strictSame(await list({ from: 2 }), [3, 'b']);
    t.strictSame(
      await list({ search: searchFor('article', ['b', 'B']), size: 2 }),
      [3, 'b', 'a'],
      'a page that matches by name and by word counts once',
    );
  },
);

testBothModes(t, 'lists and the odd-link filter follow a rewrite', async (t, mode) => {
  const { store, index } = await openStore(t, mode);
  await index.put([created(record('a', { links: [workId(1)] })), created(record('b'))]);
  await index.refresh();
  t.strictSame(await keysIn(index.summaries({ withOddLinks: true })), ['a']);

  const value = record('a', { title: 'Café 🏺' });
  await index.put([{ key: 'a', value, version: (await index.get(['a']))[0].version }]);
  await index.refresh();
  t.strictSame(await keysIn(index.summaries({ withOddLinks: true })), []);
  t.strictSame((await store.list({ ...ALL, search: searchFor('cafe') })).keys, ['a']);
  t.equal((await store.getDisplays(['a']))[0].json, JSON.stringify(value.display));
});

testBothModes(t, 'totals and scans stay right past 10,000 records', async (t, mode) => {
  const { store, index } = await openStore(t, mode);
  const ids = [...Array(10_050).keys()].map(pageId);
  for (const part of chunk(ids, 2000))
    await index.put(part.map((id) => created(record(id, { links: [workId(1)] }))));
  await index.refresh();
  t.equal((await store.list(ALL)).total, ids.length);
  t.equal((await store.list({ ...ALL, search: searchFor('work') })).total, ids.length);
  t.equal((await index.keys()).sort().join(), ids.join());
  t.equal((await keysIn(index.summaries({ citing: [workId(1)] }))).join(), ids.join());
});

testBothModes(
  t,
  'a swap keeps Work answers, and a late write cannot revive the old index',
  async (t, mode) => {
    const { store, index } = await openStore(t, mode);
    const old = (await getLiveIndex(store)).name;
    await index.put([created(record('a', { title: 'Old' }))]);
    await store.works.put([
      { key: workId(1), value: { checkedAt: 10 } },
      { key: workId(2), value: { checkedAt: 20 } },
    ]);

    const name = await store.createIndex(LABEL);
    await store.index(name).put([created(record('a', { title: 'New' }))]);
    const title = async () => JSON.parse((await store.getDisplays(['a']))[0].json).title;
    t.equal(await title(), 'Old');
    await store.promote(name);
    await store.dropIndex(name);
    t.equal(await title(), 'New', 'the live index is never dropped');

    await store.dropIndex(old);
    const [late] = await index.put([created(record('b'))]).catch((error) => [error]);
    t.type(late, IndexMissingError);
    t.strictSame(
      (await store.indexes()).map((info) => info.name),
      [name],
    );

    await store.works.purge(15);
    t.strictSame((await store.works.get([workId(1), workId(2)])).map(Boolean), [false, true]);
  },
);

testCluster(t, 'the mapping is the RFC’s, behind an alias', async (t) => {
  const { store, indexName } = await (await prepareBackends(t, 'cluster'))();
  await store.prepare(LABEL);
  const [[name, { mappings }]] = Object.entries(
    await requestSearchServer('GET', `${indexName}/_mapping`),
  );
  t.not(name, indexName);
  t.equal(mappings.properties.display.enabled, false);
  t.strictSame(mappings.properties.query.properties.linkedWorks, { type: 'keyword' });
});

testBothModes(t, 'a damaged record fails no read, and get returns the damage', async (t, mode) => {
  const { store, index } = await openStore(t, mode);
  const damaged = record('a');
  delete damaged.display;
  await index.put([{ key: 'a', value: damaged }, created(record('b'))]);
  await index.refresh();
  t.ok((await store.list(ALL)).keys.includes('b'));
  t.strictSame((await store.getDisplays(['a', 'b'])).map(Boolean), [false, true]);
  t.notOk(isPage((await index.get(['a']))[0].value));
});

t.test('SQLite: a manual DELETE or UPDATE reaches reads, versions and writes', async (t) => {
  const { store, dataDir } = await (await prepareBackends(t, 'embedded'))();
  await store.prepare(LABEL);
  const { name } = await getLiveIndex(store);
  const index = store.index(name);
  const db = new DatabaseSync(join(dataDir, 'addressables.sqlite'), { timeout: 5000 });
  t.teardown(() => db.close());
  const findKeys = async (text) => (await store.list({ ...ALL, search: searchFor(text) })).keys;
  await index.put([created(record('a')), created(record('b', { text: 'quartz' }))]);
  t.strictSame(await findKeys('quartz'), ['b']);

  const fingerprints = [await index.fingerprint()];
  db.exec(`DELETE FROM ${name} WHERE key = 'b'`);
  fingerprints.push(await index.fingerprint());
  t.strictSame(await store.getDisplays(['b']), [undefined]);
  t.strictSame(await store.getDisplays(['b'], 'articles'), [undefined]);
  t.match(await store.list(ALL), { total: 1, keys: ['a'] });
  t.strictSame(await findKeys('quartz'), []);
  t.matchOnly(await index.put([created(record('b', { text: 'slate' }))]), [{ version: String }]);
  t.strictSame([await findKeys('quartz'), await findKeys('slate')], [[], ['b']]);

  for (const value of [`json_remove(value, '$.display')`, `'not JSON'`]) {
    const [before] = await index.get(['a']);
    db.exec(`UPDATE ${name} SET value = ${value} WHERE key = 'a'`);
    fingerprints.push(await index.fingerprint());
    const [after] = await index.get(['a']);
    t.not(after.version, before.version);
    t.notOk(isPage(after.value));
    t.equal((await index.entries()).find(({ key }) => key === 'a').version, after.version);
    t.strictSame((await store.getDisplays(['a', 'b'])).map(Boolean), [false, true]);
    t.strictSame(await keysIn(index.summaries()), ['a', 'b']);
  }
  t.equal(new Set(fingerprints.map(({ sum }) => sum)).size, 4);
});

testCluster(t, 'an index that we did not create is left alone', async (t) => {
  const { store, indexName } = await (await prepareBackends(t, 'cluster'))();
  const namesake = `${indexName}-pages-0`;
  for (const name of [indexName, namesake]) {
    await requestSearchServer('PUT', name);
    await t.rejects(store.prepare(LABEL), new ForeignIndexError(name));
    await store.dropIndex(name).catch(() => {});
    t.strictSame(await requestSearchServer('GET', `${name}/_alias`), { [name]: { aliases: {} } });
    await requestSearchServer('DELETE', name);
  }
});
