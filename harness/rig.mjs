// The helpers of opencl.mjs, bound to one queue and one program, for tests that enqueue many commands.
import cl from 'strictcl';
import { buildProgram, enqueueKernel, openDevice, setArguments } from './opencl.mjs';

export function openRig(source) {
  const opened = openDevice();
  const { device, context, queue } = opened;
  const build = (text, options) => buildProgram(opened, text, options);
  const program = source && build(source);

  return {
    ...opened,
    program,
    build,
    info: (param) => cl.getDeviceInfo(device, param),
    newQueue: (properties = 0) => cl.createCommandQueue(context, device, properties),
    buffer: (data) => cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, data.byteLength, data),

    kernel(name, args, from = program) {
      const kernel = cl.createKernel(from, name);
      setArguments(opened, kernel, args);
      return kernel;
    },

    launch(kernel, global, { local, offset, on = queue, after, event } = {}) {
      return enqueueKernel({ queue: on }, kernel, { global, local, offset }, after, event);
    },

    read(buffer, Type, length, offset = 0) {
      const host = new Type(length);
      cl.enqueueReadBuffer(queue, buffer, true, offset, host.byteLength, host);
      return host;
    },
  };
}

/** The index of the first difference, or -1. For large arrays, whose diff would take minutes to print. */
export function firstDifference(actual, expected) {
  if (actual.length !== expected.length) return Math.min(actual.length, expected.length);
  const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
  return bytesOf(actual).equals(bytesOf(expected))
    ? -1
    : actual.findIndex((value, i) => value !== expected[i]);
}

/** Bytes in which a misplaced part shows. */
export function noise(length, seed = 1) {
  const words = new Uint32Array(Math.ceil(length / 4));
  for (let i = 0; i < words.length; i++) words[i] = Math.imul(i + seed * 7919, 0x9e3779b1) ^ (i >>> 3);
  return new Uint8Array(words.buffer, 0, length);
}
