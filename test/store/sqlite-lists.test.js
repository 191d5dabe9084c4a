import { orderBy, uniq } from 'es-toolkit';
import * as fc from 'fast-check';
import t from 'tap';
import { addPreviews } from '#libs/addressables/previews';
import { FORMAT_VERSION } from '#libs/addressables/record';
import { toBucket } from '#libs/search/list-query';
import { all, anyOf } from '#libs/search/predicate';
import { openDatabase } from '#libs/store/sqlite/database';
import { takeFirst } from '#libs/store/sqlite/list';
import { createSqliteStore } from '#libs/store/sqlite/sqlite-store';
import { getLiveIndex } from '#libs/store/store';
import { createArticle, buildTestRecords } from '../support/content.js';
import { temporaryDirectory } from '../support/services.js';

const LABEL = { format: FORMAT_VERSION, repository: 'museum' };
const TOMBSTONE = { deleted: true, source: { publishedAt: 1 }, syncedAt: 1 };
const LIST = {
  ...{ collection: 'all', where: all(), refinement: all(), isRanked: true },
  ...{ sorts: [{ field: 'publicationTime', order: 'desc' }], facets: [], filterCounts: [] },
  ...{ from: 0, size: 10 },
};

const page = (id, fields) =>
  addPreviews(buildTestRecords(createArticle(id, fields))[0], new Map(), []);
const idsIn = ({ keys }) => keys;

/** The writer has a connection of its own, as another process would. */
async function openStores(t) {
  const file = { directory: await temporaryDirectory(t), name: 'lists' };
  const [db, otherDb] = [openDatabase(file), openDatabase(file)];
  t.teardown(() => [db, otherDb].forEach((each) => each.close()));
  const [reader, writer] = [db, otherDb].map(createSqliteStore);
  await writer.prepare(LABEL);
  const { name } = await getLiveIndex(writer);
  async function put(records, index = writer.index(name)) {
    const old = await index.get(Object.keys(records));
    await index.put(
      Object.entries(records).map(([key, value], n) => ({ key, value, version: old[n]?.version })),
    );
  }
  return { db, name, reader, writer, put };
}

t.test('what a reader keeps in memory follows every write', async (t) => {
  const { name, reader, writer, put } = await openStores(t);
  function event(id, text, label, start) {
    const record = page(id, { text });
    record.displays = { events: JSON.stringify({ id }) };
    record.query.lists = {
      events: {
        terms: { format: ['talk'] },
        buckets: { format: [toBucket('talk', { label })] },
        spans: { times: [{ start, end: start + 1 }] },
      },
    };
    return record;
  }
  async function read() {
    const events = await reader.list({
      ...{ ...LIST, collection: 'events', where: anyOf('format', ['talk']) },
      sorts: [{ field: 'times', order: 'asc', window: {} }],
      facets: [{ field: 'format', where: all(), size: 5 }],
    });
    const match = { fields: ['text'], minTerms: 1, terms: [{ forms: ['salt'] }] };
    return {
      all: idsIn(await reader.list(LIST)).join(''),
      salt: idsIn(await reader.list({ ...LIST, search: { match, names: [], boosts: [] } })).join(
        '',
      ),
      events: idsIn(events).join(''),
      labels: events.facets[0].map(({ bucket, count }) => `${count} ${/:"(\w+)/.exec(bucket)[1]}`),
    };
  }

  t.strictSame(await read(), { all: '', salt: '', events: '', labels: [] });
  await put({ a: event('a', 'salt', 'Talk', 1), b: event('b', 'sand', 'Talk', 2) });
  t.strictSame(await read(), { all: 'ab', salt: 'a', events: 'ab', labels: ['2 Talk'] });
  await put({ a: event('a', 'sand', 'Chat', 3), c: event('c', 'salt', 'Talk', 0) });
  t.strictSame(await read(), {
    all: 'abc',
    salt: 'c',
    events: 'cba',
    labels: ['2 Talk', '1 Chat'],
  });
  await put({ b: page('b', { tags: ['delist'] }), c: TOMBSTONE });
  await writer.index(name).purgeTombstones(2);
  t.strictSame(await read(), { all: 'a', salt: '', events: 'a', labels: ['1 Chat'] });
  await put({ d: page('d', { text: 'salt' }) });
  t.strictSame(
    await read(),
    { all: 'ad', salt: 'd', events: 'a', labels: ['1 Chat'] },
    'a row that is used again keeps nothing of its last page',
  );

  const rebuilt = await writer.createIndex(LABEL);
  await put({ e: event('e', 'salt', 'Talk', 1) }, writer.index(rebuilt));
  await writer.promote(rebuilt);
  t.strictSame(await read(), { all: 'e', salt: 'e', events: 'e', labels: ['1 Talk'] });
});

t.test('a ranked page is what scoring every match would give', async (t) => {
  const { db, name, reader, put } = await openStores(t);
  // Each is half as common as the one before.
  const WORDS = ['salt', 'sand', 'clay', 'iron', 'gold', 'jade', 'opal'];
  const word = fc.oneof(
    ...WORDS.map((text, n) => ({ arbitrary: fc.constant(text), weight: 64 >> n })),
  );
  const prose = (maxLength) =>
    fc.array(word, { minLength: 1, maxLength, size: 'max' }).map((words) => words.join(' '));
  const texts = fc.record({ title: prose(3), text: prose(25) });
  // Rewrites count, since they move FTS5's count of rows away from the true one.
  for (const [seed, numRuns] of [300, 120].entries()) {
    const fields = await fc.sample(texts, { seed, numRuns, unbiased: true });
    await put(Object.fromEntries(fields.map((each, n) => [`p${n}`, page(`p${n}`, each)])));
  }

  function scoresIn(table, words, operator) {
    const rows = db.all(
      `SELECT key, -bm25(${name}${table}, 1, 1, 2, 1, 1, 1) AS score
       FROM ${name}${table}(?) AS found CROSS JOIN ${name} ON row = found.rowid`,
      words.join(` ${operator} `),
    );
    return new Map(rows.map(({ key, score }) => [key, score]));
  }

  const query = fc.record({
    words: fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 4 }).map(uniq),
    needs: fc.constantFrom('all', 'any'),
    from: fc.constantFrom(0, 0, 7, 60),
    size: fc.integer({ min: 1, max: 12 }),
  });
  async function agrees({ words, needs, from, size }) {
    const match = (field, needs) => ({
      fields: [field],
      minTerms: needs === 'all' ? words.length : 1,
      terms: words.map((text) => ({ forms: [text] })),
    });
    const boosts = [
      { points: 400, match: match('heading', 'all') },
      { points: 0, weight: 0.25, match: match('heading', 'any') },
    ];
    const search = { match: match('text', needs), names: [], boosts };
    const found = await reader.list({ ...LIST, search, from, size });

    const inText = scoresIn('_words', words, needs === 'all' ? 'AND' : 'OR');
    const [whole, inHeading] = ['AND', 'OR'].map((joiner) => scoresIn('_headings', words, joiner));
    const worth = (key) =>
      (whole.has(key) ? 400 : 0) + inText.get(key) + 0.25 * (inHeading.get(key) ?? 0);
    const best = orderBy([...inText.keys()], [worth], ['desc']).slice(from, from + size);
    const ids = idsIn(found);
    return (
      found.total === inText.size &&
      uniq(ids).length === best.length &&
      // The store caches scores as 32-bit floats.
      ids.every((id, n) => Math.abs(worth(id) - worth(best[n])) < 1e-6)
    );
  }
  await t.resolves(fc.assert(fc.property(query, agrees), { seed: 1, numRuns: 300 }));
});

t.test('the first few are those that a full sort puts first', async (t) => {
  const value = fc.oneof(fc.integer({ min: -60, max: 60 }), fc.constantFrom(0, -Infinity));
  const items = fc.array(fc.tuple(value, value), { maxLength: 300, size: 'max' });
  const agrees = (items, count) => {
    const rows = [...items.keys()];
    const keys = rows.map((row) => String(row * 7919).slice(-3) + row);
    const columns = [0, 1].map((n) => items.map((item) => item[n]));
    const sorted = orderBy(
      rows,
      [...columns, keys].map((column) => (row) => column[row]),
      ['desc', 'desc', 'asc'],
    );
    const compare = (a, b) => sorted.indexOf(a) - sorted.indexOf(b);
    return takeFirst(rows, count, compare).join() === sorted.slice(0, count).join();
  };
  await t.resolves(fc.assert(fc.property(items, fc.nat(40), agrees), { seed: 1 }));
});
