import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import { contributors } from '#apps/sandbox/sample/fields';
import { updateMetadata } from '#libs/indexing/metadata';
import { enqueueEvent } from '#libs/jobs/enqueue';
import { createArticle, createLibrary, createPerson, createWork } from './content.js';
import { FAULTS, endFaults, HARMLESS } from './injected-faults.js';
import { PAGES, WORKS } from './scenarios.js';
import { waitUntil, startSite } from './site.js';

const SLOW_MS = 250;
/** Enough for the guard to refuse their loss. No play changes them. */
const BACKGROUND = createLibrary(6);

/**
 * A site with two workers, with job attempts and `retry-failures` enabled. It has no rechecks, which
 * would hide what a poll misses.
 */
export async function startModelSite(t, mode, mutate = (backend) => backend) {
  const jobs = { activeCount: 0, dropCount: 0 };
  function wrap({ queue, ...rest }) {
    const startProcessing = (processor) =>
      queue.startProcessing(async (job) => {
        if (jobs.dropCount > 0 && jobs.dropCount--) return { type: 'completed', result: [] };
        jobs.activeCount++;
        return processor(job).finally(() => jobs.activeCount--);
      });
    return mutate({ ...rest, queue: { ...queue, startProcessing } });
  }
  const timing = {
    swapGraceMs: 10,
    failureRetryMs: 500,
    maintenanceMs: 500,
    noProgressTimeoutMs: 10_000,
  };
  const site = await startSite(t, { mode, workers: 2, wrap, timing, content: BACKGROUND });
  Object.assign(site, { mode, jobs, rounds: 0, damageCount: 0 });
  t.teardown(() => endFaults(site));
  return site;
}

/** With `includesRetries`, it also waits for the jobs that are in a backoff. */
async function waitUntilIdle({ backends, jobs }, includesRetries = false) {
  const isEmpty = async ({ queue }) =>
    Object.entries(await queue.getDepths()).every(
      ([name, { waiting, active, delayed }]) =>
        waiting + active === 0 && (!includesRetries || name === 'polls' || delayed === 0),
    );
  // A job that has left its queue takes a moment to reach its processor.
  for (let idleCount = 0; idleCount < 3; await sleep(5)) {
    await waitUntil(async () => {
      const isIdle =
        (await Promise.all(backends.map(isEmpty))).every(Boolean) && jobs.activeCount === 0;
      idleCount = isIdle ? idleCount + 1 : 0;
      return isIdle;
    });
  }
}

/** What the sandbox's state should give, worked out without the product's code. */
function expectedPage({ content }, id) {
  const document = content.documents.get(id);
  if (!document) return undefined;
  const previews = [];
  for (const written of new Set(JSON.stringify(document).match(/(?<=works\/)\w{8}/g))) {
    let target = content.works.get(written);
    while (target.redirectTo) target = content.works.get(target.redirectTo);
    if (target.deleted) continue;
    if (!previews.some((preview) => preview.id === target.id))
      previews.push({ ...target, isOnline: false });
    if (target.id !== written)
      (previews.find((preview) => preview.id === target.id).redirectedFrom ??= []).push(written);
  }
  const byline = content.documents.get(document.data.contributors?.[0]?.contributor.id)?.data.name;
  return { title: document.data.title[0].text, contributors: byline, linkedWorks: previews };
}

/** The Works that a page links to, and each Work along their merges. */
function listReachedWorks({ content }, pageId) {
  const followMerges = (id) => (id ? [id, ...followMerges(content.works.get(id).redirectTo)] : []);
  const text = JSON.stringify(content.documents.get(pageId) ?? {});
  return (text.match(/(?<=works\/)\w{8}/g) ?? []).flatMap(followMerges);
}

/** Runs one scenario on fresh ids. Throws if the index does not come to match the sandbox. */
export async function runScenario(site, steps) {
  const { content, sandbox, backends } = site;
  const round = String(++site.rounds).padStart(5, '0');
  const pageIds = range(PAGES).map((n) => `page${round}-${n}`);
  const workIds = range(WORKS).map((n) => `w${round}x${n}`);
  const personId = `person${round}`;
  const allIds = [...pageIds, ...BACKGROUND.documents.map(({ id }) => id)];
  workIds.forEach((id) => content.setWork(createWork(id)));
  content.publish(createPerson(personId, 'Editors'));

  const late = [];
  let isHarmed = false;
  let before;
  let revision = 0;
  let slowReads = 0;
  sandbox.prismic.latencyMs = (url) =>
    url.searchParams.has('fetchLinks') && slowReads > 0 && slowReads-- ? SLOW_MS : 0;

  function apply({ kind, ...args }) {
    const title = `Revision ${++revision}`;
    before = {
      ref: content.masterRef,
      works: new Map(workIds.map((id) => [id, content.works.get(id)])),
    };
    if (kind.endsWith('Work')) {
      const id = workIds[args.work];
      // Merging only upwards keeps the catalogue free of loops.
      const into = kind === 'mergeWork' && workIds[args.work + 1];
      const other = kind === 'deleteWork' ? { id, deleted: true } : createWork(id, title);
      content.setWork(into ? { id, redirectTo: into } : other);
      return { name: 'update-work', ids: [id] };
    }
    const id = pageIds[args.page] ?? personId;
    // Prismic's own clock never jumps.
    const updated = new Date(performance.timeOrigin + performance.now()).toISOString();
    const publish = (document) =>
      content.load({
        documents: [{ ...document, last_publication_date: `${updated.slice(0, 19)}+0000` }],
        works: [],
      });
    if (kind === 'rename') publish(createPerson(id, title));
    else if (kind !== 'publish') content.unpublish(id);
    else {
      const data = { contributors: args.hasByline ? contributors(personId) : [] };
      publish(
        createArticle(id, { type: 'books', title, links: args.links.map((n) => workIds[n]), data }),
      );
    }
    return { name: 'enrich-addressable', ids: [id], ref: content.masterRef };
  }

  async function deliver(job, delivery, { queue }) {
    const send = () => enqueueEvent(queue, job.name, job.ids, job.ref);
    if (delivery === 'lost') isHarmed = true;
    else if (delivery === 'late') late.unshift(send);
    else if (delivery === 'slow' && job.name === 'enrich-addressable') {
      slowReads++;
      await send();
      await waitUntil(() => slowReads === 0, 100).catch(() => {});
    } else await Promise.all([send(), delivery === 'twice' && send()]);
  }

  async function compare(stage, fields) {
    const pick = (found) => (found?.title ? fields.map((field) => found[field]) : 'absent');
    const index = site.backend.store.index(
      (await site.backend.store.indexes()).find(({ isLive }) => isLive).name,
    );
    const ids = [...allIds, 'stray'];
    const stored = await index.get(ids);
    ids.forEach((id, n) =>
      assert.deepEqual(
        pick(stored[n]?.value.display),
        pick(expectedPage(site, id)),
        `${id} differs ${stage}`,
      ),
    );
  }

  for (const [{ change, delivery, fault, worker, target }, pauseMs] of steps) {
    const backend = backends[worker];
    if (change) await deliver(apply(change), delivery, backend);
    else {
      isHarmed ||= !HARMLESS.includes(fault);
      const ids = { pageId: allIds[target], workId: workIds[target] };
      await FAULTS[fault](site, { backend, before, ...ids });
    }
    await sleep(pauseMs);
  }
  for (const send of late) await send();
  await waitUntilIdle(site, !isHarmed);
  endFaults(site);
  await waitUntilIdle(site);
  slowReads = 0;

  if (!isHarmed) await compare('after the events alone', ['title']);
  await site.runJob('poll-prismic');
  await site.runJob('poll-prismic');
  await compare('after two polls', ['title', 'contributors']);
  await site.runJob('poll-catalogue');
  await compare('after a Catalogue poll', ['title', 'contributors', 'linkedWorks']);

  for (const id of workIds) {
    const expectedIds = pageIds.filter((pageId) => listReachedWorks(site, pageId).includes(id));
    await waitUntil(async () => {
      const listedIds = (await site.list({ linkedWork: id })).results?.map((found) => found.id);
      return listedIds?.sort().join() === expectedIds.join();
    });
  }

  // Resets the deletion threshold's counts for the next scenario.
  content.unpublish(personId, ...pageIds);
  await site.reindex(...pageIds);
  for (const what of ['documents', 'Works'])
    await updateMetadata(site.backend.store, `lost:${what}`, () => ({ lost: [] }));
}
