// Getters, setters and Proxies in an argument run the user's code in the middle of a call.
import { runInNewContext } from 'node:vm';
import cl from 'strictcl';
import c from 'strictcl/c';
import { expect, test } from 'vitest';
import { buildKernel } from '../../harness/opencl.mjs';
import { detach, openMemory, ramp, rgba8, zero } from '../support/memory.mjs';
import { expectError } from '../support/refusals.mjs';

const rig = openMemory();
const { context, queue, bufferOf, contents } = rig;
const done = cl.enqueueMarker(queue, true);

/** The list, which runs `action` when its first item is first read. */
function trap(list, action) {
  let sprung = false;
  return new Proxy(list, {
    get(target, key) {
      if (key === '0' && !sprung) {
        sprung = true;
        action();
      }
      return target[key];
    },
  });
}

const readRect = (buffer, host, { origin = zero, region = [4, 2, 1], waitList = null }) =>
  cl.enqueueReadBufferRect(queue, buffer, true, origin, zero, region, 0, 0, 0, 0, host, waitList);
const lists = { origin: zero, region: [4, 2, 1], waitList: [done] };

test.each(Object.keys(lists))('%s cannot release the buffer or the queue of its own call', (name) => {
  const [buffer, host] = [bufferOf(ramp(8)), new Uint8Array(8)];
  for (const release of [() => cl.releaseMemObject(buffer), () => cl.releaseCommandQueue(queue)]) {
    const read = () => readRect(buffer, host, { [name]: trap(lists[name], release) });
    const error = expectError(read, 'CL_INVALID_OPERATION', /^clEnqueueReadBufferRect has not returned/);
    expect(error.entryPoint).toMatch(/^clRelease/);
  }
  expect(contents(buffer)).toEqual(ramp(8));
});

test.each(Object.keys(lists))('host memory that %s takes away is refused', (name) => {
  const buffer = bufferOf(ramp(8));
  const [fixed, resizable] = [new Uint8Array(8), new ArrayBuffer(8, { maxByteLength: 8 })];
  for (const [host, takeAway] of [
    [fixed, () => detach(fixed)],
    [resizable, () => resizable.resize(4)],
  ]) {
    const read = () => readRect(buffer, host, { [name]: trap(lists[name], takeAway) });
    expectError(read, 'CL_INVALID_VALUE', /host holds 0 bytes|host memory .* detached/);
  }
});

test.runIf(rig.hasSvm)('a wait list cannot take away the host memory of a replay', () => {
  const [host, commands] = [new Uint8Array(8), cl.createCommandBufferKHR([queue])];
  cl.commandSVMMemcpyKHR(commands, null, null, host, cl.SVMAlloc(context, 0, 8), 8);
  cl.finalizeCommandBufferKHR(commands);
  const waitList = trap([done], () => detach(host));
  expectError(() => cl.enqueueCommandBufferKHR(null, commands, waitList), 'CL_INVALID_VALUE', /detached/);
});

test('a mapping is unmapped only once', () => {
  const buffer = bufferOf(ramp(8));
  const mapped = cl.enqueueMapBuffer(queue, buffer, true, cl.MAP_READ, 0, 8);
  const unmap = (waitList) => cl.enqueueUnmapMemObject(queue, buffer, mapped, waitList);
  expectError(() => unmap(trap([done], unmap)), 'CL_INVALID_OPERATION');
  expect(cl.getMemObjectInfo(buffer, cl.MEM_MAP_COUNT)).toBe(1);
});

test('a launch keeps its kernel', () => {
  const kernel = buildKernel(rig, 'kernel void idle() {}');
  const global = trap([1], () => cl.releaseKernel(kernel));
  expectError(() => cl.enqueueNDRangeKernel(queue, kernel, 1, null, global), 'CL_INVALID_OPERATION');
});

test('in C the inner call gives its status, and the outer one goes on', () => {
  const [buffer, host, errcode] = [bufferOf(ramp(8)), new Uint8Array(8), [0]];
  const statuses = [];
  const waitList = trap([done], () => {
    statuses.push(c.clReleaseMemObject(buffer));
    c.clEnqueueMapBuffer(queue, buffer, 1, c.CL_MAP_READ, 0, 8, 0, null, null, errcode);
  });
  expect(c.clEnqueueReadBuffer(queue, buffer, 1, 0, 8, host, 1, waitList, null)).toBe(c.CL_SUCCESS);
  expect([...statuses, ...errcode]).toEqual([c.CL_INVALID_OPERATION, c.CL_INVALID_OPERATION]);
  expect(host).toEqual(ramp(8));
});

test('a lazy getter may query and create', () => {
  const like = rig.image({ width: 3 });
  const image = cl.createImage(context, 0, rgba8, {
    type: cl.MEM_OBJECT_IMAGE1D_BUFFER,
    get width() {
      return cl.getImageInfo(like, cl.IMAGE_WIDTH);
    },
    get buffer() {
      return rig.buffer();
    },
  });
  expect(cl.getImageInfo(image, cl.IMAGE_WIDTH)).toBe(3);
});

test('other calls work while a promise is pending, and after a call was interrupted', async () => {
  const finished = cl.finishAsync(queue);
  expect(cl.flush(queue)).toBe(0);
  await finished;

  const spin = () => runInNewContext('for (;;);');
  const wait = () => cl.waitForEvents(trap([done], spin));
  expect(() => runInNewContext('wait()', { wait }, { timeout: 200 })).toThrow(/timed out/);
  c.clFlush(queue);
  await Promise.resolve();
  expect(cl.flush(queue)).toBe(0);
});
