import { once } from 'node:events';
import { connect } from 'node:net';
import { countBy, range } from 'es-toolkit';
import t from 'tap';
import { getClientAddress } from '#apps/api/client-address';
import { createListLimiter } from '#apps/api/list-limiter';
import { promo } from '#apps/sandbox/sample/fields';
import { UnavailableError } from '#libs/errors';
import { LIMITS } from '#libs/limits';
import { createArticle, createLibrary, pageId } from '../support/content.js';
import { startSite, waitUntil } from '../support/site.js';

const toRequest = (path) => `GET /content/v0/${path} HTTP/1.1\r\nhost: test\r\n\r\n`;

async function openSocket(t, site) {
  const socket = connect(Number(new URL(site.url).port), '127.0.0.1').on('error', () => {});
  const [[serverSocket]] = await Promise.all([
    once(site.app.server, 'connection'),
    once(socket, 'connect'),
  ]);
  t.teardown(() => socket.destroy());
  return { socket, serverSocket };
}

/** Blocks `store.list` until `release` is called, and counts its calls. */
function blockLists(t, { backend: { store } }) {
  const { list } = store;
  const { promise, resolve } = Promise.withResolvers();
  const latch = { callCount: 0, release: resolve };
  store.list = async (query) => (latch.callCount++, await promise, list(query));
  t.teardown(() => (resolve(), (store.list = list)));
  return latch;
}

t.test('one client’s cost is bounded', async (t) => {
  const site = await startSite(t, { content: createLibrary(3) });

  await t.test('closing a connection cancels its pipelined requests', async (t) => {
    const latch = blockLists(t, site);
    const { socket, serverSocket } = await openSocket(t, site);
    socket.write(
      range(1000)
        .map((n) => toRequest(`all?page=${n + 1}`))
        .join(''),
    );
    await waitUntil(() => latch.callCount > 0);
    socket.resetAndDestroy();
    latch.release();
    await waitUntil(() => serverSocket.destroyed);
    t.equal((await site.list({ pageSize: 2 })).totalResults, 3);
    t.ok(latch.callCount <= 3, `${latch.callCount} store reads`);
  });

  await t.test('pipelined requests are served in order, up to the limit', async (t) => {
    const { socket } = await openSocket(t, site);
    socket.write(
      range(200)
        .map((n) => toRequest(`all?pageSize=1&page=${n + 1}`))
        .join(''),
    );
    const text = (await socket.setEncoding('utf8').toArray()).join('');
    const statuses = text.match(/(?<=HTTP\/1\.1 )\d+/g);
    t.strictSame(countBy(statuses, String), { 200: LIMITS.pipelinedRequests + 1, 429: 1 });
    t.match(text, /retry-after: 5/);
  });

  await t.test('a queued list is not read after its client disconnects', async (t) => {
    const latch = blockLists(t, site);
    const connections = [];
    let requestCount = 0;
    site.app.server.on('request', () => requestCount++);
    for (const n of range(40)) {
      connections.push(await openSocket(t, site));
      connections[n].socket.write(toRequest(`articles?page=${n + 1}`));
    }
    await waitUntil(() => requestCount === 40);
    for (const { socket } of connections) socket.destroy();
    await waitUntil(() => connections.every(({ serverSocket }) => serverSocket.destroyed));
    latch.release();
    await site.list({ pageSize: 3 });
    t.equal(latch.callCount, LIMITS.concurrentLists + 1);
  });

  await t.test('excess lists get 429 for one client, and 503 for all', async (t) => {
    const latch = blockLists(t, site);
    let page = 0;
    const request = (remoteAddress) =>
      site.app.inject({ url: `/content/v0/events?pageSize=1&page=${++page}`, remoteAddress }).end();
    const pending = range(LIMITS.pendingListsPerClient).map(() => request('192.0.2.1'));
    t.match(await request('192.0.2.1'), { statusCode: 429, headers: { 'retry-after': '5' } });
    while (pending.length < LIMITS.concurrentLists + LIMITS.queuedLists)
      pending.push(request(`198.51.100.${pending.length % 200}`));
    t.match(await request('192.0.2.2'), { statusCode: 503, headers: { 'retry-after': '5' } });
    t.equal((await site.get(pageId(1))).id, pageId(1), 'reads by id do not queue behind lists');
    latch.release();
    t.ok((await Promise.all(pending)).every(({ statusCode }) => statusCode === 200));
  });

  await t.test('expired entries are served with Age during a store outage', async (t) => {
    const { store } = site.backend;
    const paths = ['events', 'venues', 'all', `all/${pageId(0)}`];
    const readAll = () => Promise.all(paths.map((path) => site.request(`/content/v0/${path}`)));
    const fresh = await readAll();
    t.notOk(fresh.some(({ headers }) => headers.has('age')));
    for (const clock of [Date, performance]) {
      const readClock = clock.now.bind(clock);
      t.capture(clock, 'now', () => readClock() + 120_000);
    }
    const original = { list: store.list, getDisplays: store.getDisplays };
    t.teardown(() => void Object.assign(store, original));
    const failRead = () => Promise.reject(new UnavailableError('The store is down.'));
    for (const read of [failRead, () => new Promise(() => {})]) {
      Object.assign(store, { list: read, getDisplays: read });
      for (const [n, { status, text, headers }] of (await readAll()).entries()) {
        t.strictSame([status, text], [200, fresh[n].text], paths[n]);
        t.ok(Number(headers.get('age')) >= 120);
      }
    }
  });
});

t.test('clients that do not read their responses are disconnected', async (t) => {
  // 10 MB, which is more than the kernel buffers.
  const data = { promo: promo('salt '.repeat(20_000)) };
  const documents = range(100).map((n) => createArticle(pageId(n), { data }));
  const site = await startSite(t, {
    content: { documents, works: [] },
    timing: { socketTimeoutMs: 2000 },
  });
  await site.list({ pageSize: 100 });
  const serverSockets = [];
  while (serverSockets.length < 10) {
    const { socket, serverSocket } = await openSocket(t, site);
    socket.pause().write(toRequest('all?pageSize=100').repeat(20));
    await waitUntil(() => serverSocket.writableLength > 0);
    serverSockets.push(serverSocket);
  }
  const open = serverSockets.filter(({ destroyed }) => !destroyed);
  t.ok(open.length > 0);
  t.ok(open.reduce((sum, { writableLength }) => sum + writableLength, 0) <= LIMITS.unsentBytes);
  await t.resolves(waitUntil(() => open.every(({ destroyed }) => destroyed), 20_000));
});

t.test('the list limiter serves a new client before another’s backlog', async (t) => {
  const limit = createListLimiter(60_000);
  const order = [];
  const read = (address) =>
    limit(
      address,
      () => true,
      async () => order.push(address),
    );
  await Promise.all([...range(100).map(() => read('busy')), read('new')]);
  t.equal(order.indexOf('new'), LIMITS.concurrentLists);
  await t.rejects(
    createListLimiter(-1)('late', () => true),
    { statusCode: 503 },
  );
});

t.test('getClientAddress groups IPv6 addresses by /64 network', async (t) => {
  const getAddress = (ip) => getClientAddress({ ip, socket: { remoteAddress: '192.0.2.9' } });
  t.strictSame(
    ['2001:db8::1', '2001:0DB8:0:0:a:b:c:d', '2001:db8:0:1::', '::ffff:192.0.2.1', 'x'].map(
      getAddress,
    ),
    ['2001:db8:0:0', '2001:db8:0:0', '2001:db8:0:1', '::ffff:192.0.2.1', '192.0.2.9'],
  );
});
