import { range } from 'es-toolkit';
import t from 'tap';
import { textSlice, workUrl } from '#apps/sandbox/sample/fields';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';
import { testBothModes, testCluster } from '../support/services.js';
import { ADMIN_TOKEN, waitUntil, startSite } from '../support/site.js';

const PATHS = [
  '',
  '/',
  '/status',
  '/links',
  '/metrics',
  '/queues',
  '/queues/api/queues',
  '/queues/static/x.js',
  '/unknown',
].map((path) => `/admin${path}`);
const basic = (password) => `Basic ${Buffer.from(`anyone:${password}`).toString('base64')}`;

testBothModes(t, 'every admin route refuses a missing or wrong token', async (t, mode) => {
  const site = await startSite(t, { mode, isIndexed: false });
  const shut = await startSite(t, { mode, isIndexed: false, env: { ADMIN_TOKEN: '' } });
  const statuses = new Set();
  for (const path of [...PATHS, '/%61dmin/status']) {
    for (const authorization of [
      '',
      'Bearer wrong',
      'Bearer undefined',
      basic('wrong'),
      basic(''),
      ADMIN_TOKEN,
    ]) {
      for (const target of [site, shut])
        statuses.add((await target.request(path, { headers: { authorization } })).status);
    }
    statuses.add(
      (await shut.request(path, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })).status,
    );
  }
  statuses.add(
    (await site.request('/admin/queues/api/queues/live/pause', { method: 'PUT' })).status,
  );
  t.strictSame([...statuses], [401]);
  t.match((await site.request('/admin/links')).headers.get('www-authenticate'), /^Basic/);
  t.equal(
    (await site.request('/admin/status', { headers: { authorization: basic(ADMIN_TOKEN) } }))
      .status,
    200,
  );
});

testBothModes(t, 'status and metrics show the state', async (t, mode) => {
  const content = {
    documents: [createArticle('a', { links: ['a2239muq'] })],
    works: [createWork('a2239muq')],
  };
  const site = await startSite(t, { mode, content });
  await site.runJob('poll-prismic');
  await site.sandbox.editor.publish(createArticle('a', { title: 'New', links: ['a2239muq'] }));
  await waitUntil(async () => (await site.get('a')).title === 'New');
  await site.get('a');
  site.sandbox.catalogue.fault = () => ({ status: 503 });
  await site.refreshWorks('a2239muq');

  t.match((await site.admin('status')).body, {
    index: { format: 3, repository: 'sandbox' },
    counts: { addressables: 1, works: 1 },
    lastGoodPoll: { ageSeconds: Number },
    lastGoodFullRun: { ageSeconds: Number },
    queues: { live: { waiting: Number }, bulk: { active: 0 } },
    workers: { length: 1, 0: { id: String } },
    failures: {
      total: 1,
      jobs: {
        length: 1,
        0: {
          name: 'update-work',
          id: 'a2239muq',
          reason: 'The Catalogue answered 503.',
          retriesItself: true,
        },
      },
    },
  });

  await waitUntil(async () => (await site.admin('metrics')).text.includes('outcome="failed"'));
  const { text } = await site.admin('metrics');
  for (const line of [
    /^content_api_requests_total{route="\/content\/v0\/all\/:id",status="200"} [1-9]/m,
    /^content_api_cache_reads_total{cache="pages",result="miss"} [1-9]/m,
    /^content_api_jobs_total{name="enrich",outcome="created",worker=".+"} 1$/m,
    /^content_api_source_call_seconds_count{.*source="catalogue".*status="503".*} ([4-9]|\d\d+)$/m,
    /^content_api_event_to_index_seconds_count{worker=".+"} 1$/m,
    /^content_api_failed_jobs 1$/m,
  ]) {
    t.match(text, line);
  }
});

testCluster(t, 'the dashboard lists the queues, and changes nothing', async (t) => {
  const site = await startSite(t, { mode: 'cluster', isIndexed: false });
  t.match((await site.admin('queues')).text, '<base href="/admin/queues/"');
  t.strictSame(
    (await site.admin('queues/api/queues')).body.queues.map(({ name }) => name),
    ['live', 'works', 'bulk', 'runs', 'polls', 'deletions'],
  );

  const { queues } = (await site.admin('queues/api/queues')).body;
  t.strictSame(
    queues.map(({ readOnlyMode }) => readOnlyMode),
    Array(6).fill(true),
    'it shows no buttons',
  );

  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  for (const [method, path] of [
    ['PUT', 'bulk/pause'],
    ['PUT', 'pause'],
    ['PUT', 'bulk/empty'],
    ['POST', 'bulk/add'],
  ]) {
    const { body } = await site.request(`/admin/queues/api/queues/${path}`, { method, headers });
    t.match(body, { httpStatus: 405, description: /read-only.*content-api retry/ }, path);
  }
  t.equal((await site.backend.queue.getDepths()).bulk.isPaused, false);

  await site.notifyWorks('a2239muq');
  const completed = () => site.admin('queues/api/queues?activeQueue=works&status=completed');
  await waitUntil(async () => (await completed()).text.includes('update-work a2239muq'));
  const unknown = await site.admin('queues/api/no/such/page');
  t.match(unknown.body, { type: 'Error', httpStatus: 404 });
  t.equal(unknown.headers.get('cache-control'), 'no-store');
});

testBothModes(t, 'the link report tells an editor what to change', async (t, mode) => {
  const title = '=HYPERLINK("x"), <script>alert(1)</script>';
  const urls = [
    'good2345',
    'MRGD2345/items?canvas=2',
    'dltd2345',
    'none2345',
    'oops',
    'ddnd2345',
  ].map(workUrl);
  const site = await startSite(t, {
    mode,
    content: {
      documents: [
        createArticle('a', {
          title,
          tags: ['delist'],
          data: { body: urls.map((url) => textSlice(`[x](${url})`)) },
        }),
      ],
      works: [
        createWork('good2345'),
        { id: 'mrgd2345', redirectTo: 'good2345' },
        { id: 'dltd2345', deleted: true },
        { id: 'ddnd2345', redirectTo: 'dltd2345' },
      ],
    },
  });
  const { links } = (await site.admin('links')).body;
  t.strictSame(
    links.map(({ problem }) => problem),
    ['merged', 'deleted', 'unknown', 'invalid', 'deleted'],
  );
  t.strictSame(
    links.map(({ url }) => url),
    urls.slice(1),
  );
  t.hasStrict(links[0], {
    pageId: 'a',
    pageTitle: title,
    where: 'Section 2 (text), paragraph 1',
    changeTo: workUrl('good2345/items?canvas=2'),
  });

  t.match(
    (await site.admin('links?format=csv')).text.split('\r\n')[1],
    /^"'=HYPERLINK\(""x""\), <script>/,
  );
  const { text } = await site.request('/admin/links', {
    headers: { authorization: basic(ADMIN_TOKEN), accept: 'text/html' },
  });
  t.match(text, '&#60;script&#62;');
  t.notMatch(text, '<script>');
});

testCluster(
  t,
  'the dashboard shows a reindex’s progress, and each failed item by name',
  async (t) => {
    const content = createLibrary(4);
    const site = await startSite(t, { mode: 'cluster', content });
    const listJobs = async (queueName, status) => {
      const { queues } = (
        await site.admin(`queues/api/queues?activeQueue=${queueName}&status=${status}`)
      ).body;
      return queues.find(({ name }) => name === queueName).jobs;
    };
    site.content.publish(createArticle(pageId(0), { links: range(2001).map(workId) }));
    site.sandbox.catalogue.fault = ({ href }) => href.includes(workId(1)) && { status: 403 };
    site.sandbox.catalogue.latencyMs = 300;

    const run = site.runJob('reindex');
    await waitUntil(async () => {
      const [{ progress } = {}] = await listJobs('runs', 'active');
      return progress?.progress > 0 && progress.progress < 100 && progress.total >= 4;
    });
    await run;
    const describeJobs = (jobs) =>
      jobs.map(({ name, failedReason }) => `${name}: ${failedReason}`).sort();
    t.matchOnly(describeJobs(await listJobs('bulk', 'failed')), [
      new RegExp(`^enrich-addressable ${pageId(0)}: “Article ${pageId(0)}”: .*over 2000 links`),
      new RegExp(`^update-work ${workId(1)}: “Work ${workId(1)}”: The Catalogue answered 403`),
    ]);
    t.matchOnly(describeJobs(await listJobs('runs', 'failed')), [/^reindex: 2 failed/]);
  },
);
