// A context and queue on the first device, with short forms of the common calls. Child processes use it too.
const cl = require('strictcl');

function openRig(source) {
  const [platform] = cl.getPlatformIDs();
  const [device] = cl.getDeviceIDs(platform);
  const context = cl.createContext([cl.CONTEXT_PLATFORM, platform], [device]);
  const queue = cl.createCommandQueue(context, device, 0);

  function build(text, options = '') {
    const built = cl.createProgramWithSource(context, text);
    cl.buildProgram(built, [device], options);
    return built;
  }
  const program = source && build(source);

  return {
    device,
    context,
    queue,
    program,
    build,
    info: (param) => cl.getDeviceInfo(device, param),
    newQueue: (properties = 0) => cl.createCommandQueue(context, device, properties),
    buffer: (data) => cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, data.byteLength, data),
    subBuffer: (parent, origin, size) =>
      cl.createSubBuffer(parent, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin, size }),

    /** An argument is a memory object, an `int`, or a pair of type and value. */
    kernel(name, args, from = program) {
      const kernel = cl.createKernel(from, name);
      args.forEach((arg, index) => {
        if (Array.isArray(arg)) cl.setKernelArg(kernel, index, ...arg);
        else cl.setKernelArg(kernel, index, typeof arg === 'number' ? 'int' : 'cl_mem', arg);
      });
      return kernel;
    },

    launch(kernel, global, { local = null, offset = null, on = queue, after = [], event = false } = {}) {
      return cl.enqueueNDRangeKernel(on, kernel, global.length, offset, global, local, after, event);
    },

    read(buffer, Type, length, offset = 0) {
      const host = new Type(length);
      cl.enqueueReadBuffer(queue, buffer, true, offset, host.byteLength, host);
      return host;
    },
  };
}

/** The index of the first difference, or -1. For large arrays, whose diff would take minutes to print. */
function firstDifference(actual, expected) {
  if (actual.length !== expected.length) return Math.min(actual.length, expected.length);
  const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
  return bytesOf(actual).equals(bytesOf(expected))
    ? -1
    : actual.findIndex((value, i) => value !== expected[i]);
}

/** Bytes in which a misplaced part shows. */
function noise(length, seed = 1) {
  const words = new Uint32Array(Math.ceil(length / 4));
  for (let i = 0; i < words.length; i++) words[i] = Math.imul(i + seed * 7919, 0x9e3779b1) ^ (i >>> 3);
  return new Uint8Array(words.buffer, 0, length);
}

module.exports = { openRig, firstDifference, noise };
