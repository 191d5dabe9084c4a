// Each format-N directory holds the output of an earlier release for format-1/content.js: its SQLite
// file, a dump of its Elasticsearch indexes, and its API responses by path. Never regenerate them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { isPlainObject, mapValues, range } from 'es-toolkit';
import { FORMAT_VERSION } from '#libs/addressables/record';
import { LIMITS } from '#libs/limits';
import { createArticle, workId } from '../support/content.js';
import { requestSearchServer, createStorage } from '../support/services.js';
import { HEALING, startSite } from '../support/site.js';
import { CONTENT } from './format-1/content.js';

const readFixture = (format, name) =>
  gunzipSync(readFileSync(new URL(`format-${format}/${name}.gz`, import.meta.url)));

export const readRecordedResponses = (format) => JSON.parse(readFixture(format, 'responses.json'));

async function restoreStorage(format, { DATA_DIR, INDEX_NAME }) {
  if (DATA_DIR) {
    const name = 'addressables.sqlite';
    return writeFileSync(join(DATA_DIR, name), readFixture(format, name));
  }
  const dump = String(readFixture(format, 'indexes.json')).replaceAll('INDEX_NAME', INDEX_NAME);
  for (const [name, { definition, documents }] of Object.entries(JSON.parse(dump))) {
    await requestSearchServer('PUT', name, definition);
    for (const [id, source] of Object.entries(documents))
      await requestSearchServer('PUT', `${name}/_doc/${id}`, source);
    await requestSearchServer('POST', `${name}/_refresh`);
  }
}

/** Starts an API with no worker and no read cache on the restored storage of index `format`. */
export async function startRestoredSite(t, mode, format) {
  const storage = await createStorage(t, mode);
  await restoreStorage(format, storage);
  return startSite(t, {
    mode,
    content: CONTENT,
    env: { ...storage, CACHE_MB: '0' },
    workers: 0,
    isIndexed: false,
    timing: HEALING,
  });
}

/** Starts a worker while the Catalogue returns 503 and document `long` exceeds the link limit. */
export async function startMigrationWithFaults(site) {
  site.sandbox.catalogue.fault = () => ({ status: 503 });
  site.sandbox.prismic.latencyMs = 50;
  site.content.publish(
    createArticle('long', { links: range(LIMITS.linksPerPage + 1).map(workId) }),
  );
  await site.addWorker();
}

export async function isMigrationComplete(site) {
  return (await site.backend.store.indexes()).every(({ format }) => format === FORMAT_VERSION);
}

/** Removes from `actual` the object keys that `recorded` lacks, since a release may add keys. */
function omitAddedKeys(actual, recorded) {
  if (Array.isArray(actual) && Array.isArray(recorded))
    return actual.map((item, index) => omitAddedKeys(item, recorded[index]));
  if (!isPlainObject(actual) || !isPlainObject(recorded)) return actual;
  return mapValues(recorded, (value, key) => omitAddedKeys(actual[key], value));
}

/** Requests every path in `recorded`, and returns the bodies by path without added keys. */
export async function replayRequests(site, recorded) {
  const entries = Object.keys(recorded).map(async (path) => {
    const { status, body } = await site.request(`/content/v0/${path}`);
    return [path, status === 200 ? omitAddedKeys(body, recorded[path]) : body];
  });
  return Object.fromEntries(await Promise.all(entries));
}
