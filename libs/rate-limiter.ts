export interface RateLimiter {
  /** Reserves the next time that is `intervalMs` after the last one. Returns the delay until then. */
  reserveRequest(intervalMs: number): Promise<number>;
}

export function createLocalRateLimiter(): RateLimiter {
  let nextAt = 0;
  return {
    async reserveRequest(intervalMs) {
      const now = performance.now();
      const reservedAt = Math.max(now, nextAt);
      nextAt = reservedAt + intervalMs;
      return reservedAt - now;
    },
  };
}
