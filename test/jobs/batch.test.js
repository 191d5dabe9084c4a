import t from 'tap';
import { coalesceCalls } from '#libs/batch';
import { createLatch } from '../support/latch.js';

t.test('calls made during a run share one later run', async (t) => {
  const latch = createLatch();
  let runs = 0;
  const call = coalesceCalls(async () => {
    const number = ++runs;
    await latch.pass();
    if (number === 1) throw new Error('first');
  });
  const first = t.rejects(call(), /first/);
  await latch.reached;
  const later = Promise.all([call(), call(), call()]);
  latch.open();
  await Promise.all([first, later]);
  t.equal(runs, 2);
});
