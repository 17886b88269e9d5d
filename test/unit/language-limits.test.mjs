import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { generateProgram } from '../../fuzz/random/generate.mjs';
import { build, diagnosticsOf, kernelBody, nodesOf } from '../support/language-compiler.mjs';

const inKernel = (body) => `kernel void k(global int *g, int i, float4 v) { ${body} }`;
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');

// biome-ignore format: a table
const nestings = {
  parentheses: (n) => inKernel(`*g = ${'('.repeat(n)}i${')'.repeat(n)};`),
  blocks: (n) => inKernel(`${'{'.repeat(n)}${'}'.repeat(n)}`),
  ifs: (n) => inKernel(`${'if (i) '.repeat(n)}*g = 1;`),
  loops: (n) => inKernel(`${'for (;;) '.repeat(n)}goto out; out:;`),
  'prefix operators': (n) => inKernel(`*g = ${'~'.repeat(n)}i;`),
  casts: (n) => inKernel(`*g = ${'(int)'.repeat(n)}i;`),
  assignments: (n) => inKernel(`int a[1]; ${'a[0] = '.repeat(n)}1;`),
  conditionals: (n) => inKernel(`*g = ${'i ? 1 : '.repeat(n)}2;`),
  swizzles: (n) => inKernel(`v = v${'.wzyx'.repeat(n)};`),
  subscripts: (n) => inKernel(`*g = ${'g['.repeat(n)}0${']'.repeat(n)};`),
  arguments: (n) => inKernel(`*g = ${'abs('.repeat(n)}i${')'.repeat(n)};`),
  initialisers: (n) => inKernel(`int x = ${'{'.repeat(n)}1${'}'.repeat(n)};`),
  pointers: (n) => inKernel(`int ${'*'.repeat(n)}p;`),
  declarators: (n) => inKernel(`int ${'('.repeat(n)}p${')'.repeat(n)};`),
  structs: (n) => `struct S0 { int a; }; ${times(n, (at) => `struct S${at + 1} { struct S${at} a; };`)}`,
  calls: (n) => `void f0() {} ${times(n, (at) => `void f${at + 1}() { f${at}(); }`)} kernel void k() { f${n}(); }`,
};

describe.each(Object.entries(nestings))('nested %s', (_, make) => {
  test('build below the limit', () => expect(diagnosticsOf(build(make(250)))).toEqual([]));
  test('are refused past it', () => {
    expect(diagnosticsOf(build(make(5000)))).toEqual([expect.stringContaining('exceeds the limit of 256')]);
  });
});

function depthOf(value) {
  if (value === null || typeof value !== 'object') return 0;
  const inner = Object.entries(value).filter(([key]) => key !== 'callee' && key !== 'location');
  return (
    Number(!Array.isArray(value)) + inner.reduce((deepest, [, part]) => Math.max(deepest, depthOf(part)), 0)
  );
}

// biome-ignore format: a table
const chains = {
  sums: (n) => `*g = i${' + i'.repeat(n)};`,
  'mixed pointer arithmetic': (n) => `*g = g - g${' + g - g'.repeat(n / 2)};`,
  conjunctions: (n) => `*g = i${' && *g'.repeat(n)};`,
  commas: (n) => `${'i++, '.repeat(n)}*g = i;`,
  'else if': (n) => `${times(n, (at) => `if (i == ${at}) *g = 1; else `)};`,
  'falling cases': (n) => `switch (i) { ${times(n, (at) => `case ${at}: ++*g;`)} }`,
  'crossing jumps': (n) => times(n, (at) => `l${at}: if (--*g) goto l${(at * 7 + 3) % n};`),
};

test.each(Object.entries(chains))(
  'long chains of %s give shallow code that grows with the source',
  (_, make) => {
    const [short, long] = [300, 3000].map((length) => kernelBody(build(inKernel(make(length)))));
    expect(depthOf(long)).toBeLessThan(40);
    expect(nodesOf(long).length).toBeLessThan(10.5 * nodesOf(short).length);
  },
);

test.each([
  ['void f() { int a[1 << 29]; }', '2147483647 bytes'],
  ['struct S { char a[1 << 30], b[1 << 30]; };', '2147483647 bytes'],
  ['constant char a[] = { [1 << 24] = 1 };', '16777216'],
])('%s is too large', (source, limit) => {
  expect(diagnosticsOf(build(source))).toEqual([expect.stringContaining(limit)]);
});

test('a program with a few tokens changed builds or draws a diagnostic', () => {
  const programs = [3, 8, 21].map((seed) => generateProgram(seed).source.match(/\w+|->|[-+<>&|=!]{2}|\S/g));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.boolean()), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...programs), edits, (original, changes) => {
    const tokens = [...original];
    for (const [at, from, replaces] of changes) {
      tokens.splice(at % tokens.length, Number(replaces), tokens[from % tokens.length]);
    }
    const { result, log } = build(tokens.join(' '));
    expect(log).not.toMatch(/internal compiler error/);
    expect(result === null).toBe(log.includes('error: '));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
