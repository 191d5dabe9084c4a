import { once } from 'node:events';
import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { PermanentError } from '../../errors.ts';
import { toCertificateError } from '../../http/certificate-error.ts';
import { QueueError } from '../queue.ts';

/** A webhook must be refused within 2 s. */
const COMMAND_TIMEOUT_MS = 1500;
const PING_INTERVAL_MS = 1000;

export interface Connection {
  redis: Redis;
  close(): void;
}

function openConnection(url: string, options: RedisOptions): Connection {
  const { protocol, hostname } = new URL(url);
  const needsServerName = protocol === 'rediss:' && !isIP(hostname.replace(/^\[|\]$/g, ''));
  let isClosed = false;
  const redis = new Redis(url, {
    ...options,
    // ioredis sends no TLS server name by default.
    ...(needsServerName && { tls: { servername: hostname } }),
    // BullMQ duplicates connections, and one closed while reconnecting would retry without limit.
    retryStrategy: (attempt) => (isClosed ? null : Math.min(attempt * 100, 1000)),
    // After a failover the old primary may stay connected, as a replica.
    reconnectOnError: ({ message }) => /READONLY|UNBLOCKED/.test(message),
  });
  // ioredis reconnects by itself, and each command reports its own failure.
  redis.on('error', () => {});
  return {
    redis,
    close() {
      isClosed = true;
      redis.disconnect();
    },
  };
}

/** Commands wait until Redis is reachable. BullMQ's workers block for at most 1 s. */
export function openWorkerConnection(url: string): Connection {
  return openConnection(url, { maxRetriesPerRequest: null, socketTimeout: 5000 });
}

/** Commands fail immediately while Redis is unreachable. `ping` detects a dead connection early. */
export function openFailFastConnection(
  url: string,
  ping: (redis: Redis) => Promise<unknown>,
): Connection {
  const connection = openConnection(url, {
    maxRetriesPerRequest: 0,
    enableOfflineQueue: false,
    autoResubscribe: false,
    commandTimeout: COMMAND_TIMEOUT_MS,
    socketTimeout: 2 * PING_INTERVAL_MS,
  });
  const { redis } = connection;
  const timer = setInterval(() => void ping(redis).catch(() => {}), PING_INTERVAL_MS);
  return {
    redis,
    close() {
      clearInterval(timer);
      redis.removeAllListeners('close');
      connection.close();
    },
  };
}

/** `channel` is the invalidation channel, which a new Redis user has no permission to use. */
export async function checkConnection(redis: Redis, channel: string): Promise<void> {
  const info = await callRedis(async () => {
    if (redis.status !== 'ready') await once(redis, 'ready', { signal: AbortSignal.timeout(3000) });
    return redis.info();
  });
  if (info.includes('cluster_enabled:1')) {
    throw new PermanentError('REDIS_URL names a Redis Cluster, which content-api cannot use.', {
      code: 'QUEUE_IS_CLUSTER',
      remediation: 'Use a server with cluster mode off.',
    });
  }
  await callRedis(() => redis.publish(channel, JSON.stringify({ keys: [] })));
}

/** Omits the client's error, which holds the command's arguments. */
export function toQueueError(error: unknown): QueueError {
  const { name, message } = error as Error;
  if (name === 'ReplyError') {
    return new QueueError(`Redis refused a command: ${message}`, {
      code: 'QUEUE_COMMAND_REJECTED',
      remediation: message.startsWith('NOPERM')
        ? 'Give the user in REDIS_URL the ACL rules ~INDEX_NAME:* &INDEX_NAME:* +@all -@dangerous +info.'
        : 'Check REDIS_URL and the server.',
    });
  }
  const certificateError = toCertificateError('Redis', error);
  return new QueueError(certificateError?.message ?? 'Redis does not answer.', {
    code: certificateError?.code ?? 'QUEUE_UNREACHABLE',
    remediation: certificateError?.remediation ?? 'Start it, or check REDIS_URL.',
  });
}

export async function callRedis<Value>(call: () => Promise<Value>): Promise<Value> {
  try {
    return await call();
  } catch (error) {
    throw toQueueError(error);
  }
}
