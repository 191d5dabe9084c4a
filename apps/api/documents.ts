import { attempt, isPlainObject, memoize } from 'es-toolkit';
import { batchCalls } from '../../libs/batch.ts';
import type { Collection } from '../../libs/collections/collection.ts';
import type { Displayed, Store } from '../../libs/store/store.ts';
import { toPublicBody, type PublicBody } from './public-response.ts';

/** One record's serialized display in one collection. Lists and reads by id both send these bytes. */
export interface Document extends PublicBody {
  prismicType: string;
}

/** A damaged display is treated as missing, since it would corrupt every list that included it. */
function toDocument(display: Displayed | undefined): Document | null {
  if (!display || !isPlainObject(attempt((): unknown => JSON.parse(display.json))[1])) return null;
  return { ...toPublicBody(display.json), prismicType: display.prismicType };
}

/** Returns a loader that batches concurrent reads. It gives null for a key with no display. */
export function createDocumentLoader(
  store: Store,
  assertReadable: () => Promise<void>,
): (collection: Collection, key: string) => Promise<Document | null> {
  const getLoader = memoize(({ name }: Collection) =>
    batchCalls({ maxSize: 100, windowMs: 0 }, async (keys: string[]) => {
      await assertReadable();
      return (await store.getDisplays(keys, name)).map(toDocument);
    }),
  );
  return (collection, key) => getLoader(collection)(key);
}

const completions = new WeakMap<Document, { now: number; document: Document }>();

/** Adds the fields that `collection` computes from the time `now`. */
export function completeDocument(collection: Collection, stored: Document, now: number): Document {
  if (!collection.complete) return stored;
  const previous = completions.get(stored);
  if (previous?.now === now) return previous.document;
  const display = collection.complete(JSON.parse(String(stored.bytes)) as object, now);
  const document = { ...stored, ...toPublicBody(JSON.stringify(display)) };
  completions.set(stored, { now, document });
  return document;
}
