import { once, setMaxListeners } from 'node:events';
import { createServer as createTlsServer } from 'node:tls';
import { gzipSync } from 'node:zlib';
import getPort from 'get-port';
import selfsigned from 'selfsigned';
import t from 'tap';
import { startSandbox } from '#apps/sandbox/sandbox';
import { createSourceClient } from '#libs/clients/source-client';
import { LIMITS } from '#libs/limits';

/** The default `probe` always passes, so the circuit breaker stays closed. */
async function start(t, { probe = async () => {}, ...options } = {}) {
  const sandbox = await startSandbox();
  t.teardown(() => sandbox.close());
  const signal = new AbortController().signal;
  setMaxListeners(0, signal);
  const client = createSourceClient(
    {
      source: 'prismic',
      serviceName: 'Prismic',
      urlSetting: 'PRISMIC_ENDPOINT',
      baseUrl: sandbox.url,
      timeoutMs: 20_000,
      retryDelayMs: 1,
      halfOpenAfterMs: 600_000,
      signal,
      ...options,
    },
    (httpGet) => probe(httpGet, `${sandbox.url}/api/v2?probe`),
  );
  return {
    prismic: sandbox.prismic,
    health: client.health,
    get: (priority = 'high', origin = sandbox.url) =>
      client.get(`${origin}/api/v2`, priority, (response) => response),
  };
}

t.test('at most 16 calls are in flight, and at most 12 for a run', async (t) => {
  const { prismic, get } = await start(t);
  prismic.latencyMs = 300;
  const many = (priority) => Promise.all(Array.from({ length: 30 }, () => get(priority)));
  await many('low');
  t.equal(prismic.peakInFlight, 12);
  await Promise.all([many('low'), many('high')]);
  t.equal(prismic.peakInFlight, 16);
});

t.test('retries are bounded, even for a 429 with no Retry-After', async (t) => {
  const { prismic, get } = await start(t);
  prismic.fault = () => ({ status: 429 });
  await t.rejects(get(), /Prismic answered 429/);
  t.equal(prismic.requests, 4);
});

t.test('Retry-After is honoured', async (t) => {
  const { prismic, get } = await start(t);
  const times = [];
  prismic.fault = () =>
    times.push(Date.now()) === 1 && { status: 429, headers: { 'retry-after': '1' } };
  t.equal((await get()).status, 200);
  t.ok(times[1] - times[0] >= 1000);

  const until = new Date(Date.now() + 600_000).toUTCString();
  prismic.fault = () => ({ status: 503, headers: { 'retry-after': until } });
  await t.rejects(get(), /asked for no requests until/);
  await t.rejects(get(), /asked for no requests until/);
  t.equal(prismic.requests, 3, 'a long pause holds for every caller');
});

t.test('a gzipped answer is read, and one that is cut short is not', async (t) => {
  const { prismic, get } = await start(t);
  const body = gzipSync('{"title":"Röntgen"}');
  const headers = { 'content-encoding': 'gzip' };
  prismic.fault = () => ({ status: 200, headers, body });
  t.strictSame((await get()).parseJson(), { title: 'Röntgen' });
  prismic.fault = () => ({ status: 200, headers, body: body.subarray(0, -10) });
  await t.rejects(get(), /Prismic sent an incomplete response/);
});

t.test('a service that is not there is named, with the cause', async (t) => {
  const { get } = await start(t);
  const closed = `http://127.0.0.1:${await getPort()}`;
  await t.rejects(get('high', closed), /Prismic could not be reached \(ECONNREFUSED\)/);
});

t.test('a response past the size limit fails permanently, compressed or not', async (t) => {
  const { prismic, get } = await start(t);
  const body = Buffer.alloc(LIMITS.sourceResponseBytes + 1, ' ');
  for (const response of [
    { body },
    { body: gzipSync(body), headers: { 'content-encoding': 'gzip' } },
  ]) {
    prismic.fault = () => ({ status: 200, ...response });
    prismic.requests = 0;
    await t.rejects(get(), { code: 'SOURCE_RESPONSE_TOO_LARGE' });
    t.equal(prismic.requests, 1);
  }
});

t.test(
  'a request is retried after it was queued for longer than the retry time limit',
  async (t) => {
    const { prismic, get } = await start(t, { timeoutMs: 1000 });
    prismic.latencyMs = 200;
    const requestCount = 12 * 9;
    prismic.fault = () => prismic.requests === requestCount && { status: 500 };
    await Promise.all(Array.from({ length: requestCount }, () => get('low')));
    t.equal(prismic.requests, requestCount + 1);
  },
);

t.test('the circuit breaker opens only if the probe fails, and a probe closes it', async (t) => {
  const { prismic, get, health } = await start(t, { probe: (httpGet, url) => httpGet(url) });
  prismic.fault = ({ search }) => !search && { status: 500 };
  await t.rejects(get(), /answered 500/);
  t.equal(health.getOutage(), undefined);

  prismic.fault = () => ({ status: 500 });
  await t.rejects(get(), { source: 'prismic' });
  prismic.fault = undefined;
  prismic.requests = 0;
  await t.rejects(get(), { source: 'prismic' });
  t.equal(prismic.requests, 0, 'an open breaker sends nothing');
  await health.checkAvailability();
  t.equal((await get()).status, 200);
});

t.test('a request negotiates HTTP/1.1 only, so that a timeout closes its connection', async (t) => {
  const { get } = await start(t);
  let offeredProtocols;
  const { cert, private: key } = await selfsigned.generate([{ name: 'commonName', value: 'a' }], {
    algorithm: 'sha256',
  });
  const server = createTlsServer({
    cert,
    key,
    ALPNCallback: ({ protocols }) => void (offeredProtocols = protocols),
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void server.close());
  await t.rejects(get('high', `https://127.0.0.1:${server.address().port}`));
  t.strictSame(offeredProtocols, ['http/1.1']);
});
