import { pino, type DestinationStream, type Logger } from 'pino';
import type { Settings } from '../config/settings.ts';

export type { Logger };

/** Striking out anything shorter would garble ordinary words. */
const MIN_SECRET_LENGTH = 6;

/** JSON lines on standard error, or readable lines when that is a terminal. */
export async function createLog(
  { logLevel, secrets }: Pick<Settings, 'logLevel' | 'secrets'>,
  destination?: DestinationStream,
): Promise<Logger> {
  if (!destination && process.stderr.isTTY) {
    const { build } = await import('pino-pretty');
    destination = build({ destination: 2, sync: true, singleLine: true, ignore: 'pid,hostname' });
  }
  // No message should hold a secret. This is for the one that does.
  const spellings = secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]);
  return pino(
    {
      level: logLevel,
      formatters: { level: (level) => ({ level }) },
      hooks: {
        streamWrite: (line) =>
          spellings.reduce((text, secret) => text.replaceAll(secret, '[secret]'), line),
      },
    },
    destination ?? pino.destination({ dest: 2, sync: true }),
  );
}
