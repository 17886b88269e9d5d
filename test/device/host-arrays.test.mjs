// What only JavaScript can do to the memory that a transfer uses.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { detach, openMemory, ramp } from '../support/memory.mjs';

const { context, device, queue, buffer: makeBuffer, bufferOf, contents } = openMemory();

test.each([
  ['a typed array', (memory) => new Uint16Array(memory, 6, 4)],
  ['a Buffer', (memory) => Buffer.from(memory, 6, 8)],
  ['a DataView', (memory) => new DataView(memory, 6, 8)],
])('%s is used from its byte offset', (_, viewOf) => {
  for (const Memory of [ArrayBuffer, SharedArrayBuffer]) {
    const bytes = new Uint8Array(new Memory(16));
    bytes.set(ramp(16));
    const buffer = bufferOf(viewOf(bytes.buffer));
    cl.enqueueWriteBuffer(queue, buffer, true, 4, 4, viewOf(bytes.buffer));
    bytes.fill(0);
    cl.enqueueReadBuffer(queue, buffer, true, 1, 7, viewOf(bytes.buffer));
    expect([...bytes]).toEqual([0, 0, 0, 0, 0, 0, 8, 9, 10, 7, 8, 9, 10, 0, 0, 0]);
  }
});

test('a non-blocking write and a fill survive the loss of their arrays', () => {
  const buffer = makeBuffer(8);
  const [host, pattern] = [ramp(4), Uint8Array.of(7, 8)];
  cl.enqueueWriteBuffer(queue, buffer, false, 0, 4, host);
  cl.enqueueFillBuffer(queue, buffer, pattern, 4, 4);
  detach(host);
  detach(pattern);
  expect([...contents(buffer)]).toEqual([1, 2, 3, 4, 7, 8, 7, 8]);
});

test('arrays that only waiting commands refer to are not collected', () => {
  setFlagsFromString('--expose-gc');
  const size = 1 << 16;
  const [buffer, start] = [makeBuffer(size), cl.createUserEvent(context)];
  cl.enqueueWriteBuffer(queue, buffer, false, 0, size, ramp(size), [start]);
  cl.enqueueReadBuffer(queue, buffer, false, 0, size, new Uint8Array(size));
  runInNewContext('gc')();
  cl.setUserEventStatus(start, cl.COMPLETE);
  expect(Buffer.compare(contents(buffer), ramp(size))).toBe(0);
});

test.each([
  ['detached', () => new ArrayBuffer(8), (buffer) => detach({ buffer })],
  ['shrunk', () => new ArrayBuffer(8, { maxByteLength: 8 }), (buffer) => buffer.resize(4)],
])('a waiting transfer fails if its array is %s, and the buffer stays whole', (_, make, takeAway) => {
  for (const transfer of [cl.enqueueReadBuffer, cl.enqueueWriteBuffer]) {
    const [buffer, start, host] = [bufferOf(ramp(8)), cl.createUserEvent(context), make()];
    transfer(queue, buffer, false, 0, 8, host, [start]);
    takeAway(host);
    cl.setUserEventStatus(start, cl.COMPLETE);
    expect(() => cl.finish(queue)).toThrow(
      expect.objectContaining({ reason: expect.stringMatching(/detached or shrunk/) }),
    );
    expect(contents(buffer)).toEqual(ramp(8));
  }
});

test('a wait for a later read does not hide a write that lost its array', () => {
  const [buffer, start, lost, host] = [
    bufferOf(ramp(8)),
    cl.createUserEvent(context),
    ramp(8),
    new Uint8Array(8),
  ];
  cl.enqueueWriteBuffer(queue, buffer, false, 0, 8, lost, [start]);
  const read = cl.enqueueReadBuffer(queue, buffer, false, 0, 8, host, null, true);
  detach(lost);
  cl.setUserEventStatus(start, cl.COMPLETE);
  expect(() => cl.waitForEvents([read])).toThrow(
    expect.objectContaining({ reason: expect.stringMatching(/detached or shrunk/) }),
  );
  expect(contents(buffer)).toEqual(ramp(8));
});

test('each queue that lost a command to a failure throws it, once', () => {
  const [other, start, lost] = [cl.createCommandQueue(context, device), cl.createUserEvent(context), ramp(8)];
  const read = cl.enqueueReadBuffer(queue, makeBuffer(8), false, 0, 8, lost, [start], true);
  cl.enqueueFillBuffer(other, makeBuffer(8), 0, 0, 8, [read]);
  detach(lost);
  cl.setUserEventStatus(start, cl.COMPLETE);
  for (const on of [queue, other]) {
    expect(() => cl.finish(on)).toThrow(
      expect.objectContaining({ reason: expect.stringMatching(/detached/) }),
    );
    cl.finish(on);
  }
});

test('a number fills as an int, or else as a double', () => {
  const buffer = makeBuffer(16);
  cl.enqueueFillBuffer(queue, buffer, -2, 0, 8);
  cl.enqueueFillBuffer(queue, buffer, 0.5, 8, 8);
  const { buffer: bytes } = contents(buffer);
  expect([...new Int32Array(bytes, 0, 2), ...new Float64Array(bytes, 8)]).toEqual([-2, -2, 0.5]);
});
