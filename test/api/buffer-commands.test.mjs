import fc from 'fast-check';
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { detach, openMemory, ramp, subBuffer, zero } from '../support/memory.mjs';
import { blockingRow, bufferRows, queueRows, sizeRows, stranger } from '../support/memory-refusals.mjs';
import { expectError, refusals } from '../support/refusals.mjs';

const memory = openMemory();
const { queue, alignment, buffer, bufferOf, image } = memory;
const shared = buffer(4 * alignment);
const detached = ramp(8);
detach(detached);

for (const [verb, forbidden] of [
  ['Read', 'MEM_HOST_WRITE_ONLY'],
  ['Write', 'MEM_HOST_READ_ONLY'],
]) {
  const hostRows = () => [
    ...queueRows(),
    ...bufferRows(memory, 'buffer'),
    blockingRow(memory),
    ['INVALID_VALUE', { host: null }, /host must be a typed array/],
    ['INVALID_EVENT_WAIT_LIST', { host: ramp(1), waitList: [1] }, /waitList/],
    ['INVALID_VALUE', { host: detached }, /detached/],
    ['INVALID_VALUE', { host: ramp(7) }, /host holds 7 bytes, but \d+ are needed/],
    ['INVALID_OPERATION', { buffer: buffer(64, cl[forbidden]), host: ramp(1) }, new RegExp(forbidden)],
    ['INVALID_OPERATION', { buffer: buffer(64, cl.MEM_HOST_NO_ACCESS) }, /CL_MEM_HOST_NO_ACCESS/],
  ];

  refusals(
    `enqueue${verb}Buffer`,
    () => ({ queue, buffer: buffer(), blocking: true, offset: 56, size: 8, host: ramp(8), waitList: null }),
    [
      ...hostRows(),
      ...sizeRows('offset'),
      ...sizeRows('size'),
      ['INVALID_VALUE', { offset: 57 }, /buffer holds 64 bytes, but offset 57 plus size 8 ends at 65/],
    ],
  );

  refusals(
    `enqueue${verb}BufferRect`,
    () => ({
      queue,
      buffer: buffer(),
      blocking: true,
      bufferOrigin: [4, 2, 0],
      hostOrigin: [1, 0],
      region: [4, 2, 2],
      bufferRowPitch: 8,
      bufferSlicePitch: 32,
      hostRowPitch: 0,
      hostSlicePitch: 0,
      host: ramp(17),
      waitList: null,
    }),
    [
      ...hostRows(),
      ['INVALID_VALUE', { bufferOrigin: [5, 2, 0] }, /holds 64 bytes.* ends at 65/],
      ['INVALID_VALUE', { hostOrigin: [2, 0] }, /host holds 17 bytes, but 18/],
      ['INVALID_VALUE', { hostOrigin: null }, /hostOrigin must be an array/],
      ['INVALID_VALUE', { region: [4, 0, 2] }, /region\[1\] is 0/],
      ['INVALID_VALUE', { bufferRowPitch: 3 }, /bufferRowPitch must be 0 or at least 4/],
      ['INVALID_VALUE', { bufferSlicePitch: 8 }, /bufferSlicePitch must be 0 or at least 16/],
      ['INVALID_VALUE', { bufferSlicePitch: 20 }, /bufferSlicePitch must be a multiple of 8/],
      ['INVALID_VALUE', { hostRowPitch: 3 }, /hostRowPitch/],
      ['INVALID_VALUE', { hostSlicePitch: 9 }, /hostSlicePitch/],
    ],
  );
}

const twoBufferRows = () => [...queueRows(), ...bufferRows(memory, 'src'), ...bufferRows(memory, 'dst')];

refusals(
  'enqueueCopyBuffer',
  () => ({ queue, src: shared, dst: shared, srcOffset: 0, dstOffset: 8, size: 8, waitList: null }),
  [
    ...twoBufferRows(),
    ...sizeRows('size'),
    ['INVALID_VALUE', { src: buffer(7) }, /src holds 7 bytes/],
    ['INVALID_VALUE', { dst: buffer(15) }, /dst holds 15 bytes/],
    ['MEM_COPY_OVERLAP', { dstOffset: 7 }, /from byte 7/],
    ['MEM_COPY_OVERLAP', { srcOffset: alignment + 15, dst: subBuffer(shared, alignment, 16) }, /overlap/],
  ],
);

refusals(
  'enqueueCopyBufferRect',
  () => ({
    queue,
    src: shared,
    dst: shared,
    srcOrigin: zero,
    dstOrigin: [4, 0, 0],
    region: [4, 3, 1],
    srcRowPitch: 8,
    srcSlicePitch: 0,
    dstRowPitch: 8,
    dstSlicePitch: 0,
    waitList: null,
  }),
  [
    ...twoBufferRows(),
    ['INVALID_VALUE', { src: buffer(19) }, /src holds 19 bytes.* ends at 20/],
    ['INVALID_VALUE', { dst: buffer(23) }, /dst holds 23 bytes.* ends at 24/],
    ['INVALID_VALUE', { region: [0, 1, 1] }, /region\[0\] is 0/],
    ['INVALID_VALUE', { srcRowPitch: 2 }, /srcRowPitch/],
    ['INVALID_VALUE', { dstSlicePitch: 25 }, /dstSlicePitch/],
    ['INVALID_VALUE', { dstRowPitch: 16 }, /same pitches/],
    ['MEM_COPY_OVERLAP', { dstOrigin: [5, 0, 0] }, /from byte 8/],
    ['MEM_COPY_OVERLAP', { dst: subBuffer(shared, 0, 64), dstRowPitch: 6 }, /from byte 10/],
  ],
);

refusals(
  'enqueueFillBuffer',
  () => ({ queue, buffer: buffer(), pattern: ramp(4), offset: 56, size: 8, waitList: null }),
  [
    ...queueRows(),
    ...bufferRows(memory, 'buffer'),
    ['INVALID_VALUE', { size: 12 }, /ends at 68/],
    ['INVALID_VALUE', { pattern: null }, /pattern must be/],
    ...[0, 3, 256].map((length) => ['INVALID_VALUE', { pattern: ramp(length) }, /power of two up to 128/]),
    ['INVALID_VALUE', { offset: 2 }, /offset is 2, which is not a multiple of the pattern's 4 bytes/],
    ['INVALID_VALUE', { size: 6 }, /size is 6/],
  ],
);

refusals(
  'enqueueMigrateMemObjects',
  () => ({ queue, memories: [buffer(), image()], flags: cl.MIGRATE_MEM_OBJECT_HOST, waitList: null }),
  [
    ...queueRows(),
    ['INVALID_MEM_OBJECT', { memories: [buffer(), queue] }, /memories\[1\]/],
    ['INVALID_CONTEXT', { memories: [stranger.buffer()] }, /memories\[0\]/],
    ['INVALID_VALUE', { memories: [] }, /empty/],
    ['INVALID_VALUE', { flags: 4 }, /0x4/],
  ],
);

function mappedForWriting(parent, mapped = parent) {
  cl.enqueueMapBuffer(queue, mapped, true, cl.MAP_WRITE, 0, 9);
  return parent;
}

const parent = buffer();
const lostHost = ramp(64);
const orphan = bufferOf(lostHost, cl.MEM_USE_HOST_PTR);
detach(lostHost);

refusals(
  'enqueueMapBuffer',
  () => ({
    queue,
    buffer: mappedForWriting(buffer()),
    blocking: true,
    mapFlags: cl.MAP_READ | cl.MAP_WRITE,
    offset: 9,
    size: 55,
    waitList: null,
  }),
  [
    ...queueRows(),
    ...bufferRows(memory, 'buffer'),
    blockingRow(memory),
    ['INVALID_VALUE', { size: 56 }, /ends at 65/],
    ['INVALID_VALUE', { size: 0 }, /size is 0/],
    ['INVALID_VALUE', { mapFlags: 8 }, /0x8/],
    ['INVALID_VALUE', { mapFlags: cl.MAP_READ | cl.MAP_WRITE_INVALIDATE_REGION }, /excludes/],
    ['INVALID_VALUE', { buffer: orphan }, /detached or shrunk/],
    ['INVALID_OPERATION', { buffer: buffer(64, cl.MEM_HOST_WRITE_ONLY) }, /cannot read/],
    ['INVALID_OPERATION', { buffer: buffer(64, cl.MEM_HOST_READ_ONLY) }, /cannot write/],
    ['INVALID_OPERATION', { offset: 8 }, /byte 8 of the buffer is already mapped for writing/],
    [
      'INVALID_OPERATION',
      { buffer: mappedForWriting(parent, subBuffer(parent, 0, 16)), offset: 8 },
      /byte 8/,
    ],
  ],
);

const mapForReading = (target) => cl.enqueueMapBuffer(queue, target, true, cl.MAP_READ, 0, 8);
const unmapped = mapForReading(shared);
cl.enqueueUnmapMemObject(queue, shared, unmapped);

refusals(
  'enqueueUnmapMemObject',
  () => ({ queue, memory: shared, mapped: mapForReading(shared), waitList: null }),
  [
    ...queueRows(),
    ['INVALID_MEM_OBJECT', { memory: null }, /memory must be/],
    ['INVALID_CONTEXT', { memory: stranger.buffer() }, /another context/],
    ['INVALID_VALUE', { memory: buffer() }, /not a mapping of this buffer/],
    ['INVALID_VALUE', { mapped: new Uint8Array(mapForReading(shared), 4) }, /starts 4 bytes into/],
    ['INVALID_VALUE', { mapped: unmapped }, /detached/],
  ],
);

test('the map count follows maps and unmaps', () => {
  const target = buffer();
  const [first] = [mapForReading(target), mapForReading(target)];
  expect(cl.getMemObjectInfo(target, cl.MEM_MAP_COUNT)).toBe(2);
  cl.enqueueUnmapMemObject(queue, target, first);
  expect(cl.getMemObjectInfo(target, cl.MEM_MAP_COUNT)).toBe(1);
});

test('among many mappings, a writer is refused exactly where another has a byte', () => {
  const step = fc.record({ offset: fc.nat(47), size: fc.integer({ min: 1, max: 16 }), unmaps: fc.boolean() });
  const check = (steps, flags) => {
    const [target, open] = [bufferOf(ramp(64), flags), []];
    for (const { offset, size, unmaps } of steps) {
      const map = () => cl.enqueueMapBuffer(queue, target, true, cl.MAP_WRITE, offset, size);
      const isTaken = open.some(
        (other) => other.offset < offset + size && offset < other.offset + other.size,
      );
      if (isTaken) expectError(map, 'CL_INVALID_OPERATION', /already mapped/);
      else open.push({ offset, size, mapped: map() });
      if (isTaken && unmaps)
        cl.enqueueUnmapMemObject(queue, target, open.splice(size % open.length, 1)[0].mapped);
      expect(cl.getMemObjectInfo(target, cl.MEM_MAP_COUNT)).toBe(open.length);
    }
    cl.releaseMemObject(target);
  };
  const flags = fc.constantFrom(cl.MEM_COPY_HOST_PTR, cl.MEM_USE_HOST_PTR);
  fc.assert(fc.property(fc.array(step, { minLength: 20 }), flags, check), { seed: 1, numRuns: 20 });
});

test('each event names its own command, even one of no bytes', () => {
  const target = buffer();
  const mapped = cl.enqueueMapBuffer(queue, target, false, cl.MAP_WRITE, 0, 8, null, true);
  const events = {
    MAP_BUFFER: mapped.event,
    UNMAP_MEM_OBJECT: cl.enqueueUnmapMemObject(queue, target, mapped, null, true),
    READ_BUFFER: cl.enqueueReadBuffer(queue, target, false, 64, 0, ramp(0), null, true),
    WRITE_BUFFER: cl.enqueueWriteBuffer(queue, target, false, 0, 0, ramp(1), null, true),
    COPY_BUFFER: cl.enqueueCopyBuffer(queue, target, target, 0, 0, 0, null, true),
    FILL_BUFFER: cl.enqueueFillBuffer(queue, target, 1, 0, 0, null, true),
  };
  cl.waitForEvents(Object.values(events));
  for (const [name, event] of Object.entries(events)) {
    expect(cl.getEventInfo(event, cl.EVENT_COMMAND_TYPE)).toBe(cl[`COMMAND_${name}`]);
  }
});
