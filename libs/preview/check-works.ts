import { setTimeout as sleep } from 'node:timers/promises';
import { readFailingWorks } from '../reports/links.ts';
import { createBatchedTable } from '../store/batched-table.ts';
import type { Store } from '../store/store.ts';
import {
  getFinalResult,
  followRedirects,
  isRemoved,
  readCachedChains,
  type RedirectChain,
  type RedirectChains,
} from '../works/redirect-chain.ts';
import type { Catalogue } from '../clients/catalogue.ts';

export interface CheckedWorks {
  chains: RedirectChains;
  /** Those for which the Catalogue's word is lacking. They have their stored answers, if any. */
  failing: ReadonlySet<string>;
}

export type CheckWorks = (ids: string[]) => Promise<CheckedWorks>;

/** Asks the Catalogue, with the care that indexing takes before it calls a Work gone. Stores nothing. */
export function createWorkChecker(
  catalogue: Catalogue,
  store: Store,
  timeoutMs: number,
): CheckWorks {
  const answers = createBatchedTable(store.works, { maxSize: 1000, windowMs: 0 });
  /** Previews share a look-up that is under way, so a slow Catalogue gathers no backlog. */
  const underWay = new Map<string, Promise<RedirectChain>>();

  async function fetchChain(id: string): Promise<RedirectChain> {
    const chain = await followRedirects(id, (hopId) => catalogue.lookUpWork(hopId, 'high'));
    if (isRemoved(getFinalResult(chain))) await catalogue.assertHealthy();
    return chain;
  }

  /** Empty if the Catalogue could not say. */
  function lookUp(id: string): Promise<RedirectChain> {
    const chain =
      underWay.get(id) ??
      fetchChain(id)
        .catch(() => [])
        .finally(() => underWay.delete(id));
    underWay.set(id, chain);
    return chain;
  }

  /** A preview can do without the store. */
  function readStored(ids: string[]): Promise<[RedirectChains, ReadonlySet<string>]> {
    return Promise.all([readCachedChains(answers, ids), readFailingWorks(store)]).catch(() => [
      new Map(),
      new Set(),
    ]);
  }

  return async (ids) => {
    const timeout = sleep<RedirectChain>(timeoutMs, [], { ref: false });
    const chains = new Map(
      await Promise.all(
        ids.map(async (id) => [id, await Promise.race([lookUp(id), timeout])] as const),
      ),
    );
    const failing = new Set<string>();
    const notFound = ids.filter((id) => getFinalResult(chains.get(id))?.state !== 'found');
    if (notFound.length === 0) return { chains, failing };

    const [stored, failingForWorkers] = await readStored(notFound);
    for (const id of notFound) {
      // The mass-deletion guard may be keeping this Work against the Catalogue's word.
      const isKept = failingForWorkers.has(id) && getFinalResult(stored.get(id))?.state === 'found';
      if (getFinalResult(chains.get(id)) && !isKept) continue;
      failing.add(id);
      chains.set(id, stored.get(id) ?? []);
    }
    return { chains, failing };
  };
}
