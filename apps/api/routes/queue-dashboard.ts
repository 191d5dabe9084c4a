import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { FastifyAdapter } from '@bull-board/fastify';
import type { Queue } from 'bullmq';
import type { FastifyInstance } from 'fastify';

/** A Fastify plugin that serves a read-only Bull Board under its prefix. */
export async function serveQueueDashboard(
  app: FastifyInstance,
  { queues }: { queues: Queue[] },
): Promise<void> {
  const serverAdapter = new FastifyAdapter();
  createBullBoard({
    queues: queues.map((queue) => new BullMQAdapter(queue, { readOnlyMode: true })),
    serverAdapter,
    options: {
      uiConfig: { boardTitle: 'Content API', miscLinks: [{ text: 'Status', url: '/admin' }] },
    },
  });
  // Bull Board's own handler would turn the parent's 401 and 405 into a 500.
  serverAdapter.setErrorHandler((error) => {
    throw error;
  });
  app.addHook('onSend', async (_request, reply) => {
    reply.header('cache-control', 'no-store');
    // Blocks the fonts that Bull Board would fetch from Google.
    reply.header('content-security-policy', "style-src 'self' 'unsafe-inline'");
  });
  await app.register(serverAdapter.registerPlugin());
}
