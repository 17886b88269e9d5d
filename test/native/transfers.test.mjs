import cl from 'strictcl';
import { describe, expect, test } from 'vitest';

const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
const context = cl.createContext(null, [device]);
const queue = cl.createCommandQueue(context, device, 0);
const bufferOf = (...bytes) =>
  cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, bytes.length, Uint8Array.from(bytes));

function contents(buffer, size) {
  const bytes = new Uint8Array(size);
  cl.enqueueReadBuffer(queue, buffer, true, 0, size, bytes);
  return [...bytes];
}

describe('a non-blocking read', () => {
  test('feeds a later write from the same array', () => {
    const [from, to, host] = [bufferOf(1, 2, 3, 4), bufferOf(0, 0, 0, 0), new Uint8Array(4)];
    cl.enqueueReadBuffer(queue, from, false, 0, 4, host);
    cl.enqueueWriteBuffer(queue, to, false, 0, 4, host);
    expect(contents(to, 4)).toEqual([1, 2, 3, 4]);
  });

  test('does not overwrite a later blocking read', () => {
    const host = new Uint8Array(2);
    cl.enqueueReadBuffer(queue, bufferOf(1, 1), false, 0, 2, host);
    cl.enqueueReadBuffer(queue, bufferOf(2), true, 0, 1, host);
    cl.finish(queue);
    expect([...host]).toEqual([2, 1]);
  });

  test('has delivered once a command of another queue that waited for it has ended', () => {
    const host = new Uint8Array(1);
    const other = cl.createCommandQueue(context, device, 0);
    const read = cl.enqueueReadBuffer(other, bufferOf(5), false, 0, 1, host, null, true);
    cl.releaseCommandQueue(other);
    cl.waitForEvents([cl.enqueueMarkerWithWaitList(queue, [read], true)]);
    expect(host[0]).toBe(5);
  });

  test('fails with what waits for it if its array is taken away, and the queue goes on', () => {
    const host = new Uint8Array(2);
    const buffer = bufferOf(1, 2);
    const read = cl.enqueueReadBuffer(queue, buffer, false, 0, 2, host, null, true);
    structuredClone(host.buffer, { transfer: [host.buffer] });
    const after = cl.enqueueMarkerWithWaitList(queue, [read], true);
    expect(() => cl.finish(queue)).toThrow(
      expect.objectContaining({ reason: expect.stringMatching(/detached/) }),
    );
    for (const event of [read, after])
      expect(cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS)).toBeLessThan(0);
    expect(contents(buffer, 2)).toEqual([1, 2]);
  });

  test('is delivered among thousands, past the limit of those in flight', () => {
    const buffer = bufferOf(...Array(251).keys());
    const host = new Uint8Array(10_000);
    for (let at = 0; at < host.length; at++)
      cl.enqueueReadBuffer(queue, buffer, false, at % 251, 1, host.subarray(at));
    cl.finish(queue);
    expect(host.every((byte, at) => byte === at % 251)).toBe(true);
  });
});

test('many promises wait at once, while the thread pool stays free', async () => {
  const hosts = Array.from({ length: 300 }, () => new Uint8Array(1));
  const buffer = bufferOf(9);
  const events = hosts.map((host) => cl.enqueueReadBuffer(queue, buffer, false, 0, 1, host, null, true));
  await Promise.all(events.map((event) => cl.waitForEventsAsync([event])));
  expect(hosts.every(([byte]) => byte === 9)).toBe(true);
});

describe.runIf(cl.getDeviceInfo(device, cl.DEVICE_SVM_CAPABILITIES))('shared virtual memory', () => {
  test('leaves no view dangling once freed, even with a command in flight', () => {
    const svm = cl.SVMAlloc(context, cl.MEM_READ_WRITE, 1 << 24, 0);
    const view = new Uint8Array(svm);
    const copy = new Uint8Array(4);
    cl.enqueueSVMMemFill(queue, svm, Uint8Array.of(7), 1 << 24);
    cl.enqueueSVMMemcpy(queue, false, copy, svm, 4);
    cl.SVMFree(context, svm);
    view[0] = 1;
    expect(view).toHaveLength(0);
    cl.finish(queue);
    expect([...copy]).toEqual([7, 7, 7, 7]);
  });

  test('as the host side of a write is read when the write runs', () => {
    const svm = cl.SVMAlloc(context, cl.MEM_READ_WRITE, 1 << 20, 0);
    const buffer = bufferOf(0, 0);
    cl.enqueueSVMMemFill(queue, svm, Uint8Array.of(3), 1 << 20);
    cl.enqueueSVMMap(queue, false, cl.MAP_READ, svm, 1 << 20);
    cl.enqueueWriteBuffer(queue, buffer, false, 0, 2, new Uint8Array(svm, (1 << 20) - 2));
    expect(contents(buffer, 2)).toEqual([3, 3]);
  });
});
