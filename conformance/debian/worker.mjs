// Builds and launches the kernels of one file in a child process.
import cl from 'strictcl';
import { describeRefusal, device, deviceName, platformInfo, withObjects } from '../../harness/device.mjs';
import { serveJobs } from '../../harness/pool.mjs';
import { LAUNCHES, setArguments } from './inputs.mjs';

/** Literals are floats on every device, so that all compute the same thing. */
const OPTIONS = '-cl-kernel-arg-info -cl-single-precision-constant';

/** The cpu back end's report of a fault at a line of the kernel, which shows that the kernel ran. */
const KERNEL_FAULT = /^CL_OUT_OF_RESOURCES.*work-item/s;
const FORMAT_MISMATCH = /image format mismatch.*?_image(ui|i) on argument (\d+)/s;

const bytesOf = (array) => new Uint8Array(array.buffer);

function sizesFor(kernel, launch) {
  const required = cl.getKernelWorkGroupInfo(kernel, device, cl.KERNEL_COMPILE_WORK_GROUP_SIZE);
  return required[0] > 0 ? { global: required, local: required } : launch;
}

/** Gives `{ changed }`, the memories that the kernel changed as `{ name, before, after }`, or `{ error }`. */
function launchKernel({ context, program }, name, launch) {
  try {
    return withObjects((own) => {
      const queue = own('CommandQueue', cl.createCommandQueue(context, device, 0));
      const kernel = own('Kernel', cl.createKernel(program, name));
      const memories = setArguments({ context, own }, kernel, launch);
      const { global, local } = sizesFor(kernel, launch);
      cl.enqueueNDRangeKernel(queue, kernel, global.length, null, global, local);
      cl.finish(queue);
      const changed = memories.flatMap(({ name, before, read }) => {
        const after = before.slice();
        read(queue, after);
        return Buffer.compare(bytesOf(before), bytesOf(after)) === 0 ? [] : [{ name, before, after }];
      });
      return { changed };
    });
  } catch (error) {
    return { error: describeRefusal(error) };
  }
}

/** The launch, if it has no fault and changes some memory. Images hold floats until a report asks for integers. */
function soundLaunch(built, name, launch) {
  const { changed, error = '' } = launchKernel(built, name, launch);
  const [, suffix, index] = FORMAT_MISMATCH.exec(error) ?? [];
  if (!suffix || launch.imageSuffixes?.[index]) return changed?.length ? launch : null;
  return soundLaunch(built, name, { ...launch, imageSuffixes: { ...launch.imageSuffixes, [index]: suffix } });
}

/** What to do with each kernel of a built program. */
const TASKS = {
  /** The first sound launch, else null. */
  choose: (built, name) =>
    LAUNCHES.reduce((found, launch) => found ?? soundLaunch(built, name, launch), null),
  /** A kernel with no sound launch would crash a driver, so it only runs where faults are contained. */
  launch(built, name, { launches }) {
    if (launches[name]) return launchKernel(built, name, launches[name]);
    if (platformInfo('VENDOR') !== 'strictcl') return {};
    const { error } = launchKernel(built, name, LAUNCHES.at(-1));
    return KERNEL_FAULT.test(error) ? {} : { error };
  },
};

serveJobs(deviceName, (job) =>
  withObjects((own) => {
    const context = own('Context', cl.createContext(null, [device]));
    const program = own('Program', cl.createProgramWithSource(context, job.source));
    try {
      cl.buildProgram(program, [device], `${job.options} ${OPTIONS}`);
    } catch (error) {
      return { buildError: describeRefusal(error) };
    }
    const built = { context, program };
    const names = cl.getProgramInfo(program, cl.PROGRAM_KERNEL_NAMES).split(';').filter(Boolean);
    return { kernels: Object.fromEntries(names.map((name) => [name, TASKS[job.task](built, name, job)])) };
  }),
);
