import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { onRequestHookHandler } from 'fastify';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '../../libs/limits.ts';
import { HttpError } from './errors.ts';

const pipelinedCounts = new WeakMap<Socket, number>();

/**
 * Starts a pipelined request only after the previous response has been sent. A connection then
 * holds one store read and one response at most, and closing it cancels its waiting requests.
 */
export const serializePipelinedRequests: onRequestHookHandler = ({ socket }, reply, done) => {
  // Node assigns the socket to a response when all earlier responses have finished.
  if (reply.raw.socket) return done();
  const count = pipelinedCounts.get(socket) ?? 0;
  if (count >= LIMITS.pipelinedRequests) {
    // Node stops reading from a connection that has buffered responses, which bounds these too.
    reply.header('connection', 'close');
    return done(new HttpError(429, `A connection may pipeline ${count} requests at most.`));
  }
  pipelinedCounts.set(socket, count + 1);
  reply.raw.once('socket', () => {
    pipelinedCounts.set(socket, (pipelinedCounts.get(socket) ?? 1) - 1);
    // Node flushes the response after this event, and would finish a sent response twice.
    setImmediate(done);
  });
};

/** One for the process, since the limit protects its memory. */
const unsentResponses = new LRUCache<ServerResponse, true>({
  maxSize: LIMITS.unsentBytes,
  dispose: (_value, response, reason) => reason === 'evict' && response.destroy(),
});

/** Disconnects the clients that have been reading longest, while over `LIMITS.unsentBytes` wait. */
export function trackUnsentBytes(response: ServerResponse): void {
  const size = response.socket?.writableLength;
  if (!size) return;
  unsentResponses.set(response, true, { size });
  response.once('close', () => unsentResponses.delete(response));
}
