import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { fromCompiler, printed, RESOLVED, repeated, run } from './run-pass.mjs';

const { inlinedSize } = fromCompiler('analysis/size');

const passes = [...RESOLVED, 'share-calls'];
const tight = { capabilities: { inliningBudget: 100 } };
/** Each function calls the one before it twice. */
const doubling = (levels, first) => `uint f0(uint x) { ${first} }
  ${repeated(levels, (n) => `uint f${n + 1}(uint x) { if (x == 3) return 9; return f${n}(x) + f${n}(x + 1); }`)}
  kernel void k(global uint *p) { *p = f${levels}(*p); }`;
const large = 'x = x * x + (x >> 7);'.repeat(20);

test('a large function becomes a state, and its calls become jumps', () => {
  const source = `uint f(uint x) { ${large} return x; } kernel void k(global uint *p) { *p = f(f(f(*p))); }`;
  const withoutArithmetic = printed(source, passes, tight).replace(/^.*shr.*\n/gm, '');
  expect(withoutArithmetic).toMatchInlineSnapshot(`
    fn k() {
      k_back: u32 = 5
      state: u32 = 0
      loop {
        if eq(state, 0) {
          t: u32 = load [&arg0], align 4
          x: u32 = t
          f_back: u32 = 2
          state: u32 = 1
        }
        if eq(state, 2) {
          t.2: u32 = f_result
          x: u32 = t.2
          f_back: u32 = 3
          state: u32 = 1
        }
        if eq(state, 3) {
          t.3: u32 = f_result
          x: u32 = t.3
          f_back: u32 = 4
          state: u32 = 1
        }
        if eq(state, 4) {
          t.4: u32 = f_result
          store u32 [&arg0] = t.4, align 4
          state: u32 = k_back
        }
        if eq(state, 1) {
          x: u32 = x.21
          f_result: u32 = x.21
          state: u32 = f_back
        }
      } until eq(state, 5)
      return
    }
  `);
});

test('a kernel within the budget stays as it is', () => {
  const source = doubling(3, `${large} return x;`);
  expect(printed(source, passes)).toBe(printed(source, RESOLVED));
});

test('the size after inlining grows with the source, where it would double', () => {
  const sizeOf = (levels) => inlinedSize(run(doubling(levels, `${large} return x;`), passes, tight).entry);
  expect(sizeOf(20)).toBeLessThan(2 * sizeOf(10));
});

test('loops, switches and returns around the calls do the same', () => {
  const source = `uint f(uint x) { ${large} return x; }
    uint g(uint x) {
      for (uint i = 0; i < 6; i++) {
        if (i == 1) continue;
        switch (x & 3) { case 0: x = f(x + i); if (x & 8) break; x++; break; case 1: x += 2; continue; default: x = f(x) + 1; }
        if (x % 7 == 0) break;
        if (x % 11 == 0) return i;
      }
      uint n = 0;
      do x = f(x); while (++n < 2);
      return x;
    }
    kernel void k(global uint *p) { p[0] = g(p[0]); p[1] = g(p[0] + 1); }`;
  expect(printed(source, passes, tight)).not.toContain('call');
  const [plain, shared] = [RESOLVED, passes].map((chosen) => executable(source, chosen, tight));
  for (let x = 0; x < 50; x++) expect(shared(Uint32Array.of(x, 0))).toEqual(plain(Uint32Array.of(x, 0)));
});

test('functions that reach a barrier stay, and a kernel that is then too large is refused', () => {
  const first = `barrier(CLK_LOCAL_MEM_FENCE); ${large} return x;`;
  expect(printed(doubling(1, first), passes, tight)).toBe(printed(doubling(1, first), RESOLVED));
  expect(() => run(doubling(8, first), passes, tight)).toThrow('would make 256 copies of function "f0"');
});
