import { expect, test } from 'vitest';
import { Comparison } from '../../fuzz/calls/compare.mjs';
import { allCalls, CALLS_PER_EPISODE } from '../../fuzz/calls/episodes.mjs';
import { entryPoints, Tally } from '../../fuzz/calls/tally.mjs';

test('the random calls are drawn from the whole API', () => {
  expect(allCalls.map(({ name }) => name).sort()).toEqual(entryPoints.toSorted());
});

test('random calls end as they do on the references, and leave no object behind', async () => {
  const seeds = [0, 1, 2, 3];
  const comparison = new Comparison(process.env.STRICTCL_TEST_SETUP);
  const tally = new Tally();
  tally.add(await comparison.run(seeds).finally(() => comparison.close()));
  expect(tally.faults).toEqual([]);
  expect(tally.calls).toBe(seeds.length * CALLS_PER_EPISODE);
  expect(tally.successes).toBeGreaterThan(tally.calls / 3);
  expect(tally.arraysCompared).toBeGreaterThan(50);
});
