import { filterAsync } from 'es-toolkit';
import { listKeys, getPrismicId } from '../addressables/keys.ts';
import { isPage, type Summary } from '../addressables/record.ts';
import { DAY_MS } from '../clock.ts';
import { PermanentError } from '../errors.ts';
import type { Loss, LossKind, Store } from '../store/store.ts';
import type { IndexClient } from './indexes.ts';
import { findPreviewId } from './losses.ts';
import { readMetadata, updateMetadata, type LossLedger } from './metadata.ts';
import type { WorkCache } from './work-cache.ts';

export const LOSS_KINDS: LossKind[] = ['documents', 'Works'];
const MAX_LOSS_RATIO = 0.2;

interface Dependencies {
  store: Store;
  live: IndexClient;
  workCache: WorkCache;
}

export class DeletionThresholdError extends PermanentError {
  static override defaultCode = 'DELETION_THRESHOLD_EXCEEDED';
}

export function exceedsThreshold(lostCount: number, totalCount: number): boolean {
  return (
    (totalCount >= 50 && lostCount > totalCount * MAX_LOSS_RATIO) ||
    (totalCount >= 5 && lostCount === totalCount)
  );
}

/**
 * Adds `losses`, all of one `kind`, to the ledger. Throws DeletionThresholdError instead if they
 * exceed the threshold, together with the last day's losses that have not been restored.
 */
export async function approveLosses(
  dependencies: Dependencies,
  kind: LossKind,
  losses: Loss[],
): Promise<void> {
  await updateMetadata(dependencies.store, `lost:${kind}`, async (ledger) => {
    const earlier = await filterAsync(
      filterRecent(ledger),
      async (loss) => !(await isRestored(dependencies, kind, loss)),
    );
    const lost = [...earlier, ...losses.map((loss) => ({ ...loss, at: Date.now() }))];
    const lostIds = new Set(lost.map(({ id }) => id));
    const totalCount = await countItems(dependencies.live, kind, lostIds);
    if (!exceedsThreshold(lostIds.size, totalCount)) return { lost };

    const earlierCount = lostIds.size - new Set(losses.map(({ id }) => id)).size;
    const hasUnrecognizedLinks = losses.some((loss) => loss.documentId && !loss.isUnexplained);
    throw new DeletionThresholdError(
      `Deletion threshold exceeded: ${lostIds.size} of ${totalCount} ${kind} ` +
        `(${Math.round((100 * lostIds.size) / totalCount)}%, limit ${MAX_LOSS_RATIO * 100}%)` +
        (earlierCount > 0
          ? `, including ${earlierCount} lost in the last day. No more were`
          : '. None were') +
        ' removed.',
      {
        remediation:
          (hasUnrecognizedLinks
            ? 'Their links are still in Prismic, so check WORK_LINK_HOSTS and the configuration. '
            : '') + 'If the loss is intended, run `content-api reindex --allow-deletes`.',
      },
    );
  });
}

/** Used by `--allow-deletes`: what an operator has confirmed does not count against later losses. */
export async function resetLedger(store: Store, kind: LossKind): Promise<void> {
  await updateMetadata(store, `lost:${kind}`, () => ({ lost: [] }));
}

/** Returns true once for each `token`, even if Redis delivers its job again. */
export async function consumeOverride(store: Store, token: string): Promise<boolean> {
  const key = `deletionOverride:${token}`;
  const [result] = await store.notes.put([{ key, value: { at: Date.now() }, version: undefined }]);
  if (result instanceof Error) throw result;
  return result !== 'conflict';
}

/** Lists the documents that lost content with no new date, whose recovery no date will show either. */
export async function listUnexplainedLosses(store: Store): Promise<string[]> {
  const ledgers = await Promise.all(LOSS_KINDS.map((kind) => readMetadata(store, `lost:${kind}`)));
  return ledgers
    .flatMap(filterRecent)
    .flatMap(({ documentId, isUnexplained }) => (isUnexplained && documentId) || []);
}

function filterRecent(ledger: LossLedger | undefined): LossLedger['lost'] {
  return ledger?.lost.filter(({ at }) => at > Date.now() - DAY_MS) ?? [];
}

/** Reads by key, because searches and page previews lag behind a loss that was just applied. */
async function isRestored(
  { live, workCache }: Dependencies,
  kind: LossKind,
  { id, documentId }: Omit<Loss, 'kind'>,
): Promise<boolean> {
  if (kind === 'Works' && !documentId) {
    const [result] = (await workCache.readChains([id], 'low')).get(id) ?? [];
    return result?.state === 'found' && Boolean(result.work.title);
  }
  const stored = await Promise.all(
    listKeys(documentId ?? id).map((key) => live.table.low.get(key)),
  );
  return stored.some((record) => {
    const page = record?.value;
    if (!isPage(page)) return false;
    return kind === 'Works' ? findPreviewId(page, id) : !documentId || page.display.title;
  });
}

/** Counts the index's items plus `lostIds`, but stops once the loss is within the limit. */
async function countItems(
  live: IndexClient,
  kind: LossKind,
  lostIds: Set<string>,
): Promise<number> {
  const getIds = ({ key, display }: Summary) =>
    kind === 'documents' ? [getPrismicId(key)] : (display?.linkedWorks ?? []).map(({ id }) => id);
  const itemIds = new Set(lostIds);
  await live.refresh();
  for await (const pages of live.index.summaries()) {
    pages.flatMap(getIds).forEach((id) => itemIds.add(id));
    if (lostIds.size <= itemIds.size * MAX_LOSS_RATIO) break;
  }
  return itemIds.size;
}
