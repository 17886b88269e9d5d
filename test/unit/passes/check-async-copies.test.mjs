import { expect, test } from 'vitest';
import { CHECKED, printed, printedFunction } from './run-pass.mjs';

const source = `kernel void k(global float3 *p, local float3 *near, int n) {
  event_t done = async_work_group_copy(near, p, 4, 0);
  wait_group_events(n, &done);
}`;
const asking = (async) => ({ ...CHECKED, launch: { notices: { async } } });

test('a copy takes its event from the notice, and a wait gives notice of each event', () => {
  expect(printedFunction('k', source, ['check-async-copies'], asking(true))).toMatchInlineSnapshot(`
    fn k(p: ptr, near: ptr, n: i32) {
      declare done
      event: u32 = notice copyStart(near, p, 4, 1, 0)
      t: u32 = collective async_work_group_copy(near, p, 4, event)
      notice copyEnd()
      store u32 [&done] = t, align 4
      notice wait(n)
      index: i32 = 0
      loop {
        if le(n, index) {
          break
        }
        event.2: u32 = load [offset(&done, mul(convert.u32(index), 4))], align 4
        notice waitEvent(event.2)
      } continuing {
        index: i32 = add(index, 1)
      }
      collective wait_group_events(n, &done)
    }
  `);
});

test('nothing is added unless the back end asks', () => {
  expect(printed(source, ['check-async-copies'], asking(false))).toBe(printed(source, [], CHECKED));
});
