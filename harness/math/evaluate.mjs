// Runs math functions on a device.
import cl from 'strictcl';
import { withObjects } from '../device.mjs';
import { operandsOf, precisions } from './inputs.mjs';

/** One kernel for all the functions, because drivers take long over each kernel. */
const sourceOf = (type, jobs) => `
  typedef ${type} T;
  kernel void evaluate(global T *results, global const T *xs, global const T *ys, global const T *zs,
                       global const int *ns, int job) {
    size_t i = get_global_id(0);
    T x = xs[i], y = ys[i], z = zs[i], other;
    int n = ns[i], whole;
    switch (job) {
      ${jobs.map(({ fn }, job) => `case ${job}: results[i] = ${fn.call}; break;`).join('\n')}
    }
  }`;

/** The results of each `{ fn, inputs }`. */
export function evaluate(device, type, jobs, options = '') {
  return withObjects((own) => {
    const context = own('Context', cl.createContext(null, [device]));
    const queue = own('CommandQueue', cl.createCommandQueue(context, device, null));
    const program = own('Program', cl.createProgramWithSource(context, sourceOf(type, jobs)));
    cl.buildProgram(program, null, options);
    const kernel = own('Kernel', cl.createKernel(program, 'evaluate'));

    return jobs.map(({ fn, inputs }, job) => {
      const results = new precisions[type].Array(inputs[0].length);
      const operands = [...'xyzn'].map((name) => inputs[operandsOf(fn).indexOf(name)] ?? results);
      const buffers = [results, ...operands].map((array) =>
        own('MemObject', cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, array.byteLength, array)),
      );
      for (const [at, buffer] of buffers.entries()) cl.setKernelArg(kernel, at, 'void*', buffer);
      cl.setKernelArg(kernel, buffers.length, 'int', job);
      cl.enqueueNDRangeKernel(queue, kernel, 1, null, [results.length], null);
      cl.enqueueReadBuffer(queue, buffers[0], true, 0, results.byteLength, results);
      return results;
    });
  });
}
