import type { FastifyInstance } from 'fastify';
import { OperationalError } from '../errors.ts';

export class PortInUseError extends OperationalError {}

/** Starts a server and returns its origin. `setting` is where the user chooses the port. */
export async function startListening(
  app: FastifyInstance,
  { host, port, setting }: { host: string; port: number; setting: string },
): Promise<string> {
  const { level } = app.log;
  try {
    // Each command says where it listens in its own words.
    app.log.level = 'silent';
    return await app.listen({ host, port });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (!code || code.startsWith('FST_')) throw cause;
    await app.close();
    throw code === 'EADDRINUSE'
      ? new PortInUseError(`Port ${port} is in use. Stop what is using it, or change ${setting}.`)
      : new OperationalError(
          `Cannot listen on ${host}:${port} (${code}). Check HOST and ${setting}.`,
        );
  } finally {
    app.log.level = level;
  }
}
