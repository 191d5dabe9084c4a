import { isDeepStrictEqual } from 'node:util';
import t from 'tap';
import { getLiveIndex } from '#libs/store/store';
import { testBothModes } from '../support/services.js';
import { waitUntil } from '../support/site.js';
import {
  isMigrationComplete,
  readRecordedResponses,
  replayRequests,
  startMigrationWithFaults,
  startRestoredSite,
} from './stored-release.js';

const RECORDED = readRecordedResponses(2);
// nextOpeningDates is computed from the current date, so the recorded value is outdated.
for (const { results = [] } of Object.values(RECORDED))
  for (const result of results) delete result.nextOpeningDates;

testBothModes(t, 'a format 2 index serves every route during its migration', async (t, mode) => {
  const site = await startRestoredSite(t, mode, 2);
  t.equal((await getLiveIndex(site.backend.store)).format, 2);
  t.strictSame(await replayRequests(site, RECORDED), RECORDED, 'before any worker starts');
  const [library] = (await site.request('/content/v0/venues')).body.results;
  t.ok(library.nextOpeningDates.length >= 7, 'opening dates are computed from the stored venue');

  await startMigrationWithFaults(site);
  let mismatch;
  await waitUntil(async () => {
    const responses = await replayRequests(site, RECORDED);
    if (!isDeepStrictEqual(responses, RECORDED)) mismatch ??= responses;
    return isMigrationComplete(site);
  });
  t.strictSame(mismatch ?? RECORDED, RECORDED, 'during the migration');
  t.strictSame(await replayRequests(site, RECORDED), RECORDED, 'every page and preview is kept');
});
