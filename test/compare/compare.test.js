import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import t from 'tap';
import { rows } from '#apps/sandbox/sample/fields';
import { compareDeployments } from '#apps/cli/compare/compare';
import { connectDeployments } from '#apps/cli/compare/deployment';
import { generateRequests } from '#apps/cli/compare/generate-requests';
import {
  createEvent,
  createExhibition,
  createHours,
  createEventTime,
  createTitledDocument,
  createVenue,
} from '../collections/programme.js';
import { createArticle, pageId, createWork, workId } from '../support/content.js';
import { runCli } from '../support/processes.js';
import { startSite } from '../support/site.js';

const talkTimes = [createEventTime('2024-06-01T18:00Z', '2024-06-01T19:00Z')];
const CONTENT = {
  documents: [
    ...range(12).map((index) =>
      createArticle(pageId(index), {
        published: `2024-01-${10 + index}`,
        links: [workId(1), workId(2)],
      }),
    ),
    createArticle('comic', { type: 'webcomics', published: '2024-02-01', links: [workId(1)] }),
    createArticle('delisted', { published: '2024-02-01', tags: ['delist'] }),
    createEvent('talk', { times: talkTimes, audiences: rows('audience', 'schools') }),
    createEvent('tour', {
      times: [createEventTime('2024-07-01T10:00Z', '2024-07-01T11:00Z')],
      schedule: rows('event', 'stop'),
    }),
    createEvent('stop', { times: talkTimes }, { tags: ['delist'] }),
    createEvent('open', { times: [createEventTime('2024-05-01T18:00Z')] }),
    createExhibition('permanent', '2024-01-01T10:00Z', null),
    createTitledDocument('audiences', 'schools', 'Schools'),
    createVenue('library', 'Library', { monday: createHours('10:00', '18:00') }),
    createVenue('deepstore', 'Deepstore'),
  ],
  works: [createWork(workId(1)), createWork(workId(2))],
};

const site = await startSite(t, { content: CONTENT });
const SITE_URL = `${site.url}/content/v0`;

/** Serves `site` at the root, after `modify(response, url)` has changed each response in place. */
async function startModifiedApi(t, modify = () => {}) {
  const server = createServer(async (request, reply) => {
    const { status, body } = await site.request(`/content/v0${request.url}`);
    const response = { status, body };
    await modify(response, new URL(request.url, site.url));
    reply.writeHead(response.status, { 'content-type': 'application/json' });
    reply.end(JSON.stringify(response.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function comparePaths(referenceUrl, candidateUrl, paths) {
  const deployments = await connectDeployments(referenceUrl, candidateUrl, 4);
  const options = { concurrency: 4, onProgress() {} };
  return compareDeployments(deployments, paths, options).finally(() =>
    Promise.all(Object.values(deployments).map((deployment) => deployment.close())),
  );
}

/** Returns a modifier that serves lists as if the result `id` did not exist. */
const omitResult =
  (id) =>
  async (response, { pathname, searchParams }) => {
    if (!response.body.results) return;
    const [page, pageSize] = [searchParams.get('page') ?? 1, searchParams.get('pageSize') ?? 10];
    const params = new URLSearchParams({
      ...Object.fromEntries(searchParams),
      page: 1,
      pageSize: 100,
    });
    const { body } = await site.request(`/content/v0${pathname}?${params}`);
    const results = body.results.filter((result) => result.id !== id);
    response.body.results = results.slice((page - 1) * pageSize, page * pageSize);
    if (body.totalResults !== undefined) response.body.totalResults = results.length;
  };
const setStatus = (pattern, status) => (response, url) => {
  if (pattern.test(url.pathname + url.search)) response.status = status;
};
const reverseResults = ({ body }) => void body.results?.reverse();
const swapFirstResults = ({ body }) => body.results.unshift(...body.results.splice(0, 2).reverse());
const setOpeningTime =
  (opens) =>
  ({ body }) => {
    const monday = body.results[0].regularOpeningDays?.[0];
    if (monday) monday.opens = opens;
  };
const addTime =
  (row) =>
  ({ body }) =>
    body.times?.push({ endDateTime: '2100-02-01T00:00:00.000Z', ...row });
const dropFirstWork = ({ body }) => void body.linkedWorks?.shift();
const changeCount =
  (name, key, change) =>
  ({ body }) => {
    const bucket = body.aggregations?.[name].buckets.find(({ data }) => data.id === key);
    if (bucket) bucket.count += change;
  };
async function omitOpenExhibition(response, url) {
  changeCount('timespan', 'future', -1)(response);
  if (url.searchParams.get('timespan') === 'future') await omitResult('permanent')(response, url);
}
const PAGE_PATH = `/all/${pageId(0)}.articles`;

t.test('a documented difference of the reference is explained', async (t) => {
  const cases = [
    ['unlisted-page', '/all/delisted', setStatus(/delisted/, 404)],
    ['webcomic', '/all/comic.articles', setStatus(/comic/, 404)],
    ['webcomic', '/articles?linkedWork=w0000001&pageSize=4', omitResult('comic')],
    ['malformed-id', '/all/a%20b', setStatus(/a%20b/, 400)],
    ['invalid-parameter', '/all?type=foo', setStatus(/foo/, 200)],
    ['invalid-parameter', '/articles?publicationDate.to=2024-02-31', setStatus(/31/, 200)],
    ['service-route', '/_elasticConfig', setStatus(/elastic/, 200)],
    ['additional-work-links', PAGE_PATH, dropFirstWork],
    ['additional-work-links', '/articles?linkedWork=w0000002', omitResult(pageId(11))],
    ['empty-linked-work-list', '/articles?linkedWork=w0000009', ({ body }) => (body.pageSize = 0)],
    ['tie-order', '/venues', reverseResults],
    ['tie-order', '/events?format=!exhibitions&sort=times.startDateTime', swapFirstResults],
    ['event-end', '/events?timespan=past', omitResult('open')],
    ['blank-time', '/events/talk', addTime({})],
    [
      'matched-time-order',
      '/events?timespan=past&sort=times.startDateTime&sortOrder=asc',
      reverseResults,
    ],
    ['london-hours', '/venues?title=library', setOpeningTime('09:00')],
    [
      'title-tags',
      PAGE_PATH,
      ({ body }) => body.linkedWorks && (body.linkedWorks[0].title += '<i></i>'),
    ],
    ['london-days', '/articles?publicationDate.to=2024-01-12', omitResult(pageId(2))],
    ['exhibition-end', '/events?timespan=future', omitOpenExhibition],
    ['exhibition-end', '/events?aggregations=timespan', omitOpenExhibition],
  ];
  for (const [code, path, modify] of cases) {
    const report = await comparePaths(await startModifiedApi(t, modify), SITE_URL, [path]);
    const codes = report.documented.map(({ code }) => code);
    t.strictSame([report.differences, codes], [[], [code]], `${code}: ${path}`);
  }
});

t.test('a similar difference without the documented cause is reported', async (t) => {
  const removeTitle = ({ body }) => delete body.title;
  const renameWork = ({ body }) => body.linkedWorks && (body.linkedWorks[1].title = 'Changed');
  const ignoreFilter = async (response, { search }) => {
    const params = search.replace(/linkedWork=\w+/, '');
    response.body = (await site.request(`/content/v0/articles${params}`)).body;
  };
  const ignorePage = async (response, { search }) =>
    search.includes('page=2') && ignoreFilter(response, { search: '' });
  const cases = [
    ['candidate', PAGE_PATH, removeTitle, ['title']],
    ['candidate', PAGE_PATH, dropFirstWork, ['linkedWorks']],
    ['candidate', PAGE_PATH, renameWork, ['linkedWorks[w0000002].title']],
    ['candidate', PAGE_PATH, setStatus(/Page/, 404), ['status']],
    ['reference', PAGE_PATH, setStatus(/Page/, 404), ['status']],
    ['candidate', '/all?type=Article', setStatus(/type/, 400), ['status']],
    ['candidate', '/articles?pageSize=4', omitResult(pageId(0)), ['results (missing)']],
    ['reference', '/all', omitResult(pageId(0)), ['results (added)']],
    ['candidate', '/articles?pageSize=100', reverseResults, ['results (order, from position 1)']],
    ['candidate', '/articles?linkedWork=w0000009', ignoreFilter, ['results (added)']],
    ['candidate', '/articles?page=2', ignorePage, ['prevPage', 'results']],
    ['candidate', '/articles', ({ body }) => body.totalResults++, ['totalResults']],
    ['candidate', '/venues', omitResult('library'), ['results (missing)']],
    ['candidate', '/all?query=talk', omitResult('talk'), ['totalResults']],
    [
      'candidate',
      '/events?aggregations=audience',
      changeCount('audience', 'schools', 1),
      ['aggregations.audience[schools].count'],
    ],
    ['candidate', '/events?timespan=future', omitResult('permanent'), ['results (missing)']],
    [
      'reference',
      '/events/talk',
      addTime({ startDateTime: '2024-07-01T18:00:00.000Z' }),
      ['times'],
    ],
    [
      'reference',
      '/venues?title=library',
      setOpeningTime('11:00'),
      ['results[library].regularOpeningDays[0].opens'],
    ],
    ['reference', PAGE_PATH, removeTitle, []],
  ];
  for (const [side, path, modify, expectedFields] of cases) {
    const urls = [SITE_URL, await startModifiedApi(t, modify)];
    if (side === 'reference') urls.reverse();
    const { differences } = await comparePaths(...urls, [path]);
    t.strictSame(
      differences.map(({ field }) => field),
      expectedFields,
      `${side}: ${path}`,
    );
  }
});

t.test('a request that fails on both sides is reported, and an outage ends the run', async (t) => {
  const url = await startModifiedApi(t, setStatus(/events/, 501));
  const { differences } = await comparePaths(url, url, ['/events']);
  t.matchOnly(differences, [
    { request: '/events', field: 'status', reference: 501, candidate: 501, explanation: undefined },
  ]);
  const paths = range(100).map((index) => `/events/${index}`);
  await t.rejects(comparePaths(SITE_URL, url, paths), {
    message: /consecutive requests .* failed/,
  });
});

t.test('searches report their top-10 overlap', async (t) => {
  const url = await startModifiedApi(t, ({ body }) => body.results.splice(7));
  const report = await comparePaths(SITE_URL, url, ['/all?query=talk', '/articles?query=article']);
  t.strictSame(report.differences, []);
  t.strictSame(
    report.searches.map(({ overlap }) => overlap),
    [0.7, 1],
  );
  t.equal(report.meanOverlap, 0.85);
});

t.test('generateRequests covers every id and each caller', async (t) => {
  const deployments = await connectDeployments(
    await startModifiedApi(t, omitResult('tour')),
    SITE_URL,
    4,
  );
  const { paths } = await generateRequests(deployments);
  const expectedPaths = [
    ...range(12).flatMap((index) => [
      `/all/${pageId(index)}.articles`,
      `/articles/${pageId(index)}`,
    ]),
    '/all/tour.events',
    '/events/tour',
    '/articles/delisted',
    '/articles?linkedWork=w0000001&pageSize=4',
    '/venues?title=library,deepstore',
    '/management/healthcheck',
  ];
  t.strictSame(
    expectedPaths.filter((path) => !paths.includes(path)),
    [],
  );
  t.ok(paths.some((path) => /^\/events\?.*audience=schools/.test(path)));
});

t.test('the command prints text and HTML, and limits its concurrency', async (t) => {
  const title = '<script>\x1b[2J';
  let [activeCount, peakCount] = [0, 0];
  const url = await startModifiedApi(t, async ({ body }) => {
    if (body.id === pageId(0)) body.title = title;
    peakCount = Math.max(peakCount, ++activeCount);
    await sleep(10);
    activeCount--;
  });
  const input = [...range(12).map((index) => `/articles/${pageId(index)}`), 'Started'].join('\r\n');
  const runCompare = (...args) =>
    runCli(['compare', site.url, url, '-', ...args], { PORT: 'unused' }, { input });

  const text = await runCompare('--concurrency', '2');
  t.equal(text.exitCode, 1);
  t.equal(peakCount, 2);
  t.match(
    text.stdout,
    `GET /articles/${pageId(0)}\n  title\n    reference: "Article ${pageId(0)}"\n    candidate: ${JSON.stringify(title)}`,
  );
  t.match(
    text.stdout,
    'no recognizable request: line 13\n1 unexplained difference in 1 of 12 requests.',
  );
  t.match(text.stderr, '12/12 requests');

  const { stdout: page } = await runCompare('--html');
  t.match(page, /^<!doctype html>.*1 unexplained difference.*&#60;script/s);
  t.notMatch(page, '<script');
});

t.test('connectDeployments names an invalid URL and a base path mismatch', async (t) => {
  await t.rejects(connectDeployments('example.org', SITE_URL, 1), {
    message: /^REFERENCE_URL must/,
  });
  await t.rejects(connectDeployments(SITE_URL, `${site.url}/other`, 1), {
    message: /no result list \(404\)/,
  });
  await t.rejects(connectDeployments(await startModifiedApi(t), site.url, 1), {
    code: 'BASE_PATH_MISMATCH',
  });
});
