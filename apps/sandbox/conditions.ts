import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance, FastifyReply } from 'fastify';

export type Fault =
  | { status: number; headers?: Record<string, string>; body?: string | object }
  | 'html'
  | 'half-body'
  | 'hang';

/** How one stand-in service behaves, and what it has been asked. */
export class Conditions {
  latencyMs: number | ((url: URL) => number) = 0;
  /** Called for each request; a returned fault replaces the answer. */
  fault?: (url: URL) => Fault | undefined;
  requests = 0;
  inFlight = 0;
  peakInFlight = 0;
}

export function applyConditions(app: FastifyInstance, conditions: Conditions): void {
  const urlOf = (path: string) => new URL(path, 'http://sandbox');

  app.addHook('onRequest', async (request, reply) => {
    conditions.requests++;
    conditions.peakInFlight = Math.max(conditions.peakInFlight, ++conditions.inFlight);
    reply.raw.once('close', () => conditions.inFlight--);
    const fault = conditions.fault?.(urlOf(request.url));
    if (fault) return sendFault(reply, fault);
  });

  // Delaying the finished answer lets content change while an older version is on its way.
  app.addHook('onSend', async (request) => {
    const { latencyMs } = conditions;
    const delayMs = typeof latencyMs === 'number' ? latencyMs : latencyMs(urlOf(request.url));
    if (delayMs > 0) await sleep(delayMs);
  });
}

function sendFault(reply: FastifyReply, fault: Fault): FastifyReply {
  if (fault === 'html') return reply.type('text/html').send('<h1>Back soon</h1>');
  if (fault === 'hang') return reply.hijack();
  if (fault === 'half-body') {
    reply.raw.writeHead(200, { 'content-type': 'application/json', 'content-length': 1000 });
    reply.raw.write('{"results":[', () => reply.raw.destroy());
    return reply.hijack();
  }
  return reply
    .code(fault.status)
    .headers(fault.headers ?? {})
    .send(fault.body ?? { message: 'A fault set in the sandbox.' });
}
