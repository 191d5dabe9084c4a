import { once } from 'node:events';
import { createServer } from 'node:http';
import t from 'tap';
import { DEFAULT_SITE } from '#apps/sandbox/site';
import { formatError, UnavailableError } from '#libs/errors';
import { planList } from '#libs/search/plan-list';
import { createElasticsearchStore } from '#libs/store/elasticsearch/elasticsearch-store';

const [ALL] = DEFAULT_SITE.collections;

const sendJson = (status, body) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const sendError = (status, type) => sendJson(status, { error: { type, reason: 'why' }, status });

/** What a proxy or a stricter server may send in place of a result, and the expected error. */
const FAULTS = [
  [sendError(401, 'security_exception'), /answered 401. Check ELASTICSEARCH_API_KEY/],
  [sendError(403, 'security_exception'), /answered 403: why. Give ELASTICSEARCH_API_KEY/],
  [sendError(429, 'circuit_breaking_exception'), /answered 429 \(circuit_breaking_exception/],
  [(response) => response.writeHead(502).end('<html>'), /answered 502. Check ELASTICSEARCH_URL/],
  [(response) => response.writeHead(200).end('<html>'), /answered 200. Check ELASTICSEARCH_URL/],
  [(response) => response.write('{"hits":[', () => response.destroy()), /does not answer/],
  [sendJson(200, { timed_out: true, _shards: {} }), /partial answer/],
];

const EMPTY_RESULT = { _shards: {}, hits: { total: { value: 0 } }, docs: [{ found: false }] };
const createQuery = (page) => planList(ALL, { page, pageSize: 1 }, { unlistedTypes: [] }).query;

t.test('store reads against a faulty server', async (t) => {
  let respond;
  const server = createServer(async (request, response) =>
    respond(response, (await request.toArray()).join('')),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://user:secret@127.0.0.1:${server.address().port}`;
  const store = createElasticsearchStore({ url }, 'pages');
  t.teardown(() => store.close().then(() => void server.close()));

  await t.test('a persistent fault is reported with its cause', async (t) => {
    for (const [fault, message] of FAULTS) {
      respond = fault;
      const error = await store.list(createQuery(1)).catch((error) => error);
      t.ok(error instanceof UnavailableError, String(message));
      t.match(formatError(error), message);
      t.notMatch(formatError(error), 'secret', 'the error omits the password');
    }
  });

  await t.test('one 429 or connection reset is retried', async (t) => {
    for (const fault of [sendError(429, 'rejected'), (response) => response.destroy()]) {
      for (const read of [() => store.list(createQuery(1)), () => store.getDisplays(['a'])]) {
        const responders = [fault, sendJson(200, EMPTY_RESULT)];
        respond = (response) => responders.shift()(response);
        await t.resolves(read());
      }
    }
  });

  await t.test('a slow, failing search affects no concurrent search', async (t) => {
    const { promise, resolve } = Promise.withResolvers();
    respond = (response, body) =>
      body.includes('"from":0')
        ? promise.then(() => sendError(500, 'failure')(response))
        : sendJson(200, EMPTY_RESULT)(response);
    const [slow, ...others] = [1, 2, 3].map((page) => store.list(createQuery(page)));
    t.strictSame(
      (await Promise.all(others)).map(({ total }) => total),
      [0, 0],
    );
    resolve();
    await t.rejects(slow, { code: 'STORE_REJECTED' });
  });
});
