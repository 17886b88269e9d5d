import cl from 'strictcl';
import { expect, onTestFinished, test } from 'vitest';
import { rint } from '../../../harness/math/reference.mjs';
import { buildProgram, runKernel } from '../../../harness/opencl.mjs';
import { isNative, isSecondOpinion, isVendorDriver, opened, run, seededRandom } from './harness.mjs';

const { context, queue } = opened;

const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const range = (length, f) => Array.from({ length }, (_, at) => f(at));

function createImage(order, type, description, data) {
  const format = { channel_order: cl[order], channel_data_type: cl[type] };
  const image = cl.createImage(context, cl.MEM_COPY_HOST_PTR, format, description, data);
  onTestFinished(() => cl.releaseMemObject(image));
  return image;
}

/** For each channel in memory, the components that it gives. */
const orders = {
  R: ['r'],
  A: ['a'],
  RG: [...'rg'],
  RA: [...'ra'],
  RGBA: [...'rgba'],
  BGRA: [...'bgra'],
  ARGB: [...'argb'],
  INTENSITY: ['rgba'],
  LUMINANCE: ['rgb'],
};

/** Four stored channels, what they read as, and values that are written as them by rounding or saturating. */
const types = {
  UNORM_INT8: ['f', Uint8Array.of(255, 51, 0, 128), [1, 0.2, 0, 128 / 255], [7, 0.199, -1, 0.5015]],
  UNORM_INT16: ['f', Uint16Array.of(65535, 13107, 0, 2), [1, 0.2, 0, 2 / 65535], [7, 0.2, NaN, 2.6e-5]],
  SNORM_INT8: ['f', Int8Array.of(-128, 127, -3, 64), [-1, 1, -3 / 127, 64 / 127], [-2, 2, -0.022, 0.502]],
  SNORM_INT16: ['f', Int16Array.of(-32767, 32767, 0, -2), [-1, 1, 0, -2 / 32767], [-1, 2, 0, -5e-5]],
  HALF_FLOAT: ['f', Uint16Array.of(0x3c00, 0xc100, 0x7bff, 0x3400), [1, -2.5, 65504, 0.25]],
  FLOAT: ['f', Float32Array.of(1.5, -2, 2 ** 100, 0.25), [1.5, -2, 2 ** 100, 0.25]],
  SIGNED_INT8: ['i', Int8Array.of(-128, 127, -3, 5), [-128, 127, -3, 5], [-999, 999, -3, 5]],
  SIGNED_INT16: ['i', Int16Array.of(-32768, 32767, -3, 5), [-32768, 32767, -3, 5], [-1e6, 1e6, -3, 5]],
  SIGNED_INT32: ['i', Int32Array.of(-(2 ** 31), 7e8, -3, 5), [-(2 ** 31), 7e8, -3, 5]],
  UNSIGNED_INT8: ['ui', Uint8Array.of(255, 0, 200, 5), [255, 0, 200, 5], [4e9, 0, 200, 5]],
  UNSIGNED_INT16: ['ui', Uint16Array.of(65535, 0, 200, 5), [65535, 0, 200, 5], [70000, 0, 200, 5]],
  UNSIGNED_INT32: ['ui', Uint32Array.of(4e9, 0, 200, 5), [4e9, 0, 200, 5]],
};
const kinds = { f: ['float', Float32Array], i: ['int', Int32Array], ui: ['uint', Uint32Array] };

const formatKernel = ([kind, [type]]) => `
  kernel void ${kind}(global ${type}4 *colors, read_only image2d_t in, write_only image2d_t out) {
    write_image${kind}(out, (int2)(1, 1), colors[0]);
    colors[0] = read_image${kind}(in, (int2)(1, 1));
    colors[1] = read_image${kind}(in, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, (int2)(1, -1));
  }`;

function checkFormat(program, order, type) {
  const [kind, stored, read, written = read] = types[type];
  const channels = orders[order];
  const colorOf = (values) =>
    [...'rgba'].map(
      (name) => values[channels.findIndex((names) => names.includes(name))] ?? Number(name === 'a'),
    );
  const description = { type: cl.MEM_OBJECT_IMAGE2D, width: 3, height: 2 };
  const [pixels, result] = range(2, () => new stored.constructor(6 * channels.length).fill(9));
  const output = createImage(order, type, description, pixels);
  pixels.set(stored.subarray(0, channels.length), 4 * channels.length);
  const input = createImage(order, type, description, pixels);
  const colors = kinds[kind][1].of(...colorOf(written), 9, 9, 9, 9);

  runKernel(opened, program, kind, [colors, input, output], [1]);
  cl.enqueueReadImage(queue, output, true, [0, 0, 0], [3, 2, 1], 0, 0, result);
  expect(result, `writing ${order} ${type}`).toEqual(pixels);
  const expected = [...colorOf(read), ...colorOf([0, 0, 0, 0])].map((x) => expect.closeTo(x, 6));
  // PoCL mostly leaves alpha 0 where CL_R and CL_RG should give 1.
  if (isNative && /^RG?$/.test(order)) expected[3] = expected[7] = expect.any(Number);
  expect([...colors], `reading ${order} ${type}`).toEqual(expected);
}

// NVIDIA gave an edge pixel for the border here.
test.skipIf(isVendorDriver)('each format is read and written, and has its border colour', () => {
  const program = buildProgram(opened, Object.entries(kinds).map(formatKernel).join(''));
  const formats = cl.getSupportedImageFormats(context, cl.MEM_READ_WRITE, cl.MEM_OBJECT_IMAGE2D);
  const isSupported = (order, type) =>
    formats.some((format) => format.channel_order === cl[order] && format.channel_data_type === cl[type]);
  const all = Object.keys(orders).flatMap((order) => Object.keys(types).map((type) => [order, type]));
  const supported = all.filter(([order, type]) => isSupported(order, type));
  expect(supported.length).toBeGreaterThanOrEqual(isNative ? 11 : 80);
  // Each format is a pipeline of its own on WebGPU, so there each type and each order only come up once or twice.
  const isSampled = ([order, type]) =>
    isNative ||
    process.env.STRICTCL_TEST_SETUP === 'cpu' ||
    order === 'RGBA' ||
    /^(UNORM_INT8|HALF)/.test(type);
  // PoCL 3.1 lists half-float formats but does not write them.
  const works = ([, type]) => !isNative || type !== 'HALF_FLOAT';
  for (const [order, type] of supported.filter(isSampled).filter(works)) checkFormat(program, order, type);
});

/** The texels along one axis and their weights, by the specification's formulas. A border texel is undefined. */
function taps(s, size, { normalized, addressing, filter }) {
  const folded =
    { REPEAT: s - Math.floor(s), MIRRORED_REPEAT: Math.abs(s - 2 * rint(s / 2)) }[addressing] ?? s;
  const u = (normalized ? folded * size : s) - (filter === 'LINEAR' ? 0.5 : 0);
  const i = Math.floor(u);
  const address = (at) => {
    if (addressing === 'CLAMP') return at >= 0 && at < size ? at : undefined;
    return addressing === 'REPEAT' ? (at + size) % size : clamp(at, 0, size - 1);
  };
  const weights = filter === 'LINEAR' ? [1 - (u - i), u - i] : [1];
  return weights.map((weight, step) => ({ at: address(i + step), weight }));
}

const samplers = ['NEAREST', 'LINEAR'].flatMap((filter) =>
  ['CLAMP_TO_EDGE', 'CLAMP', 'REPEAT', 'MIRRORED_REPEAT'].flatMap((addressing) =>
    (addressing.endsWith('REPEAT') ? [true] : [true, false]).map((normalized) => ({
      normalized,
      addressing,
      filter,
    })),
  ),
);

const shapes = [
  { name: '1d', lanes: 'x', extents: { width: 5 } },
  { name: '1d_array', lanes: 'xy', extents: { width: 5, array_size: 3 } },
  { name: '2d', lanes: 'xy', extents: { width: 5, height: 3 } },
  { name: '2d_array', lanes: 'xyzw', extents: { width: 5, height: 3, array_size: 2 } },
  { name: '3d', lanes: 'xyzw', extents: { width: 5, height: 3, depth: 2 } },
];

function sample(pixels, extents, coordinates, sampler) {
  let stride = 1;
  let blend = [{ at: 0, weight: 1 }];
  for (const [axis, [name, size]] of Object.entries(extents).entries()) {
    const s = coordinates[axis];
    const along =
      name === 'array_size' ? [{ at: clamp(rint(s), 0, size - 1), weight: 1 }] : taps(s, size, sampler);
    blend = blend.flatMap((a) =>
      along.map((b) => ({ at: a.at + b.at * stride, weight: a.weight * b.weight })),
    );
    stride *= size;
  }
  return blend.reduce((sum, { at, weight }) => sum + weight * (pixels[4 * at] ?? 0), 0);
}

const testedShapes = shapes.filter(({ name }) => !isSecondOpinion || /1d_array|3d/.test(name));

test.each(testedShapes)(
  'image$name is sampled in every mode, written and queried',
  ({ name, lanes, extents }) => {
    const queries = Object.keys(extents).map((extent) => `get_image_${extent}(image)`);
    const source = `
    kernel void sample(global float *results, global const float4 *at, read_only image${name}_t image, sampler_t sampler) {
      results[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)].${lanes}).x;
    }
    kernel void fill(global int *answers, write_only image${name}_t image) {
      int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
      write_imagef(image, at.${lanes}, (float4)(at.x + 10 * at.y + 100 * at.z + 1));
      int all[] = {${queries}, get_image_channel_order(image) == CLK_RGBA, get_image_channel_data_type(image) == CLK_FLOAT};
      if (at.x + at.y + at.z == 0) for (int i = 0; i < sizeof(all) / 4; i++) answers[i] = all[i];
    }`;
    const sizes = Object.values(extents);
    const count = sizes.reduce((product, size) => product * size);
    const [width, rows = 1] = sizes;
    const colorAt = (at) =>
      (at % width) + 10 * (Math.floor(at / width) % rows) + 100 * Math.floor(at / width / rows) + 1;
    const pixels = range(4 * count, (at) => colorAt(at >> 2));
    const random = seededRandom(5);

    const program = buildProgram(opened, source);
    const description = { type: cl[`MEM_OBJECT_IMAGE${name.toUpperCase()}`], ...extents };
    const image = createImage('RGBA', 'FLOAT', description, new Float32Array(4 * count));
    const answers = new Int32Array(sizes.length + 2);
    runKernel(opened, program, 'fill', [answers, image], sizes);
    expect([...answers]).toEqual([...sizes, 1, 1]);

    for (const sampler of samplers) {
      const { normalized, addressing, filter } = sampler;
      // PoCL 3.1 takes a layer's number to be normalised too.
      if (isNative && normalized && extents.array_size) continue;
      // The precision of these is left open, and GPUs do them in fixed point.
      if (isVendorDriver && (normalized || filter === 'LINEAR')) continue;
      const handle = cl.createSampler(
        context,
        normalized,
        cl[`ADDRESS_${addressing}`],
        cl[`FILTER_${filter}`],
      );
      const points = range(64, () =>
        range(4, () => Math.round((random() * 3 - 1) * (normalized ? 32 : 96)) / 32),
      );
      if (!isNative && !normalized) {
        for (const far of [-3e38, -0x180_0000, -0xc0_0000, 0x40_0002, 1e30])
          points.push([far, 1, 1, 0], [1, far, 1, 0]);
      }
      const results = new Float32Array(points.length);
      const args = [results, Float32Array.from(points.flat()), image, handle];
      runKernel(opened, program, 'sample', args, [points.length]);
      cl.releaseSampler(handle);
      const expected = points.map((point) => expect.closeTo(sample(pixels, extents, point, sampler), 3));
      expect([...results], JSON.stringify(sampler)).toEqual(expected);
    }
  },
);

test.skipIf(isNative)('a write outside an image changes nothing', () => {
  const source = `kernel void test(write_only image2d_t image) {
    write_imageui(image, (int2)(get_global_id(0), get_global_id(1)) - 2, (uint4)(get_global_id(0)));
  }`;
  const pixels = new Uint32Array(4);
  const image = createImage(
    'R',
    'UNSIGNED_INT32',
    { type: cl.MEM_OBJECT_IMAGE2D, width: 2, height: 2 },
    pixels,
  );
  run(source, [image], [6, 6]);
  cl.enqueueReadImage(queue, image, true, [0, 0, 0], [2, 2, 1], 0, 0, pixels);
  expect([...pixels]).toEqual([2, 3, 2, 3]);
});

// PoCL 3.1 lacks some of these functions, and aborts.
test.skipIf(isNative)('an image over a buffer is read and written by whole coordinates', () => {
  const source = `kernel void test(read_only image1d_buffer_t in, write_only image1d_buffer_t out) {
    int x = get_global_id(0);
    write_imagei(out, x, 2 * read_imagei(in, get_image_width(in) - 1 - x));
  }`;
  const [input, output] = range(2, () => Int16Array.from(range(12, (at) => at - 3)));
  const buffers = [input, output].map((data) => cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 24, data));
  const format = { channel_order: cl.RGBA, channel_data_type: cl.SIGNED_INT16 };
  const images = buffers.map((buffer) =>
    cl.createImage(context, 0, format, { type: cl.MEM_OBJECT_IMAGE1D_BUFFER, width: 3, buffer }),
  );
  run(source, images, [3]);
  cl.enqueueReadImage(queue, images[1], true, [0, 0, 0], [3, 1, 1], 0, 0, output);
  expect([...output]).toEqual([10, 12, 14, 16, 2, 4, 6, 8, -6, -4, -2, 0]);
  for (const memory of [...images, ...buffers]) cl.releaseMemObject(memory);
});

test('a pitched image has its border however far out a read is', () => {
  const source = `kernel void test(global float *results, global const float2 *at, read_only image2d_t image) {
    const sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    size_t i = get_global_id(0);
    results[2 * i] = read_imagef(image, linear, at[i]).x;
    results[2 * i + 1] = read_imagef(image, edge, convert_int2(at[i])).x;
  }`;
  const pixels = Float32Array.from([1, 2, 99, 3, 4, 99].flatMap((x) => [x, x, x, x]));
  const description = { type: cl.MEM_OBJECT_IMAGE2D, width: 2, height: 2, row_pitch: 48 };
  const results = new Float32Array(8);
  const at = Float32Array.of(2, 1.5, 1e9, 0.5, 0.5, -1e9, 0.5, 1e7);
  run(source, [results, at, createImage('RGBA', 'FLOAT', description, pixels)], [4]);
  expect([...results]).toEqual([2, 4, 0, 2, 0, 1, 0, 3]);
});
