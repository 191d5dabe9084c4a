import * as fc from 'fast-check';
import { FAULTS, HARMLESS } from './injected-faults.js';

export const PAGES = 3;
export const WORKS = 5;

const page = fc.nat(PAGES - 1);
const workNumber = fc.nat(WORKS - 1);
const worker = fc.nat(1);
const change = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      kind: fc.constant('publish'),
      page,
      links: fc.array(workNumber, { maxLength: 3 }),
      hasByline: fc.boolean(),
    }),
  },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('unpublish'), page }) },
  fc.record({ kind: fc.constantFrom('rename', 'rename', 'unpublishPerson') }),
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constantFrom('editWork', 'mergeWork', 'deleteWork'),
      work: workNumber,
    }),
  },
);

function scenarioOf(deliveries, faults, changesToOne) {
  const step = fc.oneof(
    {
      weight: changesToOne,
      arbitrary: fc.record({ change, worker, delivery: fc.constantFrom(...deliveries) }),
    },
    fc.record({ fault: fc.constantFrom(...faults), worker, target: workNumber }),
  );
  return fc.array(fc.tuple(step, fc.nat(20)), { minLength: 8, maxLength: 18 });
}

const DELIVERED = ['webhook', 'webhook', 'slow', 'slow', 'twice', 'late'];

/** Every event arrives, so the events alone must leave each page right. */
export const races = scenarioOf(DELIVERED, HARMLESS, 8);

export const scenarios = fc.oneof(races, {
  weight: 3,
  arbitrary: scenarioOf([...DELIVERED, 'lost', 'lost'], Object.keys(FAULTS), 2),
});
