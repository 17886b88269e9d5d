import cl from 'strictcl';
import { openMemory, ramp, zero } from '../support/memory.mjs';
import { blockingRow, bufferRows, imageRows, queueRows } from '../support/memory-refusals.mjs';
import { refusals } from '../support/refusals.mjs';

const memory = openMemory();
const { context, queue, buffer, image } = memory;
const box = { origin: [2, 2, 0], region: [2, 2, 1] };
const volume = image({ type: cl.MEM_OBJECT_IMAGE3D, depth: 2 });

const regionRows = () => [
  ...queueRows(),
  ...imageRows(memory, 'image'),
  ['INVALID_VALUE', { origin: null }, /origin must be an array/],
  ['INVALID_VALUE', { region: [2, 0, 1] }, /region\[1\] is 0/],
  ['INVALID_VALUE', { origin: [3, 2, 0] }, /2D image of \[4,4,1\] pixels.* ends at 5 on axis 0/],
  ['INVALID_VALUE', { origin: [0, 0, 1] }, /on axis 2/],
  ['INVALID_VALUE', { image: image({ type: cl.MEM_OBJECT_IMAGE1D }), origin: zero }, /1D image.* on axis 1/],
];

for (const [verb, forbidden] of [
  ['Read', 'MEM_HOST_WRITE_ONLY'],
  ['Write', 'MEM_HOST_READ_ONLY'],
]) {
  refusals(
    `enqueue${verb}Image`,
    () => ({
      queue,
      image: image(),
      blocking: true,
      ...box,
      rowPitch: 12,
      slicePitch: 0,
      host: ramp(20),
      waitList: null,
    }),
    [
      ...regionRows(),
      blockingRow(memory),
      ['INVALID_VALUE', { rowPitch: 7 }, /rowPitch must be 0 or at least 8/],
      ['INVALID_VALUE', { slicePitch: 24 }, /slicePitch must be 0 for a 2D image/],
      ['INVALID_VALUE', { image: volume, slicePitch: 23 }, /slicePitch must be 0 or at least 24/],
      ['INVALID_VALUE', { host: null }, /host must be/],
      ['INVALID_VALUE', { host: ramp(19) }, /host holds 19 bytes, but 20/],
      ['INVALID_OPERATION', { image: image({}, cl[forbidden]) }, new RegExp(forbidden)],
    ],
  );
}

refusals(
  'enqueueFillImage',
  () => ({ queue, image: image(), color: new Uint32Array(4), ...box, waitList: null }),
  [
    ...regionRows(),
    ['INVALID_VALUE', { color: null }, /color must be/],
    ['INVALID_VALUE', { color: ramp(4) }, /color holds 4 bytes, but 16/],
  ],
);

const floats = cl.createImage2D(context, 0, { channel_order: cl.RGBA, channel_data_type: cl.FLOAT }, 4, 4, 0);
refusals(
  'enqueueCopyImage',
  () => ({
    queue,
    src: volume,
    dst: volume,
    srcOrigin: zero,
    dstOrigin: [2, 1, 0],
    region: [2, 2, 2],
    waitList: null,
  }),
  [
    ...queueRows(),
    ...imageRows(memory, 'src'),
    ...imageRows(memory, 'dst'),
    ['IMAGE_FORMAT_MISMATCH', { dst: floats }, /dst is CL_RGBA with CL_FLOAT/],
    ['INVALID_VALUE', { src: image() }, /src is a 2D image/],
    ['INVALID_VALUE', { dstOrigin: [3, 0, 0] }, /dst is a 3D image/],
    ['MEM_COPY_OVERLAP', { dstOrigin: [1, 1, 0] }, /overlap/],
  ],
);

const backing = buffer();
const line = image({ type: cl.MEM_OBJECT_IMAGE1D_BUFFER, buffer: backing });
const imageAndBufferRows = () => [
  ...regionRows(),
  ...bufferRows(memory, 'buffer'),
  ['INVALID_VALUE', { offset: 52 }, /offset 52 plus size 16 ends at 68/],
  ['INVALID_MEM_OBJECT', { image: line, buffer: backing }, /was made from buffer/],
];

refusals(
  'enqueueCopyImageToBuffer',
  () => ({ queue, image: image(), buffer: buffer(), ...box, offset: 48, waitList: null }),
  imageAndBufferRows(),
);
refusals(
  'enqueueCopyBufferToImage',
  () => ({ queue, buffer: buffer(), image: image(), offset: 48, ...box, waitList: null }),
  imageAndBufferRows(),
);

function leftHalfMapped() {
  const made = image();
  cl.enqueueMapImage(queue, made, true, cl.MAP_WRITE, zero, [2, 4, 1]);
  return made;
}

refusals(
  'enqueueMapImage',
  () => ({ queue, image: leftHalfMapped(), blocking: true, mapFlags: cl.MAP_WRITE, ...box, waitList: null }),
  [
    ...regionRows(),
    blockingRow(memory),
    ['INVALID_VALUE', { mapFlags: cl.MAP_WRITE | cl.MAP_WRITE_INVALIDATE_REGION }, /excludes/],
    ['INVALID_OPERATION', { image: image({}, cl.MEM_HOST_READ_ONLY) }, /cannot write/],
    ['INVALID_OPERATION', { origin: [1, 2, 0] }, /already mapped for writing/],
  ],
);
