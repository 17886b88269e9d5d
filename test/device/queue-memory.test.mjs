// Transfers, copies and fills, against a model in plain JavaScript.
import fc from 'fast-check';
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { firstDifference, noise, openRig } from '../../harness/rig.mjs';
import { subBuffer } from '../support/memory.mjs';

const rig = openRig();
const { queue } = rig;
const alignment = rig.info(cl.DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
const MiB = 2 ** 20;

/** The byte offsets that a rectangle covers, in order. */
function offsetsOf({ origin: [x0, y0, z0], rowPitch, slicePitch }, [width, height, depth]) {
  return Array.from({ length: width * height * depth }, (_, i) => {
    const [x, y, z] = [i % width, Math.floor(i / width) % height, Math.floor(i / (width * height))];
    return x0 + x + (y0 + y) * rowPitch + (z0 + z) * slicePitch;
  });
}

function copyRectInModel(source, sourceSide, target, targetSide, region) {
  const values = offsetsOf(sourceSide, region).map((offset) => source[offset]);
  offsetsOf(targetSide, region).forEach((offset, i) => {
    target[offset] = values[i];
  });
}

const fits = (bytes, side, region) => offsetsOf(side, region).at(-1) < bytes.length;
const pitchesOf = (...sides) => sides.flatMap(({ rowPitch, slicePitch }) => [rowPitch, slicePitch]);

describe('random commands on buffers and sub-buffers', () => {
  const small = (max) => fc.nat({ max });
  const sideShape = fc.record({
    origin: fc.tuple(small(9), small(3), small(1)),
    gap: small(6),
    rows: small(2),
  });
  const step = fc.record({
    kind: fc.constantFrom('write', 'read', 'copy', 'fill', 'writeRect', 'readRect', 'copyRect'),
    views: fc.tuple(small(4), small(4)),
    offsets: fc.tuple(small(2000), small(2000)),
    size: small(700),
    patternSize: fc.constantFrom(1, 2, 4, 8, 16, 32, 64, 128),
    region: fc.tuple(...[14, 4, 3].map((max) => fc.integer({ min: 1, max }))),
    shapes: fc.tuple(sideShape, sideShape),
    seed: small(3),
    blocking: fc.boolean(),
  });

  function sideOf({ origin, gap, rows }, [width, height]) {
    return { origin, rowPitch: width + gap, slicePitch: (width + gap) * (height + rows) };
  }

  function placeIn({ bytes }, offset, size) {
    const start = offset % bytes.length;
    return [start, 1 + (size % (bytes.length - start))];
  }

  const overlap = (a, aOffsets, b, bOffsets) =>
    a.bytes.buffer === b.bytes.buffer &&
    aOffsets.some((offset) => bOffsets.includes(offset + a.bytes.byteOffset - b.bytes.byteOffset));

  /** Each enqueues a command and does the same to the model. A read returns its array and what that must become. */
  const commands = {
    write({ offsets, size, seed, blocking }, view) {
      const [offset, length] = placeIn(view, offsets[0], size);
      const host = noise(length + seed, size).subarray(seed);
      cl.enqueueWriteBuffer(queue, view.memory, blocking, offset, length, host);
      view.bytes.set(host, offset);
    },
    read({ offsets, size, seed, blocking }, view) {
      const [offset, length] = placeIn(view, offsets[0], size);
      const host = new Uint8Array(length + seed).subarray(seed);
      cl.enqueueReadBuffer(queue, view.memory, blocking, offset, length, host);
      return [host, view.bytes.slice(offset, offset + length)];
    },
    copy({ offsets, size }, source, target) {
      const [from, room] = placeIn(source, offsets[0], size);
      const [to, length] = placeIn(target, offsets[1], room - 1);
      const distance = Math.abs(source.bytes.byteOffset + from - target.bytes.byteOffset - to);
      if (source.bytes.buffer === target.bytes.buffer && distance < length) return;
      cl.enqueueCopyBuffer(queue, source.memory, target.memory, from, to, length);
      target.bytes.set(source.bytes.slice(from, from + length), to);
    },
    fill({ offsets, size, patternSize, seed }, view) {
      const [offset, length] = placeIn(view, offsets[0], size).map((n) => n - (n % patternSize));
      if (length === 0) return;
      const pattern = seed === 0 ? new Uint8Array(patternSize) : noise(patternSize, seed);
      cl.enqueueFillBuffer(queue, view.memory, pattern, offset, length);
      for (let i = 0; i < length; i++) view.bytes[offset + i] = pattern[i % patternSize];
    },
    writeRect({ region, shapes, seed, blocking }, view) {
      const [side, hostSide] = shapes.map((shape) => sideOf(shape, region));
      if (!fits(view.bytes, side, region)) return;
      const host = noise(1000, seed);
      const place = [side.origin, hostSide.origin, region, ...pitchesOf(side, hostSide)];
      cl.enqueueWriteBufferRect(queue, view.memory, blocking, ...place, host);
      copyRectInModel(host, hostSide, view.bytes, side, region);
    },
    readRect({ region, shapes, seed, blocking }, view) {
      const [side, hostSide] = shapes.map((shape) => sideOf(shape, region));
      if (!fits(view.bytes, side, region)) return;
      const [host, expected] = [noise(1000, seed), noise(1000, seed)];
      const place = [side.origin, hostSide.origin, region, ...pitchesOf(side, hostSide)];
      cl.enqueueReadBufferRect(queue, view.memory, blocking, ...place, host);
      copyRectInModel(view.bytes, side, expected, hostSide, region);
      return [host, expected];
    },
    copyRect({ region, shapes }, source, target) {
      const [from, other] = shapes.map((shape) => sideOf(shape, region));
      // Within one buffer the specification wants equal pitches.
      const to = source.bytes.buffer === target.bytes.buffer ? { ...from, origin: other.origin } : other;
      if (!fits(source.bytes, from, region) || !fits(target.bytes, to, region)) return;
      if (overlap(source, offsetsOf(from, region), target, offsetsOf(to, region))) return;
      cl.enqueueCopyBufferRect(
        queue,
        source.memory,
        target.memory,
        from.origin,
        to.origin,
        region,
        ...pitchesOf(from, to),
      );
      copyRectInModel(source.bytes, from, target.bytes, to, region);
    },
  };

  function createViews() {
    const [a, b] = [4 * alignment + 3, 1001].map((size, seed) => {
      const bytes = noise(size, seed + 10);
      return { bytes, memory: rig.buffer(bytes) };
    });
    const part = (origin, size) => ({
      bytes: a.bytes.subarray(origin, origin + size),
      memory: subBuffer(a.memory, origin, size),
    });
    return [a, b, part(0, alignment + 1), part(alignment, 2 * alignment), part(3 * alignment, alignment + 3)];
  }

  test('leave what the model does', () => {
    const property = fc.property(fc.array(step, { minLength: 10, maxLength: 40 }), (steps) => {
      const views = createViews();
      const reads = steps.map((one) => commands[one.kind](one, ...one.views.map((index) => views[index])));
      for (const { memory, bytes } of views) reads.push([rig.read(memory, Uint8Array, bytes.length), bytes]);
      for (const [actual, expected] of reads.filter(Boolean))
        expect(firstDifference(actual, expected)).toBe(-1);
      for (const { memory } of views) cl.releaseMemObject(memory);
    });
    fc.assert(property, { seed: 4, numRuns: 80 });
  });
});

describe('large commands', () => {
  const size = 9 * MiB + 5;

  test.each([true, false])('transfer at odd offsets (blocking: %s)', (blocking) => {
    const model = noise(size, 1);
    const buffer = rig.buffer(model);
    const written = noise(size - 7, 2).subarray(1);
    const host = new Uint8Array(size + 2).subarray(3);
    cl.enqueueWriteBuffer(queue, buffer, blocking, 3, written.length, written);
    cl.enqueueReadBuffer(queue, buffer, blocking, 1, host.length, host);
    cl.finish(queue);
    model.set(written, 3);
    expect(firstDifference(host, model.subarray(1))).toBe(-1);
    cl.releaseMemObject(buffer);
  });

  test('transfer from and to shared memory', () => {
    const [source, target] = [0, 1].map(() => new Uint8Array(new SharedArrayBuffer(size)));
    source.set(noise(size));
    const buffer = rig.buffer(source);
    cl.enqueueReadBuffer(queue, buffer, true, 0, size, target);
    expect(firstDifference(target, source)).toBe(-1);
    cl.releaseMemObject(buffer);
  });

  test('copy and fill more words than one row of work-groups covers', () => {
    const half = 33 * MiB;
    const model = new Uint8Array(2 * half);
    const buffer = cl.createBuffer(rig.context, 0, model.length);
    cl.enqueueFillBuffer(queue, buffer, new Uint8Array(4), 0, model.length);
    cl.enqueueFillBuffer(queue, buffer, Uint8Array.of(1, 2), 2, half - 4);
    cl.enqueueCopyBuffer(queue, buffer, buffer, 1, half + 2, half - 2);
    Buffer.from(model.buffer).fill(Uint8Array.of(1, 2), 2, half - 2);
    model.copyWithin(half + 2, 1, half - 1);
    expect(firstDifference(rig.read(buffer, Uint8Array, model.length), model)).toBe(-1);
    cl.releaseMemObject(buffer);
  });

  test('write and read a rectangle of several megabytes', () => {
    const [width, height, pitch, hostPitch] = [2501, 2000, 2600, 2503];
    const model = noise(pitch * height, 1);
    const buffer = rig.buffer(model);
    const [written, host] = [noise(hostPitch * height, 2), noise(hostPitch * height, 2)];
    const place = [[7, 0, 0], [0, 0, 0], [width, height, 1], pitch, 0, hostPitch, 0];
    cl.enqueueWriteBufferRect(queue, buffer, false, ...place, written);
    for (let y = 0; y < height; y++) {
      model.set(written.subarray(y * hostPitch, y * hostPitch + width), y * pitch + 7);
      host.fill(0, y * hostPitch, y * hostPitch + width);
    }
    cl.enqueueReadBufferRect(queue, buffer, true, ...place, host);
    expect(firstDifference(host, written)).toBe(-1);
    expect(firstDifference(rig.read(buffer, Uint8Array, model.length), model)).toBe(-1);
    cl.releaseMemObject(buffer);
  });

  test('keep their order when far more is enqueued than the device has done', () => {
    const [part, count] = [100_003, 200];
    const model = noise(count * 1000 + part);
    const buffer = rig.buffer(model);
    for (let i = 0; i < count; i++) {
      const host = noise(part, i);
      cl.enqueueWriteBuffer(queue, buffer, false, i * 1000, part, host);
      model.set(host, i * 1000);
    }
    expect(firstDifference(rig.read(buffer, Uint8Array, model.length), model)).toBe(-1);
  });
});

describe('images', () => {
  const rgba8 = { channel_order: cl.RGBA, channel_data_type: cl.UNSIGNED_INT8 };
  const shapes = [
    ['1D', { type: cl.MEM_OBJECT_IMAGE1D, width: 9 }, [9, 1, 1]],
    ['2D', { type: cl.MEM_OBJECT_IMAGE2D, width: 9, height: 5 }, [9, 5, 1]],
    ['2D array', { type: cl.MEM_OBJECT_IMAGE2D_ARRAY, width: 9, height: 5, array_size: 3 }, [9, 5, 3]],
    ['3D', { type: cl.MEM_OBJECT_IMAGE3D, width: 9, height: 5, depth: 4 }, [9, 5, 4]],
  ];

  test.each(shapes)('%s: fills, copies and transfers touch just their regions', (_, description, extent) => {
    const size = extent[0] * extent[1] * extent[2] * 4;
    const [a, b] = [1, 2].map((seed) => {
      const bytes = noise(size, seed);
      return { bytes, image: cl.createImage(rig.context, cl.MEM_COPY_HOST_PTR, rgba8, description, bytes) };
    });
    const region = extent.map((length) => Math.ceil(length / 2));
    const [start, inner] = [[0, 0, 0], extent.map((length) => Math.floor(length / 2))];
    const inBytes = ([x, y, z]) => [4 * x, y, z];
    const tight = ([width, height], origin) => ({
      origin: inBytes(origin),
      rowPitch: 4 * width,
      slicePitch: 4 * width * height,
    });
    const part = noise(region[0] * region[1] * region[2] * 4, 3);
    const between = rig.buffer(new Uint8Array(part.length + 4));

    cl.enqueueWriteImage(queue, a.image, false, inner, region, 0, 0, part);
    copyRectInModel(part, tight(region, start), a.bytes, tight(extent, inner), inBytes(region));
    cl.enqueueCopyImage(queue, a.image, b.image, start, inner, region);
    copyRectInModel(a.bytes, tight(extent, start), b.bytes, tight(extent, inner), inBytes(region));
    cl.enqueueCopyImageToBuffer(queue, b.image, between, start, region, 4);
    cl.enqueueCopyBufferToImage(queue, between, a.image, 4, start, region);
    copyRectInModel(b.bytes, tight(extent, start), a.bytes, tight(extent, start), inBytes(region));
    cl.enqueueFillImage(queue, b.image, Uint32Array.of(1, 2, 3, 4), start, region);
    for (const offset of offsetsOf(tight(extent, start), inBytes(region))) b.bytes[offset] = 1 + (offset % 4);

    for (const { image, bytes } of [a, b]) {
      const host = new Uint8Array(size);
      cl.enqueueReadImage(queue, image, true, start, extent, 0, 0, host);
      expect(host).toEqual(bytes);
    }
  });
});

test('rectangles are written, copied and read in buffers that end at their last byte', () => {
  const extent = fc.integer({ min: 1, max: 4 });
  const shape = fc.record({
    origin: fc.tuple(fc.nat(9), fc.nat(5), fc.nat(2)),
    gap: fc.nat(3),
    rows: fc.nat(2),
  });
  const roundTrip = (region, shapes, blocking) => {
    const sides = shapes.map(({ origin, gap, rows }) => {
      const rowPitch = region[0] + gap;
      return { origin, rowPitch, slicePitch: rowPitch * (region[1] + rows) };
    });
    const [written, a, b, read] = sides.map((side, seed) => noise(offsetsOf(side, region).at(-1) + 1, seed));
    const [first, second] = [a, b].map((bytes) => rig.buffer(bytes));
    const place = (i, j) => [sides[i].origin, sides[j].origin, region, ...pitchesOf(sides[i], sides[j])];
    const expected = read.slice();
    cl.enqueueWriteBufferRect(queue, first, blocking, ...place(1, 0), written);
    cl.enqueueCopyBufferRect(queue, first, second, ...place(1, 2));
    cl.enqueueReadBufferRect(queue, second, blocking, ...place(2, 3), read);
    if (!blocking) cl.finish(queue);
    copyRectInModel(written, sides[0], expected, sides[3], region);
    copyRectInModel(written, sides[0], b, sides[2], region);
    expect(read).toEqual(expected);
    expect(rig.read(second, Uint8Array, b.length)).toEqual(b);
    for (const buffer of [first, second]) cl.releaseMemObject(buffer);
  };
  const inputs = [fc.tuple(extent, extent, extent), fc.tuple(shape, shape, shape, shape), fc.boolean()];
  fc.assert(fc.property(...inputs, roundTrip), { seed: 1, numRuns: 100 });
});
