// Runs piglit files in a child process. An outcome is `{ status: 'pass' | 'fail' | 'skip', reason? }`.
import cl from 'strictcl';
import {
  describeRefusal,
  device,
  deviceInfo,
  deviceName,
  platformInfo,
  withObjects,
} from '../../harness/device.mjs';
import { serveJobs } from '../../harness/pool.mjs';
import { correctExpectations } from './errata.mjs';
import { readTestFile } from './test-file.mjs';
import { findMismatch } from './values.mjs';

const PASS = { status: 'pass' };
const fail = (reason) => ({ status: 'fail', reason });
const skip = (reason) => ({ status: 'skip', reason });
/** What an output holds before the kernel runs, so that a value that was never written cannot pass as zero. */
const UNWRITTEN = 0xa5;
const MIN_LOCAL_SIZE = 8;

const languageVersion = Number(/(\d)\.(\d)/.exec(deviceInfo('OPENCL_C_VERSION')).slice(1).join(''));
/** A device of OpenCL 3.0 cannot list 2.0, and may still build it. */
const highestVersion =
  deviceInfo('VERSION').startsWith('OpenCL 3') && deviceInfo('GENERIC_ADDRESS_SPACE_SUPPORT')
    ? 20
    : languageVersion;

function reasonToSkip(config) {
  const lacking = [
    ...config.require_device_extensions.filter((name) => !deviceInfo('EXTENSIONS').split(' ').includes(name)),
    ...config.require_platform_extensions.filter(
      (name) => !platformInfo('EXTENSIONS').split(' ').includes(name),
    ),
  ];
  if (lacking.length > 0) return `needs ${lacking.join(', ')}`;
  if (config.need_image_support && !deviceInfo('IMAGE_SUPPORT')) return 'needs images';
  if (config.clc_version_min > highestVersion)
    return `needs OpenCL C ${(config.clc_version_min / 10).toFixed(1)}`;
  const matches = (pattern, name) => new RegExp(pattern ?? '').test(name);
  if (
    !matches(config.device_regex, deviceInfo('NAME')) ||
    !matches(config.platform_regex, platformInfo('NAME'))
  )
    return 'is for other devices';
  return null;
}

function buildOptions({ build_options: options, clc_version_min: lowest, clc_version_max: highest }) {
  const version = Math.max(lowest, Math.min(languageVersion, highest));
  if (options.includes('-cl-std') || version === 10) return options;
  return `${options} -cl-std=CL${(version / 10).toFixed(1)}`;
}

/** Sets one argument, and gives its memory object if it has one. */
function setArgument({ context, kernel, own }, argument) {
  const { index, kind, size, data } = argument;
  const set = (type, value) => void cl.setKernelArg(kernel, index, type, value);
  if (kind === 'value') return set(null, data);
  if (kind === 'sampler') {
    const modes = [cl[`ADDRESS_${argument.addressing}`], cl[`FILTER_${argument.filter}`]];
    return set('sampler_t', own('Sampler', cl.createSampler(context, argument.normalized, ...modes)));
  }
  if (data === null) {
    const space = cl.getKernelArgInfo(kernel, index, cl.KERNEL_ARG_ADDRESS_QUALIFIER);
    return space === cl.KERNEL_ARG_ADDRESS_LOCAL
      ? set('local', Math.max(size, MIN_LOCAL_SIZE))
      : set('cl_mem', null);
  }
  const memory = own(
    'MemObject',
    kind === 'image'
      ? createImage(context, argument)
      : cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, size, data),
  );
  set('cl_mem', memory);
  return memory;
}

function createImage(context, { order, dataType, width, height, data }) {
  const format = { channel_order: cl[order], channel_data_type: cl[dataType] };
  return cl.createImage(
    context,
    cl.MEM_COPY_HOST_PTR,
    format,
    { type: cl.MEM_OBJECT_IMAGE2D, width, height },
    data,
  );
}

function readBack(queue, memory, { kind, size, width, height }) {
  const bytes = new Uint8Array(size);
  if (kind === 'image') cl.enqueueReadImage(queue, memory, true, [0, 0, 0], [width, height, 1], 0, 0, bytes);
  else cl.enqueueReadBuffer(queue, memory, true, 0, size, bytes);
  return bytes;
}

function exceedsDevice(local) {
  const limits = deviceInfo('MAX_WORK_ITEM_SIZES');
  const total = local.reduce((product, size) => product * size);
  return total > deviceInfo('MAX_WORK_GROUP_SIZE') || local.some((size, axis) => size > limits[axis]);
}

function runTest(context, program, test, own) {
  const [offset, global, local] = [test.global_offset, test.global_size, test.local_size].map(
    (sizes) => sizes?.slice(0, test.dimensions) ?? null,
  );
  if (local && exceedsDevice(local)) return skip('needs larger work-groups');
  const queue = own('CommandQueue', cl.createCommandQueue(context, device, 0));
  const kernel = own('Kernel', cl.createKernel(program, test.kernel_name));
  const unwritten = test.arg_out
    .filter((output) => !test.arg_in.some(({ index }) => index === output.index))
    .map((output) => ({ ...output, data: new Uint8Array(output.size).fill(UNWRITTEN) }));
  const memories = new Map(
    [...test.arg_in, ...unwritten].map((argument) => [
      argument.index,
      setArgument({ context, kernel, own }, argument),
    ]),
  );
  cl.enqueueNDRangeKernel(queue, kernel, test.dimensions, offset, global, local);
  cl.finish(queue);

  for (const output of test.arg_out) {
    const actual = readBack(queue, memories.get(output.index), output);
    const mismatch = findMismatch(actual, output.data, output.type, output.tolerance);
    if (mismatch && !test.expect_test_fail) return fail(`argument ${output.index}: ${mismatch}`);
    if (!mismatch && test.expect_test_fail) return fail(`argument ${output.index} matches, and should not`);
  }
  return PASS;
}

function attempt(work) {
  try {
    return withObjects(work);
  } catch (error) {
    return fail(describeRefusal(error));
  }
}

/** Gives the outcome of the build, and if tests then ran, theirs as `sections`. */
function runFile({ path, extraOptions }) {
  const { config, tests, source } = readTestFile(path);
  for (const test of tests) correctExpectations(path, test);
  const reason = reasonToSkip(config);
  if (reason) return skip(reason);
  return attempt((own) => {
    const context = own('Context', cl.createContext(null, [device]));
    const program = own('Program', cl.createProgramWithSource(context, source));
    try {
      cl.buildProgram(program, [device], `${buildOptions(config)} ${extraOptions}`);
    } catch (error) {
      const refused = ['CL_BUILD_PROGRAM_FAILURE', 'CL_INVALID_BUILD_OPTIONS'].includes(error.codeName);
      if (config.expect_build_fail && refused && !error.log?.includes('internal compiler error')) return PASS;
      throw error;
    }
    if (config.expect_build_fail) return fail('builds, and should not');
    return { ...PASS, sections: tests.map((test) => attempt((own) => runTest(context, program, test, own))) };
  });
}

serveJobs(deviceName, (job) => {
  process.chdir(job.root);
  return runFile(job);
});
