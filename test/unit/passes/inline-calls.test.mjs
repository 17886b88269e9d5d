import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { kernel, printed, run } from './run-pass.mjs';

const onEntry = ['enter-kernel', 'inline-calls'];

test('each call gets its own copy of the locals', () => {
  expect(
    printed(
      `int twice(int x) { return x + x; } kernel void k(global int *p) { *p = twice(twice(3)); }`,
      onEntry,
    ),
  ).toMatchInlineSnapshot(`
    fn k() {
      p: ptr = &arg0
      x: i32 = 3
      t: i32 = add.nowrap(x, x)
      x.2: i32 = t
      t.2: i32 = add.nowrap(x.2, x.2)
      store i32 [p] = t.2, align 4
    }
  `);
});

test("a callee's assignment to its parameter does not reach the caller's variable", () => {
  const source = `int f(int x, int y) { x += 10; return x - y; }
    kernel void k(global int *p) { int x = p[0]; p[0] = f(x, 1); p[1] = x; }`;
  expect(executable(source, [...onEntry, 'resolve-pointers'])(Int32Array.of(5, 0))).toEqual([14, 5]);
});

test.each([
  ['returns early', 'int f(int x) { if (x) return 1; return 2; }'],
  ['returns only from a branch', 'void f(int x) { if (x) return; x++; }'],
  ['is large', `int f(int x) { ${'x = x * x + 1;'.repeat(30)} return x; }`],
])('a callee that %s stays a call', (_, callee) => {
  expect(printed(`${callee} ${kernel('f(a);')}`, onEntry)).toContain('call f(');
});

test('a function of floats stays a call where it is called very often, unless it can be folded', () => {
  const callsOf = (count) => {
    const source = `float f(float x) { ${'x = x * x - x * 0.5f;'.repeat(7)} return x; }
      kernel void k(global float *p) { p[0] = f(2.0f); ${'p[1] = f(p[1]);'.repeat(count)} }`;
    return printed(source, onEntry).split('call f(').length - 1;
  };
  expect([callsOf(3), callsOf(30)]).toEqual([0, 30]);
});

test("the library's accesses are blamed on the call, and the user's keep their own line", () => {
  const source = 'void f(global int *p) { *p = 1; }\nkernel void k(global int *p) {\nf(p);\natomic_inc(p); }';
  const { body } = run(source, onEntry).entry;
  const accesses = body.filter(({ kind }) => kind === 'store' || kind === 'atomic');
  const lineOf = ({ location }) => source.slice(0, location.offset).split('\n').length;
  expect(accesses.map(lineOf)).toEqual([1, 4]);
});

test('each lane of a result reaches its own target', () => {
  const source = `int2 swap(int2 v) { return v.yx; } kernel void k(global int2 *p) { *p = swap(*p); }`;
  expect(executable(source, [...onEntry, 'resolve-pointers'])(Int32Array.of(1, 2))).toEqual([2, 1]);
});
