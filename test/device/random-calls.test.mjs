import { expect, test } from 'vitest';
import { CALLS_PER_EPISODE, Comparison } from '../../conformance/calls/compare.mjs';

test('random calls end as they do on null, and leave no object behind', async () => {
  const comparison = new Comparison(process.env.STRICTCL_TEST_SETUP);
  const { outcomes, faults } = await comparison.run(0, 4).finally(() => comparison.close());
  expect(faults).toEqual([]);
  expect(outcomes).toHaveLength(4 * CALLS_PER_EPISODE);
  expect(outcomes.filter(({ status }) => status === 'CL_SUCCESS').length).toBeGreaterThan(
    outcomes.length / 4,
  );
});
