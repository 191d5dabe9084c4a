import type { PageRecord } from '../addressables/record.ts';
import { listMissingIds, toRecords, type RecordRules } from '../addressables/to-records.ts';
import { PermanentError, toError } from '../errors.ts';
import type { PrismicDocument } from '../prismic/document.ts';
import type { WholeDocuments } from './linked-documents.ts';

/** Gives a document under the ref that is being read, or undefined if it is not published. */
export type FetchLinked = (id: string) => Promise<PrismicDocument | undefined>;

/** All of Prismic that a document's records are made from. */
export interface Inputs {
  document: PrismicDocument;
  whole: WholeDocuments;
}

export async function readInputs(
  document: PrismicDocument,
  fetchLinked: FetchLinked,
  rules: RecordRules,
): Promise<Inputs> {
  const whole = new Map<string, PrismicDocument | undefined>();
  for (let ids; (ids = listMissingIds(document, whole, rules)).length > 0;)
    await Promise.all(ids.map(async (id) => whole.set(id, await fetchLinked(id))));
  return { document, whole };
}

/** A document's records, as yet without previews. A type that is not indexed has none. */
export function buildRecords({ document, whole }: Inputs, rules: RecordRules): PageRecord[] {
  try {
    return toRecords(document, whole, rules);
  } catch (cause) {
    const { message } = toError(cause);
    throw new PermanentError(`The document ${document.id} cannot be indexed. ${message}`, {
      cause,
    });
  }
}
