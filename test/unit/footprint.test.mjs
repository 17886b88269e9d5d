import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const { endOf, firstSharedByte } = createRequire(import.meta.url)('../../dist/backends/formats/footprint');

const small = (min, max) => fc.integer({ min, max });
const footprints = fc
  .tuple(small(0, 60), small(1, 5), small(1, 4), small(1, 3), small(0, 6), small(0, 9))
  .map(([offset, width, height, depth, rowGap, sliceGap]) => {
    const rowPitch = width + rowGap;
    return { offset, region: [width, height, depth], rowPitch, slicePitch: rowPitch * height + sliceGap };
  });

function bytesOf({ offset, region, rowPitch, slicePitch }) {
  const bytes = [];
  for (let z = 0; z < region[2]; z++) {
    for (let y = 0; y < region[1]; y++) {
      for (let x = 0; x < region[0]; x++) bytes.push(offset + z * slicePitch + y * rowPitch + x);
    }
  }
  return bytes;
}

test('ends and overlaps agree with listing every byte', () => {
  const property = fc.property(footprints, footprints, (a, b) => {
    const inB = new Set(bytesOf(b));
    expect(endOf(a)).toBe(bytesOf(a).at(-1) + 1);
    expect(firstSharedByte(a, b)).toBe(bytesOf(a).find((byte) => inB.has(byte)) ?? null);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
