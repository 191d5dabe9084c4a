import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';

/** Requests in each window. */
export const PREVIEW_LIMITS = { unverifiedPerClient: 20, perSession: 100 };

const MAX_KEYS = 10_000;

/** Anyone can invent refs, so those that Prismic has not yet accepted count against their client. */
export interface PreviewRateLimiter {
  /** Counts a request. Returns 0 if it is allowed, or else the seconds to wait. */
  consume(ref: string, clientAddress: string): number;
  /** Records whether Prismic accepted `ref`. */
  setVerified(ref: string, isVerified: boolean): void;
}

export function createPreviewRateLimiter(windowMs: number): PreviewRateLimiter {
  const verifiedSessions = new LRUCache<string, true>({ max: MAX_KEYS });
  const counts = new LRUCache<string, number>({ max: MAX_KEYS, ttl: windowMs, noUpdateTTL: true });
  // A ref is a secret, so only its hash is kept. Its query string is not part of the session.
  const toSessionKey = (ref: string) => hash('sha256', ref.replace(/[?#].*/s, ''));

  return {
    consume(ref, clientAddress) {
      const session = toSessionKey(ref);
      const [key, limit] = verifiedSessions.get(session)
        ? [session, PREVIEW_LIMITS.perSession]
        : [clientAddress, PREVIEW_LIMITS.unverifiedPerClient];
      const count = counts.get(key) ?? 0;
      if (count >= limit) return Math.max(1, Math.ceil(counts.getRemainingTTL(key) / 1000));
      counts.set(key, count + 1);
      return 0;
    },
    setVerified(ref, isVerified) {
      if (isVerified) verifiedSessions.set(toSessionKey(ref), true);
      else verifiedSessions.delete(toSessionKey(ref));
    },
  };
}
