// What the checks make of sub-group functions.
import { expect, test } from 'vitest';
import { openDevice, reportOf, unwritten } from '../../harness/opencl.mjs';

process.env.STRICTCL_CHECK = 'races, uninit';
const opened = openDevice();

/** One group of a full sub-group of 4, and one of 3. The statements are on line 4. */
function reportOn(statements) {
  const source = `__attribute__((intel_reqd_sub_group_size(4))) kernel void k(global int *out) {
    local int cells[8];
    int i = get_local_id(0), lane = get_sub_group_local_id();
${statements}
  }`;
  return reportOf(opened, { source, args: [unwritten(32)], global: 7, local: 7 });
}

test('a report of divergence gives the line, and a work-item on each side', () => {
  expect(reportOn('if (i != 6) out[i] = sub_group_reduce_add(i);')).toBe(
    [
      "sub-group divergence in kernel 'k' by work-item 4 (local 4 in group 0)",
      '<source>:4:22: work-item 6 (local 6 in group 0) is in the same sub-group, but does not reach this call',
      'if (i != 6) out[i] = sub_group_reduce_add(i);',
      '                     ^',
    ].join('\n'),
  );
});

test.each([
  'sub_group_barrier(CLK_LOCAL_MEM_FENCE)',
  'sub_group_all(i)',
  'sub_group_any(i)',
  'sub_group_broadcast((float2)i, 1)',
  'sub_group_scan_inclusive_max((long)i)',
  'sub_group_scan_exclusive_min((char)i)',
])('%s must be reached by a whole sub-group, but not by each', (call) => {
  expect(reportOn(`if (lane > 0) ${call};`)).toMatch(/^sub-group divergence.*\n<source>:4:15: work-item 0 /);
  expect(reportOn(`if (i >= 4) ${call};`)).toBe(null);
});

test.each([
  ['a work-item has returned', 'if (i == 1) return; out[i] = sub_group_any(i);'],
  ['a loop is left early', 'for (int round = 0; round <= lane; round++) sub_group_any(i);'],
  ['each branch has a call of its own', 'if (lane) sub_group_any(i); else sub_group_any(i);'],
])('it is divergence if %s', (_, statements) => {
  expect(reportOn(statements)).toMatch(/^sub-group divergence/);
});

test.each(['sub_group_shuffle_down(i, 3)', 'sub_group_non_uniform_reduce_add(i)', 'sub_group_ballot(i).x'])(
  '%s may be reached by some, and is neither a race nor a read of unset memory',
  (call) => expect(reportOn(`for (int round = 0; round < lane; round++) out[i] = ${call};`)).toBe(null),
);

test.each([0, 6])('a barrier of the group that work-item %i misses is still reported', (missing) => {
  expect(reportOn(`if (i != ${missing}) barrier(0); out[i] = sub_group_any(i);`)).toMatch(
    new RegExp(
      `^barrier divergence.*\\n<source>:4:13: work-item ${missing} .* goes on without reaching this barrier`,
    ),
  );
});

test.each([
  ['sub_group_barrier(CLK_LOCAL_MEM_FENCE);', 'i - lane', false],
  ['sub_group_barrier(CLK_LOCAL_MEM_FENCE);', '0', true],
  ['sub_group_barrier(CLK_GLOBAL_MEM_FENCE);', 'i - lane', true],
  ['if (i < 4) sub_group_barrier(CLK_LOCAL_MEM_FENCE);', 'i - lane', true],
  ['sub_group_reduce_add(i);', 'i - lane', true],
  ['sub_group_any(i); barrier(CLK_LOCAL_MEM_FENCE);', '0', false],
])('after %s a read of cells[%s] is a race: %s', (between, index, isRace) => {
  const report = reportOn(`cells[i] = i; ${between} out[i] = cells[${index}];`);
  expect(report).toEqual(isRace ? expect.stringMatching(/^data race/) : null);
});
