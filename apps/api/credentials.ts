import { hash, timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { HttpError } from './errors.ts';

/** With no secret set, nothing matches. Comparing digests hides the secret's length too. */
export function assertSecret(
  given: unknown,
  secret: string | undefined,
  description: string,
): void {
  const digest = (text: string) => hash('sha256', text, 'buffer');
  if (secret && typeof given === 'string' && timingSafeEqual(digest(given), digest(secret))) return;
  throw new HttpError(401, description);
}

export function getBearerToken({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S.*)/i.exec(headers.authorization ?? '')?.[1];
}

export function getBasicPassword({ headers }: FastifyRequest): string | undefined {
  const encoded = /^Basic +(\S.*)/i.exec(headers.authorization ?? '')?.[1] ?? '';
  return /:(.*)$/s.exec(Buffer.from(encoded, 'base64').toString())?.[1];
}
