import { difference } from 'es-toolkit';
import { runDeletions } from './apply-deletions.ts';

import type { JobHandler } from './handler.ts';
import type { ItemResult } from './results.ts';
import { filterUncited } from './update-work.ts';

/** The parent of one `enrich-addressable` for each id in a command or a large webhook. */
export const reindexDocuments: JobHandler<'reindex-documents'> = async (
  _dependencies,
  { ids, ...event },
  run,
) => {
  await run.runChildren('documents', () =>
    ids.map((id) => ({ name: 'enrich-addressable', payload: { id, ...event } })),
  );
  return runDeletions(run);
};

/** The parent of one `update-work` for each id that a page references. */
export const refreshWorks: JobHandler<'refresh-works'> = async (
  dependencies,
  { ids, ...event },
  run,
) => {
  const uncitedIds = await run.runStep('uncited', () => filterUncited(dependencies, ids));
  await run.runChildren('works', () =>
    difference(ids, uncitedIds).map((id) => ({ name: 'update-work', payload: { id, ...event } })),
  );
  const uncited = uncitedIds.map((id): ItemResult => ({
    name: 'update-work',
    id,
    outcome: 'uncited',
  }));
  return [...(await runDeletions(run)), ...uncited];
};
