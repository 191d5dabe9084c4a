import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import t from 'tap';
import { runAndWait } from '#libs/jobs/enqueue';
import {
  createArticle,
  createLibrary,
  pageId,
  createPerson,
  createWork,
  workId,
} from '../support/content.js';
import { runCli, startCommand } from '../support/processes.js';
import {
  requestSearchServer,
  createStorage,
  temporaryDirectory,
  testBothModes,
  testCluster,
} from '../support/services.js';
import { createApiClient, waitUntil, startSite, startSources } from '../support/site.js';

async function start(t, env, ...args) {
  const server = await startCommand(t, ['start', ...args], env, /API docs +(http:\S+?)\/content/);
  await waitUntil(() => server.output().includes('The reindex has finished'));
  return { ...server, ...createApiClient(server.url) };
}

t.test('with no settings, start serves the sample, and commands work beside it', async (t) => {
  const env = await createStorage(t, 'embedded');
  const server = await start(t, env);
  t.match(server.output(), /^Using the sample content.*\nDemo site +http/);
  t.strictSame(await readdir(env.DATA_DIR), ['sample'], 'apart from real data');
  for (const [url] of server.output().matchAll(/http:\S+/g))
    t.equal((await fetch(url)).status, url.endsWith('/admin') ? 401 : 200, url);
  t.equal((await server.admin('status')).status, 401);

  t.match(await runCli(['verify'], env), {
    exitCode: 0,
    stdout: '43 matching, 0 missing, 0 stale, 0 left over, 0 failed',
  });
  t.match(await runCli(['links'], env), {
    stdout: /Waking the dead.*Change it to.*3 links need attention/s,
  });
  t.match(await runCli(['status'], env), {
    exitCode: 0,
    stdout:
      /^All is well.*Addressables +44 \(37 listed in \/all\)\n.*Last good full run +\d+ s ago/s,
  });
  t.match(await runCli(['rebuild'], env), {
    exitCode: 0,
    stdout: '43 written, 0 unchanged, 0 deleted, 0 failed',
  });
  t.equal((await server.get('Z-FyfxEAACIAwNl_')).linkedWorks.length, 5);

  const taken = await runCli(['start'], { ...env, PORT: new URL(server.url).port });
  t.match(taken, {
    exitCode: 1,
    stderr: /\nPort \d+ is in use\. Stop what is using it, or change PORT\.$/,
  });
  t.equal((await runCli(['verify'], env)).exitCode, 0, 'the start that failed changed nothing');
  t.equal((await server.stop('SIGTERM')).exitCode, 0);
});

t.test('the settings that the sandbox prints are all that is needed', async (t) => {
  const PORT = String(await getPort());
  const sandbox = await startCommand(
    t,
    ['sandbox', '--port=0'],
    { PORT },
    /site: (\S+)\/ .*SECRET=\S+\n/s,
  );
  const printed = [...sandbox.output().matchAll(/export (\w+)=(\S+)/g)].map((line) =>
    line.slice(1),
  );
  const storage = await createStorage(t, 'embedded');
  const server = await start(t, { ...storage, ...Object.fromEntries(printed), PORT });
  // As `curl -d` labels it.
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const put = async (path, body) =>
    (
      await fetch(`${sandbox.url}/sandbox/${path}`, {
        method: 'PUT',
        headers,
        body: JSON.stringify(body),
      })
    ).json();

  t.strictSame(await put('documents/new', createArticle('new', { links: ['a2239muq'] })), {
    delivered: true,
  });
  const redirectTo = 'https://wellcomecollection.org/works/G4VN7XTC';
  t.strictSame(await put('works/a2239muq', { redirectTo }), { delivered: true });
  await waitUntil(async () => (await server.get('new')).linkedWorks?.[0]?.id === 'g4vn7xtc');
  for (const mistake of [{ redirectsTo: 'g4vn7xtc' }, { redirectTo: 'g4vn' }, { deleted: false }])
    t.match(await put('works/a2239muq', mistake), { httpStatus: 400, description: /redirectTo/ });

  const given = await startCommand(
    t,
    ['sandbox', '--port=0'],
    { ADMIN_TOKEN: 'hush-hush' },
    /SECRET=/,
  );
  t.notMatch(given.output(), 'hush-hush');
});

testBothModes(
  t,
  '--sample serves a directory, and names a file that it cannot use',
  async (t, mode) => {
    const env = await createStorage(t, mode);
    const sample = await temporaryDirectory(t);
    await Promise.all(['documents', 'works'].map((directory) => mkdir(join(sample, directory))));
    await writeFile(
      join(sample, 'documents/a.json'),
      `\ufeff${JSON.stringify(createArticle('a', { links: [workId(1)] }))}\r\n`,
    );
    await writeFile(join(sample, 'works/w.json'), JSON.stringify(createWork(workId(1), 'Mine')));
    t.strictSame(await (await start(t, env, '--sample', sample)).previewTitles('a'), ['Mine']);

    t.match(
      await runCli(['reindex', '--sample', sample], env),
      mode === 'cluster' ? { exitCode: 1, stderr: /Give --sample to `worker`/ } : { exitCode: 0 },
    );

    for (const [name, bytes, stderr] of [
      ['bad.json', '[{"id":"a2239muq"}]', /bad\.json: it must hold one object, with "id"/],
      ['bad.json', Buffer.from('{"id":"é"}', 'latin1'), /bad\.json: .*utf-8/],
      ['b.json.txt', '{}', /b\.json\.txt: its name must end in \.json/],
    ]) {
      await writeFile(join(sample, 'works', name), bytes);
      t.match(await runCli(['start', '--sample', sample], env), { exitCode: 1, stderr });
    }
  },
);

testBothModes(t, 'ids are taken as people paste and save them', async (t, mode) => {
  const content = createLibrary(5);
  content.documents.push(
    createArticle('-Vc4jBEAACEAn7Ry'),
    createArticle('--c4jBEAACEAn7Ry'),
    createArticle('forms'),
  );
  const site = await startSite(t, { mode, content });
  const run = (args, input) => runCli([...args, '--wait'], site.env, { input });
  const [a, b, c, d, e] = [0, 1, 2, 3, 4].map(workId);

  await site.get(pageId(4));
  [a, b, c, d, e].forEach((id) => site.content.setWork(createWork(id, 'Edited')));
  const works = `\ufeff"${a}",'${b.toUpperCase()}'\r\n\r\n ${c}\t${d};\rhttps://wellcomecollection.org/works/${e}/items?query=x,y\n`;
  t.match(await run(['refresh-works', '-'], works), { exitCode: 0, stdout: /^5 written/ });
  t.match(await run(['refresh-works', a]), { stdout: /^0 written.*\n1 Work read$/ });
  await waitUntil(async () => (await site.previewTitles(pageId(4)))[0] === 'Edited', 20_000);

  t.match(
    await run(
      ['reindex', '-Vc4jBEAACEAn7Ry', '--c4jBEAACEAn7Ry', 'forms', '-'],
      `“${pageId(1)}”, ${pageId(2)}.articles`,
    ),
    { exitCode: 0, stdout: /5 unchanged/ },
  );
  t.match(await run(['reindex', 'NoSuchDocument00']), {
    exitCode: 1,
    stderr: /no published document.*NoSuchDocument00/,
  });

  site.content.publish(createArticle(pageId(0), { title: 'Not to be read' }));
  const refusals = [
    [['reindex', '-'], `${pageId(0)}\nsee below\n`, /^Line 2 .*see below\nNothing was queued/],
    [['refresh-works', '-'], `id\n${a}`, /^Line 1 .*: id\n/],
    [['reindex', '-'], '\n', /No Prismic id was given/],
    [['reindex', '-'], Buffer.from(pageId(0), 'utf16le'), /Save it as UTF-8/],
    [['reindex', 'all'], '', /no Prismic id: all/],
    [['reindex', '--wiat'], '', /no option.*--wiat/],
  ];
  for (const [args, input, stderr] of refusals)
    t.match(await run(args, input), { exitCode: 1, stderr });
  t.equal((await site.get(pageId(0))).title, `Article ${pageId(0)}`);
});

testBothModes(t, 'start takes events after it has been idle', async (t, mode) => {
  const { sandbox, env, api } = await startSources(t, { mode, content: createLibrary(1) });
  const server = await start(t, env);
  api.url = server.url;
  // Longer than any connection may be silent.
  await sleep(7000);
  await sandbox.editor.publish(createArticle('new'));
  await waitUntil(async () => (await server.get('new')).title, 20_000);
  t.notMatch(server.output(), 'Redis does not answer');
});

testBothModes(
  t,
  'retry replays scans afresh, and never with old leave to delete',
  async (t, mode) => {
    const site = await startSite(t, {
      mode,
      content: createLibrary(60),
    });
    const retry = async () => {
      const { exitCode, stdout } = await runCli(['retry', '--wait', '--json'], site.env);
      return { exitCode, ...JSON.parse(stdout) };
    };
    const { documents, works } = createLibrary(30);

    works.forEach(({ id }) => site.content.works.delete(id));
    for (const jobName of ['reindex', 'rebuild']) t.equal((await site.runJob(jobName)).failed, 30);
    works.forEach((found) => site.content.setWork(found));
    t.hasStrict(await retry(), { exitCode: 0, failed: 0 }, 'it asks the Catalogue again');

    site.sandbox.prismic.fault = () => ({ status: 503 });
    for (const jobName of ['reindex', 'rebuild'])
      await site.runJob(jobName, { allowDeletes: true });
    site.sandbox.prismic.fault = undefined;
    site.content.unpublish(...documents.map(({ id }) => id));
    t.hasStrict(await retry(), { exitCode: 1, failed: 60, deleted: 0 });
    t.equal((await site.list({})).totalResults, 60);
  },
);

t.test('a page that is gone fails only the command that names it', async (t) => {
  const site = await startSite(t, { content: createLibrary(1) });
  site.sandbox.prismic.fault = () => ({ status: 503 });
  await site.reindex(pageId(7));
  site.sandbox.prismic.fault = undefined;
  t.equal((await runCli(['retry'], site.env)).exitCode, 0);
  t.equal((await runCli(['reindex', pageId(7)], site.env)).exitCode, 1);
});

t.test('bad settings are all named in one message, without their values', async (t) => {
  const env = {
    PORT: 'eighty',
    REDIS_URL: 'http://:hunter22@127.0.0.1',
    POLL_SECONDS: '-1',
    REINDEX_CRON: 'daily',
    INDEX_NAME: 'Big',
    SNS_TOPIC_ARNS: 'x',
    PRISMIC_REPOSITORY: 'https://a.prismic.io',
  };
  const { exitCode, stderr } = await runCli(['start'], env);
  t.equal(exitCode, 1);
  for (const name of [...Object.keys(env), 'ELASTICSEARCH_URL']) t.match(stderr, `\n  ${name} `);
  t.notMatch(stderr, /hunter22|\n +at /);
  t.match(
    (await runCli(['worker'], {})).stderr,
    /ELASTICSEARCH_URL and REDIS_URL are not set.*PRISMIC_REPOSITORY is not set/s,
  );
});

testCluster(
  t,
  'a service that is down, or an index that is not ours, gives one line',
  async (t) => {
    const env = {
      ...(await createStorage(t, 'cluster')),
      PRISMIC_ENDPOINT: `http://127.0.0.1:${await getPort()}/api/v2`,
    };
    const closed = `user:hunter22@127.0.0.1:${await getPort()}`;
    for (const command of ['worker', 'reindex', 'start']) {
      t.hasStrict(await runCli([command], { ...env, REDIS_URL: `redis://${closed}` }), {
        exitCode: 1,
        all: 'Redis does not answer. Start it, or check REDIS_URL.',
      });
      t.hasStrict(await runCli([command], { ...env, ELASTICSEARCH_URL: `http://${closed}` }), {
        exitCode: 1,
        all: 'Elasticsearch does not answer. Start it, or check ELASTICSEARCH_URL.',
      });
    }
    t.match(
      await runCli(['start'], { ...env, PRISMIC_ENDPOINT: '' }),
      { exitCode: 1, all: /PRISMIC_REPOSITORY is not set/ },
      'never the sample',
    );

    const name = `${env.INDEX_NAME}-theirs`;
    await requestSearchServer('PUT', name);
    for (const command of ['worker', 'rebuild']) {
      t.match(await runCli([command], { ...env, INDEX_NAME: name }), {
        exitCode: 1,
        all: /^The index .* not created by content-api.*set INDEX_NAME.*$/,
      });
    }
  },
);

testCluster(t, '--wait ends when there is no worker, or its queue is paused or lost', async (t) => {
  const { backend } = await startSite(t, { mode: 'cluster', workers: 0, isIndexed: false });
  const runs = backend.bullQueues.find(({ name }) => name === 'runs');
  const wait = (noWorkerMs) =>
    runAndWait(backend.queue, { name: 'verify', payload: {} }, { noWorkerMs, heartbeatMs: 50 });
  await t.rejects(wait(300), /No worker has shown up/);

  const lost = t.rejects(wait(60_000), /lost this run/);
  await waitUntil(async () => (await runs.getWaitingCount()) === 2);
  await runs.drain();
  await lost;

  await runs.pause();
  await t.rejects(wait(60_000), /"runs" is paused/);
});

t.test('reindex says what an id is, if it has no page', async (t) => {
  const content = { documents: [createPerson('TheEditorialTeam', 'Editors')], works: [] };
  const site = await startSite(t, { content });
  t.match(await runCli(['reindex', 'TheEditorialTeam'], site.env), {
    exitCode: 0,
    stdout: /^TheEditorialTeam has the type "people", which has no page.*\n0 written, 0 unchanged/,
  });
});
