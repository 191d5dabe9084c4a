import { readSettings } from '../../libs/config/settings.ts';
import { PortInUseError } from '../../libs/http/listen.ts';
import { readMetadata, updateMetadata } from '../../libs/indexing/metadata.ts';
import { readSampleDirectory } from '../sandbox/sample-directory.ts';
import type { Session } from './session.ts';
import { WELLCOME } from '../../libs/presets/wellcome/index.ts';

/** Starts a worker in this process, with a sandbox if the sources are the sample content. */
export async function startSessionWorker(
  session: Session,
  { withSchedules = true } = {},
): Promise<void> {
  const { startWorker } = await import('../worker/worker.ts');
  const { settings, backend, log, sample } = session;
  if (sample) await pointAtSandbox(session, sample, { mayBorrow: !withSchedules });
  const worker = await startWorker(settings, backend, log, { withSchedules });
  session.onClose(() => worker.stop());
}

/** Call it once nothing can fail: a second `start` that exits must not displace the first. */
export async function rememberSandbox({ backend, sample }: Session): Promise<void> {
  if (!sample?.url) return;
  const port = Number(new URL(sample.url).port);
  await updateMetadata(backend.store, 'sandbox', () => ({ port }));
}

/**
 * A server puts the demo on the port after the API's, if that is free. A command keeps to the last
 * port, which the sample's image URLs hold, and uses the sandbox of a `start` that is running there.
 */
async function pointAtSandbox(
  session: Session,
  sample: NonNullable<Session['sample']>,
  { mayBorrow }: { mayBorrow: boolean },
): Promise<void> {
  const { settings, backend } = session;
  const { startSandbox, sandboxSettings } = await import('../sandbox/sandbox.ts');
  const content =
    sample.directory === undefined ? undefined : await readSampleDirectory(sample.directory);
  const lastPort = (await readMetadata(backend.store, 'sandbox').catch(() => undefined))?.port;
  const usualPort = settings.port > 0 && settings.port < 65_535 ? settings.port + 1 : undefined;
  const port = mayBorrow ? (lastPort ?? usualPort) : (usualPort ?? lastPort);

  async function startOn(port: number | undefined): Promise<string> {
    const sandbox = await startSandbox({ port, content, api: sample.api });
    session.onClose(() => sandbox.close());
    return sandbox.url;
  }
  sample.url = await startOn(port).catch(async (error) => {
    if (!(error instanceof PortInUseError)) throw error;
    const isRunning =
      mayBorrow && port === lastPort && (await backend.queue.listWorkers()).length > 0;
    return isRunning ? `http://127.0.0.1:${port}` : startOn(0);
  });

  const { prismic, catalogueUrl } = readSettings(sandboxSettings(sample.url), WELLCOME);
  // The sandbox imitates the preset's catalogue only, so another adapter keeps its own URL.
  const usesPreset = settings.site.catalogue === WELLCOME.catalogue;
  Object.assign(settings, { prismic }, usesPreset && { catalogueUrl });
}
