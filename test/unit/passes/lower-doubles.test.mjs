import { describe, expect, test } from 'vitest';
import { build, kernelBody, nodesOf, withDouble } from '../../support/language-compiler.mjs';
import { printedFunction } from './run-pass.mjs';

test('a double is a long, and its sign is a bit', () => {
  const source =
    'double f(double a, double b) { return a - b; } kernel void k(global double *p) { *p = f(p[1], 2); }';
  expect(printedFunction('f', source, ['resolve-pointers', 'lower-doubles'])).toMatchInlineSnapshot(`
    fn f(a: u64, b: u64) -> u64 {
      t: u64 = call __soft_add(a, xor(b, 9223372036854775808))
      return t
    }
  `);
});

describe('literals beside floats, where doubles are slow', () => {
  const soft = { ...withDouble, softDoubles: true };
  const building = (statement, options = '', target = soft) =>
    build(
      `kernel void k(global float *p, float x, float y, uchar c, int i, double d) {\n${statement}; }`,
      options,
      target,
    );
  const usesDoubles = (built) => nodesOf(kernelBody(built)).some(({ type }) => type === 'f64');
  const remarksOf = ({ log }) => log.match(/\d+:\d+(?=: remark: this constant is a double)/g) ?? [];

  test.each([
    '*p = x * 0.5',
    '*p = 1.0 - x * y',
    '*p *= 3.0',
    '*p = x / 8.0',
    '*p = 2.0 * x + y',
    '*p = c * 0.25',
    '*p = i ? x : 0.1',
    'if (x < 0.1) *p = 0.3',
    'if (0.0 != x) *p = -(x + 1.0)',
  ])('%s needs none', (statement) => {
    const built = building(statement);
    expect([usesDoubles(built), built.log]).toEqual([false, '']);
  });

  test.each([
    ['*p = x * 0.1', '2:10'],
    ['*p = x / 3.0', '2:10'],
    ['*p += 0.1', '2:7'],
    ['*p = i * 0.5', '2:10'],
    ['i = x + 0.5', '2:9'],
    ['*p = exp(-x / 2.0)', '2:15'],
    ['if (x * 0.3 > y) *p = 0', '2:9'],
  ])('%s does, and the log says where', (statement, place) => {
    const built = building(statement, '-Werror');
    expect([usesDoubles(built), remarksOf(built)]).toEqual([true, [place]]);
    expect(building(statement, '-w').log).toBe('');
    expect(usesDoubles(building(statement, '-cl-single-precision-constant'))).toBe(false);
  });

  test('doubles that the source asks for draw no remark', () => {
    expect(building('*p = d * 0.1; *p = (double)x * 0.1; d = x * 0.1').log).toBe('');
  });

  test('without a fused fma, a product that could overflow stays a double', () => {
    expect(usesDoubles(building('*p = 2.0 * x + y', '', { ...soft, fusedFma: false }))).toBe(true);
  });
});
