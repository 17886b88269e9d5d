import { expect, test } from 'vitest';
import { CHECKED, kernel, printed, printedBody, RESOLVED } from './run-pass.mjs';

const PASSES = ['bind-launch', ...RESOLVED, 'lower-sub-groups', 'simplify'];
const features = ['__opencl_c_subgroups'];
const withLanes = (subGroupLanes) => ({ features, capabilities: { subGroupLanes } });
const BROADCAST = 'if (a) *p = sub_group_broadcast(b, 1);';

test("the device's own shuffle stays where it is, and the check of uniformity goes", () => {
  expect(printedBody(BROADCAST, PASSES, withLanes(8))).toMatchInlineSnapshot(`
    fn k() {
      if ne(arg1, 0) {
        t: u32 = subGroup shuffle(convert.u32(arg2), 1)
        store i32 [&arg0] = convert.i32(t), align 4
      }
    }
  `);
});

test('without one, the whole group passes the values through local memory', () => {
  expect(printedBody(BROADCAST, PASSES, withLanes(0))).toMatchInlineSnapshot(`
    fn k() {
      takes: bool = ne(arg1, 0)
      store u32 [offset(&lanes, mul.nowrap(localId.x, 4))] = convert.u32(arg2), align 4
      barrier 9, for sub-groups
      if takes {
        t: u32 = load [offset(&lanes, mul.nowrap(min(or(and(localId.x, 4294967264), 1), 63), 4))], align 4
        t.2: u32 = t
      }
      barrier 9, for sub-groups
      if takes {
        store i32 [&arg0] = convert.i32(t.2), align 4
      }
      return
    }
  `);
});

test('a loop around a barrier goes round while any work-item is in it', () => {
  const loop = 'for (int i = 0; i < p[get_local_id(0)]; i++) sub_group_barrier(CLK_GLOBAL_MEM_FENCE);';
  expect(printedBody(loop, PASSES, withLanes(8))).toMatchInlineSnapshot(`
    fn k() {
      volatile store u32 [&votes] = 0, align 4
      barrier 9, for sub-groups
      active: bool = true
      i: i32 = 0
      left: bool = false
      round: u32 = 0
      loop {
        round.2: u32 = add(round, 1)
        round: u32 = round.2
        if active {
          switch 0 {
            default {
              t: i32 = load [offset(&arg0, mul.nowrap(localId.x, 4))], align 4
              if not(lt(i, t)) {
                left: bool = true
                active: bool = false
                break
              }
            }
          }
        }
        if active {
          volatile store u32 [&votes] = round.2, align 4
        }
        barrier 9, for sub-groups
        last_yes: u32 = load [&votes], align 4
        barrier 9, for sub-groups
        if not(eq(last_yes, round.2)) {
          break
        }
        barrier 2, for sub-groups
        active.2: bool = active
        active: bool = active.2
        if active.2 {
          i: i32 = add.nowrap(i, 1)
        }
      }
      active: bool = left
      return
    }
  `);
});

test('a target that reports faults is told who is idle', () => {
  expect(printed(kernel(BROADCAST), PASSES, { ...CHECKED, features })).toMatch(
    /barrier select\(.*, 0, 8\), for sub-groups/,
  );
});

test("a loop with the device's own shuffle is not widened, which would part its work-items", () => {
  const loop = (value) => `for (int i = 0; i < a; i++) p[i] = ${value};`;
  const loopsIn = (statements) =>
    printedBody(statements, ['bind-launch', ...RESOLVED, 'widen-loops'], withLanes(8)).match(/loop \{/g)
      .length;
  expect([loopsIn(loop('b')), loopsIn(loop('sub_group_broadcast(b, 0)'))]).toEqual([2, 1]);
});
