import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { CHECKED, fromCompiler, functionsAfter, RESOLVED, repeated } from './run-pass.mjs';

const { codeSize } = fromCompiler('ir/walk');
const PASSES = [...RESOLVED, 'inline-widely'];

test('a function that returns from within loops and switches gives the same', () => {
  const source = `int find(global int *p, int wanted) {
      if (wanted < 0) return -2;
      for (int i = 0; i < 3; i++)
        switch (p[i]) { case 0: continue; default: if (p[i] == wanted) return i; }
      return -1;
    }
    kernel void k(global int *p) { for (int i = 3; i < 7; i++) p[i] = find(p, p[i]); }`;
  expect(functionsAfter(source, PASSES, CHECKED)).toHaveLength(1);
  expect(executable(source, PASSES, CHECKED)(Int32Array.of(0, 5, 6, 6, 0, -1, 5)).slice(3)).toEqual([
    2, -1, -2, 1,
  ]);
});

test('a call tree that doubles at each level grows in step with its depth', () => {
  const sizeAt = (depth) => {
    const levels = repeated(
      depth,
      (at) => `int f${at + 1}(int x) { if (x == 7) return x; return f${at}(f${at}(x)); }`,
    );
    const source = `int f0(int x) { return x * x; } ${levels} kernel void k(global int *p) { *p = f${depth}(*p); }`;
    return functionsAfter(source, PASSES, CHECKED).reduce((sum, { body }) => sum + codeSize(body), 0);
  };
  expect(sizeAt(56)).toBeLessThan(2.5 * sizeAt(28));
});
