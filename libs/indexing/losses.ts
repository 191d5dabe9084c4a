// Defines what counts as a loss. deletion-threshold.ts decides whether one may be applied.
import type { PageLink } from '../addressables/page-links.ts';
import type { PageRecord, Summary } from '../addressables/record.ts';
import type { Loss } from '../store/store.ts';
import type { WorkLookupResult } from '../works/redirect-chain.ts';
import type { DocumentSnapshot } from './documents.ts';

/** The id of the preview that `page` shows for a link to `workId`, which differs after a merge. */
export function findPreviewId(page: Pick<Summary, 'display'>, workId: string): string | undefined {
  return page.display?.linkedWorks?.find(
    ({ id, redirectedFrom }) => id === workId || redirectedFrom?.includes(workId),
  )?.id;
}

/** True if replacing `cached` with a different `result` removes, redirects or blanks a preview. */
export function isWorkLoss(cached: WorkLookupResult, result: WorkLookupResult): boolean {
  if (result.state !== 'found') return cached.state === 'found' || cached.state === 'merged';
  return cached.state === 'found' && Boolean(cached.work.title) && !result.work.title;
}

export interface PageLosses {
  losses: Loss[];
  /** The stored links whose previews would be lost, by record key. */
  lostLinks: Map<string, PageLink[]>;
}

/**
 * Finds what writing `snapshot` over `storedPages` would lose: the page, its title or previews.
 * What an editor removed, in a document with a newer publication date, is not a loss.
 */
export function findPageLosses(
  documentId: string,
  storedPages: PageRecord[],
  { records, document }: DocumentSnapshot,
): PageLosses {
  const lostLinks = new Map<string, PageLink[]>();
  if (records.length === 0) return { losses: [{ kind: 'documents', id: documentId }], lostLinks };

  const losses = new Map<string, Loss>();
  let json: string | undefined;
  const isInDocument = ({ url }: PageLink) =>
    (json ??= JSON.stringify(document?.data)).includes(JSON.stringify(url).slice(1, -1));

  for (const stored of storedPages) {
    const record = records.find(({ query }) => query.key === stored.query.key);
    if (!record) continue;
    const isRepublished = record.source.publishedAt > stored.source.publishedAt;
    if (!isRepublished && stored.display.title && !record.display.title)
      losses.set('title', { kind: 'documents', id: documentId, documentId, isUnexplained: true });

    const linkedIds = new Set(record.source.links.map(({ id }) => id));
    for (const link of stored.source.links) {
      const id = link.id && !linkedIds.has(link.id) && findPreviewId(stored, link.id);
      if (!id) continue;
      // A link that is still in the document was lost to a setting or a transform.
      const isUnexplained = !isInDocument(link);
      if (isUnexplained && isRepublished) continue;
      losses.set(id, { kind: 'Works', id, documentId, isUnexplained });
      lostLinks.getOrInsert(stored.query.key, []).push(link);
    }
  }
  return { losses: [...losses.values()], lostLinks };
}

export function isApproved(loss: Loss, approved: Loss[]): boolean {
  return approved.some(({ kind, id }) => kind === loss.kind && id === loss.id);
}
