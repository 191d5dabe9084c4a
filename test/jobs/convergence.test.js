// Long mode: MODEL_RUNS=100 MODEL_SEED=1 npm test -- --timeout=0 test/jobs/convergence.test.js
import * as fc from 'fast-check';
import t from 'tap';
import { wrapIndexes } from '../support/latch.js';
import { runScenario, startModelSite } from '../support/model.js';
import { races, scenarios } from '../support/scenarios.js';
import { testBothModes } from '../support/services.js';

const seed = Number(process.env.MODEL_SEED ?? 77);

// Timing differs between plays, so shrinking a failure would mislead.
const check = (site, plays, numRuns) =>
  fc.assert(
    fc.property(plays, (steps) => runScenario(site, steps)),
    { seed, numRuns, endOnFailure: true },
  );

testBothModes(t, 'the index converges on the sources', async (t, mode) => {
  const runs = Number(process.env.MODEL_RUNS ?? 20);
  const site = await startModelSite(t, mode);
  await t.resolves(check(site, scenarios, runs), `seed ${seed}`);
  t.ok(site.damageCount > 0, `the store was damaged ${site.damageCount} times`);
});

async function withCurrentVersions(index, writes, isIgnored) {
  const current = await index.get(writes.map(({ key }) => key));
  return index.put(
    writes.map((write, n) =>
      current[n] && isIgnored(current[n]) ? { ...write, version: current[n].version } : write,
    ),
  );
}

const MUTANTS = {
  'the conditional write': (index) => ({
    put: (writes) => withCurrentVersions(index, writes, () => true),
  }),
  'the tombstone': (index) => ({
    get: async (keys) =>
      (await index.get(keys)).map((found) => (found?.value.deleted ? undefined : found)),
    put: (writes) => withCurrentVersions(index, writes, ({ value }) => value.deleted),
  }),
};

for (const [name, mutant] of Object.entries(MUTANTS)) {
  testBothModes(t, `the model catches the removal of ${name}`, async (t, mode) => {
    const site = await startModelSite(t, mode, wrapIndexes(mutant));
    await t.rejects(check(site, races, 200), {
      cause: { code: 'ERR_ASSERTION', message: /differs/ },
    });
  });
}
