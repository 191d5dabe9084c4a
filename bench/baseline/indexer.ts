// One pass over all of Prismic for each index, a page of results after another, with one GET for
// each link of an Addressable and a streamed bulk write. Prints its time in seconds.
import { mapValues } from 'es-toolkit';
import { listWorkIds } from '../../libs/addressables/page-links.ts';
import type { PageRecord } from '../../libs/addressables/record.ts';
import { toRecords } from '../../libs/addressables/to-records.ts';
import { toLinkedWork, type CatalogueWork } from '../../libs/presets/wellcome/work.ts';
import { DEFAULT_SITE } from '../../apps/sandbox/site.ts';
import type { GraphAnswer } from './graph-query.ts';
import {
  client,
  COLLECTIONS,
  getIndexName,
  MAPPING,
  settings,
  type CollectionName,
} from './search-server.ts';

async function fetchPrismic<Body>(path: string): Promise<Body> {
  const response = await fetch(`${settings.prismic?.endpoint}${path}`);
  if (!response.ok) throw new Error(`Prismic answered ${response.status}.`);
  return (await response.json()) as Body;
}

async function fetchPreview(id: string) {
  const response = await fetch(
    `${settings.catalogueUrl}/works/${id}?include=contributors,production`,
  );
  const body = (await response.json()) as CatalogueWork;
  return response.ok ? [toLinkedWork(body)] : [];
}

async function toAddressable({ display, query, source }: PageRecord) {
  const ids = listWorkIds(source.links);
  const linkedWorks = (await Promise.all(ids.map(fetchPreview))).flat();
  return {
    display: { ...display, linkedWorks },
    query: {
      ...query,
      lists: undefined,
      linkedWorks: [...ids, ...linkedWorks.map(({ id }) => id)],
    },
  };
}

function toEntry(name: CollectionName, { displays, query: { lists, ...query } }: PageRecord) {
  const list = lists[name];
  return {
    display: JSON.parse(displays[name] ?? '') as object,
    query: { ...query, listed: list !== undefined },
    filter: list?.terms,
    aggregatable: mapValues(list?.buckets ?? {}, (buckets) =>
      buckets.map((bucket) => bucket.slice(bucket.indexOf('{'))),
    ),
    times: list?.spans.times,
  };
}

async function* readAll(name: CollectionName, ref: string) {
  const types: readonly string[] = DEFAULT_SITE.contents.find((content) => content.name === name)
    ?.prismicTypes ?? [...DEFAULT_SITE.contentTypes.keys()];
  for (let page = 1, last = 1; page <= last; page++) {
    const { results, linked, total_pages } = await fetchPrismic<GraphAnswer>(
      `/documents/search?ref=${ref}&graphQuery=${name}&pageSize=100&page=${page}`,
    );
    last = total_pages;
    const whole = new Map(linked.map((document) => [document.id, document]));
    const records = results
      .filter(({ type }) => types.includes(type))
      .flatMap((document) => toRecords(document, whole, settings.site));
    yield* name === 'addressables'
      ? await Promise.all(records.map(toAddressable))
      : records.map((record) => toEntry(name, record));
  }
}

for (const index of COLLECTIONS.map(getIndexName))
  if (!(await client.indices.exists({ index }))) await client.indices.create({ index, ...MAPPING });

const startedAt = performance.now();
const { refs } = await fetchPrismic<{ refs: [{ ref: string }] }>('');
for (const name of COLLECTIONS) {
  const index = getIndexName(name);
  const { failed } = await client.helpers.bulk<{ query: { key: string } }>({
    datasource: readAll(name, refs[0].ref),
    onDocument: ({ query }) => ({ index: { _index: index, _id: query.key } }),
  });
  if (failed > 0) throw new Error(`${failed} documents were not indexed in ${index}.`);
  await client.indices.refresh({ index });
}
console.log(
  JSON.stringify({
    seconds: (performance.now() - startedAt) / 1000,
    megabytes: process.resourceUsage().maxRSS / 1024,
  }),
);
await client.close();
