// Opens the setup's device, builds and launches. Scripts use it too, so it imports nothing of vitest.
import cl from 'strictcl';

/** The first device of the setup's first platform, or of another, with a new context and an in-order queue. */
export function openDevice(queueProperties = 0, platformNumber = 0) {
  const platform = cl.getPlatformIDs()[platformNumber];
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

const firstKernelName = (source) => /kernel void (\w+)/.exec(source)[1];

/** The source's first kernel. */
export const buildKernel = (opened, source, options) =>
  cl.createKernel(buildProgram(opened, source, options), firstKernelName(source));

/** Arguments that become a buffer which is not read back. */
export const unwritten = (size) => ({ creation: [cl.MEM_READ_WRITE, size] });
export const readOnly = (data) => ({
  creation: [cl.MEM_READ_ONLY | cl.MEM_COPY_HOST_PTR, data.byteLength, data],
});

/** An argument that becomes an RGBA image of zeros. `description` is createImage's, and 2D unless it has a type. */
export const blankImage = (channelType, description) => {
  const { width, height = 1, depth = 1, array_size: layers = 1 } = description;
  return {
    create: cl.createImage,
    creation: [
      cl.MEM_COPY_HOST_PTR,
      { channel_order: cl.RGBA, channel_data_type: channelType },
      { type: cl.MEM_OBJECT_IMAGE2D, ...description },
      new Uint32Array(4 * width * height * depth * layers),
    ],
  };
};

/**
 * A typed array for a pointer becomes a buffer. Anything else goes by the kernel's signature: a number, an array for a
 * vector, bytes for a struct, a byte count for local memory, a handle. Returns the new buffers by their arguments.
 */
export function setArguments({ context }, kernel, args) {
  const isPointer = (index) =>
    cl.getKernelArgInfo(kernel, index, cl.KERNEL_ARG_ADDRESS_QUALIFIER) !== cl.KERNEL_ARG_ADDRESS_PRIVATE;
  const buffers = new Map();
  for (const [index, value] of args.entries()) {
    const creation =
      ArrayBuffer.isView(value) && isPointer(index)
        ? [cl.MEM_COPY_HOST_PTR, value.byteLength, value]
        : value?.creation;
    if (creation && !buffers.has(value))
      buffers.set(value, (value.create ?? cl.createBuffer)(context, ...creation));
    cl.setKernelArg(kernel, index, null, buffers.get(value) ?? value);
  }
  return buffers;
}

/** Fills each typed array from the buffer that `setArguments` made of it. */
export function readBack({ queue }, buffers) {
  for (const [array, buffer] of buffers) {
    if (ArrayBuffer.isView(array)) cl.enqueueReadBuffer(queue, buffer, true, 0, array.byteLength, array);
  }
}

/** `range` is a global size, as a number or an array, or `{ global, local, offset }`. */
export function enqueueKernel({ queue }, kernel, range, waitList = null, wantEvent = false) {
  const { global, local, offset } = range.global === undefined ? { global: range } : range;
  const sizes = [offset, global, local].map((size) => (typeof size === 'number' ? [size] : (size ?? null)));
  return cl.enqueueNDRangeKernel(queue, kernel, sizes[1].length, ...sizes, waitList, wantEvent);
}

/** Runs a kernel once, and reads its typed arrays back. */
export function runKernel(opened, program, name, args, range) {
  const kernel = cl.createKernel(program, name);
  const buffers = setArguments(opened, kernel, args);
  try {
    enqueueKernel(opened, kernel, range);
    cl.finish(opened.queue);
    readBack(opened, buffers);
  } finally {
    for (const buffer of buffers.values()) cl.releaseMemObject(buffer);
    cl.releaseKernel(kernel);
  }
}

/** Builds a source, and runs its first kernel. */
export function runSource(opened, { source, options, args, ...range }) {
  const program = buildProgram(opened, source, options);
  try {
    runKernel(opened, program, firstKernelName(source), args, range);
  } finally {
    cl.releaseProgram(program);
  }
}

/** The report of the fault that `runSource` meets, or null if there is none. */
export function reportOf(opened, job) {
  try {
    runSource(opened, job);
    return null;
  } catch (error) {
    if (error.codeName !== 'CL_OUT_OF_RESOURCES') throw error;
    return error.reason;
  }
}
