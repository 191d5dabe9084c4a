import { isDeepStrictEqual } from 'node:util';
import t from 'tap';
import { getLiveIndex } from '#libs/store/store';
import { createReader } from '../collections/programme.js';
import { testBothModes } from '../support/services.js';
import { waitForValue, waitUntil } from '../support/site.js';
import { CONTENT } from './format-1/content.js';
import {
  isMigrationComplete,
  readRecordedResponses,
  replayRequests,
  startMigrationWithFaults,
  startRestoredSite,
} from './stored-release.js';

const RECORDED = readRecordedResponses(1);
const ROUTES = [
  'all',
  'all/salt',
  'all?query=brine',
  'articles',
  'articles/salt',
  'events',
  'events/talk',
  'venues',
];

testBothModes(t, 'what version 0.1 stored gives 503 until it is rebuilt', async (t, mode) => {
  const site = await startRestoredSite(t, mode, 1);
  const { get, ids } = createReader(site);
  const getFormat = async () => (await getLiveIndex(site.backend.store)).format;
  const fetchResponses = () => replayRequests(site, RECORDED);

  t.equal(await getFormat(), 1);
  for (const path of ROUTES) {
    const { status, headers, body } = await site.request(`/content/v0/${path}`);
    t.strictSame([status, headers.get('retry-after')], [503, '5'], path);
    t.match(body.description, /must rebuild the index/);
  }

  await startMigrationWithFaults(site);
  const invalidResponses = [];
  let pollCount = 0;
  await waitUntil(async () => {
    const [found, stories] = await Promise.all([fetchResponses(), get('articles')]);
    for (const [path, body] of Object.entries(found))
      if (body.httpStatus !== 503 && !isDeepStrictEqual(body, RECORDED[path]))
        invalidResponses.push(body);
    if (stories.httpStatus !== 503 && stories.totalResults !== 2) invalidResponses.push(stories);
    pollCount++;
    return isMigrationComplete(site);
  });
  t.ok(pollCount > 2, `polled ${pollCount} times during the migration`);
  t.strictSame(invalidResponses, [], 'no response was wrong or partial');
  t.strictSame(await fetchResponses(), RECORDED, 'every page and preview is kept');
  t.strictSame(await ids('articles'), ['hidden', 'salt']);
  t.equal((await get('articles/salt')).seriesTitle, 'The pantry');
  t.strictSame(await ids('events?linkedWork=w0000002'), ['talk']);
  t.strictSame(await ids('venues'), ['library']);
  t.match(
    (await site.failures()).find(({ id }) => id === 'long'),
    { cause: { reason: /2000 links/ } },
  );

  site.content.publish(CONTENT.documents.find(({ id }) => id === 'long'));
  await site.notifyDocuments('long');
  await waitForValue(
    t,
    () => ids('articles'),
    ['hidden', 'salt', 'long'],
    'it joins once it can be read',
  );
});
