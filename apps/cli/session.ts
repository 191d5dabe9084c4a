import { hash, randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import { openBackend, type Backend } from '../../libs/backend.ts';
import { getApiUrl } from '../../libs/config/address.ts';
import { readSettings, type Needs, type Settings } from '../../libs/config/settings.ts';
import { OperationalError } from '../../libs/errors.ts';
import { createLog, type Logger } from '../../libs/telemetry/log.ts';
import type { ApiTarget } from '../sandbox/editor.ts';
import { loadConfig } from './load-config.ts';

export interface SampleOption {
  sample?: string;
}

/** What one command has open. */
export interface Session {
  settings: Settings;
  backend: Backend;
  log: Logger;
  /** Set while the sources are the sample content. */
  sample?: { directory?: string; api: ApiTarget; url?: string };
  /** Runs at `close`, before whatever was opened earlier. */
  onClose(step: () => Promise<unknown>): void;
  close(): Promise<void>;
}

export interface SessionOptions extends SampleOption {
  needs?: Needs;
  /** A `command` exits when it is done. */
  role: 'api' | 'worker' | 'start' | 'command';
}

export async function openSession(options: SessionOptions): Promise<Session> {
  const { sample: directory, needs, role } = options;
  // A command's output is its summary, so its log starts at errors.
  const environment = { ...(role === 'command' && { LOG_LEVEL: 'error' }), ...process.env };
  const { config, path } = await loadConfig();
  const settings = readSettings(environment, config, {
    ...needs,
    prismic: needs?.prismic && !directory,
    // The built-in sample suits the default configuration only.
    repository: path !== undefined && !directory && !process.env.REDIS_URL,
  });

  if (directory !== undefined && settings.cluster && role === 'command') {
    throw new OperationalError(
      'In cluster mode, only workers read the sources. Give --sample to `worker` or `start`.',
    );
  }

  let sample: Session['sample'];
  if (directory !== undefined || (!settings.cluster && !settings.prismic)) {
    const suffix = directory ? `-${hash('sha1', resolve(directory)).slice(0, 8)}` : '';
    settings.dataDir = join(settings.dataDir, `sample${suffix}`);
    // The demo site sends real webhooks, so it needs secrets.
    const madeUp: Settings['madeUpSecrets'] = (settings.madeUpSecrets = {});
    const adminToken = (settings.adminToken ??= madeUp.ADMIN_TOKEN = randomUUID());
    const prismicWebhookSecret =
      (settings.prismicWebhookSecret ??=
      madeUp.PRISMIC_WEBHOOK_SECRET =
        randomUUID());
    sample = { directory, api: { url: getApiUrl(settings), adminToken, prismicWebhookSecret } };
    console.error(
      directory
        ? `Using the sample content in ${directory}.`
        : 'Using the sample content, since PRISMIC_REPOSITORY is not set.',
    );
  }

  const log = await createLog(settings);
  const backend = await openBackend(settings, log);
  const steps: (() => Promise<unknown>)[] = [() => backend.close()];
  return {
    settings,
    backend,
    log,
    sample,
    onClose: (step) => steps.unshift(step),
    async close() {
      for (const step of steps) await step();
    },
  };
}
