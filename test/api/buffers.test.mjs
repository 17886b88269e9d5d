import cl from 'strictcl';
import { expect, test, vi } from 'vitest';
import { detach, openMemory, ramp, subBuffer } from '../support/memory.mjs';
import { released, sizeRows } from '../support/memory-refusals.mjs';
import { refusals } from '../support/refusals.mjs';

const { context, device, alignment, buffer, bufferOf, image } = openMemory();
const detached = ramp(8);
detach(detached);

const creationRows = [
  ['INVALID_CONTEXT', { context: device }, /context must be a context, but is a device/],
  ['INVALID_VALUE', { flags: 1 << 6 }, /0x40/],
  [
    'INVALID_VALUE',
    { flags: cl.MEM_READ_ONLY | cl.MEM_WRITE_ONLY },
    /CL_MEM_WRITE_ONLY and CL_MEM_READ_ONLY/,
  ],
  ['INVALID_VALUE', { flags: cl.MEM_HOST_READ_ONLY | cl.MEM_HOST_NO_ACCESS }, /exclude each other/],
  ['INVALID_VALUE', { flags: cl.MEM_USE_HOST_PTR | cl.MEM_COPY_HOST_PTR }, /exclude each other/],
  ['INVALID_VALUE', { flags: cl.MEM_USE_HOST_PTR | cl.MEM_ALLOC_HOST_PTR }, /exclude each other/],
  ['INVALID_BUFFER_SIZE', { size: 0 }, /but is 0/],
  ['INVALID_BUFFER_SIZE', { size: 2 ** 50 }, /CL_DEVICE_MAX_MEM_ALLOC_SIZE \(\d+\)/],
  ...sizeRows('size', 'INVALID_BUFFER_SIZE'),
  ['INVALID_HOST_PTR', { host: null }, /CL_MEM_COPY_HOST_PTR, but host is null/],
  ['INVALID_HOST_PTR', { flags: 0 }, /host is given/],
  ['INVALID_HOST_PTR', { host: ramp(7) }, /host holds 7 bytes, but 8/],
  ['INVALID_HOST_PTR', { host: detached }, /detached/],
  ['INVALID_HOST_PTR', { host: [1, 2, 3, 4, 5, 6, 7, 8] }, /but is an array/],
];
const creation = { flags: cl.MEM_COPY_HOST_PTR | cl.MEM_ALLOC_HOST_PTR, size: 8, host: ramp(8) };

refusals('createBuffer', () => ({ context, ...creation }), creationRows);

refusals('createBufferWithProperties', () => ({ context, properties: [0], ...creation }), [
  ...creationRows,
  ['INVALID_PROPERTY', { properties: [0x2051, 1] }, /0x2051/],
]);

refusals(
  'createSubBuffer',
  () => ({
    buffer: buffer(2 * alignment),
    flags: cl.MEM_READ_ONLY | cl.MEM_HOST_READ_ONLY,
    createType: cl.BUFFER_CREATE_TYPE_REGION,
    region: { origin: alignment, size: alignment },
  }),
  [
    ['INVALID_MEM_OBJECT', { buffer: image() }, /must be a buffer/],
    ['INVALID_MEM_OBJECT', { buffer: subBuffer(buffer(), 0, 8) }, /itself a sub-buffer/],
    ['INVALID_VALUE', { buffer: buffer(8, cl.MEM_WRITE_ONLY) }, /parent was made with CL_MEM_WRITE_ONLY/],
    ['INVALID_VALUE', { buffer: buffer(8, cl.MEM_READ_ONLY), flags: cl.MEM_READ_WRITE }, /CL_MEM_READ_ONLY/],
    ['INVALID_VALUE', { buffer: buffer(8, cl.MEM_HOST_WRITE_ONLY) }, /CL_MEM_HOST_WRITE_ONLY/],
    ['INVALID_VALUE', { buffer: buffer(8, cl.MEM_HOST_NO_ACCESS) }, /CL_MEM_HOST_NO_ACCESS/],
    ['INVALID_VALUE', { flags: cl.MEM_ALLOC_HOST_PTR }, /can only inherit/],
    ['INVALID_VALUE', { createType: 1 }, /createType/],
    ['INVALID_VALUE', { region: null }, /region must be an object/],
    ['INVALID_VALUE', { region: { origin: alignment, size: alignment + 1 } }, /ends at/],
    ['INVALID_BUFFER_SIZE', { region: { origin: 0, size: 0 } }, /region.size is 0/],
    ['MISALIGNED_SUB_BUFFER_OFFSET', { region: { origin: 4, size: 4 } }, /region.origin is 4/],
  ],
);

const goneRow = ['INVALID_MEM_OBJECT', { memory: released(buffer()) }, /released/];
refusals('retainMemObject', () => ({ memory: buffer() }), [goneRow]);
refusals('releaseMemObject', () => ({ memory: buffer() }), [goneRow]);
refusals('getMemObjectInfo', () => ({ memory: buffer(), param: cl.MEM_SIZE }), [
  goneRow,
  ['INVALID_VALUE', { param: cl.IMAGE_WIDTH }, /CL_IMAGE_WIDTH/],
]);
refusals('setMemObjectDestructorCallback', () => ({ memory: buffer(), callback: () => {} }), [
  goneRow,
  ['INVALID_VALUE', { callback: null }, /callback must be a function/],
]);

const query = (memory, names) => names.map((name) => cl.getMemObjectInfo(memory, cl[`MEM_${name}`]));

test('a plain buffer describes itself', () => {
  const plain = buffer(24);
  expect(query(plain, ['TYPE', 'FLAGS', 'SIZE', 'OFFSET', 'MAP_COUNT'])).toEqual([
    cl.MEM_OBJECT_BUFFER,
    0,
    24,
    0,
    0,
  ]);
  expect(query(plain, ['HOST_PTR', 'ASSOCIATED_MEMOBJECT', 'USES_SVM_POINTER'])).toEqual([null, null, false]);
  expect(cl.getMemObjectInfo(plain, cl.MEM_CONTEXT)).toBe(context);
  expect(query(plain, ['PROPERTIES'])).toEqual([[]]);
  expect(query(cl.createBufferWithProperties(context, [], 0, 8), ['PROPERTIES'])).toEqual([[0]]);
});

test('a sub-buffer inherits the flags that it leaves open, and a part of the host array', () => {
  const host = ramp(2 * alignment);
  const parent = bufferOf(host, cl.MEM_USE_HOST_PTR | cl.MEM_READ_ONLY | cl.MEM_HOST_READ_ONLY);
  const child = subBuffer(parent, alignment, 8, cl.MEM_HOST_NO_ACCESS);
  const flags = cl.MEM_USE_HOST_PTR | cl.MEM_READ_ONLY | cl.MEM_HOST_NO_ACCESS;
  expect(query(child, ['FLAGS', 'OFFSET', 'SIZE'])).toEqual([flags, alignment, 8]);
  expect(cl.getMemObjectInfo(child, cl.MEM_ASSOCIATED_MEMOBJECT)).toBe(parent);
  expect(cl.getMemObjectInfo(child, cl.MEM_HOST_PTR).byteOffset).toBe(alignment);
  expect(cl.getMemObjectInfo(parent, cl.MEM_HOST_PTR)).toBe(host.buffer);
});

test('a child does not show in the count, but delays the destructors, which run last first', async () => {
  const parent = buffer();
  const child = subBuffer(parent, 0, 8);
  const calls = [];
  const record = (...args) => calls.push(args.find((arg) => typeof arg === 'string'));
  cl.setMemObjectDestructorCallback(parent, record, 'first');
  cl.setMemObjectDestructorCallback(parent, record, 'second');
  cl.retainMemObject(parent);
  expect(query(parent, ['REFERENCE_COUNT'])).toEqual([2]);

  cl.releaseMemObject(parent);
  cl.releaseMemObject(parent);
  await new Promise(setImmediate);
  expect(calls).toEqual([]);
  cl.releaseMemObject(child);
  await vi.waitFor(() => expect(calls).toEqual(['second', 'first']));
});
