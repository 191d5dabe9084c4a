// What the model test does to a site besides changing its content.
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { toJobRequest } from '#libs/jobs/definitions';
import { IndexMissingError, getLiveIndex } from '#libs/store/store';
import { moveClock, respondWithNoDocuments, respondWithNoWorks } from './invalid-responses.js';
import { requestSearchServer, runWithRedis } from './services.js';

export const HARMLESS = ['reindex', 'poll-prismic', 'poll-catalogue', 'rebuild'];

/** Replaces a source's next `requestCount` responses with those of `respond`. */
const failRequests = (source, requestCount, respond) => (site) => {
  let remaining = requestCount;
  site.sandbox[source].fault = (url) => remaining-- > 0 && respond(url, remaining);
};
const respondWithError = (_url, n) => [{ status: 503 }, 'html', 'half-body'][n % 3];

/**
 * Any error fails the test, with one exception: an earlier fault or a rebuild may have removed the
 * index, or not yet started it, and then there is nothing to damage.
 */
const damageStore = (damage) => async (site, step) => {
  const { store } = site.backend;
  try {
    const { name } = await getLiveIndex(store);
    const index = store.index(name);
    await damage({ ...site, ...step, store, name, index });
    await index.refresh();
    site.damageCount++;
  } catch (error) {
    const isAbsent = error instanceof IndexMissingError || SHARD_ABSENT.test(error.message);
    if (!isAbsent) throw error;
  }
};
const SHARD_ABSENT =
  /no_shard_available|illegal_index_shard_state|shard_not_found|no such table: pages_/;

async function rewriteValue(table, key, change, targetKey = key) {
  const [found, replaced] = await table.get([key, targetKey]);
  const value = found && change(found.value);
  if (!value) return;
  const [result] = await table.put([{ key: targetKey, value, version: replaced?.version }]);
  if (result instanceof Error) throw result;
}

async function deleteFromServer(path) {
  const { error } = await requestSearchServer('DELETE', path);
  if (error?.type === 'index_not_found_exception') throw new IndexMissingError();
  if (error) throw new Error(JSON.stringify(error));
}

function executeSql({ DATA_DIR }, sql, ...values) {
  using db = new DatabaseSync(join(DATA_DIR, 'addressables.sqlite'), { timeout: 10_000 });
  db.prepare(sql).run(...values);
}

export const FAULTS = {
  ...Object.fromEntries(
    HARMLESS.map((name) => [
      name,
      (_site, { backend }) => backend.queue.addJobs([toJobRequest({ name, payload: {} })]),
    ]),
  ),

  prismicFault: failRequests('prismic', 10, respondWithError),
  catalogueFault: failRequests('catalogue', 10, respondWithError),
  emptyResponses: failRequests('prismic', 12, respondWithNoDocuments),
  notFoundForAll: failRequests('catalogue', 12, respondWithNoWorks),
  lag({ sandbox }, { before }) {
    let readCount = 0;
    sandbox.prismic.staleRef = () => (readCount++ % 2 === 0 ? before?.ref : undefined);
    sandbox.catalogue.staleWork = (id) =>
      readCount++ % 2 === 0 ? before?.works.get(id) : undefined;
  },

  async lostQueue({ mode, jobs, env }) {
    jobs.dropCount += 2;
    if (mode === 'cluster')
      await runWithRedis(async (redis) =>
        redis.del('none', ...(await redis.keys(`${env.INDEX_NAME}:*`))),
      );
  },

  clockJump(site) {
    const { restoreClock } = site;
    site.restoreClock = restoreClock ? restoreClock() : moveClock(86_400_000);
  },

  editedPage: damageStore(({ index, pageId }) =>
    rewriteValue(
      index,
      pageId,
      (page) =>
        page.display && { ...page, display: { ...page.display, title: '?', linkedWorks: [] } },
    ),
  ),
  deletedPage: damageStore(({ mode, env, name, pageId }) =>
    mode === 'cluster'
      ? deleteFromServer(`${name}/_doc/${pageId}`)
      : executeSql(env, `DELETE FROM ${name} WHERE key = ?`, pageId),
  ),
  strayPage: damageStore(({ index, pageId }) =>
    rewriteValue(index, pageId, (page) => page, 'stray'),
  ),
  editedCacheEntry: damageStore(({ store, workId }) =>
    rewriteValue(store.works, workId, (entry) => ({
      ...entry,
      finding: { id: workId, state: 'found', work: { id: workId, type: 'Work', title: '?' } },
    })),
  ),
  lostIndex: damageStore(async ({ mode, store, name }) => {
    if (mode === 'cluster') return deleteFromServer(name);
    await store.promote(await store.createIndex(await getLiveIndex(store)));
  }),
  lostState: damageStore(({ mode, env }) =>
    mode === 'cluster'
      ? deleteFromServer(`${env.INDEX_NAME}-state-0`)
      : executeSql(env, 'DELETE FROM works'),
  ),
};

export function endFaults(site) {
  const { prismic, catalogue } = site.sandbox;
  prismic.fault = catalogue.fault = prismic.staleRef = catalogue.staleWork = undefined;
  site.restoreClock = site.restoreClock?.();
  site.jobs.dropCount = 0;
}
