import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const { BufferAddresses } = createRequire(import.meta.url)('../../dist/backends/translating/addresses');

const MiB = 2 ** 20;

test('a buffer keeps its address while others come and go', () => {
  const addresses = new BufferAddresses(2 ** 31);
  const kept = { size: 64 };
  addresses.place([kept]);
  const base = addresses.baseOf(kept);
  for (let round = 0; round < 10_000; round++) {
    const passing = { size: 5 * MiB };
    addresses.place([passing]);
    addresses.forget(passing);
  }
  addresses.place([{ size: 1 }, kept]);
  expect(addresses.baseOf(kept)).toBe(base);
});

test.each([
  ['many small ones', 30_000, 256],
  ['more than fit', 12, 600 * MiB],
])('buffers have the same addresses in their next launch after %s', (_, count, size) => {
  const addresses = new BufferAddresses(2 ** 31);
  const buffers = Array.from({ length: count }, () => ({ size }));
  const basesInTurn = () =>
    buffers.map((buffer) => {
      addresses.place([buffer]);
      return addresses.baseOf(buffer);
    });
  const first = basesInTurn();
  expect(basesInTurn()).toEqual(first);
  if (count * size < 2 ** 30) expect(new Set(first).size).toBe(count);
});

test('the buffers of a launch never overlap, however many others are alive', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 490 * MiB }), { minLength: 4, maxLength: 30 });
  const launches = fc.array(fc.array(fc.nat(), { minLength: 1, maxLength: 4 }), { maxLength: 40 });
  const property = fc.property(sizes, launches, (all, picks) => {
    const addresses = new BufferAddresses(2 ** 31);
    const buffers = all.map((size) => ({ size }));
    for (const pick of picks) {
      const used = pick.map((at) => buffers[at % buffers.length]);
      addresses.place(used);
      let end = 0;
      for (const buffer of [...new Set(used)].sort((a, b) => addresses.baseOf(a) - addresses.baseOf(b))) {
        expect(addresses.baseOf(buffer)).toBeGreaterThan(end);
        end = addresses.baseOf(buffer) + buffer.size;
      }
      expect(end).toBeLessThan(2 ** 31);
    }
  });
  fc.assert(property, { seed: 4 });
});

test('buffers that do not fit together are refused', () => {
  const place = (size) => new BufferAddresses(2 ** 31).place([{ size }, { size }]);
  expect(() => place(992 * MiB - 256)).not.toThrow();
  expect(() => place(992 * MiB)).toThrow(/32-bit addresses/);
});
