import { open, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { DatabaseSync } from 'node:sqlite';
import t from 'tap';
import which from 'which';
import { FORMAT_VERSION } from '#libs/addressables/record';
import { formatError, PermanentError, UnavailableError } from '#libs/errors';
import { createLibrary, pageId } from '../support/content.js';
import { runCli, startCommand } from '../support/processes.js';
import { skipOrFail, temporaryDirectory } from '../support/services.js';
import { createApiClient, waitUntil, startSite, startSources } from '../support/site.js';

const fileOf = ({ DATA_DIR }) => join(DATA_DIR, 'addressables.sqlite');
const note = (key) => [{ key, value: { text: key }, version: undefined }];

function connect(t, env) {
  const db = new DatabaseSync(fileOf(env));
  db.exec('PRAGMA busy_timeout = 10000');
  t.teardown(() => db.close());
  return db;
}

function watch(promise) {
  const watched = { isPending: true, result: promise.finally(() => (watched.isPending = false)) };
  return watched;
}

async function statusesOf(site, ...paths) {
  return (await Promise.all(paths.map((path) => site.request(path)))).map(({ status }) => status);
}

/** The health checks, a page that is cached, and one that is not. */
const quickPaths = (uncached) => [
  '/management/healthcheck',
  '/management/ready',
  `/content/v0/all/${pageId(0)}`,
  `/content/v0/all/${pageId(uncached)}`,
];

t.test('nothing slow holds up the rest', async (t) => {
  const site = await startSite(t, { content: createLibrary(20) });
  const { store } = site.backend;
  await site.get(pageId(0));

  await t.test('a search', async (t) => {
    // However quick a search becomes, this one is slow: it repeats until the others are answered.
    const { list } = store;
    let isRepeating = true;
    let hasBegun = false;
    store.list = async (query) => {
      hasBegun = true;
      for (let n = 0; n < 20_000 && isRepeating; n++) await list(query);
      return list(query);
    };
    t.teardown(() => (store.list = list));
    const search = watch(site.list({ query: 'article' }));
    await waitUntil(() => hasBegun);
    t.strictSame(await statusesOf(site, ...quickPaths(1)), [200, 200, 200, 200]);
    t.ok(search.isPending);
    isRepeating = false;
    t.equal((await search.result).totalResults, 20);
  });

  await t.test('a write that waits for another process’s lock', async (t) => {
    const other = connect(t, site.env);
    other.exec('BEGIN IMMEDIATE');
    const write = watch(store.notes.put(note('waits')));
    t.strictSame(await statusesOf(site, ...quickPaths(2)), [200, 200, 200, 200]);
    t.equal((await site.list({ query: 'article', pageSize: 3 })).totalResults, 20);
    t.ok(write.isPending);
    other.exec('ROLLBACK');
    t.matchOnly(await write.result, [{ version: String }]);
  });

  await t.test('a statement that takes seconds', async (t) => {
    await store.count();
    connect(t, site.env).exec(`
      ALTER TABLE works RENAME TO few_works;
      CREATE VIEW works AS WITH RECURSIVE n(row) AS (
        SELECT 1 UNION ALL SELECT row + 1 FROM n WHERE row < 12e6
      ) SELECT row FROM n`);
    const count = watch(store.count());
    t.equal((await site.list({ pageSize: 4 })).totalResults, 20);
    t.strictSame(await statusesOf(site, ...quickPaths(3)), [200, 200, 200, 200]);
    t.matchOnly(await store.notes.put(note('passes')), [{ version: String }]);
    t.ok(count.isPending);
    await count.result;
  });
});

t.test('writes give up together on a lock that is kept, and then resume', async (t) => {
  const site = await startSite(t, { workers: 0, isIndexed: false });
  const { store } = site.backend;
  await store.prepare({ format: FORMAT_VERSION, repository: 'museum' });
  const other = connect(t, site.env);
  other.exec('BEGIN IMMEDIATE');
  const writes = ['a', 'b', 'c'].map((key) => store.notes.put(note(key)).catch((error) => error));
  await writes[0];
  await t.rejects(store.check(), /locked for over 10 s/);
  t.strictSame(await statusesOf(site, '/management/ready'), [200], 'reads are sound');
  other.exec('ROLLBACK');
  for (const error of await Promise.all(writes)) {
    t.ok(error instanceof UnavailableError);
    t.match(formatError(error), /Another process has kept .*addressables\.sqlite locked.*stop it/);
  }
  t.matchOnly(await store.notes.put(note('a')), [{ version: String }]);
  await t.resolves(store.check());
});

t.test('a damaged file is named with advice, and the API is not ready', async (t) => {
  const { env } = await startSources(t, { content: createLibrary(30) });
  t.equal((await runCli(['reindex', '--wait'], env)).exitCode, 0);
  const db = new DatabaseSync(fileOf(env));
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  const roots = db
    .prepare(`SELECT rootpage FROM sqlite_schema WHERE tbl_name GLOB 'pages_*'`)
    .all();
  db.close();

  // The schema and the list of indexes stay whole, so the file still opens.
  const file = await open(fileOf(env), 'r+');
  for (const { rootpage } of roots.filter(({ rootpage }) => rootpage > 0))
    await file.write(Buffer.alloc(4096, 7), 0, 4096, (rootpage - 1) * 4096);
  await file.close();

  const advice = /addressables\.sqlite is damaged\.\s+Stop content-api, delete that file/;
  const site = await startSite(t, { env, workers: 0, isIndexed: false });
  t.strictSame(await statusesOf(site, `/content/v0/all/${pageId(1)}`), [503]);
  t.strictSame(await statusesOf(site, '/management/ready', '/management/healthcheck'), [503, 200]);
  const error = await site.backend.store.count().catch((error) => error);
  t.ok(error instanceof PermanentError);
  t.match(formatError(error), advice);
  t.match(await runCli(['status'], env), { exitCode: 1, all: advice });

  const DATA_DIR = await temporaryDirectory(t);
  await writeFile(fileOf({ DATA_DIR }), (await readFile(fileOf(env))).subarray(100));
  const started = await runCli(['start'], { ...env, DATA_DIR, PORT: '0' });
  t.match(started, { exitCode: 1, all: advice }, 'so is one that is no database at all');
  t.notMatch(started.all, /\n\s+at /);
});

t.test('a disk that takes no more fails readiness until there is room', async (t) => {
  if (!(await which('prlimit', { nothrow: true }))) return skipOrFail(t, 'needs Linux’s prlimit');
  const { env, sandbox, api } = await startSources(t, { content: createLibrary(3) });
  const server = await startCommand(t, ['start'], env, /API docs +(http:\/\/[^/]+)/);
  const site = createApiClient((api.url = server.url));
  const isReady = async () => (await site.request('/management/ready')).status === 200;
  const limitFiles = (size) => execa('prlimit', [`--pid=${server.pid}`, `--fsize=${size}:`]);
  await waitUntil(async () => (await site.list({})).totalResults === 3);

  await limitFiles(1);
  await site.notifyDocuments(pageId(0));
  await waitUntil(async () => !(await isReady()));
  t.equal((await site.get(pageId(1))).id, pageId(1), 'pages are still served');
  await waitUntil(() => /addressables\.sqlite is full.*Free some space/.test(server.output()));

  await limitFiles('unlimited');
  sandbox.content.unpublish(pageId(2));
  await site.notifyDocuments(pageId(2));
  await waitUntil(async () => (await site.list({})).totalResults === 2);
  t.ok(await isReady());
});

t.test('SQLite’s own "full" is an outage with advice', async (t) => {
  const { openDatabase } = await import('#libs/store/sqlite/database');
  const db = openDatabase({ directory: await temporaryDirectory(t), name: 'small' });
  t.teardown(() => db.close());
  db.exec('CREATE TABLE blobs (value); PRAGMA max_page_count = 4');
  const fill = async () => db.transaction(() => db.run('INSERT INTO blobs VALUES (zeroblob(1e5))'));
  const error = await fill().catch((error) => error);
  t.ok(error instanceof UnavailableError);
  t.match(formatError(error), /small\.sqlite is full\. Free some space/);
});
