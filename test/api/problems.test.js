import getPort from 'get-port';
import { Redis } from 'ioredis';
import t from 'tap';
import { FORMAT_VERSION } from '#libs/addressables/record';
import { UnavailableError } from '#libs/errors';
import { enqueueEvent } from '#libs/jobs/enqueue';
import { startRedis } from '#scripts/services';
import { createArticle, createLibrary, pageId, workId } from '../support/content.js';
import { createLatch, wrapIndexes } from '../support/latch.js';
import { runCli } from '../support/processes.js';
import { startProxy } from '../support/proxy.js';
import { requestSearchServer, startOwn, testBothModes, testCluster } from '../support/services.js';
import { waitForValue, waitUntil, HEALING, startSite } from '../support/site.js';

const statusOf = async (site) => (await site.admin('status')).body;
const kindsOf = async (site) => [
  ...new Set((await statusOf(site)).diagnoses.map(({ kind }) => kind)),
];
const clears = (t, site) => waitForValue(t, () => kindsOf(site), [], 'it clears');

/** Waits for a problem of this kind, and checks its one-line form and its metric. */
async function raises(t, site, kind, words) {
  const find = ({ diagnoses }) => diagnoses.findIndex((problem) => problem.kind === kind);
  let status;
  await waitUntil(async () => find((status = await statusOf(site))) >= 0, 30_000).catch(() => {});
  t.match(status.problems[find(status)], words, kind, { problems: status.problems });
  t.match(status.verdict, /^\d+ problems?$/);
  t.match((await site.admin('metrics')).text, new RegExp(`problem{kind="${kind}"} [1-9]`));
  return status;
}

testBothModes(t, 'a new deployment says what it lacks, step by step', async (t, mode) => {
  const site = await startSite(t, {
    mode,
    content: createLibrary(2),
    workers: 0,
    isIndexed: false,
  });
  await raises(t, site, 'store', /The index does not exist yet\. Run `reindex`/);
  const command = mode === 'cluster' ? 'worker' : 'start';
  const { verdict } = await raises(t, site, 'no-worker', `Run \`content-api ${command}\``);
  t.match(await runCli(['status'], site.env), {
    exitCode: 1,
    stdout: new RegExp(`^${verdict}\\.\n.*No worker is running`, 's'),
  });

  await site.addWorker();
  await raises(t, site, 'unfilled', /No poll or reindex has succeeded.*content-api reindex/);
  await site.runJob('reindex');
  await clears(t, site);
  const recovered = await statusOf(site);
  t.strictSame([recovered.verdict, recovered.problems], ['All is well', []]);
});

testBothModes(t, 'outages show with their cause and their wait', async (t, mode) => {
  const env = { POLL_SECONDS: '1', WORK_POLL_SECONDS: '1' };
  const site = await startSite(t, { mode, content: createLibrary(3), env, timing: HEALING });
  const { prismic, catalogue } = site.sandbox;
  prismic.fault = catalogue.fault = () => ({ status: 503 });
  await raises(t, site, 'failures', /answered 503.*resumes by itself/);
  await waitForValue(
    t,
    async () =>
      (await statusOf(site)).diagnoses.map(({ title, cause }) => `${title}: ${cause}`).sort(),
    [
      'Prismic is unavailable: Prismic answered 503. The Prismic poll failed.',
      'The Catalogue is unavailable: The Catalogue answered 503. 3 Works could not be updated.',
    ],
  );
  const { jobs } = (await statusOf(site)).failures;
  t.equal(jobs.find(({ id }) => id === workId(1)).title, `Work ${workId(1)}`);

  prismic.fault = catalogue.fault = undefined;
  await clears(t, site);
});

t.test('a bad page and the guard each need a person', async (t) => {
  const site = await startSite(t, { content: createLibrary(6) });
  const links = Array.from({ length: 2001 }, (_, n) => workId(n));
  site.content.publish(createArticle(pageId(0), { links }));
  await site.reindex(pageId(0));
  const { failures } = await raises(
    t,
    site,
    'failures',
    /^“Article \w+” could not be updated.*over 2000 links.*Waiting will not.*Correct the page/,
  );
  t.strictSame(
    [failures.total, failures.jobs.map(({ title, retriesItself }) => [title, retriesItself])],
    [1, [[`Article ${pageId(0)}`, false]]],
  );
  site.content.publish(createArticle(pageId(0)));
  await site.reindex(pageId(0));
  await clears(t, site);

  site.content.unpublish(...[0, 1, 2, 3, 4, 5].map(pageId));
  await site.runJob('reindex');
  await raises(t, site, 'failures', /threshold is protecting 6 pages.*6 of 6.*--allow-deletes/);
  await site.runJob('reindex', { allowDeletes: true });
  await clears(t, site);
});

t.test('a stuck run shows its progress, and when it will end', async (t) => {
  const latch = createLatch();
  const wrap = wrapIndexes((index) => ({
    put: async (writes) => (await latch.pass(), index.put(writes)),
  }));
  const timing = { noProgressTimeoutMs: 6000 };
  const site = await startSite(t, { content: createLibrary(3), wrap, timing, isIndexed: false });
  const run = site.runJob('reindex');
  const { runs } = await raises(t, site, 'stuck', /reindex is stuck.* of 3.*it ends in \d s/);
  t.strictSame(
    runs.map(({ name, total }) => [name, total]),
    [['full', 3]],
  );
  latch.open();
  await run;
  await clears(t, site);
});

t.test(
  'status reports a worker that cannot verify the schedules, and an overdue run',
  async (t) => {
    let syncSchedules;
    const wrap = ({ queue, ...rest }) => ({
      ...rest,
      queue: {
        ...queue,
        syncSchedules: (schedules) => (syncSchedules ?? queue.syncSchedules)(schedules),
      },
    });
    const site = await startSite(t, { content: createLibrary(1), wrap, timing: HEALING });
    await clears(t, site);

    syncSchedules = () =>
      Promise.reject(new UnavailableError('Not allowed.', { remediation: 'Grant the role.' }));
    const { diagnoses } = await raises(t, site, 'worker', 'A worker cannot verify the schedules');
    t.hasStrict(diagnoses[0], { cause: 'Not allowed.', advice: 'Grant the role.' });
    syncSchedules = async () => ({ 'poll-prismic': Date.now() - 3 * 3_600_000 });
    await raises(t, site, 'overdue', 'The Prismic poll is overdue. It was due 3 h ago');
    syncSchedules = undefined;
    await clears(t, site);
  },
);

testBothModes(
  t,
  'a Prismic poll detects a Catalogue outage, and a probe detects its end',
  async (t, mode) => {
    const site = await startSite(t, { mode, content: createLibrary(1), workers: 2 });
    site.sandbox.catalogue.fault = () => ({ status: 503 });
    await site.runJob('poll-prismic');
    const { verdict } = await raises(t, site, 'failures', /^The Catalogue is unavailable/);
    t.equal(verdict, '1 problem');
    site.sandbox.catalogue.fault = undefined;
    await clears(t, site);
  },
);

t.test('status gives one problem for each cause, and names a failed run', async (t) => {
  const site = await startSite(t, { content: createLibrary(5) });
  const listProblems = async () => (await statusOf(site)).problems;
  const { catalogue, prismic } = site.sandbox;
  catalogue.fault = ({ href }) => href.includes('w000') && { status: 403 };
  await site.runJob('poll-catalogue');
  t.matchOnly(await listProblems(), [/^5 Works could not be updated. The Catalogue answered 403/]);
  catalogue.fault = undefined;
  await site.runJob('poll-catalogue');

  prismic.fault = ({ search }) => /page=|Page0/.test(search) && { status: 500 };
  await site.reindex(pageId(0));
  await site.runJob('reindex');
  t.matchOnly(await listProblems(), [
    /^The reindex failed, and “Article \w+” could not be updated/,
  ]);
  prismic.fault = undefined;
  await site.runJob('reindex');

  await site.restart({ CATALOGUE_API_URL: `http://127.0.0.1:${await getPort()}/catalogue/v2` });
  await site.runJob('poll-prismic');
  await raises(t, site, 'failures', /ECONNREFUSED.*check CATALOGUE_API_URL/);
});

t.test('an index of an older format shows until it is rebuilt', async (t) => {
  const site = await startSite(t, { content: createLibrary(1), workers: 0, isIndexed: false });
  await site.backend.store.prepare({ format: FORMAT_VERSION - 1, repository: 'sandbox' });
  await raises(t, site, 'upgrade', /The index needs upgrading/);
  await site.addWorker();
  await clears(t, site);
});

t.test('a backlog shows', async (t) => {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  const wrap = (backend) => {
    const startProcessing = (processor) =>
      backend.queue.startProcessing((job) => (job.queue === 'live' ? opened : processor(job)));
    return { ...backend, queue: { ...backend.queue, startProcessing } };
  };
  const site = await startSite(t, { content: createLibrary(1), wrap });
  for (let n = 0; n < 1300; n++)
    await enqueueEvent(site.backend.queue, 'enrich-addressable', ['a']);
  await raises(t, site, 'backlog', /Publishes are held up, with 1,100 jobs waiting.*add a worker/);
  open({ type: 'completed' });
  await clears(t, site);
});

testCluster(t, 'a paused queue and a blocked index show, and the advice works', async (t) => {
  const site = await startSite(t, { mode: 'cluster', content: createLibrary(1) });
  await site.backend.bullQueues.find(({ name }) => name === 'live').pause();
  await site.sandbox.editor.unpublish(pageId(0));
  await raises(t, site, 'paused', /"live" is paused.*1 job waiting.*content-api retry/);
  t.match(await runCli(['retry'], site.env), { exitCode: 0, stderr: 'Resumed the queue "live".' });
  await waitForValue(t, async () => (await site.get(pageId(0))).httpStatus, 404);
  await clears(t, site);

  const block = (isSet) =>
    requestSearchServer('PUT', `${site.env.INDEX_NAME}/_settings`, { 'index.blocks.write': isSet });
  await block(true);
  await raises(t, site, 'writes', /refuses writes.*index\.blocks\.write/);
  await block(false);
  await clears(t, site);
});

testCluster(t, 'the status and its page outlive each service', async (t) => {
  const redis = await startOwn(t, startRedis);
  if (!redis) return;
  const proxies = {
    queue: await startProxy(t, redis.url),
    store: await startProxy(t, process.env.TEST_ELASTICSEARCH_URL),
  };
  const ELASTICSEARCH_URL = proxies.store.url.replace('redis:', 'http:');
  const env = { REDIS_URL: proxies.queue.url, ELASTICSEARCH_URL };
  const site = await startSite(t, {
    mode: 'cluster',
    content: createLibrary(1),
    env,
    workers: 0,
    isIndexed: false,
  });

  // No worker could report to a full Redis, so that is the cause to name.
  const admin = new Redis(redis.url);
  t.teardown(() => admin.disconnect());
  await site.backend.store.prepare({ format: FORMAT_VERSION, repository: 'sandbox' });
  await admin.config('SET', 'maxmemory', '1');
  await raises(t, site, 'queue', /Redis refused a command: OOM/);
  await admin.config('SET', 'maxmemory', '0');
  await site.addWorker();
  await site.runJob('reindex');

  for (const [kind, words, known] of [
    ['store', 'Elasticsearch does not answer. Start it', 'workers'],
    ['queue', 'Redis does not answer. Start it', 'counts'],
  ]) {
    const proxy = proxies[kind];
    const { target } = proxy;
    proxy.target = undefined;
    proxy.cut();
    const status = await raises(t, site, kind, words);
    t.equal(status.verdict, '1 problem');
    t.ok(status[known], 'the rest is still told');
    t.match(await site.admin(''), { status: 200, text: `Unknown, since the ${kind} cannot` });
    proxy.target = target;
    await clears(t, site);
  }
});
