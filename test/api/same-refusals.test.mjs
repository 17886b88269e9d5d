// The setup's back end beside the null one, as two platforms of one process.
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { buildProgram } from '../../harness/opencl.mjs';

const backend = process.env.STRICTCL_BACKEND;
process.env.STRICTCL_BACKEND = `${backend === 'null' ? 'cpu' : backend},null`;
const platforms = cl.getPlatformIDs();

function open(platform) {
  const [device] = cl.getDeviceIDs(platform);
  const context = cl.createContext(null, [device]);
  const program = buildProgram(
    { context },
    'kernel void scale(global float *data, float factor) { *data *= factor; }',
  );
  const [kernel, ready] = [0, 1].map(() => cl.createKernel(program, 'scale'));
  const buffer = cl.createBuffer(context, 0, 16);
  cl.setKernelArg(ready, 0, 'float*', buffer);
  cl.setKernelArg(ready, 1, 'float', 2);
  return { device, context, program, kernel, ready, buffer, queue: cl.createCommandQueue(context, device) };
}

function refusalOf(call, objects) {
  try {
    call(objects);
  } catch ({ codeName, entryPoint, reason }) {
    return { codeName, entryPoint, reason };
  }
}

const [tested, reference] = [platforms[0], platforms.at(-1)].map(open);

test.each([
  ['INVALID_DEVICE', (o) => cl.createCommandQueue(o.context, (o === tested ? reference : tested).device)],
  ['INVALID_HOST_PTR', (o) => cl.createBuffer(o.context, cl.MEM_COPY_HOST_PTR, 8, new Uint8Array(4))],
  ['INVALID_VALUE', (o) => cl.enqueueReadBuffer(o.queue, o.buffer, true, 8, 16, new Uint8Array(16))],
  ['MEM_COPY_OVERLAP', (o) => cl.enqueueCopyBuffer(o.queue, o.buffer, o.buffer, 0, 4, 8)],
  ['INVALID_OPERATION', (o) => cl.buildProgram(o.program)],
  ['BUILD_PROGRAM_FAILURE', (o) => cl.buildProgram(cl.createProgramWithSource(o.context, 'nonsense'))],
  ['INVALID_KERNEL_NAME', (o) => cl.createKernel(o.program, 'Scale')],
  ['INVALID_ARG_SIZE', (o) => cl.setKernelArg(o.kernel, 1, 'double', 2)],
  ['INVALID_ARG_INDEX', (o) => cl.setKernelArg(o.kernel, 2, 'float', 2)],
  ['INVALID_MEM_OBJECT', (o) => cl.setKernelArg(o.kernel, 0, 'float*', o.queue)],
  ['INVALID_KERNEL_ARGS', (o) => cl.enqueueNDRangeKernel(o.queue, o.kernel, 1, null, [4])],
  ['INVALID_WORK_GROUP_SIZE', (o) => cl.enqueueNDRangeKernel(o.queue, o.ready, 1, null, [4], [3])],
  [
    'PROFILING_INFO_NOT_AVAILABLE',
    (o) => cl.getEventProfilingInfo(cl.enqueueMarker(o.queue, true), cl.PROFILING_COMMAND_END),
  ],
])('%s has the same reason on both', (code, call) => {
  const refusal = refusalOf(call, tested);
  expect(refusal?.codeName).toBe(`CL_${code}`);
  expect(refusal).toEqual(refusalOf(call, reference));
});
