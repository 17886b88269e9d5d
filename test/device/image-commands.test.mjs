// Random image commands, checked against an array of pixels.
import fc from 'fast-check';
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { imageShapes, openMemory, ramp, zero } from '../support/memory.mjs';

const { context, device, queue, bufferOf, contents, image: makeImage } = openMemory();
const PIXEL = 4;
const volume = ([x, y, z]) => x * y * z;

/** A box of bytes in some array, as the offset of each of its pixels. */
function pixelOffsets(origin, region, rowPitch, slicePitch) {
  return Array.from({ length: volume(region) }, (_, at) => {
    const [x, y, z] = [
      at % region[0],
      Math.floor(at / region[0]) % region[1],
      Math.floor(at / region[0] / region[1]),
    ];
    return (origin[0] + x) * PIXEL + (origin[1] + y) * rowPitch + (origin[2] + z) * slicePitch;
  });
}

const tight = (origin, region, [width, height] = region) =>
  pixelOffsets(origin, region, width * PIXEL, width * height * PIXEL);

function copyPixels(from, fromOffsets, to, toOffsets) {
  for (const [at, offset] of fromOffsets.entries())
    to.set(from.subarray(offset, offset + PIXEL), toOffsets[at]);
  return to;
}

function boxesIn(extent) {
  const span = (size) =>
    fc
      .integer({ min: 0, max: size - 1 })
      .chain((start) => fc.tuple(fc.constant(start), fc.integer({ min: 1, max: size - start })));
  return fc.tuple(...extent.map(span)).map((spans) => ({
    origin: spans.map(([start]) => start),
    region: spans.map(([, length]) => length),
  }));
}

describe.each(imageShapes)('a $name image', ({ description, extent }) => {
  const size = volume(extent) * PIXEL;
  const isLineArray = description.type === cl.MEM_OBJECT_IMAGE1D_ARRAY;
  const sliced = isLineArray || extent[2] > 1;
  const hostOffsets = (region, rowPitch, slicePitch) =>
    pixelOffsets(zero, region, isLineArray ? slicePitch : rowPitch, slicePitch);

  function pixels(image) {
    const bytes = new Uint8Array(size);
    cl.enqueueReadImage(queue, image, true, zero, extent, 0, 0, bytes);
    return bytes;
  }

  function forBoxes(check) {
    const property = fc.property(
      boxesIn(extent),
      fc.nat(2),
      fc.nat(2),
      ({ origin, region }, rowGap, sliceGap) => {
        const image = makeImage(description, cl.MEM_COPY_HOST_PTR, ramp(size));
        const rowPitch = (region[0] + rowGap) * PIXEL;
        const slicePitch = sliced ? rowPitch * ((isLineArray ? 1 : region[1]) + sliceGap) : 0;
        check({ image, origin, region, rowPitch, slicePitch, inImage: tight(origin, region, extent) });
        cl.releaseMemObject(image);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 12 });
  }

  test('is read with pitches, leaving the gaps alone', () => {
    forBoxes(({ image, origin, region, rowPitch, slicePitch, inImage }) => {
      const offsets = hostOffsets(region, rowPitch, slicePitch);
      const host = ramp(offsets.at(-1) + PIXEL, 99);
      const expected = copyPixels(ramp(size), inImage, host.slice(), offsets);
      cl.enqueueReadImage(queue, image, false, origin, region, rowPitch, slicePitch, host);
      cl.finish(queue);
      expect(host).toEqual(expected);
    });
  });

  test('is written with pitches', () => {
    forBoxes(({ image, origin, region, rowPitch, slicePitch, inImage }) => {
      const offsets = hostOffsets(region, rowPitch, slicePitch);
      const host = ramp(offsets.at(-1) + PIXEL, 99);
      cl.enqueueWriteImage(queue, image, false, origin, region, rowPitch, slicePitch, host);
      expect(pixels(image)).toEqual(copyPixels(host, offsets, ramp(size), inImage));
    });
  });

  test('is filled, with saturation', () => {
    forBoxes(({ image, origin, region, inImage }) => {
      cl.enqueueFillImage(queue, image, Uint32Array.of(9, 8, 300, 6), origin, region);
      const expected = copyPixels(
        Uint8Array.of(9, 8, 255, 6),
        inImage.map(() => 0),
        ramp(size),
        inImage,
      );
      expect(pixels(image)).toEqual(expected);
    });
  });

  test('is copied from another image', () => {
    const source = makeImage(description, cl.MEM_COPY_HOST_PTR, ramp(size, 99));
    forBoxes(({ image, origin, region, inImage }) => {
      cl.enqueueCopyImage(queue, source, image, zero, origin, region);
      expect(pixels(image)).toEqual(
        copyPixels(ramp(size, 99), tight(zero, region, extent), ramp(size), inImage),
      );
    });
  });

  test('is copied to and from a buffer', () => {
    forBoxes(({ image, origin, region, inImage }) => {
      const inBuffer = tight([3, 0, 0], region);
      const [src, dst] = [bufferOf(ramp(size + 16, 50)), bufferOf(ramp(size + 16, 99))];
      cl.enqueueCopyImageToBuffer(queue, image, dst, origin, region, 3 * PIXEL);
      cl.enqueueCopyBufferToImage(queue, src, image, 3 * PIXEL, origin, region);
      expect(contents(dst)).toEqual(copyPixels(ramp(size), inImage, ramp(size + 16, 99), inBuffer));
      expect(pixels(image)).toEqual(copyPixels(ramp(size + 16, 50), inBuffer, ramp(size), inImage));
    });
  });

  test('is mapped and unmapped', () => {
    forBoxes(({ image, origin, region, inImage }) => {
      const mapped = cl.enqueueMapImage(queue, image, true, cl.MAP_READ | cl.MAP_WRITE, origin, region);
      const bytes = new Uint8Array(mapped);
      const offsets = hostOffsets(region, mapped.image_row_pitch, mapped.image_slice_pitch);
      expect(mapped.image_slice_pitch > 0).toBe(sliced);
      expect(copyPixels(bytes, offsets, ramp(size), inImage)).toEqual(ramp(size));
      bytes.set(ramp(bytes.length, 99));
      const expected = copyPixels(bytes, offsets, ramp(size), inImage);
      cl.enqueueUnmapMemObject(queue, image, mapped);
      expect(pixels(image)).toEqual(expected);
    });
  });

  test.each([true, false])(
    'over a padded USE_HOST_PTR array is mapped with its pitches, blocking %s',
    (blocking) => {
      const row_pitch = (extent[0] + 2) * PIXEL;
      const slice_pitch = sliced ? row_pitch * ((isLineArray ? 1 : extent[1]) + 1) : 0;
      const inHost = hostOffsets(extent, row_pitch, slice_pitch);
      const host = ramp(4096);
      const image = makeImage({ ...description, row_pitch, slice_pitch }, cl.MEM_USE_HOST_PTR, host);
      expect(pixels(image)).toEqual(copyPixels(host, inHost, new Uint8Array(size), tight(zero, extent)));

      cl.enqueueWriteImage(queue, image, true, zero, extent, 0, 0, ramp(size, 99));
      const mapped = cl.enqueueMapImage(queue, image, blocking, cl.MAP_READ | cl.MAP_WRITE, zero, extent);
      cl.finish(queue);
      expect([mapped.image_row_pitch, mapped.image_slice_pitch]).toEqual([row_pitch, slice_pitch]);
      expect(host).toEqual(copyPixels(ramp(size, 99), tight(zero, extent), ramp(4096), inHost));

      host[inHost.at(-1)] = 255;
      new Uint8Array(mapped)[1] = 254;
      cl.enqueueUnmapMemObject(queue, image, mapped);
      expect(pixels(image)).toEqual(Object.assign(ramp(size, 99), { 1: 254, [size - PIXEL]: 255 }));
    },
  );
});

test('a 1D image buffer shares the memory of its buffer', () => {
  const buffer = bufferOf(ramp(32));
  const image = makeImage({ type: cl.MEM_OBJECT_IMAGE1D_BUFFER, width: 8, buffer });
  cl.enqueueWriteImage(queue, image, true, [2, 0, 0], [1, 1, 1], 0, 0, Uint8Array.of(90, 91, 92, 93));
  expect(contents(buffer)).toEqual(Object.assign(ramp(32), { 8: 90, 9: 91, 10: 92, 11: 93 }));
});

const pitchAlignment = cl.getDeviceInfo(device, cl.DEVICE_IMAGE_PITCH_ALIGNMENT);
test.runIf(pitchAlignment > 0)('a 2D image made from a buffer reads its rows', () => {
  const row_pitch = 4 * pitchAlignment * PIXEL;
  const image = makeImage({ width: 2, height: 2, row_pitch, buffer: bufferOf(ramp(2 * row_pitch)) });
  const host = new Uint8Array(16);
  cl.enqueueReadImage(queue, image, true, zero, [2, 2, 1], 0, 0, host);
  expect([...host]).toEqual([...ramp(8), ...ramp(8, 1 + row_pitch)]);
});

test('a slice of a 3D image is copied to a 2D image', () => {
  const source = makeImage({ type: cl.MEM_OBJECT_IMAGE3D, depth: 3 }, cl.MEM_COPY_HOST_PTR, ramp(192));
  const image = makeImage();
  const host = new Uint8Array(64);
  cl.enqueueCopyImage(queue, source, image, [0, 0, 2], zero, [4, 4, 1]);
  cl.enqueueReadImage(queue, image, true, zero, [4, 4, 1], 0, 0, host);
  expect(host).toEqual(ramp(64, 129));
});

test.each([
  ['BGRA', 'UNORM_INT8', Float32Array.of(1, 0.2, -3, 0.6), Uint8Array.of(0, 51, 255, 153)],
  ['RGBA', 'SIGNED_INT16', Int32Array.of(-5, 70000, -70000, 1), Int16Array.of(-5, 32767, -32768, 1)],
  ['RGBA', 'FLOAT', Float32Array.of(0.5, -2, 1e9, 3), Float32Array.of(0.5, -2, 1e9, 3)],
])('a fill converts its colour to %s %s', (order, type, color, expected) => {
  const format = { channel_order: cl[order], channel_data_type: cl[type] };
  const image = cl.createImage2D(context, 0, format, 2, 2, 0);
  const pixel = new expected.constructor(4);
  cl.enqueueFillImage(queue, image, color, zero, [2, 2, 1]);
  cl.enqueueReadImage(queue, image, true, [1, 1, 0], [1, 1, 1], 0, 0, pixel);
  expect(pixel).toEqual(expected);
});
