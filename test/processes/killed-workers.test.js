import { intersection } from 'es-toolkit';
import t from 'tap';
import { CONCURRENCY } from '#libs/queue/queue';
import { createArticle, createLibrary } from '../support/content.js';
import { serveWorker, startCluster } from '../support/processes.js';
import { testCluster } from '../support/services.js';
import { waitUntil } from '../support/site.js';

const COUNT = 1000;
const WHOLE = { pages: COUNT, previews: COUNT };

/** Starts a command, and returns once a worker is in the middle of its jobs. */
async function midway(site, ...args) {
  const { catalogue } = site.sandbox;
  const before = catalogue.requests;
  catalogue.fault = () => catalogue.requests > before + 3 && 'hang';
  const result = site.command(...args, '--wait');
  await waitUntil(() => catalogue.requests > before + 5);
  catalogue.fault = undefined;
  return { result };
}

for (const signal of ['SIGKILL', 'SIGTERM']) {
  testCluster(t, `a run outlives the ${signal} of its only worker`, async (t) => {
    const site = await startCluster(t, { content: createLibrary(COUNT), workers: 1 });
    const { result } = await midway(site, 'reindex');
    const { exitCode } = await site.workers[0].stop(signal);
    if (signal === 'SIGTERM') {
      t.equal(exitCode, 0);
      t.match(await site.command('status'), {
        workers: { length: 0 },
        queues: { live: { active: 0 }, bulk: { active: 0 } },
      });
    }
    await serveWorker(t, site.env);
    const { written, unchanged, ...rest } = await result;
    t.hasStrict({ ...rest, seen: written + unchanged }, { exitCode: 0, failed: 0, seen: COUNT });
    t.strictSame(await site.census(), WHOLE);
  });
}

testCluster(
  t,
  'a rebuild that is killed leaves the live index alone, and is cleared up',
  async (t) => {
    const site = await startCluster(t, { content: createLibrary(COUNT), workers: 1 });
    await site.command('reindex', '--wait');
    const indexOf = async () => (await site.command('status')).index;
    const before = await indexOf();

    const { result } = await midway(site, 'rebuild');
    await site.workers[0].stop('SIGKILL');
    t.match(await indexOf(), { name: before.name, rebuilding: { length: 1 } });
    t.strictSame(await site.census(), WHOLE);

    await serveWorker(t, site.env);
    // A job that was killed after its write is repeated, and finds its documents unchanged.
    const { written, unchanged, ...rest } = await result;
    t.hasStrict({ ...rest, seen: written + unchanged }, { exitCode: 0, failed: 0, seen: COUNT });
    const after = await indexOf();
    t.not(after.name, before.name);
    t.strictSame([after.rebuilding, await site.census()], [[], WHOLE]);
  },
);

testCluster(t, 'two workers share a reindex, and killing one repeats only its jobs', async (t) => {
  const documentCount = 3000;
  const site = await startCluster(t, {
    content: {
      documents: createLibrary(documentCount).documents.map(({ id }) => createArticle(id)),
      works: [],
    },
    env: { LOG_LEVEL: 'debug' },
  });
  const { prismic } = site.sandbox;
  const listCompletedIds = (worker) =>
    worker.output().match(/(?<="documentId":")\w+(?=","outcome")/g) ?? [];
  const requestCounts = new Map();
  prismic.latencyMs = 200;
  prismic.fault = ({ search }) =>
    search
      .match(/Page\d+/g)
      ?.forEach((id) => requestCounts.set(id, (requestCounts.get(id) ?? 0) + 1));

  const result = site.command('reindex', '--wait');
  await waitUntil(() => site.workers.every((worker) => listCompletedIds(worker).length >= 50));
  // The run's own worker is the harder case: the other must take over the run without repeating it.
  const { runs } = (await site.api.admin('status')).body;
  const [killed, survivor] = site.workers.toSorted((worker) =>
    runs[0].worker.includes(`-${worker.pid}-`) ? -1 : 1,
  );
  const survivorIds = listCompletedIds(survivor);
  await killed.stop('SIGKILL');

  const { written, unchanged, exitCode } = await result;
  t.strictSame(
    [exitCode, written + unchanged, (await site.census()).pages],
    [0, documentCount, documentCount],
  );
  const repeatedIds = [...requestCounts].filter(([, count]) => count > 1).map(([id]) => id);
  t.ok(
    repeatedIds.length <= CONCURRENCY.bulk,
    `${repeatedIds.length} documents were requested twice`,
  );
  t.strictSame(intersection(repeatedIds, survivorIds), []);
  const allSurvivorIds = listCompletedIds(survivor);
  t.equal(
    new Set(allSurvivorIds).size,
    allSurvivorIds.length,
    'the survivor repeated none of its own jobs',
  );
});

testCluster(t, 'a scheduled reindex is completed after its worker is killed', async (t) => {
  // The worker must have started by then, even on a busy machine.
  const startAt = new Date(Date.now() + 20_000);
  const env = { REINDEX_CRON: `${startAt.getUTCSeconds()} ${startAt.getUTCMinutes()} * * * *` };
  const site = await startCluster(t, { content: createLibrary(20), workers: 1, env });
  let isRunning = false;
  site.sandbox.catalogue.fault = () => {
    isRunning = true;
    return 'hang';
  };
  await waitUntil(() => isRunning);
  await site.workers[0].stop('SIGKILL');
  site.sandbox.catalogue.fault = undefined;
  await serveWorker(t, site.env);
  await waitUntil(async () => (await site.api.admin('status')).body.lastGoodFullRun);
  t.strictSame(await site.census(), { pages: 20, previews: 20 });
});
