// Express, with one search for each request.
import type { AddressInfo } from 'node:net';
import type { estypes } from '@elastic/elasticsearch';
import express from 'express';
import { parseAddressableId } from '../../libs/addressables/keys.ts';
import type { PageRecord } from '../../libs/addressables/record.ts';
import { toWords } from '../../libs/search/search-text.ts';
import { articlesRequest, eventsRequest, toAggregations, toPaging, type Params } from './lists.ts';
import { client, getIndexName } from './search-server.ts';

const FIELDS = Object.entries({
  title: 100,
  contributors: 10,
  description: 1,
  body: 1,
  type: 1,
}).flatMap(([name, boost]) => [`query.${name}^${boost}`, `query.${name}.*^${boost}`]);

async function search(request: estypes.SearchRequest) {
  const { hits, aggregations } = await client.search<PageRecord>({
    index: getIndexName('addressables'),
    _source: ['display'],
    ...request,
  });
  return {
    results: hits.hits.map((hit) => hit._source?.display),
    totalResults: (hits.total as estypes.SearchTotalHits).value,
    aggregations: aggregations && toAggregations(aggregations),
  };
}

function toTextClauses(query: string | undefined): estypes.QueryDslQueryContainer[] {
  if (!query) return [];
  // Its records come from the product's transform, so its queries need the same folding.
  const words = {
    query: toWords(query).join(' '),
    fields: FIELDS,
    type: 'cross_fields',
    minimum_should_match: '-25%',
  } as const;
  const exactName = { term: { 'query.names': { value: query, boost: 1000 } } };
  return [{ bool: { should: [{ multi_match: words }, exactName] } }];
}

/** Only Addressables store their links, so filtering another index by Work takes two searches. */
async function findLinkingIds(workId: string): Promise<string[]> {
  const filter = [{ term: { 'query.linkedWorks': workId } }, { term: { 'query.listed': true } }];
  const { results } = await search({ query: { bool: { filter } }, size: 10_000 });
  return results.flatMap((page) => page?.id ?? []);
}

const app = express();

app.get('/content/v0/management/healthcheck', (_request, response) => {
  response.json({ status: 'ok' });
});

for (const [route, name] of [
  ['all', 'addressables'],
  ['articles', 'articles'],
  ['events', 'events'],
] as const) {
  app.get(`/content/v0/${route}/:id`, async (request, response) => {
    const values = [parseAddressableId(request.params.id)?.key ?? request.params.id];
    const [page] = (await search({ index: getIndexName(name), query: { ids: { values } } }))
      .results;
    response.status(page ? 200 : 404).json(page);
  });
}

app.get('/content/v0/venues', async (request, response) => {
  const titles = (request.query as Params).title?.split(',');
  const query = titles && { terms: { 'filter.slug': titles } };
  const { results } = await search({ index: getIndexName('venues'), query });
  response.json({ type: 'ResultList', results });
});

app.get('/content/v0/all', async (request, response) => {
  const { query, linkedWork } = request.query as Params;
  const must = toTextClauses(query);
  if (linkedWork) must.push({ term: { 'query.linkedWorks': linkedWork } });
  const found = await search({
    query: { bool: { must, filter: { term: { 'query.listed': true } } } },
    sort: ['_score', { 'query.publicationTime': 'desc' }],
    ...toPaging(request.query as Params),
  });
  response.json({ type: 'ResultList', ...found });
});

for (const [name, toRequest] of [
  ['events', eventsRequest],
  ['articles', articlesRequest],
] as const) {
  app.get(`/content/v0/${name}`, async (request, response) => {
    const params = request.query as Params;
    const must = toTextClauses(params.query);
    if (params.linkedWork) must.push({ ids: { values: await findLinkingIds(params.linkedWork) } });
    const found = await search({ index: getIndexName(name), ...toRequest(params, must) });
    response.json({ type: 'ResultList', ...found });
  });
}

const server = app.listen(0, '127.0.0.1', () =>
  console.log(`listening at http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
