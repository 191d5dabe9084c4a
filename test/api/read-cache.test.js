import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { ReadCache } from '#apps/api/read-cache';

function createCache(maxBytes = 10_000) {
  const cache = new ReadCache({ maxBytes, getSize: (value) => value.length, onRead() {} });
  cache.setSubscribed(true);
  const read = async (...args) => (await cache.get(...args)).value;
  return { cache, read };
}
const resolveWith = (value) => async () => value;
const failLoad = () => Promise.reject(new Error('down'));

function mockClock(t) {
  const clock = { now: 0 };
  t.capture(performance, 'now', () => clock.now);
  return clock;
}

t.test('concurrent misses share one load, which is needed while any caller waits', async (t) => {
  const { read } = createCache();
  const load = async (isNeeded) => (await nextTurn(), `needed: ${isNeeded()}`);
  const [gone, waiting] = [{ isWaiting: () => false }, { isWaiting: () => true }];
  t.strictSame(await Promise.all([read('a', load, gone), read('a', failLoad, waiting)]), [
    'needed: true',
    'needed: true',
  ]);
  t.equal(await read('b', load, gone), 'needed: false');
});

t.test('a load that overlaps an invalidation is neither kept nor shared', async (t) => {
  for (const invalidate of [(cache) => cache.invalidate('a'), (cache) => cache.clear()]) {
    const { cache, read } = createCache();
    const { promise, resolve } = Promise.withResolvers();
    const slow = read('a', () => promise);
    invalidate(cache);
    t.equal(await read('a', resolveWith('new')), 'new');
    resolve('old');
    await slow;
    t.equal(await read('a', failLoad), 'new');
  }
});

t.test('the cache is bounded in bytes', async (t) => {
  const { read } = createCache(10_000);
  for (const key of 'abc') await read(key, resolveWith(key.repeat(4000)));
  t.equal(await read('c', resolveWith('again')), 'c'.repeat(4000));
  t.equal(await read('a', resolveWith('again')), 'again');

  const disabled = createCache(0);
  await disabled.read('a', resolveWith('first'));
  t.equal(await disabled.read('a', resolveWith('second')), 'second');
});

t.test('an expired entry is replaced, or served with its age if the load fails', async (t) => {
  const clock = mockClock(t);
  const { cache, read } = createCache();
  await read('a', resolveWith('one'));
  clock.now += 1000;
  t.equal(await read('a', resolveWith('two')), 'one');
  t.equal(await read('a', resolveWith('two'), { epoch: 1 }), 'two');
  clock.now += 3_600_000;
  t.strictSame(await cache.get('a', failLoad), { value: 'two', staleSeconds: 3600 });

  const { promise, resolve } = Promise.withResolvers();
  t.equal(await read('a', () => promise), 'two', 'a load that hangs is not awaited');
  resolve('three');
  await nextTurn();
  t.equal(await read('a', failLoad), 'three', 'and its value is kept when it ends');
});

t.test('an entry that is invalidated during its revalidation is not served', async (t) => {
  const clock = mockClock(t);
  const { cache, read } = createCache();
  await read('a', resolveWith('one'));
  clock.now += 3_600_000;
  const pending = read('a', failLoad);
  cache.invalidate('a');
  await t.rejects(pending, /down/);
});

t.test('without a subscription, entries expire quickly and are never served stale', async (t) => {
  const clock = mockClock(t);
  const { cache, read } = createCache();
  await read('a', resolveWith('one'));
  cache.setSubscribed(false);
  await t.rejects(read('a', failLoad), /down/);
  await read('a', resolveWith('two'));
  t.equal(await read('a', failLoad), 'two');
  clock.now += 1000;
  await t.rejects(read('a', failLoad), /down/);
});
