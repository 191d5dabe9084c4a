import { isDeepStrictEqual } from 'node:util';
import { omit } from 'es-toolkit';

import { toWorksText } from '../search/searchable.ts';
import { getFinalResult, type RedirectChains } from '../works/redirect-chain.ts';
import type { LinkedWork } from '../works/linked-work.ts';
import { listWorkIds, type PageLink } from './page-links.ts';
import type { PageRecord, Summary } from './record.ts';

/** `shown` is what the page has now. It stands in for any Work that has no answer. */
function toPreviews(links: PageLink[], chains: RedirectChains, shown: LinkedWork[]) {
  const previews = new Map<string, LinkedWork>();
  const citedIds = new Set<string>();

  for (const id of listWorkIds(links)) {
    citedIds.add(id);
    const chain = chains.get(id) ?? [];
    for (const result of chain) if (result.state === 'merged') citedIds.add(result.into);

    const end = getFinalResult(chain);
    const work = end ? end.state === 'found' && end.work : shownFor(id, shown);
    if (!work) continue;
    citedIds.add(work.id);
    const preview = previews.get(work.id) ?? omit(work, ['redirectedFrom']);
    previews.set(work.id, preview);
    if (work.id !== id) ((preview as LinkedWork).redirectedFrom ??= []).push(id);
  }
  return { linkedWorks: [...previews.values()], citedIds: [...citedIds] };
}

function shownFor(id: string, shown: LinkedWork[]): LinkedWork | undefined {
  return shown.find((work) => work.id === id || work.redirectedFrom?.includes(id));
}

export function addPreviews(
  record: PageRecord,
  chains: RedirectChains,
  shown: LinkedWork[],
): PageRecord {
  const { linkedWorks, citedIds } = toPreviews(record.source.links, chains, shown);
  const previewed = new Set(linkedWorks.map(({ id }) => id));
  const hasOddLinks = record.source.links.some(({ id }) => !id || !previewed.has(id));
  return {
    ...record,
    display: { ...record.display, linkedWorks },
    query: { ...record.query, linkedWorks: citedIds, hasOddLinks, works: toWorksText(linkedWorks) },
  };
}

export function hasCurrentPreviews(page: Omit<Summary, 'key'>, chains: RedirectChains): boolean {
  const shown = page.display?.linkedWorks ?? [];
  return isDeepStrictEqual(toPreviews(page.source?.links ?? [], chains, shown), {
    linkedWorks: shown,
    citedIds: page.query?.linkedWorks,
  });
}
