import { createRequire } from 'node:module';
import { OperationalError } from './errors.ts';

const { version, engines } = createRequire(import.meta.url)('content-api/package.json') as {
  version: string;
  engines: { node: string };
};

export const VERSION = version;

/** npm only warns about an older Node, and some builds of a recent one omit Temporal. */
export function assertNodeIsSupported(): void {
  const minMajorVersion = Number(engines.node.replace('>=', ''));
  if (parseInt(process.versions.node) < minMajorVersion)
    throw new OperationalError(
      `content-api needs Node ${minMajorVersion} or later, not ${process.versions.node}.`,
    );
  if (!('Temporal' in globalThis)) {
    throw new OperationalError(
      `content-api needs Temporal, which this build of Node ${process.versions.node} lacks.`,
      {
        code: 'TEMPORAL_MISSING',
        remediation: `Use a build from nodejs.org, or the node:${minMajorVersion}-slim image.`,
      },
    );
  }
}
