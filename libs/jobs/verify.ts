import { planWrites, readRecords } from '../indexing/page-writer.ts';
import { collectChains, followRedirects } from '../works/redirect-chain.ts';
import type { JobHandler } from './handler.ts';
import { listAllDocuments, openCurrentIndex } from './reindex.ts';
import { toFailedResult, type ItemResult } from './results.ts';
import { getWorkIds } from './update-previews.ts';

/** Compares every document and Work with the index, and writes no record. */
export const verify: JobHandler<'verify'> = async (dependencies, _payload, run) => {
  const live = await openCurrentIndex(dependencies);
  await run.runChildren('documents', async (addChildren) => {
    await listAllDocuments(dependencies, live, (ids) =>
      addChildren(ids.map((id) => ({ name: 'verify-addressable', payload: { id } }))),
    );
    return [];
  });
  return run.getResults();
};

/** Returns the outcomes that `enrich-addressable` would have, without the Work cache or a write. */
export const verifyAddressable: JobHandler<'verify-addressable'> = async (
  { indexes, documents, catalogue },
  { id },
  { priority },
) => {
  const current = await readRecords(await indexes.openLive(priority), id, priority);
  const { records } = await documents.fetchSnapshot(id, priority);
  const results: ItemResult[] = [];
  const chains = await collectChains(getWorkIds(records), (workId) =>
    followRedirects(workId, (hopId) => catalogue.lookUpWork(hopId, priority)).catch((error) => {
      results.push(toFailedResult('update-work', workId, error));
      return [];
    }),
  );
  for (const { outcome } of planWrites(current, records, chains))
    results.push({ name: 'enrich', id, outcome });
  return results;
};
