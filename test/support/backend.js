import { openBackend } from '#libs/backend';
import { readSettings } from '#libs/config/settings';
import { createLog } from '#libs/telemetry/log';
import { WELLCOME } from '#libs/presets/wellcome/index';
import { createStorage } from './services.js';

/** Gives a function that opens one more connection to the same empty storage. */
export async function prepareBackends(t, mode) {
  const settings = readSettings(
    { ...(await createStorage(t, mode)), LOG_LEVEL: 'silent' },
    WELLCOME,
  );
  return async () => {
    const backend = await openBackend(settings, await createLog(settings));
    t.teardown(() => backend.close());
    await backend.queue.check();
    return { ...backend, indexName: settings.indexName, dataDir: settings.dataDir };
  };
}
