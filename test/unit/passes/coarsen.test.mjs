// test/webgpu/tuning.test.mjs runs coarsened kernels.
import { expect, test } from 'vitest';
import { fromCompiler, kernel, printedBody, RESOLVED, run } from './run-pass.mjs';

const passes = [...RESOLVED, fromCompiler('transform/coarsen').coarsen];
const launchOf = (globalSize, localSize, mayRegroup) => ({
  launch: { localSize, tuning: { globalSize, values: [], images: [], mayRegroup, isEager: false } },
});
const coarseningOf = (statements, ...launch) =>
  run(kernel(statements), passes, launchOf(...launch)).context.coarsening;
const LINE = [[2 ** 22, 1, 1], [256, 1, 1], true];
const EACH = 'p[get_global_id(0)] = a;';

test('what the work-items share is loaded once, and those past the end store nothing', () => {
  const launch = launchOf([2 ** 20 + 1, 1, 1], [256, 1, 1], true);
  expect(printedBody('p[get_global_id(0)] = p[a];', passes, launch)).toMatchInlineSnapshot(`
    fn k() {
      alive: bool = not(le(1048577, add(mul(groupId.x, 512), localId.x)))
      alive.2: bool = not(le(1048577, add(add(mul(groupId.x, 512), localId.x), 256)))
      if not(or(alive, alive.2)) {
        return
      }
      t: i32 = load [offset(&arg0, mul.nowrap(convert.u32(arg1), 4))], align 4
      if alive {
        store i32 [offset(&arg0, mul.nowrap(add(mul(groupId.x, 512), localId.x), 4))] = t, align 4
      }
      if alive.2 {
        store i32 [offset(&arg0, mul.nowrap(add(add(mul(groupId.x, 512), localId.x), 256), 4))] = t, align 4
      }
    }
  `);
});

test.each([
  ['id & 255', 1],
  ['(3 * id - a) % 64u', 1],
  ['id >> 2 & 63', 1],
  ['id & 511', 4],
  ['id >> 2 & 127', 4],
  ['(id - a) % 64', 4],
  ['id % 48u', 4],
])('work-items that are 256 apart load p[%s] %i times', (index, loads) => {
  const statements = `int id = get_global_id(0); p[id] = p[${index}];`;
  expect(printedBody(statements, passes, launchOf(...LINE)).match(/load/g)).toHaveLength(loads);
});

test.each([
  ['a long line', LINE, { dimension: 0, factor: 4, adjacent: false, groupSize: [1024, 1, 1] }],
  ['a shorter line', [[2 ** 20, 1, 1], [256, 1, 1], true], { factor: 2 }],
  ['a plane', [[4096, 4096, 1], [16, 16, 1], true], { dimension: 1, adjacent: true, groupSize: [16, 64, 1] }],
  ['groups that must stay', [[4096, 4096, 1], [16, 8, 1], false], { factor: 2, groupSize: [16, 8, 1] }],
])('the choice for %s', (_, launch, expected) => {
  expect(coarseningOf(EACH, ...launch)).toMatchObject(expected);
});

test('a range that would no longer fill a GPU stays', () => {
  expect(coarseningOf(EACH, [2 ** 18, 1, 1], [256, 1, 1], true)).toBeUndefined();
});

test.each([
  'atomic_inc(p);',
  'while (*(volatile global int *)p) {}',
  'mem_fence(CLK_GLOBAL_MEM_FENCE);',
  'if (p[get_global_id(0)]) barrier(CLK_LOCAL_MEM_FENCE);',
  'int own[40]; for (int i = 0; i < a; i++) own[p[i]] = i; a = own[b];',
])('a kernel with %s stays', (statement) => {
  expect(coarseningOf(`${statement} ${EACH}`, ...LINE)).toBeUndefined();
});
