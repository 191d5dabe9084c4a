import { randomUUID } from 'node:crypto';
import closeWithGrace from 'close-with-grace';
import { FORMAT_VERSION } from '../../libs/addressables/record.ts';
import { getApiUrl } from '../../libs/config/address.ts';
import { readSettings } from '../../libs/config/settings.ts';
import { formatError } from '../../libs/errors.ts';
import { startListening } from '../../libs/http/listen.ts';
import { enqueueRun } from '../../libs/jobs/enqueue.ts';
import { getLiveIndex } from '../../libs/store/store.ts';
import { WELLCOME } from '../../libs/presets/wellcome/index.ts';
import { readSampleDirectory } from '../sandbox/sample-directory.ts';
import { printSecrets, printUrls } from './output.ts';
import { rememberSandbox, startSessionWorker } from './session-worker.ts';
import { openSession, type SampleOption, type Session } from './session.ts';

const STOP_DEADLINE_MS = 20_000;

function closeOnSignal(close: () => Promise<void>): void {
  closeWithGrace({ delay: STOP_DEADLINE_MS }, async ({ err }) => {
    if (err) console.error(err.stack);
    await close();
  });
}

async function startApi(session: Session): Promise<string> {
  const { createApi } = await import('../api/api.ts');
  const { settings, backend, log } = session;
  const app = await createApi(settings, backend, log);
  const origin = await startListening(app, { ...settings, setting: 'PORT' });
  session.onClose(() => app.close());
  return getApiUrl({ ...settings, port: Number(new URL(origin).port || 80) });
}

export async function runStart({ sample: directory }: SampleOption): Promise<void> {
  const session = await openSession({ role: 'start', sample: directory, needs: { prismic: true } });
  const { sample, backend } = session;
  await startSessionWorker(session);
  const apiUrl = await startApi(session);
  closeOnSignal(() => session.close());
  await rememberSandbox(session);
  // The worker rebuilds an index of an older format, which reads everything too.
  if ((await getLiveIndex(backend.store)).format === FORMAT_VERSION)
    await enqueueRun(backend.queue, { name: 'reindex', payload: {} });

  if (sample) sample.api.url = apiUrl;
  printUrls(apiUrl, sample?.url, sample !== undefined && directory === undefined);
  printSecrets(session.settings.madeUpSecrets);
}

export async function runApi({ sample }: SampleOption): Promise<void> {
  const session = await openSession({ role: 'api', sample, needs: { cluster: true } });
  const { backend, log } = session;
  // It starts regardless: reads need no Redis, and readiness shows when the store is back.
  await Promise.all(
    [backend.queue.check(), getLiveIndex(backend.store)].map((check) =>
      check.catch((error) => log.warn(formatError(error))),
    ),
  );
  const url = await startApi(session);
  closeOnSignal(() => session.close());
  log.info(`The API is listening at ${url}`);
}

export async function runWorker({ sample }: SampleOption): Promise<void> {
  const session = await openSession({
    role: 'worker',
    sample,
    needs: { cluster: true, prismic: true },
  });
  await startSessionWorker(session);
  closeOnSignal(() => session.close());
  await rememberSandbox(session);
  session.log.info('The worker is waiting for jobs.');
}

export async function runSandbox({ sample, port }: SampleOption & { port: number }): Promise<void> {
  const { startSandbox, sandboxSettings } = await import('../sandbox/sandbox.ts');
  const settings = readSettings(process.env, WELLCOME);
  const { adminToken = randomUUID(), prismicWebhookSecret = randomUUID() } = settings;
  const running = await startSandbox({
    port,
    content: sample === undefined ? undefined : await readSampleDirectory(sample),
    api: { url: getApiUrl(settings), adminToken, prismicWebhookSecret },
  });
  closeOnSignal(() => running.close());

  console.log(`Demo site: ${running.url}/ (it calls the API at ${getApiUrl(settings)})`);
  console.log('To index this sandbox and take its webhooks, set:');
  // Only a credential made up just now may be printed.
  const exports = {
    ...sandboxSettings(running.url),
    ADMIN_TOKEN: settings.adminToken ? '$ADMIN_TOKEN' : adminToken,
    PRISMIC_WEBHOOK_SECRET: settings.prismicWebhookSecret
      ? '$PRISMIC_WEBHOOK_SECRET'
      : prismicWebhookSecret,
  };
  for (const [name, value] of Object.entries(exports)) {
    console.log(`  export ${name}=${value}`);
  }
}
