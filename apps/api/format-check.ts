import { retryRead } from '../../libs/store/retry-read.ts';
import { getLiveIndex, type Store } from '../../libs/store/store.ts';
import { HttpError } from './errors.ts';

const MIN_READABLE_FORMAT = 2;

/** Returns a function that throws a 503 while the live index is too old to read. */
export function createFormatCheck(store: Store): () => Promise<void> {
  let isReadable = false;
  return async () => {
    isReadable ||= (await retryRead(() => getLiveIndex(store))).format >= MIN_READABLE_FORMAT;
    if (!isReadable)
      throw new HttpError(
        503,
        'A worker must rebuild the index in a new format. Try again shortly.',
      );
  };
}
