import type { estypes } from '@elastic/elasticsearch';
import { range } from 'es-toolkit';
import { getSources, type FieldName } from '../../search/fields.ts';
import type { Probe, Scope, WordCounts, WordReads } from '../../search/search.ts';
import { RefusedError } from './client.ts';
import { toScopeFilters } from './list-request.ts';
import type { SendSearch } from './search.ts';
import { toSelectionQuery } from './text-query.ts';

type Aggregation = estypes.AggregationsAggregationContainer;

interface Aggregate {
  buckets: { key: string; doc_count: number }[];
  sum_other_doc_count?: number;
  words?: Aggregate;
}

const NO_HITS = { size: 0, track_total_hits: false };
/** Within the 65,535 buckets that a search server allows. */
const MAX_BUCKETS = 50_000;
/** The first load of a large index builds its field data. */
const COUNT_WORDS_TIMEOUT_MS = 60_000;
const MAX_SAMPLED_PAGES = 10_000;

/** For an index without field data, such as format 2. It analyses each page's text again. */
function toSampledWords(field: FieldName): Aggregation {
  const significant_text = {
    field: `query.${field}`,
    source_fields: getSources(field).map(([source]) => `query.${source}`),
    size: MAX_BUCKETS,
    // The defaults omit a word that is on one page, or on every page.
    min_doc_count: 1,
    percentage: {},
  };
  return { sampler: { shard_size: MAX_SAMPLED_PAGES }, aggs: { words: { significant_text } } };
}

export function createWordReads(search: SendSearch): WordReads {
  async function aggregateWords(scope: Scope, words: Aggregation): Promise<WordCounts> {
    const request = {
      ...NO_HITS,
      query: { bool: { filter: toScopeFilters(scope) } },
      aggs: { words },
    };
    const found = (await search(request, COUNT_WORDS_TIMEOUT_MS)).aggregations?.words as Aggregate;
    return {
      counts: (found.words ?? found).buckets.map(({ key, doc_count }) => [key, doc_count]),
      isComplete: found.sum_other_doc_count === 0,
    };
  }

  return {
    async probe(probes, superset) {
      const toFilter = (probe: Probe) => ({
        bool: { filter: [toSelectionQuery(probe), ...toScopeFilters(probe.scope)] },
      });
      const query = superset && toSelectionQuery({ match: superset, names: [] });
      const aggs = { probes: { filters: { filters: probes.map(toFilter) } } };
      const { aggregations } = await search({ ...NO_HITS, query, aggs });
      return (aggregations?.probes as Aggregate).buckets.map(({ doc_count }) => doc_count > 0);
    },

    async countWords(scope, field, limit) {
      const terms = { field: `query.${field}`, size: Math.min(limit, MAX_BUCKETS) };
      let whole: WordCounts;
      try {
        whole = await aggregateWords(scope, { terms });
      } catch (error) {
        if (!(error instanceof RefusedError)) throw error;
        return aggregateWords(scope, toSampledWords(field));
      }
      const num_partitions = Math.floor(limit / MAX_BUCKETS);
      if (whole.isComplete || num_partitions < 2) return whole;
      const parts: WordCounts[] = [];
      for (const partition of range(num_partitions))
        parts.push(
          await aggregateWords(scope, {
            terms: { ...terms, include: { partition, num_partitions } },
          }),
        );
      return {
        counts: parts.flatMap(({ counts }) => counts),
        isComplete: parts.every(({ isComplete }) => isComplete),
      };
    },
  };
}
