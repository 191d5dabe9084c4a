import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import * as fc from 'fast-check';
import t from 'tap';
import { Value } from 'typebox/value';
import { DEFAULT_SITE } from '#apps/sandbox/site';
import { testBothModes } from '../support/services.js';
import { ADMIN_TOKEN, startSite, WEBHOOK_SECRET } from '../support/site.js';

const TYPE_LABELS = [...new Set(DEFAULT_SITE.contentTypes.values().map(({ label }) => label))];

const STORY = 'Z-FyfxEAACIAwNl_';
const TOUR = 'Z9Bv8REAACMAh6Tr.exhibition-highlight-tours';
const COMIC = 'Z2kR3xAAACAAb8Ml';
const DELISTED = 'aCx2pBEAACEAb7Dq';

function isError(t, { status, body, headers }, expected, description) {
  t.equal(status, expected, String(description));
  t.hasStrict(body, { type: 'Error', errorType: 'http', httpStatus: expected });
  t.match(body, { label: String, description });
  t.equal(headers.get('access-control-allow-origin'), '*');
}

testBothModes(t, 'the API serves the sample content', async (t, mode) => {
  const site = await startSite(t, { mode });

  await t.test('a page comes with its previews', async (t) => {
    const { linkedWorks } = await site.get(STORY);
    const { thumbnailUrl, ...rest } = linkedWorks.find(({ id }) => id === 'a2239muq');
    t.strictSame(rest, {
      id: 'a2239muq',
      title: 'Ueber den Krebs der Nasenhöhle ... / vorgelegt von Hermann Wolter.',
      type: 'Work',
      date: '1900',
      mainContributor: 'Wolter, Hermann (Wilhelm Victor Hermann), 1868-',
      workType: 'Books',
      isOnline: true,
    });
    t.equal(thumbnailUrl, site.content.works.get('a2239muq').thumbnail.url);
    t.strictSame(
      linkedWorks.flatMap(({ redirectedFrom }) => redirectedFrom ?? []),
      ['mrgd2345'],
    );
    t.notOk(linkedWorks.some(({ id }) => id === 'dltd2345'));
  });

  await t.test('an id may carry its type', async (t) => {
    for (const id of [
      `${STORY}.articles`,
      `${STORY}/`,
      `${COMIC}.webcomics`,
      `${COMIC}.articles`,
      '-Xc4jBEAACEAn7Ry',
      DELISTED,
    ]) {
      t.equal((await site.get(id)).id, id.split(/[./]/)[0], id);
    }
    const tourTypes = [TOUR.split('.')[0], TOUR, `${TOUR}.audio`, `${TOUR}.bsl`].map(
      async (id) => (await site.get(id)).highlightTourType,
    );
    t.strictSame(await Promise.all(tourTypes), ['audio', 'audio', 'audio', 'bsl']);
    for (const id of [
      `${STORY}.events`,
      `${STORY}.webcomics`,
      `${STORY}.`,
      `${STORY}.articles.audio`,
      `${STORY}.exhibition-highlight-tours.bsl`,
      `${TOUR}.video`,
      'Z9Bv8REAACMAh6Tr.bsl',
      STORY.toLowerCase(),
      'x'.repeat(500),
    ]) {
      isError(t, await site.request(`/content/v0/all/${id}`), 404, /No content has the id/);
    }
  });

  await t.test('page links walk the whole list, newest first', async (t) => {
    const all = [];
    let page = await site.list({ pageSize: 7 });
    t.notOk('prevPage' in page);
    for (all.push(...page.results); page.nextPage; all.push(...page.results)) {
      page = await (await fetch(page.nextPage)).json();
    }
    t.equal(page.prevPage, `${site.url}/content/v0/all?page=${page.totalPages - 1}&pageSize=7`);
    t.equal(
      new Set(all.map(({ id, highlightTourType }) => id + highlightTourType)).size,
      page.totalResults,
    );
    const times = all.map(({ publicationDate }) => Date.parse(publicationDate));
    t.strictSame(
      times,
      times.toSorted((a, b) => b - a),
    );
    t.strictSame(new Set(all.map(({ type }) => type)), new Set(TYPE_LABELS));
    t.strictSame(
      all.filter(
        (item) => item.id === DELISTED || !Value.Check(DEFAULT_SITE.addressableSchemas.union, item),
      ),
      [],
    );
  });

  await t.test('filters take lists in any spelling', async (t) => {
    const ids = async (params) => (await site.list(params)).results.map(({ id }) => id);
    for (const id of [
      'a2239muq',
      'A2239MUQ',
      'mrgd2345',
      'g4vn7xtc',
      'dltd2345',
      'zzzzzzzz, a2239muq,',
    ]) {
      t.ok((await ids({ linkedWork: id })).includes(STORY), id);
    }
    t.strictSame(await ids({ linkedWork: 'zzzzzzzz' }), []);
    const { results } = await site.list('type=BOOK,visual+story');
    t.strictSame(new Set(results.map(({ type }) => type)), new Set(['Book', 'Visual story']));
    t.strictSame(
      await ids('type=Book&type=Visual+Story'),
      results.map(({ id }) => id),
    );
    t.strictSame(
      await site.list('query=+&type=&linkedWork=,&page=&pageSize=&utm_source=x'),
      await site.list(''),
    );
  });

  await t.test('a bad request names its parameter', async (t) => {
    const cases = {
      page: [
        'page=0',
        'page=x',
        'page=1.5',
        'page=1&page=2',
        'page=101&pageSize=100',
        'page=1e400',
      ],
      pageSize: ['pageSize=0', 'pageSize=101', 'pageSize=-1'],
      type: ['type=poem'],
      linkedWork: ['linkedWork=short', `linkedWork=${Array(101).fill('a2239muq')}`],
      query: [`query=${'a'.repeat(2001)}`, 'query=a&query=b'],
    };
    for (const [name, queries] of Object.entries(cases)) {
      for (const query of queries)
        isError(t, await site.request(`/content/v0/all?${query}`), 400, new RegExp(`^${name} `));
    }
    t.strictSame((await site.list('page=100&pageSize=100')).results, []);
    isError(t, await site.request('/content/v0/all/%E0%A4%A'), 400, /percent-encoded/);
    isError(t, await site.request('/nowhere'), 404, /no GET/);
    isError(t, await site.request('/content/v0/all', { method: 'DELETE' }), 404, /no DELETE/);
    isError(t, await site.request(`/content/v0/all?x=${'a'.repeat(50_000)}`), 431, /too long/);
    const socket = connect(new URL(site.url).port, '127.0.0.1').end('GET /a b c\r\n\r\n');
    t.match(await text(socket), /^HTTP\/1.1 400.*"type":"Error"/s);
  });

  await t.test('HEAD has no body, and answers on one connection stay whole', async (t) => {
    const path = '/content/v0/all?query=heart';
    const { text: body } = await site.request(path);
    const ask = (method, more = '') => `${method} ${path} HTTP/1.1\r\nhost: a\r\n${more}\r\n`;
    const socket = connect(new URL(site.url).port, '127.0.0.1');
    socket.write(ask('GET') + ask('HEAD') + ask('GET', 'connection: close\r\n'));
    const bodies = (await text(socket)).split(/HTTP\/1.1 200.*?\r\n\r\n/s).slice(1);
    t.strictSame(bodies, [body, '', body]);
  });

  await t.test('public routes can be cached and called from any site', async (t) => {
    for (const path of [`all/${STORY}`, 'all?query=heart', 'linked-works.js', 'openapi.json']) {
      const { headers } = await site.request(`/content/v0/${path}`);
      t.equal(
        headers.get('cache-control'),
        'public, max-age=10, stale-while-revalidate=60, stale-if-error=86400',
      );
      t.equal(headers.get('access-control-allow-origin'), '*');
      const statusFor = async (tag) =>
        (await site.request(`/content/v0/${path}`, { headers: { 'if-none-match': tag } })).status;
      const etag = headers.get('etag');
      t.strictSame(
        [await statusFor(etag), await statusFor(`"x", W/${etag}`), await statusFor('"x"')],
        [304, 304, 200],
      );
    }
    const headers = {
      origin: 'https://museum.example',
      'access-control-request-method': 'GET',
      'access-control-request-headers': 'if-none-match',
    };
    const preflight = await site.request('/content/v0/all', { method: 'OPTIONS', headers });
    t.equal(preflight.headers.get('access-control-allow-headers'), 'if-none-match');
  });

  await t.test('the examples in the spec find sample content', async (t) => {
    const { paths } = (await site.request('/content/v0/openapi.json')).body;
    const exampleOf = (path, name) =>
      paths[path].get.parameters.find((parameter) => parameter.name === name).example;
    t.equal((await site.get(exampleOf('/content/v0/all/{id}', 'id'))).title, 'Waking the dead');
    for (const name of ['articles', 'events']) {
      const id = exampleOf(`/content/v0/${name}/{id}`, 'id');
      t.equal((await site.request(`/content/v0/${name}/${id}`)).body.id, id);
    }
    const docs = await site.request('/content/v0/docs');
    t.match(docs.text, 'swagger-ui');
    t.match(docs.headers.get('content-type'), 'text/html');
    const headers = { 'if-none-match': docs.headers.get('etag') };
    t.equal((await site.request('/content/v0/docs', { headers })).status, 304);
    t.equal((await site.request('/content/v0/management/healthcheck')).status, 200);
    for (const path of ['healthcheck', 'ready'])
      t.equal((await site.request(`/management/${path}`)).status, 200);
  });

  await t.test('no request gives a 500', async (t) => {
    const text = fc.oneof(
      fc.string(),
      fc.string({ unit: 'binary' }),
      fc.constantFrom(
        '"',
        '*',
        'NOT',
        'a OR',
        '\0',
        '1',
        '99999999999999999999',
        STORY,
        'a2239muq',
        'event',
      ),
    );
    const names = fc.constantFrom(
      'query',
      'type',
      'linkedWork',
      'page',
      'pageSize',
      'format',
      '__proto__',
      'query[]',
    );
    const fields = fc.constantFrom(
      'ids',
      'documents',
      'Type',
      'Message',
      'TopicArn',
      'SigningCertURL',
      '__proto__',
    );
    const request = fc.record({
      method: fc.constantFrom('GET', 'GET', 'POST', 'POST', 'PUT', 'OPTIONS'),
      path: fc.oneof(
        fc.constantFrom(
          '/content/v0/all',
          '/content/v0/all',
          '/webhooks/works',
          '/webhooks/prismic',
          '/webhooks/sns',
          '/admin/links',
        ),
        fc
          .tuple(
            fc.constantFrom('/content/v0/all/', '/content/v0/docs/static/', '/admin/', '/x'),
            text,
          )
          .map(([start, end]) => start + end),
      ),
      query: fc.array(fc.tuple(names, text), { maxLength: 3 }),
      type: fc.constantFrom(
        'application/json',
        'text/plain',
        'x',
        'application/json; charset=utf-16',
      ),
      body: fc.oneof(
        text,
        fc.json(),
        fc
          .dictionary(fields, fc.oneof(fc.jsonValue(), fc.array(text)))
          .map((body) => JSON.stringify({ ...body, secret: WEBHOOK_SECRET })),
      ),
    });
    const property = fc.property(request, async ({ method, path, query, type, body }) => {
      const headers = { 'content-type': type, authorization: `Bearer ${ADMIN_TOKEN}` };
      const response = await site.request(`${path}?${new URLSearchParams(query)}`, {
        method,
        headers,
        body: method === 'GET' ? undefined : body,
      });
      return response.status < 400 || (response.status < 500 && response.body.type === 'Error');
    });
    await t.resolves(fc.assert(property, { seed: 77, numRuns: 1500 }));
  });
});

t.test('page links start at PUBLIC_URL and keep the filters', async (t) => {
  const site = await startSite(t, { env: { PUBLIC_URL: 'https://api.museum.example/' } });
  t.equal(
    (await site.list({ query: 'the & of', type: 'article', pageSize: 1 })).nextPage,
    'https://api.museum.example/content/v0/all?query=the+%26+of&type=Article&page=2&pageSize=1',
  );
});
