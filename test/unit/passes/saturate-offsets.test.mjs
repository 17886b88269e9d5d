import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { kernel, printed, printedBody, RESOLVED } from './run-pass.mjs';

const NARROWED = [...RESOLVED, 'narrow-longs'];
const passes = [...NARROWED, 'saturate-offsets'];

test('the index of a pointer that is kept and written through is clamped', () => {
  expect(printedBody('global int *r = p + a; r[0] = 1; r[1] = 2;', passes)).toMatchInlineSnapshot(`
    fn k() {
      r: u32 = mul.nowrap(convert.u32(min(max(arg1, -536870912), 536870912)), 4)
      store i32 [offset(&arg0, r)] = 1, align 4
      store i32 [offset(&arg0, add.nowrap(r, 4))] = 2, align 4
    }
  `);
});

test.each([
  ['passed', 'void f(global int *r, int c) { if (c) return; *r = 1; }', 'f(p + a, b);'],
  [
    'returned',
    'global int *f(global int *r, int i) { if (i == 7) return r; return r + i; }',
    '*f(p, a) = 1;',
  ],
  ['used by atomics', '', 'global int *r = p + a; atomic_inc(r); atomic_inc(r + 1);'],
  ['copied', '', 'global int *r = p + a; *p = *r; while (b) *r++ = 1;'],
  ['stored', '', 'global int *table[2] = {p + a, p}; *table[b] = 1;'],
])('so is that of one that is %s', (_, functions, statements) => {
  expect(printed(`${functions} ${kernel(statements)}`, passes)).toContain('536870912');
});

test.each([
  ['is only read through', 'global int *r = p + a; *p = r[0] + r[1];'],
  ["is the write's own, which is left to the emitter", 'p[a] = 1;'],
  ['comes from a local id', 'global int *r = p + get_local_id(0); r[0] = 1; r[1] = 2;'],
  [
    "comes from the program's own wrapping product",
    'uint i = a * 2654435761u; global char *r = (global char *)p + i; r[0] = 1; r[1] = 2;',
  ],
])('a pointer that %s is not clamped', (_, statements) => {
  expect(printedBody(statements, passes)).toBe(printedBody(statements, NARROWED));
});

test('a far index does not wrap back into the buffer', () => {
  const source = 'kernel void k(global int *p) { global int *r = p + *p; r[0] = 1; r[1] = 2; }';
  const launch = executable(source, passes);
  expect(launch(Int32Array.of(1, 0, 0))).toEqual([1, 1, 2]);
  for (const index of [2 ** 30, -(2 ** 30)])
    expect(() => launch(Int32Array.of(index, 0, 0))).toThrow('A bad write');
});

test('a pointer that moves backwards keeps its index', () => {
  const source = 'kernel void k(global int *p) { global int *r = p + 2 - *p; r[0] = 7; r[1] = 8; }';
  expect(executable(source, passes)(Int32Array.of(1, 0, 0))).toEqual([1, 7, 8]);
});
