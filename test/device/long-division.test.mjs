// 64-bit division is our own code on webgpu and cpu, so it is checked against BigInt where its digits carry and borrow.
import { expect, test } from 'vitest';
import { openDevice, runSource } from '../../harness/opencl.mjs';

const opened = openDevice();
const digits = [0n, 1n, 0x7fffn, 0x8000n, 0xffffn];
const join = (parts, bits) => parts.flatMap((high) => parts.map((low) => (high << bits) | low));
const edges = join(join(digits, 16n), 32n);
const scattered = Array.from(
  { length: 128 },
  (_, at) => BigInt.asUintN(64, 7n ** BigInt(40 + at)) >> BigInt(at % 63),
);
const values = BigUint64Array.from([...edges, ...scattered]);

test('quotients and remainders of every pair of values', () => {
  const divisors = values.filter((value) => value !== 0n);
  const out = new BigUint64Array(2 * values.length * divisors.length);
  const source = `kernel void k(global ulong2 *out, global const ulong *values, global const ulong *divisors) {
    ulong a = values[get_global_id(0)], b = divisors[get_global_id(1)];
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = (ulong2)(a / b, a % b);
  }`;
  runSource(opened, { source, args: [out, values, divisors], global: [values.length, divisors.length] });
  const wrong = [];
  let at = 0;
  for (const b of divisors) {
    for (const a of values) {
      if (out[at] !== a / b || out[at + 1] !== a % b) wrong.push(`${a} / ${b}`);
      at += 2;
    }
  }
  expect(wrong.slice(0, 5)).toEqual([]);
});

test('constant divisors, which may become shifts and masks', () => {
  const divisors = [1n, 2n, 3n, 1n << 31n, 1n << 32n, (1n << 53n) + 1n, 1n << 63n];
  const out = new BigUint64Array(2 * divisors.length * values.length);
  const source = `kernel void k(global ulong *out, global const ulong *values) {
    ulong a = values[get_global_id(0)];
    out += get_global_id(0) * ${2 * divisors.length};
    ${divisors.map((b) => `*out++ = a / ${b}UL; *out++ = a % ${b}UL;`).join('\n')}
  }`;
  runSource(opened, { source, args: [out, values], global: [values.length] });
  expect([...out]).toEqual([...values].flatMap((a) => divisors.flatMap((b) => [a / b, a % b])));
});
