import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { countBy, range } from 'es-toolkit';
import t from 'tap';
import { documentLink, textSlice, workUrl } from '#apps/sandbox/sample/fields';
import { toErrorBody } from '#libs/http/error-body';
import { LIMITS } from '#libs/limits';
import { PREVIEW_LIMITS } from '#libs/preview/rate-limit';
import { createArticle, createLibrary, createWork, workId } from '../support/content.js';
import { respondWithNoWorks } from '../support/invalid-responses.js';
import { requestSearchServer, testBothModes, runWithRedis } from '../support/services.js';
import { waitUntil, startSite } from '../support/site.js';

const [KNOWN, FRESH, DEAD, MERGED, NONE] = ['knwn', 'frsh', 'dltd', 'mrgd', 'none'].map(
  (name) => `${name}2345`,
);
const content = {
  documents: [createArticle('old', { title: 'Published', links: [KNOWN] })],
  works: [
    createWork(KNOWN),
    createWork(FRESH),
    { id: DEAD, deleted: true },
    { id: MERGED, redirectTo: FRESH },
  ],
};
const madeUpRef = (n) => `https://sandbox.prismic.io/previews/made-up-${n}?websitePreviewId=x`;
const problemsIn = ({ linkProblems }) => linkProblems.map(({ problem }) => problem);
const worksIn = ({ linkedWorks }) => linkedWorks.map(({ id }) => id);

async function startPreviewing(t, options) {
  const site = await startSite(t, { content, ...options });
  const preview = (id, ref) =>
    site.request(`/content/v0/preview/${id}?${new URLSearchParams({ ref })}`);
  return { ...site, preview };
}

t.test('a preview is what publishing then indexes, for every page of the sample', async (t) => {
  const site = await startPreviewing(t, { content: undefined });
  const ref = site.content.saveDraft(createArticle('other'));
  const { results } = await site.list({ pageSize: 100 });
  const { links } = (await site.admin('links')).body;
  const problems = [];
  for (const page of results) {
    const variant = page.highlightTourType;
    const id = variant ? `${page.id}.exhibition-highlight-tours.${variant}` : page.id;
    const { linkProblems, ...addressable } = (await site.preview(id, ref)).body;
    t.strictSame(addressable, page, page.title);
    problems.push(...linkProblems);
  }
  t.equal(problems.length, links.length);
  for (const problem of problems)
    t.ok(
      links.some((link) => Object.entries(problem).every(([key, value]) => link[key] === value)),
    );
});

t.test('a session shows its draft, until it ends', async (t) => {
  const { preview, content, sandbox, get } = await startPreviewing(t);
  const links = [FRESH, DEAD, MERGED, NONE, 'oops'];
  const newRef = content.saveDraft(createArticle('new', { title: 'Brand new', links }));
  const { body, headers } = await preview('new', newRef);
  t.hasStrict(body, { type: 'Article', title: 'Brand new', publicationDate: undefined });
  t.strictSame(worksIn(body), [FRESH]);
  t.strictSame(problemsIn(body), ['deleted', 'merged', 'unknown', 'invalid']);
  t.strictSame(body.linkProblems[1], {
    where: 'Section 1 (text), paragraph 1',
    url: workUrl(MERGED),
    words: 'a Work',
    workId: MERGED,
    problem: 'merged',
    advice: 'This Work was merged into another. Update the link.',
    changeTo: workUrl(FRESH),
  });
  t.equal(headers.get('cache-control'), 'no-store');
  t.equal(headers.get('access-control-allow-origin'), '*');

  const edited = createArticle('old', { title: 'Edited', links: [KNOWN, FRESH] });
  const ref = content.saveDraft(edited);
  t.strictSame(worksIn((await preview('old.articles', ` ${ref}\n`)).body), [KNOWN, FRESH]);
  for (const id of ['new', 'old.books', 'no such/id'])
    t.equal((await preview(encodeURIComponent(id), ref)).status, 404, id);
  t.equal((await get('old')).title, 'Published');

  const personRef = content.saveDraft({ id: 'ada', type: 'people', data: { name: 'Ada' } });
  const contributors = [{ contributor: documentLink('ada') }];
  content.publish(createArticle('book', { type: 'books', data: { contributors } }));
  t.equal((await preview('book', personRef)).body.contributors, 'Ada', 'a linked draft shows');
  t.equal((await preview('ada', personRef)).status, 404);

  const tooMany = range(LIMITS.linksPerPage + 1).map(() => KNOWN);
  const long = await preview('long', content.saveDraft(createArticle('long', { links: tooMany })));
  t.match(long.body, { httpStatus: 422, description: 'over 2000 links' });

  sandbox.prismic.accessToken = 'a token that the API lacks';
  t.equal((await preview('old', ref)).status, 503, 'our own fault is not the end of a session');
  sandbox.prismic.accessToken = undefined;

  content.publish(edited);
  for (const ended of [ref, madeUpRef(1)]) {
    const { body, headers } = await preview('old', ended);
    t.match(body, { httpStatus: 404, description: 'This preview has ended' });
    t.equal(headers.get('cache-control'), 'no-store');
  }
});

t.test(
  'an empty ref, a long one or any other URL is rejected, and neither fetched nor passed on',
  async (t) => {
    const site = await startPreviewing(t, { workers: 0, isIndexed: false });
    let fetched = 0;
    const server = createServer((_request, response) => response.end(String(++fetched)));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    t.teardown(() => server.close());
    const oldMaster = site.content.masterRef;
    site.content.unpublish('old');

    const refs = [
      '',
      'a'.repeat(401),
      `http://127.0.0.1:${server.address().port}/previews/a`,
      'http://sandbox.prismic.io/previews/a',
      'https://other.prismic.io/previews/a',
      'https://sandbox.prismic.io.example/previews/a',
      'https://sandbox.prismic.io@museum.example/previews/a',
      'https://sandbox.prismic.io/previews/',
      `https://sandbox.prismic.io/previews/a/../../${oldMaster}`,
      `${madeUpRef(1)} ${oldMaster}`,
      madeUpRef('a'.repeat(400)),
    ];
    for (const ref of refs) {
      const { body } = await site.preview('old', ref);
      t.match(body, { httpStatus: 400, description: /^ref must be the token/ }, ref.slice(0, 80));
    }
    for (const query of ['', `?ref=${madeUpRef(1)}&ref=${oldMaster}`])
      t.equal((await site.request(`/content/v0/preview/old${query}`)).status, 400);
    t.strictSame([site.sandbox.prismic.requests, fetched], [0, 0]);

    const ref = site.content.saveDraft(createArticle('new', { links: [FRESH, DEAD] }));
    t.strictSame(problemsIn((await site.preview('new', ref)).body), ['deleted'], 'with no index');
  },
);

t.test('an opaque ref is sent to Prismic without the access token', async (t) => {
  const env = { PRISMIC_ACCESS_TOKEN: 'prismic-access-token' };
  const { preview, content, sandbox } = await startPreviewing(t, {
    workers: 0,
    isIndexed: false,
    env,
  });
  const tokensByRef = new Map();
  sandbox.prismic.fault = ({ searchParams }) =>
    void tokensByRef
      .getOrInsert(searchParams.get('ref'), new Set())
      .add(searchParams.get('access_token'));
  const sessionRef = content.saveDraft(createArticle('new', { links: [FRESH, DEAD] }));
  const { opaqueRef } = content.drafts.get('new');
  const [session, opaque] = await Promise.all([
    preview('new', sessionRef),
    preview('new', opaqueRef),
  ]);
  t.strictSame([worksIn(opaque.body), problemsIn(opaque.body)], [[FRESH], ['deleted']]);
  t.strictSame(opaque.body, session.body);
  t.strictSame([...tokensByRef.get(opaqueRef)], [null]);
  t.strictSame([...tokensByRef.get(sessionRef)], [env.PRISMIC_ACCESS_TOKEN]);

  const rejection = { httpStatus: 404, description: /^Prismic rejected this live preview/ };
  t.match((await preview('new', 'm-unknown:p-unknown')).body, rejection);

  const oldMasterRef = content.masterRef;
  content.unpublish('old');
  sandbox.prismic.accessToken = env.PRISMIC_ACCESS_TOKEN;
  for (const ref of [oldMasterRef, `m-${oldMasterRef}:p-a`, opaqueRef])
    t.match((await preview('old', ref)).body, rejection, 'a private repository reveals nothing');
  t.equal((await preview('new', sessionRef)).status, 200);
});

t.test('a Catalogue that is unreachable or lying makes no link look dead', async (t) => {
  const { preview, content, sandbox } = await startPreviewing(t, {
    timing: { previewTimeoutMs: 1000 },
  });
  const ref = content.saveDraft(createArticle('new', { links: [KNOWN, FRESH] }));
  const error = (status, words) => ({ status, body: toErrorBody(status, words) });
  const forEachWork = (fault) => (url) =>
    url.pathname.endsWith('/works') ? { status: 200, body: { results: [] } } : fault;
  const faults = {
    'is down': () => ({ status: 503 }),
    'is behind a holding page': () => 'html',
    'has a gateway that answers 404': forEachWork(error(404, 'Page not found')),
    'has lost every Work': respondWithNoWorks,
    'says that every Work is deleted': forEachWork(error(410, 'This work has been deleted')),
    'never answers': () => 'hang',
  };
  for (const [name, fault] of Object.entries(faults)) {
    sandbox.catalogue.fault = fault;
    const { body } = await preview('new', ref);
    t.strictSame([problemsIn(body), worksIn(body)], [['unchecked', 'unchecked'], [KNOWN]], name);
  }
});

t.test('Works that the guard is keeping are unchecked, here and in the report', async (t) => {
  const site = await startPreviewing(t, { content: createLibrary(50) });
  range(25).forEach((n) => site.content.works.delete(workId(n)));
  await site.runJob('reindex');
  const ref = site.content.saveDraft(createArticle('new', { links: [workId(0), workId(49)] }));
  const { body } = await site.preview('new', ref);
  t.strictSame([problemsIn(body), worksIn(body)], [['unchecked'], [workId(0), workId(49)]]);
  const { links, unchecked } = (await site.admin('links')).body;
  t.strictSame([links.length, unchecked.length], [0, 25]);
});

t.test('a flood neither reaches Prismic nor locks out a session that works', async (t) => {
  const { preview, content, sandbox } = await startPreviewing(t, {
    workers: 0,
    isIndexed: false,
    timing: { previewBudgetMs: 600_000 },
  });
  const flood = async (count, refFor) =>
    countBy(await Promise.all(range(count).map((n) => preview('new', refFor(n)))), (r) => r.status);
  const ref = content.saveDraft(createArticle('new', { links: [FRESH] }));
  t.equal((await preview('new', ref)).status, 200);

  const allowed = PREVIEW_LIMITS.unverifiedPerClient - 1;
  t.strictSame(await flood(200, madeUpRef), { 404: allowed, 429: 200 - allowed });
  t.equal(sandbox.prismic.requests, PREVIEW_LIMITS.unverifiedPerClient);
  const retryAfter = Number((await preview('new', madeUpRef(0))).headers.get('retry-after'));
  t.ok(retryAfter > 500 && retryAfter <= 600);

  const own = PREVIEW_LIMITS.perSession;
  t.strictSame(await flood(own + 20, () => ref), { 200: own, 429: 20 });
  t.equal((await preview('new', `${ref}&n=1`)).status, 429, 'another query is the same session');
});

t.test('invalid refs count against their own client address', async (t) => {
  const { app, content } = await startPreviewing(t, {
    workers: 0,
    isIndexed: false,
    env: { TRUSTED_PROXIES: '10.0.0.0/8' },
    timing: { previewBudgetMs: 600_000 },
  });
  async function getStatus(ref, remoteAddress, forwardedFor) {
    const headers = { 'x-forwarded-for': forwardedFor };
    const url = `/content/v0/preview/new?${new URLSearchParams({ ref })}`;
    return (await app.inject({ url, remoteAddress, headers })).statusCode;
  }
  const ref = content.saveDraft(createArticle('new'));
  for (const n of range(PREVIEW_LIMITS.unverifiedPerClient))
    await getStatus(madeUpRef(n), '10.0.0.1', '192.0.2.1');
  t.equal(await getStatus(ref, '10.0.0.2', '192.0.2.1'), 429);
  t.equal(await getStatus(ref, '192.0.2.1', '192.0.2.2'), 429, 'an untrusted header is ignored');
  t.equal(await getStatus(ref, '10.0.0.1', '192.0.2.2'), 200);
});

t.test('the budget comes back', async (t) => {
  const { preview } = await startPreviewing(t, {
    workers: 0,
    isIndexed: false,
    timing: { previewBudgetMs: 500 },
  });
  const statuses = async () =>
    (await Promise.all(range(25).map((n) => preview('old', madeUpRef(n))))).map((r) => r.status);
  await waitUntil(async () => (await statuses()).includes(429));
  await t.resolves(waitUntil(async () => (await statuses()).includes(404)));
});

t.test('previews and a worker in one process stay within 16 calls at once', async (t) => {
  const site = await startPreviewing(t);
  const { prismic, catalogue } = site.sandbox;
  prismic.latencyMs = catalogue.latencyMs = 100;
  const missing = (from) => range(from, from + 40).map(workId);
  const body = [
    textSlice(
      missing(0)
        .map((id) => `[x](${workUrl(id)})`)
        .join(' '),
    ),
  ];
  site.content.publish(createArticle('busy', { links: missing(100) }));
  const refs = range(20).map((n) =>
    site.content.saveDraft(createArticle(`new${n}`, { data: { body } })),
  );
  const [, ...answers] = await Promise.all([
    site.reindex('busy'),
    ...refs.map((ref, n) => site.preview(`new${n}`, ref)),
  ]);
  t.strictSame(
    countBy(answers, ({ status }) => status),
    { 200: 20 },
  );
  for (const { peakInFlight } of [prismic, catalogue])
    t.ok(peakInFlight > 8 && peakInFlight <= 16, `${peakInFlight} at once`);
});

t.test('with no Prismic settings, the API says which to set', async (t) => {
  const env = { PRISMIC_REPOSITORY: '', PRISMIC_ENDPOINT: '' };
  const { preview } = await startPreviewing(t, { workers: 0, isIndexed: false, env });
  t.match((await preview('old', madeUpRef(1))).body, {
    httpStatus: 503,
    description: /PRISMIC_REPOSITORY.*PRISMIC_ACCESS_TOKEN/,
  });
});

/** Every byte that the site has stored, in either mode. */
async function readAllStorage({ DATA_DIR, INDEX_NAME }) {
  if (DATA_DIR) {
    const entries = await readdir(DATA_DIR, { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile());
    return (
      await Promise.all(files.map((f) => readFile(join(f.parentPath, f.name), 'latin1')))
    ).join();
  }
  await requestSearchServer('POST', `${INDEX_NAME}*/_refresh`);
  const documents = await requestSearchServer('GET', `${INDEX_NAME}*/_search?size=1000`);
  const queued = await runWithRedis(async (redis) => {
    const keys = await redis.keys(`${INDEX_NAME}:*`);
    return [keys, await Promise.all(keys.map((key) => redis.dump(key)))];
  });
  return JSON.stringify([documents, queued]);
}

testBothModes(t, 'no draft reaches the index, a cache or a log', async (t, mode) => {
  const site = await startPreviewing(t, { mode, env: { LOG_LEVEL: 'debug' } });
  const refs = Object.fromEntries(
    ['old', 'hushed'].map((id) => [
      id,
      site.content.saveDraft(createArticle(id, { title: 'Embargoed', links: [FRESH, DEAD] })),
    ]),
  );
  const previewAll = () =>
    Promise.all(Object.entries(refs).map(async ([id, ref]) => (await site.preview(id, ref)).text));
  for (const text of await previewAll()) t.match(text, 'Embargoed');

  const paths = ['all', 'all/old', 'all/hushed', 'articles', `all?linkedWork=${FRESH}`];
  const served = await Promise.all(paths.map((path) => site.request(`/content/v0/${path}`)));
  await site.runJob('reindex');

  const errors = [];
  for (const fault of [{ status: 500, body: refs.old }, { status: 401 }, 'html', 'half-body']) {
    site.sandbox.prismic.fault = () => fault;
    errors.push(...(await previewAll()));
  }
  site.sandbox.prismic.fault = undefined;
  // The circuit breaker rejects requests until its trial request has passed.
  await waitUntil(async () => (await site.preview('old', refs.old)).status !== 503);
  site.content.discardDraft('old');
  errors.push((await site.preview('old', refs.old)).text);
  errors.push((await site.preview('%zz', refs.old)).text);

  const tokens = Object.values(refs).map((ref) => /previews\/([\w-]+)/.exec(ref)[1]);
  const secrets = new RegExp(['embargoed', FRESH, DEAD, ...tokens].join('|'), 'i');
  const places = {
    storage: [await readAllStorage(site.env), 'Published'],
    'public answers': [served.map(({ text }) => text).join(), 'Published'],
    logs: [site.logs.join(), 'Prismic answered 500'],
    errors: [errors.join(), 'This preview has ended'],
    metrics: [(await site.admin('metrics')).text, '/content/v0/preview/:id'],
  };
  for (const [name, [text, expected]] of Object.entries(places)) {
    t.ok(text.includes(expected), `${name} were really read`);
    t.notOk(secrets.test(text), `nothing of the draft is in ${name}`);
  }
});
