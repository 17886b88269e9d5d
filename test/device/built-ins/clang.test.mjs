// Expected values follow GCC's and clang's manuals, in exact arithmetic.
import { expect, test } from 'vitest';
import {
  integerTypes,
  isNative,
  isVendorDriver,
  mismatches,
  randomInteger,
  run,
  seededRandom,
} from './harness.mjs';

const typeNamed = (name) => integerTypes.find((type) => type.name === name);

function rowsOf(type, seed) {
  const random = seededRandom(seed);
  const edges = [0n, 1n, 2n, -1n, 127n, 255n, 2n ** 31n, 2n ** 32n - 1n, 2n ** 32n, type.min, type.max].map(
    type.wrap,
  );
  const pair = () => [randomInteger(type, random), randomInteger(type, random)];
  return [...edges.flatMap((x) => edges.map((y) => [x, y])), ...Array.from({ length: 300 }, pair)];
}

test.skipIf(isVendorDriver).each(['uchar', 'ushort', 'uint', 'ulong'])('bit operations on %s', (name) => {
  const type = typeNamed(name);
  const { bits, wrap } = type;
  const digits = (x) => x.toString(2).padStart(Number(bits), '0');
  const reversed = (x, unit) =>
    BigInt(
      `0b${digits(x)
        .match(new RegExp(`.{${unit}}`, 'g'))
        .reverse()
        .join('')}`,
    );
  const rotated = (x, count) => wrap((x << count) | (x >> (bits - count)));
  const zeros = (pattern) => (x) => (x ? pattern.exec(digits(x))[0].length : undefined);
  const ones = (x) => digits(x).replaceAll('0', '').length;
  const suffix = { uchar: 'b', ushort: 's', uint: '', ulong: 'l' }[name];
  const carried = (op) =>
    `({ ${name} c; ${name} r = __builtin_${op}c${suffix}(x, y, x >> 1 & 1, &c); r ^ (c << 1); })`;
  const withCarry = (exact) => wrap(exact) ^ (wrap(exact) === exact ? 0n : 2n);
  const cases = [
    [8n, `__builtin_bitreverse${bits}(x)`, (x) => reversed(x, 1)],
    [8n, `__builtin_rotateleft${bits}(x, y)`, (x, y) => rotated(x, y % bits)],
    [8n, `__builtin_rotateright${bits}(x, y)`, (x, y) => rotated(x, bits - (y % bits))],
    [8n, carried('add'), (x, y) => withCarry(x + y + ((x >> 1n) & 1n))],
    [8n, carried('sub'), (x, y) => withCarry(x - y - ((x >> 1n) & 1n))],
    [16n, `__builtin_bswap${bits}(x)`, (x) => reversed(x, 8)],
    [16n, `__builtin_clz${suffix}(x)`, zeros(/^0*/)],
    [16n, `__builtin_ctz${suffix}(x)`, zeros(/0*$/)],
    [32n, `__builtin_popcount${suffix}(x)`, ones],
    [32n, `__builtin_parity${suffix}(x)`, (x) => ones(x) % 2],
    [32n, `__builtin_ffs${suffix}(x)`, (x) => (x ? zeros(/0*$/)(x) + 1 : 0)],
    [32n, `__builtin_clrsb${suffix}(x)`, (x) => /^(0+|1+)/.exec(digits(x))[0].length - 1],
    [
      32n,
      `__builtin_${suffix}abs(x)`,
      (x) => (x === 1n << (bits - 1n) ? undefined : x >> (bits - 1n) ? wrap(-x) : x),
    ],
  ];
  const offered = cases.filter(([least]) => bits >= least).map((row) => row.slice(1));
  expect(mismatches(name, rowsOf(type, 1), name, offered)).toEqual([]);
});

const operations = { add: (x, y) => x + y, sub: (x, y) => x - y, mul: (x, y) => x * y };

test
  .skipIf(isVendorDriver)
  .each([
    'int int int',
    'uint uint uint',
    'long long long',
    'ulong ulong ulong',
    'int uint int',
    'uint int uint',
    'char uchar short',
    'int int uchar',
    'int int ulong',
    'long ulong long',
    'ulong long ulong',
    'long long int',
  ])('overflow checks on %s', (names) => {
  const [a, b, result] = names.split(' ').map(typeNamed);
  const prefixes = a === b && b === result ? ['', a.name[0] === 'u' ? 'u' : 's'] : [''];
  const cases = Object.entries(operations).flatMap(([op, compute]) =>
    prefixes.flatMap((prefix) => {
      const length = prefix && a.bits === 64n ? 'l' : '';
      const call = `__builtin_${prefix}${op}${length}_overflow((${a.name})x, (${b.name})y, &r)`;
      const exact = (x, y) => compute(a.wrap(x), b.wrap(y));
      return [
        [`({ ${result.name} r; ${call}; })`, (x, y) => result.wrap(exact(x, y)) !== exact(x, y)],
        [`({ ${result.name} r; ${call}; r; })`, (x, y) => result.wrap(exact(x, y))],
      ];
    }),
  );
  expect(mismatches('long', rowsOf(typeNamed('long'), 2), 'long', cases)).toEqual([]);
});

// Clang leaves these as calls of a C library, which PoCL's kernels cannot reach. Values are the C standard's.
test.skipIf(isNative)('comparisons of memory, and math with other result types', () => {
  const text = (call) => `({ char a[4] = { x, y, 0, 1 }, b[4] = { y, x, 0, 2 }; ${call}; })`;
  const order = (x, y) => Math.sign((x & 255) - (y & 255));
  const cases = [
    [text('clamp(__builtin_memcmp(a, b, 3), -1, 1)'), order],
    [text('clamp(__builtin_strcmp(a, b), -1, 1)'), order],
    [text('__builtin_strlen(a)'), (x, y) => (x ? (y ? 2 : 1) : 0)],
    ['__builtin_lroundf(x + 0.5f)', (x) => (x < 0 ? x : x + 1)],
    ['__builtin_scalbnf(x, 3)', (x) => 8 * x],
    ['({ int e; __builtin_frexpf(x, &e); e; })', (x) => 32 - Math.clz32(Math.abs(x))],
  ];
  const values = [0, 1, 97, -3];
  const rows = values.flatMap((x) => values.map((y) => [x, y]));
  expect(mismatches('int', rows, 'int', cases)).toEqual([]);
});

test.skipIf(isVendorDriver)('bytes move between all address spaces', () => {
  const source = `constant uchar TAIL[3] = { 7, 8, 9 };
    kernel void test(global uchar *out, global const uchar *in, int three) {
      local uchar shared[4][8];
      uchar own[8];
      size_t i = get_global_id(0);
      __builtin_memcpy(own, in + 5 * i, 5);
      __builtin_memmove(own + 5, TAIL, three);
      __builtin_memmove(shared[i], own, 5 + three);
      barrier(CLK_LOCAL_MEM_FENCE);
      __builtin_memmove(out + 9 * i, shared[i], 8);
      __builtin_memset(out + 9 * i + 8, 0, 1);
    }`;
  const input = Uint8Array.from({ length: 20 }, (_, at) => 100 + at);
  const out = new Uint8Array(36).fill(255);
  run(source, [out, input, 3], [4]);
  expect([...out]).toEqual([0, 5, 10, 15].flatMap((at) => [...input.subarray(at, at + 5), 7, 8, 9, 0]));
});

// PoCL 3.1's clang is older than these.
test.skipIf(isNative)('elementwise functions are those of their names', () => {
  const rows = [
    [2.5, 2, 1],
    [-3.5, 0.25, -8],
    [6.25, -2, 0.5],
  ];
  const lane = (name, ...operands) =>
    `__builtin_elementwise_${name}(${operands.map((each) => `(float2)(${each})`)}).y`;
  expect(
    mismatches('float', rows, 'float', [
      [lane('fma', 'x', 'y', 'z'), (x, y, z) => x * y + z],
      [lane('copysign', 'x', 'y'), (x, y) => Math.abs(x) * Math.sign(y)],
      [lane('fmod', 'x', 'y'), (x, y) => x % y],
      [lane('round', 'x'), (x) => Math.sign(x) * Math.round(Math.abs(x))],
      [lane('nearbyint', 'x'), (x) => 2 * Math.round(x / 2)],
      [`rint(${lane('sqrt', 'z * z * 4')})`, (_x, _y, z) => Math.abs(2 * z)],
      ['__builtin_elementwise_popcount((char)-(x != 0))', () => 8],
    ]),
  ).toEqual([]);
});
