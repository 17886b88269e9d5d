import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { detach, openMemory, ramp, subBuffer } from '../support/memory.mjs';

const { context, queue, alignment, bufferOf, contents } = openMemory();
const READ_WRITE = cl.MAP_READ | cl.MAP_WRITE;

function withBytes(bytes, changes) {
  return Object.assign(bytes.slice(), changes);
}

describe.each([true, false])('with blocking %s', (blocking) => {
  function map(buffer, flags, offset, size) {
    const mapped = cl.enqueueMapBuffer(queue, buffer, blocking, flags, offset, size);
    if (!blocking) cl.finish(queue);
    return new Uint8Array(mapped);
  }

  test('a mapping shows its region, and unmapping stores what was written', () => {
    const buffer = bufferOf(ramp(64));
    const mapped = map(buffer, READ_WRITE, 5, 9);
    expect(mapped).toEqual(ramp(9, 6));
    mapped[2] = 200;
    cl.enqueueUnmapMemObject(queue, buffer, mapped);
    expect(contents(buffer)).toEqual(withBytes(ramp(64), { 7: 200 }));
    expect(mapped.length).toBe(0);
  });

  test('a mapping for reading stores nothing', () => {
    const buffer = bufferOf(ramp(16));
    const mapped = map(buffer, cl.MAP_READ, 0, 16);
    mapped.fill(0);
    cl.enqueueUnmapMemObject(queue, buffer, mapped);
    expect(contents(buffer)).toEqual(ramp(16));
  });

  test('an invalidated region takes the new bytes, and the rest stays', () => {
    const buffer = bufferOf(ramp(16));
    const mapped = map(buffer, cl.MAP_WRITE_INVALIDATE_REGION, 3, 2);
    mapped.set([90, 91]);
    cl.enqueueUnmapMemObject(queue, buffer, mapped);
    expect(contents(buffer)).toEqual(withBytes(ramp(16), { 3: 90, 4: 91 }));
  });

  test('mapping all of a USE_HOST_PTR array gives that array, up to date, and leaves it attached', () => {
    const host = ramp(32);
    const buffer = bufferOf(host, cl.MEM_USE_HOST_PTR);
    cl.enqueueWriteBuffer(queue, buffer, true, 0, 32, ramp(32, 100));
    const mapped = map(buffer, READ_WRITE, 0, 32);
    expect(mapped.buffer).toBe(host.buffer);
    expect(host).toEqual(ramp(32, 100));
    host[1] = 7;
    cl.enqueueUnmapMemObject(queue, buffer, mapped);
    expect(contents(buffer)).toEqual(withBytes(ramp(32, 100), { 1: 7 }));
    expect(host.length).toBe(32);
  });

  test('writes to a part of a USE_HOST_PTR array and to its mapping both arrive', () => {
    const whole = new Uint8Array(48);
    const host = whole.subarray(8, 40);
    const buffer = bufferOf(host, cl.MEM_USE_HOST_PTR);
    cl.enqueueWriteBuffer(queue, buffer, true, 0, 32, ramp(32));
    const mapped = map(buffer, READ_WRITE, 4, 8);
    expect(mapped).toEqual(ramp(8, 5));
    expect(host.subarray(4, 12)).toEqual(ramp(8, 5));

    host[5] = 201;
    mapped[6] = 202;
    cl.enqueueUnmapMemObject(queue, buffer, mapped);
    const expected = withBytes(ramp(32), { 5: 201, 10: 202 });
    expect(contents(buffer)).toEqual(expected);
    expect(host.subarray(4, 12)).toEqual(expected.subarray(4, 12));
    expect([...whole.subarray(0, 8), ...whole.subarray(40)]).toEqual(Array(16).fill(0));
  });

  test('an invalidated part of a USE_HOST_PTR array takes zeros as well as other bytes', () => {
    const host = ramp(16);
    const buffer = bufferOf(host, cl.MEM_USE_HOST_PTR);
    const mapped = map(buffer, cl.MAP_WRITE_INVALIDATE_REGION, 4, 3);
    mapped.set([0, 50]);
    host[6] = 0;
    cl.enqueueUnmapMemObject(queue, buffer, mapped);
    expect(contents(buffer)).toEqual(withBytes(ramp(16), { 4: 0, 5: 50, 6: 0 }));
  });

  test("a sub-buffer maps its part of the parent's array", () => {
    const host = new Uint8Array(2 * alignment);
    const parent = bufferOf(host, cl.MEM_USE_HOST_PTR);
    cl.enqueueWriteBuffer(queue, parent, true, alignment, 8, ramp(8));
    expect(map(subBuffer(parent, alignment, 8), cl.MAP_READ, 2, 4)).toEqual(ramp(4, 3));
    expect(host.subarray(alignment + 2, alignment + 6)).toEqual(ramp(4, 3));
  });
});

test('unmapping before a map has completed keeps the contents', () => {
  const buffer = bufferOf(ramp(64));
  const mapped = cl.enqueueMapBuffer(queue, buffer, false, READ_WRITE, 0, 64);
  cl.enqueueUnmapMemObject(queue, buffer, mapped);
  expect(contents(buffer)).toEqual(ramp(64));
});

test('an unmap can wait for the event of its map', () => {
  const buffer = bufferOf(ramp(64));
  const mapped = cl.enqueueMapBuffer(queue, buffer, false, READ_WRITE, 0, 64, null, true);
  cl.waitForEvents([cl.enqueueUnmapMemObject(queue, buffer, mapped, [mapped.event], true)]);
  expect(contents(buffer)).toEqual(ramp(64));
});

test('a map and an unmap that wait for a user event keep the contents', () => {
  const buffer = bufferOf(ramp(64));
  const start = cl.createUserEvent(context);
  const mapped = cl.enqueueMapBuffer(queue, buffer, false, READ_WRITE, 0, 64, [start]);
  cl.enqueueUnmapMemObject(queue, buffer, mapped);
  cl.setUserEventStatus(start, cl.COMPLETE);
  expect(contents(buffer)).toEqual(ramp(64));
});

test('a mapping stays writable until its unmap runs', () => {
  const buffer = bufferOf(ramp(8));
  const mapped = new Uint8Array(cl.enqueueMapBuffer(queue, buffer, true, cl.MAP_WRITE, 0, 8));
  const written = cl.createUserEvent(context);
  cl.enqueueUnmapMemObject(queue, buffer, mapped, [written]);
  mapped[0] = 99;
  cl.setUserEventStatus(written, cl.COMPLETE);
  expect(contents(buffer)).toEqual(withBytes(ramp(8), { 0: 99 }));
});

test('unmapping a map that failed wipes nothing', () => {
  const buffer = bufferOf(ramp(8));
  const start = cl.createUserEvent(context);
  const mapped = cl.enqueueMapBuffer(queue, buffer, false, cl.MAP_WRITE, 0, 8, [start]);
  cl.setUserEventStatus(start, -1);
  cl.enqueueUnmapMemObject(queue, buffer, mapped);
  expect(contents(buffer)).toEqual(ramp(8));
});

test('a non-blocking read into a mapping arrives before the unmap stores it', () => {
  const buffer = bufferOf(ramp(8));
  const mapped = cl.enqueueMapBuffer(queue, buffer, true, cl.MAP_WRITE, 0, 8);
  cl.enqueueReadBuffer(queue, bufferOf(ramp(8, 70)), false, 0, 8, mapped);
  cl.enqueueUnmapMemObject(queue, buffer, mapped);
  expect(contents(buffer)).toEqual(ramp(8, 70));
});

test('the place in a USE_HOST_PTR array serves to unmap, as it does in C', () => {
  const host = ramp(16);
  const buffer = bufferOf(host, cl.MEM_USE_HOST_PTR);
  cl.enqueueMapBuffer(queue, buffer, true, cl.MAP_WRITE, 4, 4);
  host[5] = 80;
  cl.enqueueUnmapMemObject(queue, buffer, host.subarray(4));
  expect(contents(buffer)).toEqual(withBytes(ramp(16), { 5: 80 }));
});

test('a mapping is still stored when the USE_HOST_PTR array has gone', () => {
  const host = ramp(16);
  const buffer = bufferOf(host, cl.MEM_USE_HOST_PTR);
  const mapped = new Uint8Array(cl.enqueueMapBuffer(queue, buffer, true, cl.MAP_WRITE, 0, 4));
  detach(host);
  mapped[1] = 80;
  cl.enqueueUnmapMemObject(queue, buffer, mapped);
  expect(contents(buffer)).toEqual(withBytes(ramp(16), { 1: 80 }));
});

test("a mapping of a released sub-buffer leads nowhere, and frees the parent's region", () => {
  const parent = bufferOf(ramp(16));
  const child = subBuffer(parent, 0, 8);
  const stale = new Uint8Array(cl.enqueueMapBuffer(queue, child, true, cl.MAP_WRITE, 0, 8));
  cl.releaseMemObject(child);
  stale.fill(0);
  expect(new Uint8Array(cl.enqueueMapBuffer(queue, parent, true, cl.MAP_WRITE, 0, 16))).toEqual(ramp(16));
});

test('on an out-of-order queue, the event of a map covers the mapping and the array', () => {
  const unordered = openMemory(cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const host = new Uint8Array(64);
  const buffer = unordered.bufferOf(host, cl.MEM_USE_HOST_PTR);
  const written = cl.enqueueWriteBuffer(unordered.queue, buffer, false, 0, 64, ramp(64), null, true);
  const mapped = cl.enqueueMapBuffer(unordered.queue, buffer, false, READ_WRITE, 8, 16, [written], true);
  cl.waitForEvents([mapped.event]);
  expect(new Uint8Array(mapped)).toEqual(ramp(16, 9));
  expect(host.subarray(8, 24)).toEqual(ramp(16, 9));
});
