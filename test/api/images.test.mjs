import cl from 'strictcl';
import { expect, test } from 'vitest';
import { imageShapes, openMemory, ramp, rgba8 } from '../support/memory.mjs';
import { stranger } from '../support/memory-refusals.mjs';
import { refusals } from '../support/refusals.mjs';

const { context, buffer, image } = openMemory();
const format = (order, type) => ({ channel_order: cl[order], channel_data_type: cl[type] });
const volume = { type: cl.MEM_OBJECT_IMAGE3D, width: 4, height: 3, depth: 2, row_pitch: 20, slice_pitch: 80 };
const changed = (fields) => ({ description: { ...volume, ...fields } });
const over = (parent, fields, rest) => ({
  flags: 0,
  host: null,
  description: { type: cl.MEM_OBJECT_IMAGE1D_BUFFER, width: 4, buffer: parent, ...fields },
  ...rest,
});
const square = { type: cl.MEM_OBJECT_IMAGE2D, height: 4 };

const commonRows = [
  ['INVALID_CONTEXT', { context: null }, /context/],
  ['INVALID_VALUE', { flags: cl.MEM_READ_WRITE | cl.MEM_READ_ONLY }, /exclude each other/],
  ['INVALID_IMAGE_FORMAT_DESCRIPTOR', { format: null }, /format must be an object/],
  ['INVALID_IMAGE_FORMAT_DESCRIPTOR', { format: format('FLOAT', 'FLOAT') }, /not a channel order/],
  ['INVALID_IMAGE_FORMAT_DESCRIPTOR', { format: format('R', 'R') }, /not a channel type/],
  ['INVALID_IMAGE_FORMAT_DESCRIPTOR', { format: format('RGB', 'FLOAT') }, /CL_RGB with CL_FLOAT/],
  ['INVALID_IMAGE_FORMAT_DESCRIPTOR', { format: format('BGRA', 'UNORM_SHORT_565') }, /is not a format/],
  ['IMAGE_FORMAT_NOT_SUPPORTED', { format: format('sRGBx', 'UNORM_INT8') }, /CL_sRGBx with CL_UNORM_INT8/],
  ['INVALID_HOST_PTR', { host: null }, /host is null/],
  ['INVALID_HOST_PTR', { flags: 0 }, /host is given/],
  ['INVALID_HOST_PTR', { host: ramp(59) }, /host holds 59 bytes/],
];

const descriptionRows = [
  ...commonRows,
  ['INVALID_IMAGE_DESCRIPTOR', { description: null }, /description must be an object/],
  ['INVALID_IMAGE_DESCRIPTOR', changed({ type: cl.MEM_OBJECT_BUFFER }), /image type 0x10f0/],
  ['INVALID_IMAGE_DESCRIPTOR', changed({ num_mip_levels: 2 }), /num_mip_levels must be 0/],
  ['INVALID_IMAGE_DESCRIPTOR', changed({ num_samples: 4 }), /num_samples must be 0/],
  ['INVALID_IMAGE_DESCRIPTOR', changed({ row_pitch: 12 }), /row_pitch must be 0 or at least 16/],
  ['INVALID_IMAGE_DESCRIPTOR', changed({ row_pitch: 18 }), /row_pitch must be a multiple of 4/],
  [
    'INVALID_IMAGE_DESCRIPTOR',
    over(null, { ...square, slice_pitch: 64 }),
    /must be 0 without host data, but are 0 and 64/,
  ],
  [
    'INVALID_IMAGE_DESCRIPTOR',
    over(buffer(), { slice_pitch: 16 }),
    /slice_pitch must be 0 without host data, but is 16/,
  ],
  ['INVALID_IMAGE_DESCRIPTOR', changed({ slice_pitch: 40 }), /slice_pitch must be 0 or at least 60/],
  ['INVALID_IMAGE_DESCRIPTOR', changed({ slice_pitch: 64 }), /slice_pitch must be a multiple of 20/],
  ['INVALID_IMAGE_DESCRIPTOR', { flags: 0, host: null }, /must be 0 without host data/],
  ['INVALID_IMAGE_SIZE', changed({ width: 0 }), /width of a 3D image/],
  ['INVALID_IMAGE_SIZE', changed({ height: 1.5 }), /height .* is 1.5/],
  ['INVALID_IMAGE_SIZE', changed({ depth: 2 ** 30 }), /CL_DEVICE_IMAGE3D_MAX_DEPTH \(\d+\)/],
  ['INVALID_IMAGE_SIZE', changed({ type: cl.MEM_OBJECT_IMAGE2D_ARRAY }), /array_size/],
  ['MEM_OBJECT_ALLOCATION_FAILURE', changed({ slice_pitch: 20 * 2 ** 40 }), /CL_DEVICE_MAX_MEM_ALLOC_SIZE/],
  ['INVALID_VALUE', over(buffer(16, cl.MEM_READ_ONLY), {}, { flags: cl.MEM_WRITE_ONLY }), /parent/],
  ['INVALID_VALUE', over(buffer(16), {}, { flags: cl.MEM_ALLOC_HOST_PTR }), /can only inherit/],
  ['INVALID_IMAGE_DESCRIPTOR', over(null), /needs a buffer/],
  ['INVALID_IMAGE_DESCRIPTOR', over(context), /buffer must be a memory object/],
  ['INVALID_IMAGE_DESCRIPTOR', over(stranger.buffer()), /another context/],
  ['INVALID_IMAGE_DESCRIPTOR', over(buffer(15)), /buffer holds 15 bytes, but the image needs 16/],
  ['INVALID_IMAGE_DESCRIPTOR', over(image()), /1D image buffer cannot be made from a 2D image/],
  [
    'INVALID_IMAGE_DESCRIPTOR',
    over(buffer(), { type: cl.MEM_OBJECT_IMAGE1D }),
    /cannot be made from a buffer/,
  ],
  ['INVALID_IMAGE_DESCRIPTOR', over(image(), { ...square, height: 3 }), /4 by 3.* 4 by 4/],
  [
    'INVALID_IMAGE_FORMAT_DESCRIPTOR',
    over(image(), square, { format: format('BGRA', 'UNSIGNED_INT8') }),
    /viewed/,
  ],
];

const start = { flags: cl.MEM_COPY_HOST_PTR, format: rgba8 };
refusals('createImage', () => ({ context, ...start, description: volume, host: ramp(160) }), descriptionRows);
refusals(
  'createImageWithProperties',
  () => ({ context, properties: null, ...start, description: volume, host: ramp(160) }),
  [...descriptionRows, ['INVALID_PROPERTY', { properties: [1, 1] }, /not supported/]],
);

refusals('createImage2D', () => ({ context, ...start, width: 4, height: 3, rowPitch: 20, host: ramp(60) }), [
  ...commonRows,
  ['INVALID_IMAGE_SIZE', { height: 0 }, /height/],
  ['INVALID_IMAGE_SIZE', { rowPitch: 12 }, /at least 16/],
]);

refusals(
  'createImage3D',
  () => ({ context, ...start, width: 4, height: 3, depth: 2, rowPitch: 0, slicePitch: 64, host: ramp(128) }),
  [
    ...commonRows,
    ['INVALID_IMAGE_SIZE', { depth: 1 }, /at least 2/],
    ['INVALID_IMAGE_SIZE', { slicePitch: 32 }, /at least 48/],
  ],
);

refusals('getSupportedImageFormats', () => ({ context, flags: 0, imageType: cl.MEM_OBJECT_IMAGE2D }), [
  ...commonRows.slice(0, 2),
  ['INVALID_VALUE', { imageType: cl.MEM_OBJECT_PIPE }, /image type/],
]);

refusals('getImageInfo', () => ({ image: image(), param: cl.IMAGE_WIDTH }), [
  ['INVALID_MEM_OBJECT', { image: buffer() }, /must be an image/],
  ['INVALID_VALUE', { param: cl.MEM_SIZE }, /not a query/],
]);

test("the specification's least list of formats is supported", () => {
  const formats = cl.getSupportedImageFormats(context, cl.MEM_READ_ONLY, cl.MEM_OBJECT_IMAGE2D);
  for (const type of ['UNORM_INT8', 'SIGNED_INT16', 'UNSIGNED_INT32', 'HALF_FLOAT', 'FLOAT']) {
    expect(formats).toContainEqual(format('RGBA', type));
  }
});

const queries = ['WIDTH', 'HEIGHT', 'DEPTH', 'ARRAY_SIZE', 'ROW_PITCH', 'SLICE_PITCH', 'ELEMENT_SIZE'];
const answers = {
  '1D': [7, 0, 0, 0, 28, 0, 4],
  '1D array': [7, 0, 0, 3, 28, 28, 4],
  '2D': [7, 5, 0, 0, 28, 0, 4],
  '2D array': [7, 5, 0, 3, 28, 140, 4],
  '3D': [7, 5, 4, 0, 28, 140, 4],
};

test.each(imageShapes)(
  'a $name image describes itself, and ignores other fields',
  ({ name, description }) => {
    const made = image({ height: 9, depth: 9, array_size: 9, ...description });
    const ask = (query) => cl.getImageInfo(made, cl[`IMAGE_${query}`]);
    expect(queries.map(ask)).toEqual(answers[name]);
    expect(['BUFFER', 'NUM_MIP_LEVELS', 'NUM_SAMPLES'].map(ask)).toEqual([null, 0, 0]);
    expect(ask('FORMAT').channel_order).toBe(cl.RGBA);
    expect(cl.getMemObjectInfo(made, cl.MEM_TYPE)).toBe(description.type);
  },
);

test('an image over a buffer names it, and inherits its flags', () => {
  const parent = buffer(16, cl.MEM_READ_ONLY | cl.MEM_HOST_WRITE_ONLY);
  const made = image(over(parent).description);
  expect(cl.getImageInfo(made, cl.IMAGE_BUFFER)).toBe(parent);
  expect(cl.getMemObjectInfo(made, cl.MEM_FLAGS)).toBe(cl.MEM_READ_ONLY | cl.MEM_HOST_WRITE_ONLY);
});
