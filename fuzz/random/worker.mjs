// A child process that builds a batch of random programs at once, and runs each.
import cl from 'strictcl';
import { Chance } from '../../harness/chance.mjs';
import { describeRefusal, device, deviceName, withObjects } from '../../harness/device.mjs';
import { serveJobs } from '../../harness/pool.mjs';
import { generateProgram } from './generate.mjs';

/** More than any program uses of a buffer. */
const WORDS = 2048;

const context = cl.createContext(null, [device]);

/** The words of the three buffers that the kernel may write. */
function launch(program, { kernel: name, global, local, isAliased, earlier, launches = [{}] }, seed) {
  return withObjects((own) => {
    const chance = new Chance(seed);
    const queue = own('CommandQueue', cl.createCommandQueue(context, device, 0));
    const arrays = [0, 1, 2, 3].map(() => Uint32Array.from({ length: WORDS }, () => chance.word()));
    const buffers = arrays.map((array) =>
      own('MemObject', cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, array.byteLength, array)),
    );
    const enqueue = (kernelName, args, { scalars = [], offset = null } = {}) => {
      const kernel = own('Kernel', cl.createKernel(program, kernelName));
      for (const [index, buffer] of args.entries()) cl.setKernelArg(kernel, index, 'uint*', buffer);
      for (const [at, [type, value]] of scalars.entries())
        cl.setKernelArg(kernel, args.length + at, type, value);
      cl.enqueueNDRangeKernel(queue, kernel, global.length, offset, global, local);
    };
    if (earlier) enqueue(earlier.kernel, earlier.isReversed ? buffers.toReversed() : buffers);
    for (const each of launches) enqueue(name, isAliased ? buffers.with(3, buffers[2]) : buffers, each);
    return arrays.slice(1).map((array, at) => {
      cl.enqueueReadBuffer(queue, buffers[at + 1], true, 0, array.byteLength, array);
      return array;
    });
  });
}

function orRefusal(work) {
  try {
    return work();
  } catch (error) {
    return { refusal: describeRefusal(error) };
  }
}

/** For each seed, `{ buffers }` or `{ refusal }`; or one `{ refusal }` if the batch does not build. */
function runBatch({ seeds, family, options }) {
  return withObjects((own) => {
    const programs = seeds.map((seed) => generateProgram(seed, family));
    const program = own(
      'Program',
      cl.createProgramWithSource(context, programs.map(({ source }) => source).join('')),
    );
    const failure = orRefusal(
      () => void cl.buildProgram(program, [device], `-w ${programs[0].options ?? ''} ${options}`),
    );
    if (failure) return failure;
    return programs.map((generated, at) =>
      orRefusal(() => ({ buffers: launch(program, generated, seeds[at]) })),
    );
  });
}

serveJobs(deviceName, runBatch);
