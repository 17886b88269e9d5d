import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { fromCompiler, kernel, printed, printedBody, RESOLVED, repeated, run } from './run-pass.mjs';

const passes = [...RESOLVED, 'limit-nesting'];
const nested = (depth, open, inner) => `${repeated(depth, open)} ${inner} ${'}'.repeat(depth)}`;
const deepestIn = (text) => Math.max(...text.match(/^ */gm).map(({ length }) => length / 2));

test('the outer ifs of a deep nest become guards', () => {
  const text = printedBody(
    nested(14, (n) => `if (a > ${n}) { *p = ${n};`, ''),
    passes,
  );
  expect(text.split('\n').slice(0, 12).join('\n')).toMatchInlineSnapshot(`
    fn k() {
      taken: bool = lt(0, arg1)
      if taken {
        store i32 [&arg0] = 0, align 4
      }
      taken.2: bool = and(taken, lt(1, arg1))
      if taken.2 {
        store i32 [&arg0] = 1, align 4
        if lt(2, arg1) {
          store i32 [&arg0] = 2, align 4
          if lt(3, arg1) {
            store i32 [&arg0] = 3, align 4
  `);
});

test('a chain of any length ends up shallow, and takes the same branch though the branch changes its condition', () => {
  const chain = repeated(40, (n) => `if (x <= ${n}) { p[1] += ${n + 1}; x += 50; } else {`);
  const source = `kernel void k(global int *p) { int x = *p; ${chain} p[1] = -1; ${'}'.repeat(40)} }`;
  expect(deepestIn(printed(source, passes))).toBeLessThan(16);
  const launch = executable(source, ['resolve-pointers', 'limit-nesting']);
  for (let x = 0; x <= 40; x++) expect(launch(Int32Array.of(x, 0))[1]).toBe(x < 40 ? x + 1 : -1);
});

test('a deep expression is cut into parts', () => {
  const { apply, assign, read } = fromCompiler('ir/build');
  const x = { name: 'x', type: 'u32' };
  const value = Array.from({ length: 16 }).reduce((inner) => apply('clz', inner), read(x));
  const makeBody = { name: 'make-body', run: (entry) => ({ ...entry, body: [assign(x, value)] }) };
  expect(printedBody('', [makeBody, 'limit-nesting'])).toMatchInlineSnapshot(`
    fn k() {
      part: u32 = clz(clz(x))
      x: u32 = clz(clz(clz(clz(clz(clz(clz(clz(clz(clz(clz(clz(clz(clz(part))))))))))))))
    }
  `);
});

test('shallow code stays as it is', () => {
  const statements = nested(12, (n) => `if (a > ${n}) { *p = ${n};`, '');
  expect(printedBody(statements, passes)).toBe(printedBody(statements, RESOLVED));
});

test('loops that nest too deep are refused, at the innermost one that was reached', () => {
  const loops = (depth) => kernel(nested(depth, () => '\nwhile (a) {', '*p = 1;'));
  const settings = { capabilities: { maxNesting: 12 } };
  expect(printed(loops(3), passes, settings).match(/loop/g)).toHaveLength(3);
  expect(() => run(loops(4), passes, settings)).toThrow(
    /:5:1: kernel "k" nests deeper than WebGPU's limit of 12/,
  );
});

test("a loop's step lies one level deeper than its body", () => {
  const limited = (loop) => () => run(kernel(loop), passes, { capabilities: { maxNesting: 8 } });
  expect(limited('for (; a; ) *p = 1;')).not.toThrow();
  expect(limited('for (; a; *p = 1) {}')).toThrow('nests deeper');
});
