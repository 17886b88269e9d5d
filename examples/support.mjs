// What every example does: open a device, build a kernel, and check the answer.
import { readFileSync } from 'node:fs';
import cl from 'strictcl';

/** Opens the first device, and says which it is. STRICTCL_BACKEND chooses the back end. */
export function openDevice() {
  const [platform] = cl.getPlatformIDs();
  const [device] = cl.getDeviceIDs(platform, cl.DEVICE_TYPE_ALL);
  const platformName = cl.getPlatformInfo(platform, cl.PLATFORM_NAME);
  const isDriver = cl.getPlatformInfo(platform, cl.PLATFORM_VENDOR) !== 'strictcl';
  console.log(`Back end: ${isDriver ? `native (${platformName})` : platformName}`);
  console.log(`Device:   ${cl.getDeviceInfo(device, cl.DEVICE_NAME)}`);

  const context = cl.createContext([cl.CONTEXT_PLATFORM, platform], [device]);
  return { device, context, queue: cl.createCommandQueue(context, device, null) };
}

/** Builds kernels/NAME.cl, and gives the kernel of the same name. */
export function buildKernel(context, name, options = '') {
  const source = readFileSync(new URL(`kernels/${name}.cl`, import.meta.url), 'utf8');
  const program = cl.createProgramWithSource(context, source);
  cl.buildProgram(program, null, options);
  return cl.createKernel(program, name);
}

/** A buffer that starts as a copy of a typed array. */
export function bufferOf(context, array, access = cl.MEM_READ_ONLY) {
  return cl.createBuffer(context, access | cl.MEM_COPY_HOST_PTR, array.byteLength, array);
}

/** Numbers from 0 to 1, the same on every run. */
export function randomFloats(length, seed) {
  let state = seed;
  return Float32Array.from({ length }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  });
}

export const roundUp = (size, multiple) => Math.ceil(size / multiple) * multiple;

/** Compares with what plain JavaScript computed, and makes the process fail if too many values differ. */
export function check(title, actual, expected, { tolerance = 0, mayDiffer = 0 } = {}) {
  const wrong = [...expected.keys()].filter((i) => !(Math.abs(actual[i] - expected[i]) <= tolerance));
  if (wrong.length <= mayDiffer) {
    console.log(
      `${title}: correct (${expected.length - wrong.length} of ${expected.length} values match JavaScript)`,
    );
    return;
  }
  const [first] = wrong;
  console.error(
    `${title}: ${wrong.length} WRONG values; [${first}] is ${actual[first]}, not ${expected[first]}`,
  );
  process.exitCode = 1;
}
