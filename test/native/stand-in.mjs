// Plays another driver, for the public API, by changing some answers of the installed one.
import { createRequire } from 'node:module';
import cl from 'strictcl';

const require = createRequire(import.meta.url);
const { openLoader } = require('../../dist/backends/native/driver/loader');
const { openPlatforms } = require('../../dist/backends/native/platform');
const { Platform } = require('../../dist/objects/platform');

const loader = openLoader();
export const real = loader.functions;

/** A `clGet*Info` function that gives these texts or bytes, by query, and otherwise the real answer. */
export function answering(name, answers) {
  return (...args) => {
    const [value, sizeRet] = args.slice(-2);
    const answer = answers[args.at(-4)];
    if (answer === undefined) return real[name](...args);
    const bytes = typeof answer === 'string' ? Buffer.from(`${answer}\0`) : answer;
    if (value) value.set(bytes);
    if (sizeRet) sizeRet[0] = BigInt(bytes.length);
    return cl.SUCCESS;
  };
}

/** @param changes Functions of the C API, by name. */
export function standIn(changes = {}) {
  const [backend] = openPlatforms({ ...loader, functions: { ...real, ...changes } });
  const platform = new Platform(backend).handle;
  const [device] = cl.getDeviceIDs(platform);
  const context = cl.createContext([cl.CONTEXT_PLATFORM, platform], [device]);
  const queue = cl.createCommandQueue(context, device, 0);
  function build(source, options) {
    const program = cl.createProgramWithSource(context, source);
    cl.buildProgram(program, null, options);
    return program;
  }
  /** Launches one work-item, and returns the ints that it leaves in its first argument. */
  function run(kernel, count = 1) {
    const result = new Int32Array(count);
    const out = cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, result.byteLength, result);
    cl.setKernelArg(kernel, 0, 'int*', out);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1]);
    cl.enqueueReadBuffer(queue, out, true, 0, result.byteLength, result);
    return [...result];
  }
  return { backend, platform, device, context, queue, build, run };
}

const installed = cl.getPlatformInfo(cl.getPlatformIDs()[0], cl.PLATFORM_VERSION);
/** The major version, or 0 for another driver. */
export const poclVersion = Number(/pocl (\d+)/i.exec(installed)?.[1] ?? 0);
