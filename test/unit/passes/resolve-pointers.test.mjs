import { describe, expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { fromCompiler, functionsAfter, kernel, kernelOf, printed, RESOLVED, repeated } from './run-pass.mjs';

const { emitWasm } = fromCompiler('back/wasm');
const { emitWgsl } = fromCompiler('back/wgsl');
const { typicalVariant } = fromCompiler('back/wgsl/typical-variant');
const { accessedRegions } = fromCompiler('analysis/usage');

const withTwo = (statements, functions = '') =>
  `${functions} kernel void k(global int *p, global int *q, int a) { ${statements} }`;

test('a pointer into one region becomes an offset', () => {
  expect(printed(withTwo('global int *r = p; do *r++ = 0; while (a);'), RESOLVED)).toMatchInlineSnapshot(`
    fn k() {
      r: u32 = 0
      loop {
        t: u32 = r
        r: u32 = add.nowrap(t, 4)
        store i32 [offset(&arg0, t)] = 0, align 4
      } until not(ne(arg2, 0))
    }
  `);
});

test('a pointer into one of two gets a tag, and its access a branch for each', () => {
  expect(printed(withTwo('(a ? p : q)[1] = 7;'), RESOLVED)).toMatchInlineSnapshot(`
    fn k() {
      switch select(ne(arg2, 0), 1, 2) {
        case 2 {
          store i32 [offset(&arg1, 4)] = 7, align 4
        }
        default {
          store i32 [offset(&arg0, 4)] = 7, align 4
        }
      }
    }
  `);
});

test('a function is resolved for each way in which it is called', () => {
  const source = withTwo('f(p); f(q);', 'void f(global int *r) { *r = 1; }');
  expect(
    printed(source, ['enter-kernel', 'resolve-pointers', 'remove-dead-code', 'merge-temporaries']),
  ).toMatchInlineSnapshot(`
    fn f(r: u32) {
      store i32 [offset(&arg0, r)] = 1, align 4
    }

    fn f.2(r: u32) {
      store i32 [offset(&arg1, r)] = 1, align 4
    }

    fn k() {
      call f(0)
      call f.2(0)
    }
  `);
});

describe('the points-to analysis', () => {
  const writtenBy = (statements) => {
    const source = withTwo(`int x, y, z; ${statements}`, 'struct S { int *to; int n; };');
    const regions = accessedRegions(functionsAfter(source, ['resolve-pointers']));
    return [...regions]
      .flatMap(([{ name }, { written }]) => (written && /^[xyz]$/.test(name) ? name : []))
      .sort()
      .join('');
  };

  test.each([
    ['a choice', 'int *r = a ? &x : &y, *other = &z; *r = 1;', 'xy'],
    ['a later round', 'int *r = &x, *s = &x, *t = &x; while (a) { *r = 1; r = s; s = t; t = &y; }', 'xy'],
    ['memory, a variable at a time', 'struct S s = {&x, a}, t = {&y, a}; *s.to = 1;', 'x'],
    ['a copy', 'struct S s = {&x}, t = {&y}, u; u = s; *u.to = 1;', 'x'],
    ['a store that comes later', 'struct S s = {&x}; while (a) { *s.to = 1; s.to = &y; }', 'xy'],
    ['an integer', 'size_t n = (size_t)&x; int *other = &z; *(int *)n = 1;', 'x'],
    ['a union', 'union { size_t n; int *to; } u; u.n = (size_t)&y; *u.to = 1;', 'y'],
  ])('follows a pointer through %s', (_, statements, written) => {
    expect(writtenBy(statements)).toBe(written);
  });
});

test.each([
  [
    'returned',
    'int *pick(int *x, int *y, int c) { return c ? x : y; }',
    '*pick(&x, &y, 1) = 5; *pick(&x, &y, 0) += 1;',
    [5, 3],
  ],
  [
    'returned into a variable with several regions',
    'int *same(int *x) { return x; }',
    'int *r = &x; r = same(&y); *r = 5;',
    [1, 5],
  ],
  ['stored', '', 'int *table[] = {&x, &y}; *table[x] = 5;', [1, 5]],
  [
    'compared',
    '',
    'int *r = &x, *s = &y; y = (r == s) + 2 * (r - 1 < r) + 4 * (r != 0) + 8 * (s == 0);',
    [1, 6],
  ],
  [
    'chosen from many',
    '',
    `${repeated(8, (n) => `int v${n} = ${n};`)} int *table[] = {${repeated(8, (n) => `&v${n}`, ',')}}; *table[7] += 10; x = *table[y]; y = v7;`,
    [2, 17],
  ],
])('a pointer that is %s reaches its own variable', (_, functions, statements, expected) => {
  const source = `${functions} kernel void k(global int *p) { int x = 1, y = 2; ${statements} p[0] = x; p[1] = y; }`;
  expect(executable(source, ['resolve-pointers'])(new Int32Array(2))).toEqual(expected);
});

test('a call that assigns straight to a pointer with several regions also sets its tag', () => {
  const source = `int *same(int *x) { return x; }
    kernel void k(global int *p) { int x = 1, y = 2, *r = &x; r = same(&y); *p = *r; }`;
  // Lowering gives each call a temporary, and then assigns that.
  const withoutTemporary = {
    name: 'without-temporary',
    run(entry) {
      const at = entry.body.findIndex(({ kind }) => kind === 'call');
      const [call, assignment] = entry.body.slice(at);
      return { ...entry, body: entry.body.toSpliced(at, 2, { ...call, targets: [assignment.target] }) };
    },
  };
  expect(
    executable(source, ['enter-kernel', withoutTemporary, 'resolve-pointers'])(new Int32Array(1)),
  ).toEqual([2]);
});

test('a pointer in a constant keeps its offset', () => {
  const source = `constant int t[] = {5, 6, 7}; constant int *constant table[] = {t + 1, t + 2};
    kernel void k(global int *p) { *p = *table[*p]; }`;
  expect(executable(source, ['resolve-pointers'])(Int32Array.of(1))).toEqual([7]);
});

test('a test for null is decided only if the launch is known', () => {
  const source = withTwo('if (!q) *p = 1;');
  expect(printed(source, RESOLVED)).not.toContain('store');
  expect(printed(source, RESOLVED, { launch: null })).toContain('store');
});

describe.each([
  ['WGSL', (lowered) => emitWgsl(lowered, typicalVariant(lowered)).code],
  ['WebAssembly', (lowered) => emitWasm(lowered, typicalVariant(lowered)).bytes],
])('the %s grows in step with n', (_, emit) => {
  const variables = (n) => repeated(n, (at) => `int v${at} = p[${at}];`);

  test.each([
    [
      'n structs that each point to a variable',
      (n) => `struct S { int *to; int n; };
      ${kernel(`${variables(n)} ${repeated(n, (at) => `struct S s${at} = {&v${at}, a}; p[${at}] = *s${at}.to;`)}`)}`,
    ],
    [
      'a table of n pointers that is read at n places',
      (n) =>
        kernel(
          `${variables(n)} int *table[] = {${repeated(n, (at) => `&v${at}`, ',')}}; ${repeated(n, (at) => `p[${at}] = *table[p[${at}]];`)}`,
        ),
    ],
    [
      'n calls with n variables',
      (n) => `int f(int *x, int a) { if (a) return ++*x; return *x; }
      ${kernel(`${variables(n)} ${repeated(n, (at) => `p[${at}] = f(&v${at}, a);`)}`)}`,
    ],
    [
      'a table of n strings',
      (n) => `constant char *constant names[] = {${repeated(n, (at) => `"name ${at}"`, ',')}};
      ${kernel(repeated(n, (at) => `p[${at}] = names[p[${at}]][a];`))}`,
    ],
  ])('for %s', (_, sourceOf) => {
    const [small, middle, large] = [70, 140, 210].map((n) => emit(kernelOf(sourceOf(n))).length);
    // If each place branched on each variable, the second step would be 5/3 of the first.
    expect((large - middle) / (middle - small)).toBeLessThan(1.2);
  });
});
