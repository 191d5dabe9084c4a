import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { range } from 'es-toolkit';
import t from 'tap';
import { getLiveIndex } from '#libs/store/store';
import { createArticle, createLibrary, pageId } from '../support/content.js';
import { startSearchProxy } from '../support/search-proxy.js';
import {
  requestSearchServer,
  createStorage,
  testBothModes,
  testCluster,
} from '../support/services.js';
import { startSite, waitUntil } from '../support/site.js';

const OVERLOADED = { type: 'es_rejected_execution_exception', reason: 'The queue is full.' };
const isPageWrite = ({ path }) => /pages.*_bulk$/.test(path);

async function startProxiedSite(t, intercept, options) {
  const ELASTICSEARCH_URL = await startSearchProxy(t, { intercept });
  return startSite(t, { mode: 'cluster', ...options, env: { ELASTICSEARCH_URL } });
}

/** Publishes a newer page and polls twice, so that later polls read only what was damaged. */
async function advanceCheckpoint(site) {
  site.content.publish(createArticle('newest'));
  await site.runJob('poll-prismic');
  await site.runJob('poll-prismic');
  t.match(await site.runJob('poll-prismic'), { written: 0, unchanged: 0 });
}

testCluster(
  t,
  'a rebuild survives a 429 for a request, a 429 for an item, and a 413',
  async (t) => {
    let fault;
    const site = await startProxiedSite(t, (request) => isPageWrite(request) && fault?.(request), {
      content: createLibrary(40),
    });
    let faultCount;
    const faults = {
      request: () => faultCount++ < 5 && { status: 429, body: { error: OVERLOADED } },
      item: ({ body }) =>
        body.split('\n').length > 3 &&
        faultCount++ < 5 && {
          requestBody: body.split('\n').slice(2).join('\n'),
          mapResponse: ({ items }) => ({
            items: [{ create: { status: 429, error: OVERLOADED } }, ...items],
          }),
        },
      size: ({ body }) => body.split('\n').length > 9 && ++faultCount && { status: 413, body: {} },
    };
    for (const name of Object.keys(faults)) {
      [fault, faultCount] = [faults[name], 0];
      t.match(await site.runJob('rebuild'), { written: 40, failed: 0 }, name);
      t.ok(faultCount > 0);
    }
    t.strictSame(await site.census(), { pages: 40, previews: 40 });
  },
);

testCluster(t, 'a bulk request is bounded by bytes', async (t) => {
  const sizes = [];
  const text = range(30_000)
    .map((n) => `word${n % 100}`)
    .join(' ');
  const content = {
    documents: range(30).map((n) => createArticle(pageId(n), { text })),
    works: [],
  };
  const site = await startProxiedSite(
    t,
    (request) => void (isPageWrite(request) && sizes.push(request.body.length)),
    { content },
  );
  t.equal((await site.census()).pages, 30);
  t.ok(sizes.length > 2 && Math.max(...sizes) <= 2 * 2 ** 20, `${sizes}`);
});

testCluster(
  t,
  'between polls a worker sends no request, and an idle poll sends no refresh',
  async (t) => {
    const requests = [];
    const site = await startProxiedSite(
      t,
      ({ path, query }) => void requests.push(`${path}?${query}`),
      {
        content: createLibrary(3),
        timing: { heartbeatMs: 20, maintenanceMs: 20 },
      },
    );
    await advanceCheckpoint(site);
    // The first reindex's writes end with one delayed refresh.
    await site.restart();
    requests.length = 0;
    const [{ receivedAt }] = await site.backend.queue.listWorkers();
    await waitUntil(
      async () => (await site.backend.queue.listWorkers())[0].receivedAt >= receivedAt + 2000,
    );
    t.strictSame(requests, []);

    await site.runJob('poll-prismic');
    await site.runJob('retry-failures');
    t.ok(requests.length < 30, `${requests.length} requests in each default interval of 30 s`);
    t.strictSame(
      requests.filter((request) => /_refresh|refresh=true/.test(request)),
      [],
    );
  },
);

testCluster(t, 'a poll finds a manual edit in any of three shards', async (t) => {
  const storage = await createStorage(t, 'cluster');
  const setShardCount = ({ method, path, body }) =>
    method === 'PUT' &&
    /pages-\d+$/.test(path) && {
      requestBody: body.replace('"number_of_shards":1', '"number_of_shards":3'),
    };
  const ELASTICSEARCH_URL = await startSearchProxy(t, { intercept: setShardCount });
  const site = await startSite(t, {
    mode: 'cluster',
    content: createLibrary(30),
    env: { ...storage, ELASTICSEARCH_URL },
  });
  const { name } = await getLiveIndex(site.backend.store);
  t.equal(
    (await requestSearchServer('GET', `${name}/_settings`))[name].settings.index.number_of_shards,
    '3',
  );
  // One shard's sequence numbers get far ahead of the others'.
  for (let count = 0; count < 15; count++) await site.reindex(pageId(0));
  await advanceCheckpoint(site);

  for (const id of range(1, 7).map(pageId))
    await requestSearchServer('POST', `${name}/_update/${id}?refresh=true`, {
      doc: { display: { title: '?' } },
    });
  t.match(await site.runJob('poll-prismic'), { written: 6, unchanged: 0 });
});

testBothModes(
  t,
  'verify reports, and a poll repairs, a deleted row and one with no display',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(4), env: { CACHE_MB: '0' } });
    await advanceCheckpoint(site);
    const { name } = await getLiveIndex(site.backend.store);
    if (mode === 'cluster') {
      await requestSearchServer('DELETE', `${name}/_doc/${pageId(0)}`);
      await requestSearchServer('POST', `${name}/_update/${pageId(1)}?refresh=true`, {
        script: 'ctx._source.remove("display")',
      });
    } else {
      using db = new DatabaseSync(join(site.env.DATA_DIR, 'addressables.sqlite'), {
        timeout: 10_000,
      });
      db.prepare(`DELETE FROM ${name} WHERE key = ?`).run(pageId(0));
      db.prepare(`UPDATE ${name} SET value = json_remove(value, '$.display') WHERE key = ?`).run(
        pageId(1),
      );
    }
    t.equal((await site.get(pageId(0))).httpStatus, 404);
    t.equal((await site.request('/content/v0/all')).status, 200);
    t.strictSame((await site.runJob('verify')).differences, {
      missing: [pageId(0)],
      stale: [pageId(1)],
      leftOver: [],
    });
    t.match(await site.runJob('poll-prismic'), { written: 2, failed: 0 });
    t.strictSame(await site.census(), { pages: 5, previews: 4 });
  },
);
