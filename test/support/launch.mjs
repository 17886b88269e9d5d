// Launches kernels that may fault, from a plain description. Scripts use it too, so it imports nothing of vitest.
import cl from 'strictcl';

/** Arguments. A typed array is a buffer that is read back; null and bytes go to setKernelArg as they are. */
export const unwritten = (size) => ({ size });
export const readOnly = (data) => ({ data, flags: cl.MEM_READ_ONLY });
export const local = (size) => ({ type: 'local', value: size });
export const value = (type, given) => ({ type, value: given });

export function openDevice() {
  const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
  const context = cl.createContext(null, [device]);
  return { device, context, queue: cl.createCommandQueue(context, device, 0) };
}

export function buildKernel({ context, device }, source, options = '') {
  const program = cl.createProgramWithSource(context, source);
  cl.buildProgram(program, [device], options);
  return cl.createKernel(program, /kernel void (\w+)/.exec(source)[1]);
}

/** Returns each argument's buffer, where it made one. */
export function setArguments({ context }, kernel, args) {
  return args.map((argument, index) => {
    if (argument === null || argument.type) {
      cl.setKernelArg(kernel, index, argument?.type ?? 'void*', argument?.value ?? null);
      return null;
    }
    const {
      data,
      flags = cl.MEM_READ_WRITE,
      size,
    } = ArrayBuffer.isView(argument) ? { data: argument } : argument;
    const buffer = data
      ? cl.createBuffer(context, flags | cl.MEM_COPY_HOST_PTR, data.byteLength, data)
      : cl.createBuffer(context, flags, size, null);
    cl.setKernelArg(kernel, index, 'void*', buffer);
    return buffer;
  });
}

export function readBack({ queue }, args, buffers) {
  for (const [index, argument] of args.entries()) {
    if (ArrayBuffer.isView(argument))
      cl.enqueueReadBuffer(queue, buffers[index], true, 0, argument.byteLength, argument);
  }
}

/** Runs the source's first kernel. Typed arrays get their buffers' contents even if it fails. */
export function launch(opened, { source, options, args, global, group = null, offset = null }) {
  const kernel = buildKernel(opened, source, options);
  const buffers = setArguments(opened, kernel, args);
  try {
    cl.enqueueNDRangeKernel(opened.queue, kernel, global.length, offset, global, group);
    cl.finish(opened.queue);
  } finally {
    readBack(opened, args, buffers);
  }
}

/** The report of the kernel's fault, or null if it has none. */
export function reportOf(opened, job) {
  try {
    launch(opened, job);
    return null;
  } catch (error) {
    if (error.codeName !== 'CL_OUT_OF_RESOURCES') throw error;
    return error.reason;
  }
}
