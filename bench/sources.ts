import { execaNode } from 'execa';
import getPort from 'get-port';
import type { ApiTarget } from '../apps/sandbox/editor.ts';
import { sandboxSettings } from '../apps/sandbox/sandbox.ts';
import type { Outline } from './workload.ts';

export interface SourcesStart {
  /** How many pages to generate, or the content to serve in their place. */
  size: number | 'sample' | { directory: string };
  seed: number;
  api: ApiTarget;
}

export type SourcesReady = Outline & { url: string; documents: number; megabytes: number };
type Latency = { prismicMs: number; workMs: number; listMs: number };
export type SourcesRequest = Latency & {
  /** Publishes a format with this id, and every event again with that format. */
  sharedFormatId?: string;
};
export type CallCounts = { prismic: number; catalogue: number; catalogueAtOnce: number };

const USUAL_LATENCY: Latency = { prismicMs: 200, workMs: 40, listMs: 120 };
/** For filling an index when that is not what is timed. */
export const NO_LATENCY: Latency = { prismicMs: 0, workMs: 0, listMs: 0 };

export interface Sources extends SourcesReady {
  /** Settings for the product. The sandbox sends its webhooks to this PORT. */
  env: Record<string, string>;
  /** Sets the latencies, and gives the calls made since the last reset. */
  reset(request?: SourcesRequest): Promise<CallCounts>;
  stop(): Promise<unknown>;
}

export async function startSources(size: SourcesStart['size'], seed: number): Promise<Sources> {
  const port = await getPort();
  const secret = 'bench-secret';
  const api = { url: `http://127.0.0.1:${port}`, adminToken: secret, prismicWebhookSecret: secret };
  const child = execaNode(
    new URL('sources-process.ts', import.meta.url),
    [JSON.stringify({ size, seed, api })],
    {
      nodeOptions: ['--max-old-space-size=8192'],
      stderr: 'inherit',
      ipc: true,
      reject: false,
    },
  );
  const ready = (await child.getOneMessage()) as SourcesReady;

  async function reset(request: SourcesRequest = USUAL_LATENCY): Promise<CallCounts> {
    const [counts] = await Promise.all([child.getOneMessage(), child.sendMessage(request)]);
    return counts as CallCounts;
  }
  await reset();
  return {
    ...ready,
    env: {
      ...sandboxSettings(ready.url),
      PORT: String(port),
      ADMIN_TOKEN: secret,
      PRISMIC_WEBHOOK_SECRET: secret,
    },
    reset,
    stop: () => (child.kill(), child),
  };
}
