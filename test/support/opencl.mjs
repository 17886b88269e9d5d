// What most tests need: the setup's device, a built kernel, one run of it, and a refusal.
import cl from 'strictcl';
import { expect } from 'vitest';

/** The first device of the setup, with a new context and an in-order queue. */
export function openDevice(queueProperties = 0) {
  const [platform] = cl.getPlatformIDs();
  const [device] = cl.getDeviceIDs(platform);
  const context = cl.createContext(null, [device]);
  return { platform, device, context, queue: cl.createCommandQueue(context, device, queueProperties) };
}

export function buildProgram({ context }, source, options = '') {
  const program = cl.createProgramWithSource(context, source);
  try {
    cl.buildProgram(program, null, options);
  } catch (error) {
    throw new Error(`${error.codeName}: ${error.reason}\n${error.log ?? ''}`, { cause: error });
  }
  return program;
}

/**
 * Runs a kernel once. A typed array for a pointer becomes a buffer, and is read back into.
 * Anything else goes by the kernel's signature: a number, an array for a vector, a byte count for local memory, a handle.
 * `range` is a global size, as a number or an array, or `{ global, local, offset }`.
 */
export function runKernel({ context, queue }, program, name, args, range) {
  const { global, local, offset } = range.global === undefined ? { global: range } : range;
  const sizes = (value) => (value === undefined ? null : [value].flat());
  const kernel = cl.createKernel(program, name);
  const buffers = new Map();
  try {
    for (const [index, value] of args.entries()) {
      const space = cl.getKernelArgInfo(kernel, index, cl.KERNEL_ARG_ADDRESS_QUALIFIER);
      if (ArrayBuffer.isView(value) && space !== cl.KERNEL_ARG_ADDRESS_PRIVATE && !buffers.has(value)) {
        buffers.set(value, cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, value.byteLength, value));
      }
      cl.setKernelArg(kernel, index, null, buffers.get(value) ?? value);
    }
    cl.enqueueNDRangeKernel(queue, kernel, sizes(global).length, sizes(offset), sizes(global), sizes(local));
    for (const [array, buffer] of buffers)
      cl.enqueueReadBuffer(queue, buffer, true, 0, array.byteLength, array);
    cl.finish(queue);
  } finally {
    for (const buffer of buffers.values()) cl.releaseMemObject(buffer);
    cl.releaseKernel(kernel);
  }
}

/** Expects `call` to throw `codeName`, such as 'CL_INVALID_VALUE', with a reason that matches. Returns the error. */
export function expectError(call, codeName, reason = /./) {
  try {
    call();
  } catch (error) {
    if (error.codeName === undefined) throw error;
    expect(error.codeName, error.reason).toBe(codeName);
    expect(error.reason).toMatch(reason);
    return error;
  }
  expect.fail(`expected ${codeName}, but the call succeeded`);
}
