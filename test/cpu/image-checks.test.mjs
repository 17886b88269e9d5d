// STRICTCL_CHECK=images. What is defined comes from the OpenCL C specification's sections on samplers and image functions.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { blankImage, openDevice, reportOf } from '../../harness/opencl.mjs';

process.env.STRICTCL_CHECK = 'images';
const opened = openDevice();

const shapes = {
  '1d': { type: cl.MEM_OBJECT_IMAGE1D, width: 4 },
  '1d_array': { type: cl.MEM_OBJECT_IMAGE1D_ARRAY, width: 4, array_size: 2 },
  '2d': { width: 4, height: 3 },
  '2d_array': { type: cl.MEM_OBJECT_IMAGE2D_ARRAY, width: 4, height: 3, array_size: 2 },
  '3d': { type: cl.MEM_OBJECT_IMAGE3D, width: 4, height: 3, depth: 2 },
};

function reportOfCall(shape, call, { sampler = '0', type = cl.FLOAT } = {}) {
  const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
    constant sampler_t s = ${sampler};
    kernel void k(${call.startsWith('read') ? 'read' : 'write'}_only image${shape}_t image) { ${call}; }`;
  return reportOf(opened, { source, args: [blankImage(type, shapes[shape])], global: 1 });
}
const titleOf = (...given) => reportOfCall(...given)?.split(' in kernel')[0] ?? null;

describe('coordinates', () => {
  test.each([
    ['1d', '3', true, true],
    ['1d', '4', false, false],
    ['1d', '-1', false, false],
    ['1d_array', '(int2)(3, 1)', true, true],
    ['1d_array', '(int2)(3, 2)', true, false],
    ['2d', '(int2)(3, 2)', true, true],
    ['2d', '(int2)(0, 3)', false, false],
    ['2d_array', '(int4)(3, 2, 1, 9)', true, true],
    ['2d_array', '(int4)(3, 2, -1, 0)', true, false],
    ['2d_array', '(int4)(3, 3, 0, 0)', false, false],
    ['3d', '(int4)(3, 2, 1, 9)', true, true],
    ['3d', '(int4)(3, 2, 2, 0)', false, false],
  ])('in a %s image, %s may be read: %s, and written: %s', (shape, at, reads, writes) => {
    expect(titleOf(shape, `read_imagef(image, ${at})`)).toBe(reads ? null : 'out-of-bounds image read');
    expect(titleOf(shape, `write_imagef(image, ${at}, (float4)0)`)).toBe(
      writes ? null : 'out-of-bounds image write',
    );
  });

  test.each([
    ['CLK_ADDRESS_NONE | CLK_FILTER_NEAREST', '3.99f', '4.0f'],
    ['CLK_ADDRESS_NONE | CLK_FILTER_NEAREST', '-0.0f', '-0.01f'],
    ['CLK_ADDRESS_NONE | CLK_FILTER_LINEAR', '4.0f', '4.01f'],
    ['CLK_ADDRESS_NONE | CLK_FILTER_NEAREST | CLK_NORMALIZED_COORDS_TRUE', '0.99f', '1.0f'],
    ['CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST', '1e30f', 'INFINITY'],
    ['CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR | CLK_NORMALIZED_COORDS_TRUE', '-7.5f', 'NAN'],
  ])('%s defines %s but not %s', (sampler, defined, other) => {
    expect(titleOf('1d', `read_imagef(image, s, ${defined})`, { sampler })).toBeNull();
    expect(titleOf('1d', `read_imagef(image, s, ${other})`, { sampler })).toBe('out-of-bounds image read');
  });

  test('the report gives them, and the size', () => {
    expect(reportOfCall('2d_array', 'write_imagef(image, (int4)(1, 2, 5, 0), (float4)0)')).toContain(
      "write_imagef on argument 0 'image' at (1, 2, 5), which has 4 x 3 pixels in each of 2 layers",
    );
  });
});

test.each([
  ['f', '0.5f', cl.FLOAT],
  ['f', '0', cl.FLOAT],
  ['i', '0.5f', cl.SIGNED_INT8],
  ['ui', '0', cl.UNSIGNED_INT8],
])('read_image%s at %s takes just the samplers that are defined for it', (suffix, at, type) => {
  const source = `kernel void k(read_only image1d_t image, sampler_t s) { read_image${suffix}(image, s, ${at}); }`;
  for (const normalised of [false, true]) {
    for (const addressing of ['NONE', 'CLAMP_TO_EDGE', 'CLAMP', 'REPEAT', 'MIRRORED_REPEAT']) {
      for (const filter of ['NEAREST', 'LINEAR']) {
        const repeats = addressing.endsWith('REPEAT');
        const fits =
          at === '0'
            ? filter === 'NEAREST' && !normalised && !repeats
            : (suffix === 'f' || filter === 'NEAREST') && (normalised || !repeats);
        const modes = [normalised, cl[`ADDRESS_${addressing}`], cl[`FILTER_${filter}`]];
        const args = [blankImage(type, shapes['1d']), cl.createSampler(opened.context, ...modes)];
        const title = reportOf(opened, { source, args, global: 1 })?.split(' in kernel')[0];
        expect(title, `${normalised} ${addressing} ${filter}`).toBe(fits ? undefined : 'sampler mismatch');
      }
    }
  }
});

test('read_imageh is not for CL_FLOAT, though write_imageh is', () => {
  expect(titleOf('1d', 'read_imageh(image, 0)')).toBe('image format mismatch');
  expect(titleOf('1d', 'read_imageh(image, 0)', { type: cl.HALF_FLOAT })).toBeNull();
  expect(titleOf('1d', 'write_imageh(image, 0, (half4)0)')).toBeNull();
});
