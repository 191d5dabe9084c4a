import { hash } from 'node:crypto';

/** Of a value's JSON. It is short, since a run keeps one for each page and Work. */
export const computeDigest = (value: unknown): string =>
  hash('sha1', JSON.stringify(value), 'buffer').toString('base64', 0, 12);
