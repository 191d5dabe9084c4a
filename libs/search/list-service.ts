import type { Collection, ListParams } from '../collections/collection.ts';
import type { Settings } from '../config/settings.ts';
import type { Store } from '../store/store.ts';
import { getScope, planList } from './plan-list.ts';
import { runList, type ListPage } from './run-list.ts';
import { runSearch, type SearchNotes } from './run-search.ts';
import type { Search } from './search.ts';
import { VocabularyCache, type VocabularyCacheOptions } from './vocabulary-cache.ts';

export interface ListService {
  /** Plans, searches and counts facets for validated `params` at the time `now`. */
  getPage(collection: Collection, params: ListParams, now: number): Promise<ListPage & SearchNotes>;
  /** Loads what the first requests would otherwise wait for. */
  warmUp(): Promise<void>;
  /** The caller passes invalidations on to it. */
  vocabulary: VocabularyCache;
}

export function createListService(
  store: Store,
  { unlistedTypes, searchMatch, site }: Settings,
  listeners: Pick<VocabularyCacheOptions, 'onReplaced' | 'onError'>,
): ListService {
  const vocabularyScope = getScope(site.collections[0], unlistedTypes);
  const vocabulary = new VocabularyCache({ store, scope: vocabularyScope, ...listeners });

  const getPage: ListService['getPage'] = (collection, params, now) => {
    const plan = planList(collection, params, { now, unlistedTypes });
    const read = (search?: Search) => runList(store, plan, search);
    if (!params.query) return read();
    return runSearch(params.query, {
      store,
      scope: plan.scope,
      vocabulary,
      vocabularyScope,
      match: params.match ?? searchMatch,
      isRanked: plan.query.isRanked,
      isFiltered: plan.isFiltered,
      read,
    });
  };

  async function warmUp(): Promise<void> {
    for (const collection of site.collections)
      await getPage(collection, { pageSize: 1 }, Date.now());
    if (searchMatch === 'auto') await vocabulary.refresh();
  }

  return { getPage, warmUp, vocabulary };
}
