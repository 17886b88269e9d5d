import { expect, test } from 'vitest';
import { CHECKED, printed, RESOLVED } from './run-pass.mjs';

test('an atomic on a long reads both words, and then writes both', () => {
  const source = 'kernel void k(global long *p, long x) { p[1] = atom_max(p, x); }';
  const settings = { ...CHECKED, extensions: ['cl_khr_int64_base_atomics'] };
  expect(printed(source, [...RESOLVED, 'long-atomics'], settings)).toMatchInlineSnapshot(`
    fn k() {
      word: u32 = atomic or [&arg0] 0, align 8
      word.2: u32 = atomic or [offset(&arg0, 4)] 0, align 4
      old: i64 = or(convert.i64(word), shl(convert.i64(word.2), 32))
      new: i64 = max(old, arg1)
      word.3: u32 = atomic exchange [&arg0] convert.u32(new), align 8
      word.4: u32 = atomic exchange [offset(&arg0, 4)] convert.u32(shr(new, 32)), align 4
      t: i64 = old
      store i64 [offset(&arg0, 8)] = t, align 8
    }
  `);
});
