import t from 'tap';
import { prepareBackends } from '../support/backend.js';
import { createLatch } from '../support/latch.js';
import { testBothModes, testCluster, runWithRedis } from '../support/services.js';
import { countJobs, waitForValue, waitUntil } from '../support/site.js';

const COMPLETED = { type: 'completed' };
const createJob = (name, fields) => ({
  queue: 'runs',
  name,
  label: name,
  payload: {},
  attempts: 1,
  ...fields,
});
const openQueue = async (t, mode) => (await (await prepareBackends(t, mode))()).queue;
const waitForStatus = (queue, id, status) =>
  waitUntil(async () => (await queue.getJob('runs', id))?.status === status);

testBothModes(
  t,
  'addJobs delivers every job, even while an identical one is active',
  async (t, mode) => {
    const queue = await openQueue(t, mode);
    await queue.addJobs([createJob('a', { queue: 'live' }), createJob('b', { queue: 'works' })]);
    const { live, works, bulk } = await queue.getDepths();
    t.strictSame(live, { waiting: 1, active: 0, delayed: 0, isPaused: false });
    t.strictSame([works.waiting, bulk.waiting], [1, 0]);

    const started = [];
    await queue.startProcessing(async ({ name }) => {
      started.push(name);
      await waitUntil(() => started.length === 3);
      return COMPLETED;
    });
    await waitUntil(() => started.length === 2);
    await queue.addJobs([createJob('a', { queue: 'live' })]);
    await waitForValue(t, () => countJobs(queue), 0);
    t.strictSame(started.sort(), ['a', 'a', 'b']);
  },
);

testBothModes(
  t,
  'deduplication drops a duplicate, or keeps the last if the job is active',
  async (t, mode) => {
    const queue = await openQueue(t, mode);
    const addJob = async (name, keepLastIfActive) =>
      (
        await queue.addJobs([createJob(name, { deduplication: { id: 'same', keepLastIfActive } })])
      )[0];
    const first = await addJob('first');
    t.strictSame(
      [first.isDuplicate, await addJob('while waiting', true)],
      [false, { id: first.id, isDuplicate: true }],
    );

    const latch = createLatch();
    const started = [];
    await queue.startProcessing(
      async ({ name }) => (started.push(name), await latch.pass(), COMPLETED),
    );
    await latch.reached;
    t.matchOnly(
      (await queue.listJobs('runs')).map(({ name, status }) => [name, status]),
      [['first', 'active']],
    );
    await addJob('replaced', true);
    await addJob('last', true);
    await addJob('dropped');
    latch.open();
    await waitUntil(async () => started.length > 1 && (await countJobs(queue)) === 0);
    t.strictSame(started, ['first', 'last']);
  },
);

testBothModes(
  t,
  'a retry uses an attempt, a postponement does not, and state is kept',
  async (t, mode) => {
    const queue = await openQueue(t, mode);
    const outcomes = [
      { type: 'postponed', delayMs: 0 },
      { type: 'postponed', delayMs: 20 },
      { type: 'retry', reason: 'First.' },
      { type: 'failed', reason: 'Last.' },
    ];
    const deliveries = [];
    await queue.startProcessing(async ({ isLastAttempt, state, saveState }) => {
      deliveries.push(isLastAttempt);
      await saveState({ count: (state.count ?? 0) + 1 });
      return outcomes.shift();
    });
    const [{ id }] = await queue.addJobs([createJob('a', { attempts: 2 })]);
    await waitForStatus(queue, id, 'failed');
    t.strictSame(deliveries, [false, false, false, true]);
    t.hasStrict(await queue.getJob('runs', id), { state: { count: 4 }, failedReason: 'Last.' });
  },
);

testBothModes(
  t,
  'a parent gets the results of its children and of their siblings',
  async (t, mode) => {
    const queue = await openQueue(t, mode);
    const createChild = (name) => createJob(name, { queue: 'bulk' });
    await queue.startProcessing(async (job) => {
      if (job.name === 'failing') return { type: 'failed', reason: 'No.', result: 'failure' };
      if (job.name === 'child') {
        await job.addJobs([createChild('sibling')], 'sibling');
        await job.addJobs([createChild('detached')], 'detached');
      }
      if (job.name !== 'parent') return { type: 'completed', result: job.name };
      await job.addJobs([createChild('child'), createChild('failing')], 'child');
      await waitUntil(() => job.countChildren().then(({ done, total }) => done === total));
      await job.updateProgress(await job.countChildren());
      await job.saveState({ results: (await job.getChildResults()).sort() });
      return COMPLETED;
    });
    const [{ id }] = await queue.addJobs([createJob('parent')]);
    await waitForStatus(queue, id, 'completed');
    const { state, progress } = await queue.getJob('runs', id);
    t.strictSame(
      [state.results, progress.done, progress.total],
      [['child', 'failure', 'sibling'], 3, 3],
    );
  },
);

const createSchedule = (id, repeat) => ({ id, repeat, job: createJob(id, { queue: 'polls' }) });

testBothModes(
  t,
  'syncSchedules repeats each job, and returns its next run time',
  async (t, mode) => {
    const queue = await openQueue(t, mode);
    const started = [];
    await queue.startProcessing(async ({ name }) => (started.push(name), COMPLETED));
    const schedules = [
      createSchedule('often', { everyMs: 100 }),
      createSchedule('yearly', { cron: '0 3 1 1 *' }),
    ];
    const { yearly } = await queue.syncSchedules(schedules);
    t.equal(yearly, Date.UTC(new Date(Date.now() - 3 * 3_600_000).getUTCFullYear() + 1, 0, 1, 3));
    await waitUntil(() => started.length >= 3);
    t.strictSame([...new Set(started)], ['often']);
  },
);

testCluster(
  t,
  'syncSchedules keeps a valid scheduler, and recreates a lost or changed one',
  async (t) => {
    const { queue, bullQueues, indexName } = await (await prepareBackends(t, 'cluster'))();
    const polls = bullQueues.find(({ name }) => name === 'polls');
    const syncPoll = async (everyMs) =>
      (await queue.syncSchedules([createSchedule('poll', { everyMs })])).poll;
    const listIntervals = async () =>
      (await polls.getJobSchedulers()).map(({ key, every }) => [key, every]);
    await polls.upsertJobScheduler('obsolete', { every: 30_000 });
    await syncPoll(60_000);
    const nextRunAt = await syncPoll(60_000);
    t.strictSame([await syncPoll(60_000), await listIntervals()], [nextRunAt, [['poll', 60_000]]]);

    await runWithRedis((redis) => redis.del(`${indexName}:polls:delayed`));
    await syncPoll(60_000);
    t.equal(await polls.getDelayedCount(), 1);
    await syncPoll(5000);
    t.strictSame(await listIntervals(), [['poll', 5000]]);
  },
);

testBothModes(
  t,
  'listWorkers shows another process’s heartbeat until it is removed',
  async (t, mode) => {
    const open = await prepareBackends(t, mode);
    const [{ queue }, other] = [await open(), await open()];
    await queue.sendHeartbeat({ id: 'here', nextRunTimes: {}, outages: [], metrics: [] });
    t.strictSame(
      (await other.queue.listWorkers()).map(({ id }) => id),
      ['here'],
    );
    await queue.removeWorker('here');
    t.strictSame(await other.queue.listWorkers(), []);
  },
);

testBothModes(t, 'a subscriber receives invalidations from any process', async (t, mode) => {
  const open = await prepareBackends(t, mode);
  const [{ queue }, other] = [await open(), await open()];
  const received = [];
  queue.subscribe({
    onInvalidation: (invalidation) => received.push(invalidation),
    onSubscriptionChange: (isSubscribed) => received.push(isSubscribed),
  });
  await waitUntil(() => received.length === 1);
  await queue.publishInvalidation({ keys: ['a'] });
  await other.queue.publishInvalidation('lists');
  await waitForValue(t, () => received, [
    true,
    { keys: ['a'] },
    mode === 'cluster' ? 'lists' : 'all',
  ]);
});
