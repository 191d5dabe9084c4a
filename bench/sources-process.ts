// The sandbox, in a process of its own so that its work is not counted as anyone else's.
import { sumBy } from 'es-toolkit';
import { getEachMessage, sendMessage } from 'execa';
import { documentLink, heading, prismicDocument } from '../apps/sandbox/sample/fields.ts';
import { startSandbox } from '../apps/sandbox/sandbox.ts';
import { toFields } from '../libs/prismic/document.ts';
import { answerGraphQueries } from './baseline/graph-query.ts';
import { fixtures } from './search-queries.ts';
import type { SourcesRequest, SourcesStart, CallCounts } from './sources.ts';
import { readTestCollection } from './test-collection.ts';
import { createWorkload } from './workload.ts';

const { size, seed, api } = JSON.parse(process.argv[2] ?? '') as SourcesStart;
const workload = typeof size === 'number' ? createWorkload(size, seed) : undefined;
const collection = typeof size === 'object' && readTestCollection(size.directory);
const sandbox = await startSandbox({
  content: collection ? { documents: collection.documents, works: [] } : workload,
  api,
});
const { content, prismic, catalogue } = sandbox;
if (size === 'sample') content.load({ documents: fixtures, works: [] });

prismic.fault = answerGraphQueries(content);

const documents = [...content.documents.values()];
const megabytes = sumBy(documents, (document) => Buffer.byteLength(JSON.stringify(document))) / 1e6;
await sendMessage({
  ...workload?.outline,
  url: sandbox.url,
  documents: documents.length,
  megabytes,
});

function shareFormat(id: string): void {
  const format = documentLink(id);
  content.publish(
    prismicDocument({ id, type: 'event-formats', data: { title: heading('Talk') } }),
    ...documents
      .filter(({ type }) => type === 'events' || type === 'exhibitions')
      .map((event) => ({ ...event, data: { ...toFields(event.data), format } })),
  );
}

for await (const message of getEachMessage()) {
  const { prismicMs, workMs, listMs, sharedFormatId } = message as SourcesRequest;
  if (sharedFormatId) shareFormat(sharedFormatId);
  prismic.latencyMs = prismicMs;
  catalogue.latencyMs = (url) => (url.pathname.endsWith('/works') ? listMs : workMs);
  const counts: CallCounts = {
    prismic: prismic.requests,
    catalogue: catalogue.requests,
    catalogueAtOnce: catalogue.peakInFlight,
  };
  prismic.requests = catalogue.requests = catalogue.peakInFlight = 0;
  await sendMessage(counts);
}
await sandbox.close();
