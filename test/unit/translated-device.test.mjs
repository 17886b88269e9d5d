// What the devices that use our compiler say of themselves, and how they store colours.
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const {
  targetOf,
  translatedDeviceInfo,
  translatedPlatformInfo,
} = require('../../dist/backends/translating/device-info');
const { samplerBits } = require('../../dist/backends/translating/images');
const { encodePixel } = require('../../dist/backends/formats/pixel');
const { CL } = require('../../dist/spec/constants');
const { deviceQueries } = require('../../dist/spec/device-queries');

const limits = {
  name: 'GPU',
  vendor: 'Vendor',
  vendorId: 1,
  type: CL.DEVICE_TYPE_GPU,
  computeUnits: 1,
  maxGroupSize: 256,
  maxItemSizes: [256, 256, 64],
  preferredGroupMultiple: 32,
  globalMemorySize: 2 ** 30,
  maxAllocationSize: 2 ** 28,
  localMemorySize: 2 ** 15,
  unifiedMemory: false,
  floatCapabilities: 0,
};

test('a device answers every query', () => {
  expect(Object.keys(translatedDeviceInfo(limits)).sort()).toEqual(Object.keys(deviceQueries).sort());
});

test.each([{ localMemorySize: 2 ** 15 - 1 }, { maxAllocationSize: 2 ** 28 - 1 }])(
  '%o is below the full profile',
  (lower) => {
    const [full, embedded] = [translatedDeviceInfo(limits), translatedDeviceInfo({ ...limits, ...lower })];
    expect([full.DEVICE_PROFILE, embedded.DEVICE_PROFILE]).toEqual(['FULL_PROFILE', 'EMBEDDED_PROFILE']);
    expect(targetOf(embedded, { fusedFma: true })).toMatchObject({
      embeddedProfile: true,
      extensions: expect.arrayContaining(['cles_khr_int64']),
      languageVersions: [100, 110, 120, 300],
    });
    expect(translatedPlatformInfo('', [embedded, full]).PLATFORM_EXTENSIONS).toBe(full.DEVICE_EXTENSIONS);
  },
);

test.each([
  ['BGRA', 'UNORM_INT8', Float32Array.of(2, 0.5, -1, NaN), Uint8Array.of(0, 128, 255, 0)],
  ['ARGB', 'SNORM_INT8', Float32Array.of(1, -1, 0.5, -2), Int8Array.of(-128, 127, -127, 64)],
  ['RA', 'SIGNED_INT16', Int32Array.of(-70000, 0, 0, 70000), Int16Array.of(-32768, 32767)],
  ['A', 'UNSIGNED_INT8', Uint32Array.of(0, 0, 0, 2 ** 31), Uint8Array.of(255)],
  ['RG', 'HALF_FLOAT', Float32Array.of(1, -65504, 0, 0), Uint16Array.of(0x3c00, 0xfbff)],
  ['R', 'FLOAT', Uint32Array.of(0xff80_0001, 0, 0, 0), Uint32Array.of(0xff80_0001)],
  ['RGBA', 'UNORM_INT_101010_2', Float32Array.of(1, 0, 1, 0), Uint32Array.of(0xffc0_0ffc)],
])('a colour becomes a %s %s pixel', (order, type, color, pixel) => {
  const format = { channelOrder: CL[order], channelType: CL[type] };
  expect(encodePixel(format, new Uint8Array(color.buffer))).toEqual(new Uint8Array(pixel.buffer));
});

test('a sampler has the bits of the CLK_ constants', () => {
  const sampler = {
    normalizedCoords: true,
    addressingMode: CL.ADDRESS_MIRRORED_REPEAT,
    filterMode: CL.FILTER_LINEAR,
  };
  expect(samplerBits(sampler)).toBe(0x29);
});
