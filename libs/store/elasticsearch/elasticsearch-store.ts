import type { estypes } from '@elastic/elasticsearch';
import { ForeignIndexError, type IndexInfo, type IndexLabel, type Store } from '../store.ts';
import {
  createClient,
  READ_TIMEOUT_MS,
  toBlockError,
  type ElasticsearchSettings,
} from './client.ts';
import { createIndex } from './create-index.ts';
import { createDisplayReads } from './displays.ts';
import { createPagesDefinition, STATE, type Definition } from './mappings.ts';
import { createSearchSender } from './search.ts';
import {
  createFailureTable,
  createPageIndex,
  createTable,
  createWorkTable,
  NOT_DELETED,
} from './tables.ts';
import { createWordReads } from './word-reads.ts';
import { createListMappings } from './list-mappings.ts';
import type { Site } from '../../config/site.ts';

/** Kept in each index's mapping, where it marks the index as ours. */
interface Mark extends IndexLabel {
  createdBy: 'content-api';
  deployment: string;
}

/**
 * `alias` points at the live index, `{alias}-pages-N`, which is written through
 * `{alias}-pages-N-write`. Work answers and notes are behind `{alias}-state`.
 */
export function createElasticsearchStore(
  settings: ElasticsearchSettings,
  alias: string,
  contents: Site['contents'] = [],
): Store {
  const pagesDefinition = createPagesDefinition(createListMappings(contents));
  let mappedIndexName: string | undefined;
  const client = createClient(settings);
  const search = createSearchSender(client, alias);
  const stateAlias = `${alias}-state`;
  const writeAliasOf = (name: string) => `${name}-write`;
  // Filtered, so that whoever queries the alias by hand sees no tombstones.
  const liveAlias = { filter: NOT_DELETED };

  async function survey(): Promise<{ pages: IndexInfo[]; hasState: boolean }> {
    const found = await client.indices.get(
      {
        index: [alias, stateAlias, `${alias}-pages-*`],
        ignore_unavailable: true,
        filter_path: '*.aliases,*.mappings._meta,*.settings.index.uuid',
      },
      { requestTimeout: READ_TIMEOUT_MS },
    );
    const pages: IndexInfo[] = [];
    let hasState = false;
    for (const [name, { aliases = {}, mappings }] of Object.entries(found)) {
      const mark = mappings?._meta as Mark | undefined;
      if (mark?.createdBy !== 'content-api' || mark.deployment !== alias) {
        const taken = [alias, stateAlias].find((ours) => ours === name || ours in aliases);
        if (taken) throw new ForeignIndexError(taken);
      } else if (stateAlias in aliases) {
        hasState = true;
      } else {
        const { format, repository } = mark;
        pages.push({ name, format, repository, isLive: alias in aliases });
      }
    }
    return { pages, hasState };
  }

  async function create(
    index: string,
    { settings, mappings }: Definition,
    label: IndexLabel,
    aliases: Record<string, estypes.IndicesAlias>,
  ): Promise<void> {
    const _meta: Mark = { createdBy: 'content-api', deployment: alias, ...label };
    await createIndex(client, { index, settings, mappings: { ...mappings, _meta }, aliases });
  }

  async function promote(name: string): Promise<void> {
    const { pages } = await survey();
    if (!pages.some((index) => index.name === name)) throw new ForeignIndexError(name);
    const old = pages.filter((index) => index.isLive && index.name !== name);
    await client.indices.updateAliases({
      actions: [
        ...old.map((index) => ({ remove: { index: index.name, alias } })),
        { add: { index: name, alias, ...liveAlias } },
      ],
    });
  }

  return {
    async prepare(label) {
      const { pages, hasState } = await survey();
      const hasLive = pages.some(({ isLive }) => isLive);
      const first = `${alias}-pages-0`;
      const createLive = async () => {
        await create(first, pagesDefinition, label, { [writeAliasOf(first)]: {} });
        await promote(first);
      };
      await Promise.all([
        hasState || create(`${stateAlias}-0`, STATE, label, { [stateAlias]: {} }),
        hasLive || createLive(),
      ]);
      // The state index outlives every rebuild, so it gets a new format's fields in place.
      if (pages.some(({ isLive, format }) => isLive && format < label.format))
        await client.indices.putMapping({
          index: stateAlias,
          properties: STATE.mappings?.properties,
        });
      // A configuration may have added fields to a collection since the live index was created.
      const live = pages.find(
        (index) =>
          index.isLive && index.format === label.format && index.repository === label.repository,
      );
      if (live && live.name !== mappedIndexName) {
        await client.indices.putMapping({
          index: live.name,
          properties: pagesDefinition.mappings?.properties,
        });
        mappedIndexName = live.name;
      }
      return !hasLive;
    },
    indexes: async () => (await survey()).pages,
    index: (name) => createPageIndex(client, writeAliasOf(name)),
    promote,

    async createIndex(label) {
      const name = `${alias}-pages-${Date.now()}`;
      await create(name, pagesDefinition, label, { [writeAliasOf(name)]: {} });
      return name;
    },

    async dropIndex(name) {
      const { pages } = await survey();
      if (pages.some((index) => index.name === name && !index.isLive)) {
        await client.indices.delete({ index: name, ignore_unavailable: true });
      }
    },

    works: createWorkTable(client, stateAlias),
    failures: createFailureTable(client, stateAlias),
    notes: createTable(client, stateAlias, { prefix: 'note:' }),

    ...createDisplayReads(client, alias, search),
    ...createWordReads(search),

    async count() {
      const [pages, works] = await Promise.all([
        client.count({ index: alias }),
        client.count({ index: stateAlias, query: { exists: { field: 'checkedAt' } } }),
      ]);
      return { addressables: pages.count, works: works.count };
    },

    async check() {
      const found = await client.indices.getSettings(
        { index: [alias, stateAlias], name: 'index.blocks.*', ignore_unavailable: true },
        { requestTimeout: READ_TIMEOUT_MS },
      );
      for (const [name, { settings }] of Object.entries(found)) {
        const blocks = Object.entries(settings?.index?.blocks ?? {});
        const [block] = blocks.find(([, isSet]) => isSet === 'true') ?? [];
        if (block) throw toBlockError(name, block);
      }
    },
    close: () => client.close(),
  };
}
