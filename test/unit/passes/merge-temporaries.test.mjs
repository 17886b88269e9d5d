import { expect, test } from 'vitest';
import { fromCompiler, printedBody, repeated } from './run-pass.mjs';

const merged = (statements) => printedBody(statements, ['merge-temporaries']);

test('a value that is read once moves into its reader', () => {
  expect(merged('int x = a * b; int y = x + 1; *p = y;')).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      store i32 [p] = add.nowrap(mul(a, b), 1), align 4
    }
  `);
});

test.each([
  ['is read twice', 'int x = a * b; p[0] = x; p[1] = x;'],
  ['is assigned twice', 'int x = a * b; *p = x; x = 0;'],
  ['would pass an assignment to what it reads', 'int x = a * b; a = 0; *p = x;'],
  ['would pass a branch that assigns what it reads', 'int x = a * b; if (b) a = 0; *p = x;'],
  ["would enter a loop's body", 'int x = a * b; do *p = x; while (a--);'],
])('a value that %s stays', (_, statements) => {
  expect(merged(statements)).toContain('x: i32 = mul(a, b)');
});

test("a value does not move into a loop's condition, which is read in each round", () => {
  const { assign, compare, read } = fromCompiler('ir/build');
  const { mergeTemporaries } = fromCompiler('transform/merge-temporaries');
  const [a, b, done] = ['i32', 'i32', 'bool'].map((type) => ({ name: 'x', type }));
  const loop = { kind: 'loop', body: [assign(a, read(b))], continuing: [], exitIf: read(done) };
  const body = [assign(done, compare('lt', read(a), read(b))), loop];
  expect(mergeTemporaries.run({ parameters: [a, b], body })).toEqual(body);
});

test('a long chain is cut into expressions of bounded depth', () => {
  const chain = `int x0 = a; ${repeated(30, (n) => `int x${n + 1} = x${n} / b;`)} *p = x30;`;
  const depths = merged(chain)
    .split('\n')
    .map((line) => line.split('div(').length - 1);
  expect(Math.max(...depths)).toBe(10);
});

test('a parameter counts as assigned, so what the body assigns to it stays', () => {
  expect(merged('do { *p = a; a = b + 1; } while (b);')).toContain('a: i32 = add.nowrap(b, 1)');
  expect(merged('a = b + 1; *p = a;')).toContain('a: i32 = add.nowrap(b, 1)');
});
