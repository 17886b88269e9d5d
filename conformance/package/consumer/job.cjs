// What every consumer does with the API that it imported: one refusal and one kernel, on each platform.
// It is also bundled as an ES module, where `require` cannot load Node's modules.
const assert = process.getBuiltinModule('node:assert/strict');

const SOURCE = 'kernel void scale(global float *data, float by) { data[get_global_id(0)] *= by; }';

async function scaleOn(cl, platform, willBeTerminated) {
  const [device] = cl.getDeviceIDs(platform);
  const context = cl.createContext(null, [device]);
  const queue = cl.createCommandQueue(context, device);
  assert.throws(
    () => cl.createBuffer(context, cl.MEM_READ_WRITE, 0),
    (error) => error instanceof Error && error.codeName === 'CL_INVALID_BUFFER_SIZE',
  );
  const program = cl.createProgramWithSource(context, SOURCE);
  await cl.buildProgramAsync(program);

  // Under jest, Node's own objects are of another realm than the test's and the package's.
  const data = new Float32Array(structuredClone(Float32Array.of(1, 2, 3).buffer));
  const buffer = cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, data.byteLength, data.buffer);
  const kernel = cl.createKernel(program, 'scale');
  cl.setKernelArg(kernel, 0, 'float*', buffer);
  cl.setKernelArg(kernel, 1, 'float', 10);
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, [data.length]);
  cl.enqueueReadBuffer(queue, buffer, false, 0, data.byteLength, Buffer.from(data.buffer));
  await cl.finishAsync(queue);
  const runsKernels = cl.getPlatformInfo(platform, cl.PLATFORM_NAME) !== 'strictcl null';
  assert.deepEqual([...data], runsKernels ? [10, 20, 30] : [1, 2, 3]);

  // Work left in flight must not spoil the exit. PoCL is the exception, as docs/native.md says.
  for (let launch = 0; launch < 100; launch++) cl.enqueueNDRangeKernel(queue, kernel, 1, null, [data.length]);
  cl.flush(queue);
  if (willBeTerminated) cl.finish(queue);
}

exports.runJob = async (cl, { willBeTerminated = false } = {}) => {
  const platforms = cl.getPlatformIDs();
  assert.ok(platforms.length >= (process.env.STRICTCL_BACKEND?.split(',').length ?? 1));
  for (const platform of platforms) await scaleOn(cl, platform, willBeTerminated);
  return 'job done';
};
