// What strictcl costs on `native`, beside the same driver calls made through koffi with no checks at all.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import cl from 'strictcl';
import { milliseconds, sideBySide } from '../harness/measure.mjs';

export const SOURCE = 'kernel void put(global int *out, int value, float scale) { out[0] = value * scale; }';
export const LAUNCHES = 2000;
const TRANSFER_BYTES = 256 << 20;
const LIBRARIES = { darwin: '/System/Library/Frameworks/OpenCL.framework/OpenCL', win32: 'OpenCL.dll' };

export function openStrict() {
  const platform = cl
    .getPlatformIDs()
    .find((each) => cl.getPlatformInfo(each, cl.PLATFORM_VENDOR) !== 'strictcl');
  const [device] = cl.getDeviceIDs(platform);
  const context = cl.createContext(null, [device]);
  const queue = cl.createCommandQueue(context, device, 0);
  const program = cl.createProgramWithSource(context, SOURCE);
  cl.buildProgram(program);
  const kernel = cl.createKernel(program, 'put');
  const small = [0, 1].map(() => cl.createBuffer(context, cl.MEM_READ_WRITE, 4));
  const large = cl.createBuffer(context, cl.MEM_READ_WRITE, TRANSFER_BYTES);
  const global = [1];
  return {
    name: cl.getDeviceInfo(device, cl.DEVICE_NAME),
    small,
    large,
    launch(buffer, value) {
      cl.setKernelArg(kernel, 0, 'int*', buffer);
      cl.setKernelArg(kernel, 1, 'int', value);
      cl.setKernelArg(kernel, 2, 'float', 1 + (value & 1));
      cl.enqueueNDRangeKernel(queue, kernel, 1, null, global, null);
    },
    finish: () => cl.finish(queue),
    read: (buffer, host) => cl.enqueueReadBuffer(queue, buffer, true, 0, host.byteLength, host),
    write: (buffer, host) => cl.enqueueWriteBuffer(queue, buffer, true, 0, host.byteLength, host),
    close: () => cl.releaseMemObject(large),
  };
}

/** As a careful user would write it: every array is made once. */
function openBare(koffi) {
  const library = koffi.load(
    process.env.STRICTCL_OPENCL_LIBRARY ?? LIBRARIES[process.platform] ?? 'libOpenCL.so.1',
  );
  const types = { p: 'void *', u: 'uint32_t', z: 'size_t', l: 'uint64_t', s: 'str' };
  const bind = (name, result, parameters) =>
    library.func(
      name,
      types[result],
      [...parameters].map((type) => types[type]),
    );
  const [platform, device] = [new BigUint64Array(1), new BigUint64Array(1)];
  bind('clGetPlatformIDs', 'u', 'upp')(1, platform, null);
  bind('clGetDeviceIDs', 'u', 'plupp')(platform[0], cl.DEVICE_TYPE_ALL, 1, device, null);
  const context = bind('clCreateContext', 'p', 'pupppp')(null, 1, device, null, null, null);
  const queue = bind('clCreateCommandQueue', 'p', 'pplp')(context, device[0], 0, null);
  const text = Buffer.from(`${SOURCE}\0`);
  const program = bind('clCreateProgramWithSource', 'p', 'puppp')(
    context,
    1,
    BigUint64Array.of(koffi.address(text)),
    null,
    null,
  );
  bind('clBuildProgram', 'u', 'pupspp')(program, 0, null, '', null, null);
  const kernel = bind('clCreateKernel', 'p', 'psp')(program, 'put', null);
  const createBuffer = (size) =>
    bind('clCreateBuffer', 'p', 'plzpp')(context, cl.MEM_READ_WRITE, size, null, null);
  const setKernelArg = bind('clSetKernelArg', 'u', 'puzp');
  const enqueue = bind('clEnqueueNDRangeKernel', 'u', 'ppupppupp');
  const finish = bind('clFinish', 'u', 'p');
  const [read, write] = ['Read', 'Write'].map((verb) => bind(`clEnqueue${verb}Buffer`, 'u', 'ppuzzpupp'));
  const [int, float, global] = [new Int32Array(1), new Float32Array(1), BigUint64Array.of(1n)];
  const large = BigUint64Array.of(createBuffer(TRANSFER_BYTES));
  return {
    small: [0, 1].map(() => BigUint64Array.of(createBuffer(4))),
    large,
    launch(buffer, value) {
      int[0] = value;
      float[0] = 1 + (value & 1);
      setKernelArg(kernel, 0, 8, buffer);
      setKernelArg(kernel, 1, 4, int);
      setKernelArg(kernel, 2, 4, float);
      enqueue(queue, kernel, 1, null, global, null, 0, null, null);
    },
    finish: () => finish(queue),
    read: (buffer, host) => read(queue, buffer[0], 1, 0, host.byteLength, host, 0, null, null),
    write: (buffer, host) => write(queue, buffer[0], 1, 0, host.byteLength, host, 0, null, null),
    close: () => bind('clReleaseMemObject', 'u', 'p')(large[0]),
  };
}

/** Microseconds of the calling thread for one launch. All three arguments change every time, so none can be skipped. */
export function launchTime(side) {
  const time = milliseconds(() => {
    for (let value = 0; value < LAUNCHES; value++) side.launch(side.small[value & 1], value);
  });
  side.finish();
  const result = new Int32Array(1);
  side.read(side.small[1], result);
  if (result[0] !== 2 * (LAUNCHES - 1)) throw new Error(`The last launch gave ${result[0]}.`);
  return (1000 * time) / LAUNCHES;
}

export function transferTime(side, direction, host) {
  const reads = direction === 'read';
  host[host.length - 1] = reads ? 0 : 7;
  const time = milliseconds(() => {
    side[direction](side.large, host);
    side.finish();
  });
  if (host.at(-1) !== 7) throw new Error('The read did not give what was written.');
  return time;
}

function startTime(script) {
  const cwd = fileURLToPath(new URL('..', import.meta.url));
  // Extra certificates would make an empty process several times slower, and so flatter the ratio.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };
  return milliseconds(() => {
    if (spawnSync(process.execPath, ['-e', script], { cwd, env }).status !== 0)
      throw new Error(`${script} failed.`);
  });
}

/** Gives the device's name, and rows of `{ name, against, unit, target, ours, theirs }` with medians and spreads. */
export async function nativeOverhead() {
  const strict = openStrict();
  const sides = [strict, openBare((await import('koffi')).default)];
  const host = new Uint8Array(TRANSFER_BYTES).fill(1);
  const row = (name, against, unit, target, contenders, rounds) => {
    sideBySide(contenders, Math.ceil(rounds / 5));
    const [ours, theirs] = sideBySide(contenders, rounds);
    return { name, against, unit, target, ours, theirs };
  };
  const onBoth = (measure, ...args) => sides.map((side) => () => measure(side, ...args));
  const starts = ["require('strictcl')", ''].map((script) => () => startTime(script));
  const rows = [
    row('Three arguments set and one launch', 'bare koffi', 'µs', 1.1, onBoth(launchTime), 101),
    row('256 MiB blocking write', 'bare koffi', 'ms', 1.03, onBoth(transferTime, 'write', host), 31),
    row('256 MiB blocking read', 'bare koffi', 'ms', 1.03, onBoth(transferTime, 'read', host), 31),
    row("`require('strictcl')`", 'an empty process', 'ms', 2, starts, 21),
  ];
  for (const side of sides) side.close();
  return { device: strict.name, rows };
}
