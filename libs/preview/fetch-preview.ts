import { Type, type Static, type TSchema } from 'typebox';
import type { Addressable } from '../addressables/addressable.ts';
import { isIdForType, getPrismicId, type AddressableId } from '../addressables/keys.ts';
import { listWorkIds } from '../addressables/page-links.ts';
import { addPreviews } from '../addressables/previews.ts';
import { buildRecords, readInputs, type FetchLinked } from '../content/build-records.ts';
import { LinkProblem, toLinkProblems } from '../reports/link-problems.ts';
import type { CheckWorks } from './check-works.ts';
import type { Site } from '../config/site.ts';

const LinkProblems = Type.Object({
  linkProblems: Type.Array(LinkProblem, { description: 'In page order.' }),
});

// Generators would treat an extension of the discriminated schema as a member with type "Preview".
export const createPreviewSchema = ({ addressableSchemas }: Site): TSchema =>
  Type.Intersect([Type.Unsafe({ oneOf: addressableSchemas.members }), LinkProblems], {
    title: 'Preview',
    description: 'An Addressable as it is in a preview session.',
  });
export type Preview = Addressable & Static<typeof LinkProblems>;

export interface PreviewDeps {
  /** Reads under the session's ref. */
  fetchDocument: FetchLinked;
  checkWorks: CheckWorks;
  site: Site;
}

/** What publishing would index, by the same code. Undefined if the session has no such page. */
export async function fetchPreview(
  { fetchDocument, checkWorks, site }: PreviewDeps,
  id: AddressableId,
): Promise<Preview | undefined> {
  const draft = await fetchDocument(getPrismicId(id.key));
  const type = draft && site.contentTypes.get(draft.type);
  if (!draft || !type || !isIdForType(id, draft.type, type)) return undefined;

  // A record needs this date, which a document that was never published lacks.
  const document = { ...draft, last_publication_date: new Date().toISOString() };
  const records = buildRecords(await readInputs(document, fetchDocument, site), site);
  const record = records.find(({ query }) => query.key === id.key);
  if (!record) return undefined;

  const { links } = record.source;
  const { chains, failing } = await checkWorks(listWorkIds(links));
  return {
    ...addPreviews(record, chains, []).display,
    linkProblems: toLinkProblems(links, chains, failing, site.workLinks),
  };
}
