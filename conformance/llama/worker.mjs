// Builds one file and launches its kernels, in a child process.
import cl from 'strictcl';
import { Chance } from '../../harness/chance.mjs';
import { describeRefusal, device, deviceName, withObjects } from '../../harness/device.mjs';
import { serveJobs } from '../../harness/pool.mjs';
import { floats, SUB_GROUP } from './launches.mjs';

const BUFFER_SIZE = 256 << 10;
const LOCAL_SIZE = 1024;

/** The cpu back end's report of a fault at a line of the kernel, which shows that the kernel ran. */
const KERNEL_FAULT = /^CL_OUT_OF_RESOURCES.*work-item/s;

/** Random blocks, whose numbers are moderate. */
function contentsOf(block, chance) {
  const bytes = Buffer.from(Uint32Array.from({ length: BUFFER_SIZE / 4 }, () => chance.word()).buffer);
  for (let start = 0; start + block.bytes <= BUFFER_SIZE; start += block.bytes) {
    for (const at of block.floats ?? []) bytes.writeFloatLE(chance.word() / 2 ** 31 - 1, start + at);
    for (const at of block.halves ?? []) bytes.writeUInt16LE((chance.word() & 0x87ff) + 0x3400, start + at);
    for (const at of block.exponents ?? []) bytes[start + at] = chance.between(124, 128);
  }
  return bytes;
}

/** Gives the buffers by their parameters' names. */
function setArguments({ context, own }, kernel, { contentsFor, valueFor }) {
  const buffers = new Map();
  for (let index = 0; index < cl.getKernelInfo(kernel, cl.KERNEL_NUM_ARGS); index++) {
    const [name, type, space] = ['NAME', 'TYPE_NAME', 'ADDRESS_QUALIFIER'].map((query) =>
      cl.getKernelArgInfo(kernel, index, cl[`KERNEL_ARG_${query}`]),
    );
    const lanes = Number(/\d+$/.exec(type)?.[0] ?? 0);
    let value = lanes ? new Array(lanes).fill(valueFor(name)) : valueFor(name);
    if (space === cl.KERNEL_ARG_ADDRESS_LOCAL) value = LOCAL_SIZE;
    else if (space !== cl.KERNEL_ARG_ADDRESS_PRIVATE) {
      value = own(
        'MemObject',
        cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, BUFFER_SIZE, contentsFor(name, index)),
      );
      buffers.set(name, value);
      if (type.startsWith('image')) value = own('MemObject', imageOf(context, type, value));
    }
    cl.setKernelArg(kernel, index, null, value);
  }
  return buffers;
}

function imageOf(context, type, buffer) {
  const format = { channel_order: cl.RGBA, channel_data_type: cl.FLOAT };
  const shape = type.startsWith('image1d_buffer')
    ? { type: cl.MEM_OBJECT_IMAGE1D_BUFFER, width: BUFFER_SIZE / 16, buffer }
    : { type: cl[`MEM_OBJECT_IMAGE${type[5]}D`], width: 16, height: 16, depth: type[5] === '3' ? 16 : 0 };
  return cl.createImage(context, 0, format, shape);
}

/** Gives `{ results }`, the floats of `dst`, or `{ error }`. */
function launchKernel({ context, program }, name, { groups, local, ...inputs }) {
  try {
    return withObjects((own) => {
      const queue = own('CommandQueue', cl.createCommandQueue(context, device, 0));
      const kernel = own('Kernel', cl.createKernel(program, name));
      const buffers = setArguments({ context, own }, kernel, inputs);
      const required = cl.getKernelWorkGroupInfo(kernel, device, cl.KERNEL_COMPILE_WORK_GROUP_SIZE);
      const subGroup = cl.getKernelSubGroupInfo(
        kernel,
        device,
        cl.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
        [64],
      );
      const size =
        required[0] > 0 ? required : local.map((items) => (items === SUB_GROUP ? subGroup : items));
      const global = size.map((items, axis) => items * (groups[axis] ?? 1));
      cl.enqueueNDRangeKernel(queue, kernel, size.length, null, global, size);
      cl.finish(queue);
      const [results, output] = [
        new Float32Array(BUFFER_SIZE / 4),
        buffers.get('dst') ?? buffers.get('dst_ptr'),
      ];
      if (output) cl.enqueueReadBuffer(queue, output, true, 0, BUFFER_SIZE, results);
      return { results };
    });
  } catch (error) {
    return { error: describeRefusal(error) };
  }
}

const ZEROS = new Uint8Array(BUFFER_SIZE);

function launchToCompare(built, { kernel, memory, values, groups, local }) {
  const contentsFor = (name, index) =>
    name.startsWith('dst') ? ZEROS : contentsOf(memory[name] ?? floats, new Chance(index));
  return launchKernel(built, kernel, { groups, local, contentsFor, valueFor: (name) => values[name] ?? 0 });
}

/** Our back ends only make a kernel's code at its first launch. Its arguments need make no sense for that. */
function launchToTranslate(built, name) {
  const valueFor = (parameter) => (/off/i.test(parameter) ? 0 : 1);
  const { error } = launchKernel(built, name, {
    groups: [],
    local: [64],
    contentsFor: () => ZEROS,
    valueFor,
  });
  return error && !KERNEL_FAULT.test(error) ? [`${name}: ${error}`] : [];
}

serveJobs(deviceName, ({ source, options, launches, translates }) =>
  withObjects((own) => {
    const context = own('Context', cl.createContext(null, [device]));
    const program = own('Program', cl.createProgramWithSource(context, source));
    try {
      cl.buildProgram(program, [device], `${options} -cl-kernel-arg-info`);
    } catch (error) {
      return { buildError: describeRefusal(error) };
    }
    const built = { context, program };
    const names = cl.getProgramInfo(program, cl.PROGRAM_KERNEL_NAMES).split(';').filter(Boolean);
    return {
      kernels: names.length,
      outcomes: launches.map((launch) => launchToCompare(built, launch)),
      launchErrors: translates ? names.flatMap((name) => launchToTranslate(built, name)) : [],
    };
  }),
);
