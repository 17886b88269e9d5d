import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { CHECKED, printed, repeated } from './run-pass.mjs';

const withTables = (count) => `${repeated(count, (n) => `constant char t${n}[] = {${n}, ${10 + n}};`)}
  kernel void k(global int *p) { int i = *p; ${repeated(count, (n) => `p[${n}] = t${n}[i];`)} }`;
const passes = ['enter-kernel', 'simplify', 'merge-constants'];

test('many constants become one, each at a multiple of 16', () => {
  expect(
    printed(withTables(6), passes)
      .match(/^constant.*|(?<=load ).*/gm)
      .join('\n'),
  ).toMatchInlineSnapshot(`
    constant constants: 82 bytes, align 16
    [&arg0], align 4
    [offset(&constants, convert.u32(i))], align 1
    [offset(&constants, add.nowrap(convert.u32(i), 16))], align 1
    [offset(&constants, add.nowrap(convert.u32(i), 32))], align 1
    [offset(&constants, add.nowrap(convert.u32(i), 48))], align 1
    [offset(&constants, add.nowrap(convert.u32(i), 64))], align 1
    [offset(&constants, add.nowrap(convert.u32(i), 80))], align 1
  `);
  expect(executable(withTables(6), [...passes, 'resolve-pointers'])(Int32Array.of(1, 0, 0, 0, 0, 0))).toEqual(
    [10, 11, 12, 13, 14, 15],
  );
});

test('pointers among the constants follow what they point to', () => {
  const source = `${repeated(6, (n) => `constant int t${n}[] = {${n}, ${10 + n}};`)}
    constant int first[] = {7, 8};
    constant int *constant table[] = {${repeated(6, (n) => `t${n} + 1`, ',')}};
    kernel void k(global int *p) { p[0] = first[p[0]]; p[1] = *table[p[1]]; }`;
  expect(printed(source, passes).match(/^constant \w+/gm)).toEqual(['constant constants']);
  expect(executable(source, [...passes, 'resolve-pointers'])(Int32Array.of(1, 4))).toEqual([8, 14]);
});

test('a constant keeps an alignment above 16', () => {
  const source = `constant int wide[] __attribute__((aligned(256))) = {1}; ${withTables(6).replace(/}$/, 'p[9] = wide[i]; }')}`;
  expect(printed(source, passes)).toMatch(/constants: 260 bytes, align 256/);
});

test('a few stay apart, and so do all where reads are checked', () => {
  expect(printed(withTables(5), passes).match(/^constant t/gm)).toHaveLength(5);
  expect(printed(withTables(6), passes, CHECKED).match(/^constant t/gm)).toHaveLength(6);
});
