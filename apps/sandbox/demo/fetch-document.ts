import { createClient, NotFoundError } from '@prismicio/client';
import { readInputs, type Inputs } from '../../../libs/content/build-records.ts';
import { PRISMIC_ID } from '../../../libs/prismic/document.ts';
import { DEFAULT_SITE } from '../site.ts';

const FETCH_LINKS = [...DEFAULT_SITE.linkedFields, 'exhibitions.title'];

/** Reads a page and its linked documents from Prismic's API, as the RFC has the website do. */
export async function fetchPageInputs(
  sandboxUrl: string,
  id: string,
  previewRef?: string,
): Promise<Inputs | 'unavailable' | undefined> {
  if (!PRISMIC_ID.test(id)) return undefined;
  // A client keeps its ref for five seconds, so a shared one would hide a publish.
  const client = createClient('sandbox', {
    documentAPIEndpoint: `${sandboxUrl}/api/v2`,
    fetch: (url) => fetch(url, { signal: AbortSignal.timeout(5000) }),
  });
  const fetchDocument = (documentId: string) =>
    client
      .getByID(documentId, { ref: previewRef, lang: '*', fetchLinks: FETCH_LINKS })
      .catch((error: unknown) => {
        if (error instanceof NotFoundError) return undefined;
        throw error;
      });
  try {
    const document = await fetchDocument(id);
    return document && (await readInputs(document, fetchDocument, DEFAULT_SITE));
  } catch {
    return 'unavailable';
  }
}
