// Memory on devices that few machines have: with pipes, without images, and with unequal limits in one context.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { ramp, rgba8, subBuffer, zero } from '../support/memory.mjs';
import { refusals } from '../support/refusals.mjs';

const devices = [
  {
    DEVICE_PIPE_SUPPORT: true,
    DEVICE_SVM_CAPABILITIES: cl.DEVICE_SVM_COARSE_GRAIN_BUFFER | cl.DEVICE_SVM_FINE_GRAIN_BUFFER,
  },
  { DEVICE_IMAGE_SUPPORT: false, DEVICE_SVM_CAPABILITIES: 0 },
  { DEVICE_IMAGE2D_MAX_WIDTH: 2048, DEVICE_IMAGE_PITCH_ALIGNMENT: 0, DEVICE_MAX_READ_WRITE_IMAGE_ARGS: 0 },
  {
    DEVICE_IMAGE_PITCH_ALIGNMENT: 4,
    DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: 64,
    DEVICE_MEM_BASE_ADDR_ALIGN: 8 * 512,
  },
];
const folder = mkdtempSync(join(tmpdir(), 'strictcl-'));
process.env.STRICTCL_PROFILE = join(folder, 'profile.json');
writeFileSync(
  process.env.STRICTCL_PROFILE,
  JSON.stringify({ info: {}, devices: devices.map((info) => ({ info })) }),
);
const [rich, bare, small, aligned] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
rmSync(folder, { recursive: true });

const context = cl.createContext(null, [rich, bare, small, aligned]);
const byPosition = (list) => Object.fromEntries(list.map((value, at) => [`argument ${at}`, value]));
const only = (device) => cl.createContext(null, [device]);
const queueOn = (device) => cl.createCommandQueue(context, device, 0);
const [queue, buffer] = [queueOn(rich), cl.createBuffer(context, 0, 1024)];
const pipe = cl.createPipe(context, 0, 8, 100, null);

refusals(
  'createPipe',
  () => ({ context, flags: cl.MEM_HOST_NO_ACCESS, packetSize: 8, maxPackets: 1, properties: null }),
  [
    ['INVALID_CONTEXT', { context: null }, /context/],
    ['INVALID_OPERATION', { context: only(bare) }, /supports pipes/],
    ['INVALID_VALUE', { flags: cl.MEM_READ_ONLY }, /0x4/],
    ['INVALID_VALUE', { properties: [] }, /must be null/],
    ['INVALID_PIPE_SIZE', { packetSize: 0 }, /but is 0/],
    ['INVALID_PIPE_SIZE', { packetSize: 2 ** 30 }, /CL_DEVICE_PIPE_MAX_PACKET_SIZE/],
    ['INVALID_PIPE_SIZE', { maxPackets: 0 }, /maxPackets is 0/],
  ],
);

refusals('getPipeInfo', () => ({ pipe, param: cl.PIPE_PROPERTIES }), [
  ['INVALID_MEM_OBJECT', { pipe: buffer }, /must be a pipe/],
  ['INVALID_VALUE', { param: cl.MEM_SIZE }, /not a query/],
]);

test('a pipe describes itself, and cannot be unmapped', () => {
  expect([cl.PIPE_PACKET_SIZE, cl.PIPE_MAX_PACKETS].map((name) => cl.getPipeInfo(pipe, name))).toEqual([
    8, 100,
  ]);
  expect(cl.getMemObjectInfo(pipe, cl.MEM_FLAGS)).toBe(cl.MEM_READ_WRITE | cl.MEM_HOST_NO_ACCESS);
  expect(() => cl.enqueueUnmapMemObject(queue, pipe, ramp(1))).toThrow(cl.INVALID_MEM_OBJECT.message);
});

const shifted = subBuffer(buffer, 128, 128);
const fromBuffer = (owner, fields) => ({
  context: owner,
  description: { type: cl.MEM_OBJECT_IMAGE2D, width: 4, buffer: cl.createBuffer(owner, 0, 64), ...fields },
});
const noImages = ['INVALID_OPERATION', { context: only(bare) }, /supports images/];

refusals('createImage', () => ({ context, flags: 0, format: rgba8, ...fromBuffer(context) }), [
  noImages,
  ['INVALID_OPERATION', fromBuffer(only(small)), /2D images made from buffers/],
  [
    'INVALID_IMAGE_FORMAT_DESCRIPTOR',
    fromBuffer(context, { width: 5 }),
    /CL_DEVICE_IMAGE_PITCH_ALIGNMENT \(4 pixels/,
  ],
  ['INVALID_IMAGE_FORMAT_DESCRIPTOR', fromBuffer(context, { buffer: shifted }), /BASE_ADDRESS_ALIGNMENT/],
]);

const wide = cl.createImage2D(context, 0, rgba8, 4096, 1, 0);
const pixel = [1, 1, 1];
const view = { type: cl.MEM_OBJECT_IMAGE2D, width: 4096, buffer: wide };
for (const [name, ...rest] of [
  ['createImageWithProperties', null, 0, rgba8, view],
  ['createImage2D', 0, rgba8, 1, 1, 0],
  ['createImage3D', 0, rgba8, 1, 1, 2, 0, 0],
  ['createSampler', true, cl.ADDRESS_NONE, cl.FILTER_LINEAR],
  ['createSamplerWithProperties', null],
]) {
  refusals(name, () => ({ context, ...byPosition(rest) }), [noImages]);
}

test('a device without images, or without read-write ones, lists no formats for them', () => {
  expect(cl.getSupportedImageFormats(only(bare), 0, cl.MEM_OBJECT_IMAGE2D)).toEqual([]);
  expect(
    cl.getSupportedImageFormats(only(small), cl.MEM_KERNEL_READ_AND_WRITE, cl.MEM_OBJECT_IMAGE2D),
  ).toEqual([]);
});

/** Commands that are valid on the first device, as the name and the arguments after the queue. */
function onOtherDevices(commands, rows) {
  for (const [name, ...rest] of commands) refusals(name, () => ({ queue, ...byPosition(rest) }), rows);
}

onOtherDevices(
  [
    ['enqueueReadImage', wide, true, zero, pixel, 0, 0, ramp(4)],
    ['enqueueWriteImage', wide, true, zero, pixel, 0, 0, ramp(4)],
    ['enqueueFillImage', wide, ramp(16), zero, pixel],
    ['enqueueCopyImage', wide, wide, zero, [1, 0, 0], pixel],
    ['enqueueCopyImageToBuffer', wide, buffer, zero, pixel, 0],
    ['enqueueCopyBufferToImage', buffer, wide, 0, zero, pixel],
    ['enqueueMapImage', wide, true, cl.MAP_READ, zero, pixel],
  ],
  [
    ['INVALID_OPERATION', { queue: queueOn(bare) }, /supports none/],
    ['INVALID_IMAGE_SIZE', { queue: queueOn(small) }, /CL_DEVICE_IMAGE2D_MAX_WIDTH \(2048\), but is 4096/],
  ],
);

onOtherDevices(
  [
    ['enqueueReadBuffer', shifted, true, 0, 4, ramp(4)],
    ['enqueueWriteBuffer', shifted, true, 0, 4, ramp(4)],
    ['enqueueReadBufferRect', shifted, true, zero, zero, pixel, 0, 0, 0, 0, ramp(4)],
    ['enqueueWriteBufferRect', shifted, true, zero, zero, pixel, 0, 0, 0, 0, ramp(4)],
    ['enqueueCopyBuffer', shifted, buffer, 0, 0, 4],
    ['enqueueCopyBufferRect', buffer, shifted, zero, zero, pixel, 0, 0, 0, 0],
    ['enqueueFillBuffer', shifted, 0, 0, 4],
    ['enqueueMapBuffer', shifted, true, cl.MAP_READ, 0, 4],
    ['enqueueCopyImageToBuffer', wide, shifted, zero, pixel, 0],
    ['enqueueCopyBufferToImage', shifted, wide, 0, zero, pixel],
  ],
  [['MISALIGNED_SUB_BUFFER_OFFSET', { queue: queueOn(aligned) }, /sub-buffer at 128.*512 bytes/]],
);

const svm = cl.SVMAlloc(context, 0, 8);
onOtherDevices(
  [
    ['enqueueSVMMemcpy', true, svm, ramp(8), 8],
    ['enqueueSVMMemFill', svm, 0, 8],
    ['enqueueSVMMap', true, cl.MAP_READ, svm, 8],
    ['enqueueSVMUnmap', svm],
    ['enqueueSVMMigrateMem', [svm], null, 0],
    ['enqueueSVMFree', null],
  ],
  [['INVALID_OPERATION', { queue: queueOn(bare) }, /does not support shared virtual memory/]],
);

refusals('SVMAlloc', () => ({ context: only(rich), flags: cl.MEM_SVM_FINE_GRAIN_BUFFER, size: 8 }), [
  ['INVALID_ARG_VALUE', { context: only(bare) }, /no device/],
  ['INVALID_ARG_VALUE', { context }, /lacks CL_DEVICE_SVM_FINE_GRAIN_BUFFER/],
  [
    'INVALID_ARG_VALUE',
    { flags: cl.MEM_SVM_FINE_GRAIN_BUFFER | cl.MEM_SVM_ATOMICS },
    /lacks CL_DEVICE_SVM_ATOMICS/,
  ],
]);
