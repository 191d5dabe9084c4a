import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { sumBy } from 'es-toolkit';
import pWaitFor from 'p-wait-for';
import { createApi } from '#apps/api/api';
import { sandboxSettings, startSandbox } from '#apps/sandbox/sandbox';
import { startWorker } from '#apps/worker/worker';
import { openBackend } from '#libs/backend';
import { readSettings } from '#libs/config/settings';
import { TIMING } from '#libs/config/timing';
import { runAndWait } from '#libs/jobs/enqueue';
import { createLog } from '#libs/telemetry/log';
import { WELLCOME } from '#libs/presets/wellcome/index';
import { createStorage } from './services.js';

export const ADMIN_TOKEN = 'test-admin-token';
export const WEBHOOK_SECRET = 'test-webhook-secret';

/** Rechecks and retries are left long, so that they cannot hide a first attempt that went wrong. */
const QUICK = {
  ...TIMING,
  requestRetryDelayMs: 2,
  jobRetryDelayMs: 20,
  halfOpenAfterMs: 30,
  childOutageWaitMs: 0,
  heartbeatMs: 200,
  swapGraceMs: 300,
  stopGraceMs: 200,
  recheckDelaysMs: [],
  failureRetryMs: 600_000,
};

/** The `timing` for a test in which the product recovers by itself. */
export const HEALING = {
  recheckDelaysMs: [300, 600, 1200],
  failureRetryMs: 400,
  permanentFailureRetryMs: 1200,
  maintenanceMs: 300,
  heartbeatMs: 100,
};

export function waitUntil(condition, timeout = 60_000) {
  return pWaitFor(async () => Boolean(await condition()), { interval: 25, timeout });
}

/** Calls an API that listens at `url`. */
export function createApiClient(url) {
  async function request(path, options) {
    const response = await fetch(url + path, options);
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json') && text;
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson && JSON.parse(text),
    };
  }
  const authorization = `Bearer ${ADMIN_TOKEN}`;
  const post = (path, body, headers) =>
    request(path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
  const get = async (id) => (await request(`/content/v0/all/${id}`)).body;
  return {
    url,
    request,
    post,
    get,
    list: async (params) => (await request(`/content/v0/all?${new URLSearchParams(params)}`)).body,
    previewTitles: async (id) => (await get(id)).linkedWorks?.map(({ title }) => title),
    admin: (path) => request(`/admin/${path}`, { headers: { authorization } }),
    notifyDocuments: (...documents) =>
      post('/webhooks/prismic', { type: 'api-update', secret: WEBHOOK_SECRET, documents }),
    notifyWorks: (...ids) => post('/webhooks/works', { ids }, { authorization }),
  };
}

/** A sandbox, and the settings that point at it and at empty storage. */
export async function startSources(t, { mode = 'embedded', content, env: extra } = {}) {
  const storage = await createStorage(t, mode);
  const api = { url: '', adminToken: ADMIN_TOKEN, prismicWebhookSecret: WEBHOOK_SECRET };
  const sandbox = await startSandbox({ content, api });
  t.teardown(() => sandbox.close());
  const env = {
    ...storage,
    ...sandboxSettings(sandbox.url),
    ADMIN_TOKEN,
    PRISMIC_WEBHOOK_SECRET: WEBHOOK_SECRET,
    POLL_SECONDS: '0',
    WORK_POLL_SECONDS: '0',
    // The 29th of February, so that the daily run never joins a test.
    REINDEX_CRON: '0 0 29 2 *',
    ...extra,
  };
  return { sandbox, env, api };
}

/**
 * A sandbox, workers and the API in this process, with a first full run done. `content` defaults
 * to the sample. `wrap` may replace parts of each worker's backend.
 */
export async function startSite(t, options = {}) {
  const {
    mode = 'embedded',
    workers = 1,
    timing,
    wrap = (backend) => backend,
    isIndexed = true,
    config = WELLCOME,
  } = options;
  const { sandbox, env, api } = await startSources(t, options);
  const settings = { ...readSettings(env, config), timing: { ...QUICK, ...timing } };
  const logs = [];
  const log = await createLog(settings, { write: (line) => logs.push(line) });

  async function open(own = settings) {
    const backend = await openBackend(own, log);
    t.teardown(() => backend.close());
    await backend.queue.check();
    return backend;
  }

  const backend = await open();
  const backends = [];
  const started = [];
  /** Starts a worker, with these settings in place of the site's. */
  async function addWorker(changed, ownConfig = config) {
    const own = { ...readSettings({ ...env, ...changed }, ownConfig), timing: settings.timing };
    // In embedded mode a second worker is a second process on the same file.
    const used = mode === 'embedded' && started.length === 0 ? backend : await open(own);
    const worker = await startWorker(own, wrap(used), log);
    t.teardown(() => worker.stop());
    started.push(worker);
    backends.push(used);
  }
  for (let n = 0; n < workers; n++) await addWorker();

  const stopWorkers = () => Promise.all(started.splice(0).map((worker) => worker.stop()));
  async function restart(changed, ownConfig) {
    await stopWorkers();
    await addWorker(changed, ownConfig);
  }

  const app = await createApi(settings, backend, log, options.fetchFromSns);
  api.url = await app.listen({ host: '127.0.0.1', port: 0 });
  t.teardown(() => app.close());

  /** Runs a job to its end, as `--wait` does, and returns its summary. */
  function runJob(name, { allowDeletes, ...payload } = {}) {
    if (allowDeletes) payload.overrideToken = randomUUID();
    return runAndWait(backend.queue, { name, payload }, { ...settings.timing, heartbeatMs: 1000 });
  }

  if (isIndexed) await runJob('reindex');

  return {
    ...createApiClient(api.url),
    sandbox,
    content: sandbox.content,
    app,
    backend,
    backends,
    settings,
    env,
    logs,
    runJob,
    addWorker,
    restart,
    stopWorkers,
    reindex: (...ids) => runJob('reindex-documents', { ids, isNamed: true }),
    refreshWorks: (...ids) => runJob('refresh-works', { ids, isNamed: true }),
    failures: () => backend.store.failures.list(),
    /** Waits until no job is waiting or active. Delayed jobs, such as rechecks, may remain. */
    waitUntilIdle: () =>
      // Workers share this event loop, so a large job can make one count time out.
      waitUntil(async () => (await countJobs(backend.queue).catch(() => undefined)) === 0),
    census: () => countServedItems(createApiClient(api.url)),
  };
}

/** A Prismic fault: the error for an unknown ref does not name the master ref. */
export const omitMasterRefHint = (url) =>
  url.searchParams.get('q')?.includes('"none"') && { status: 404 };

export async function countJobs(queue) {
  return sumBy(Object.values(await queue.getDepths()), ({ waiting, active }) => waiting + active);
}

/** How many pages and previews an API serves. */
export async function countServedItems(api) {
  const totals = { pages: 0, previews: 0 };
  for (let page = 1, last = 1; page <= last; page++) {
    const { results = [], totalPages } = await api.list({ page, pageSize: 100 });
    totals.pages += results.length;
    totals.previews += results.flatMap(({ linkedWorks }) => linkedWorks).length;
    last = totalPages;
  }
  return totals;
}

/** Waits until `read` gives `expected`, and fails with the difference if it never does. */
export async function waitForValue(t, read, expected, message, timeout = 30_000) {
  let last;
  await waitUntil(async () => isDeepStrictEqual((last = await read()), expected), timeout).catch(
    () => {},
  );
  t.strictSame(last, expected, message);
}
