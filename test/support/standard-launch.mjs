// Runs one launch through strictcl/compiler, and the same through `strictcl`. An argument is written as for the
// former, with a typed array in the place of each GPUBuffer. Both give the arrays' new contents.
import cl from 'strictcl';

const [MAP_READ, COPY_SRC, COPY_DST, STORAGE] = [1, 4, 8, 128];

const arrayOf = (argument) => [argument, argument?.buffer].find(ArrayBuffer.isView);
const arraysIn = (args) => [...new Set(args.map(arrayOf).filter(Boolean))];

export function upload(device, array, usage = STORAGE | COPY_SRC | COPY_DST) {
  const buffer = device.createBuffer({ size: array.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, array);
  return buffer;
}

export async function download(device, buffer, Type) {
  const copy = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(MAP_READ);
  return new Type(copy.getMappedRange().slice(0));
}

export async function runStandard(device, kernel, range, args) {
  const buffers = new Map(arraysIn(args).map((array) => [array, upload(device, array)]));
  const given = args.map(
    (each) => buffers.get(each) ?? (arrayOf(each) ? { ...each, buffer: buffers.get(each.buffer) } : each),
  );
  await kernel.run(range, ...given);
  return Promise.all(Array.from(buffers, ([array, buffer]) => download(device, buffer, array.constructor)));
}

const FORMATS = {
  rgba8unorm: [cl.RGBA, cl.UNORM_INT8],
  r32float: [cl.R, cl.FLOAT],
  rg16uint: [cl.RG, cl.UNSIGNED_INT16],
};

/** On the first device, so on `cpu` in a sandbox of that. */
export function runOpenCl(source, options, { global, local = null, offset = null }, args) {
  const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
  const context = cl.createContext(null, [device]);
  const queue = cl.createCommandQueue(context, device, 0);
  const program = cl.createProgramWithSource(context, source);
  cl.buildProgram(program, [device], `${options} -cl-kernel-arg-info`);
  const kernel = cl.createKernel(program, 'k');
  const buffers = new Map(
    arraysIn(args).map((array) => [
      array,
      cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, array.byteLength, array),
    ]),
  );
  function typed(argument, index) {
    const buffer = buffers.get(arrayOf(argument));
    if (argument?.format) {
      const [channel_order, channel_data_type] = FORMATS[argument.format];
      const { width, height, bytesPerRow: row_pitch } = argument;
      const description = { type: cl.MEM_OBJECT_IMAGE2D, width, height, row_pitch, buffer };
      return ['cl_mem', cl.createImage(context, 0, { channel_order, channel_data_type }, description, null)];
    }
    if (argument?.addressing) {
      const addressing = cl[`ADDRESS_${argument.addressing.toUpperCase().replaceAll('-', '_')}`];
      const filter = cl[`FILTER_${argument.filter.toUpperCase()}`];
      return ['sampler_t', cl.createSampler(context, argument.normalized, addressing, filter)];
    }
    if (buffer && argument.size) {
      const region = { origin: argument.offset, size: argument.size };
      return ['cl_mem', cl.createSubBuffer(buffer, 0, cl.BUFFER_CREATE_TYPE_REGION, region)];
    }
    if (buffer || argument === null) return ['cl_mem', buffer ?? null];
    const space = cl.getKernelArgInfo(kernel, index, cl.KERNEL_ARG_ADDRESS_QUALIFIER);
    return [space === cl.KERNEL_ARG_ADDRESS_LOCAL ? 'local' : null, argument];
  }
  for (const [index, argument] of args.entries()) cl.setKernelArg(kernel, index, ...typed(argument, index));
  cl.enqueueNDRangeKernel(queue, kernel, global.length, offset, global, local);
  return Array.from(buffers, ([array, buffer]) => {
    const after = array.slice();
    cl.enqueueReadBuffer(queue, buffer, true, 0, array.byteLength, after);
    return after;
  });
}
