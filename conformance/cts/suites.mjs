// The rows of the CTS's opencl_conformance_tests_quick.csv, and conversions.
//
// path       The program, under test_conformance/.
// listed     The quick list's arguments, less those that name subtests.
// only       The subtests that the quick list names, where that is not all.
// reduced    The arguments that replace `listed` without --full, or a function of the subtest that gives them.
// seconds    A rough time for one subtest, or a function that gives it. It only orders and batches the work.
// cpuOnly    The quick list asks for the row only on a CPU device.
// bigMemory  It takes a large share of the device's memory.
import { conversionCases } from './conversions.mjs';

export const leftOut = {
  gl: 'needs an OpenGL context to share',
  spir: 'tests cl_khr_spir, which SPIR-V has replaced',
};

const suite = (name, path, more) => ({ name, path, listed: '', seconds: 1, ...more });
const plain = (name, more) => suite(name, `${name}/test_${name}`, more);
const extension = (name, path = `${name}/test_${name}`) => suite(name, `extensions/${path}`, mostlySkipped);
const mostlySkipped = { seconds: 0.2 };
const slow = (pattern, seconds) => (subtest) => (pattern.test(subtest) ? seconds : 1);

const allocations = (kind) =>
  suite(`allocations-${kind}`, 'allocations/test_allocations', {
    listed: `${kind} 5`,
    reduced: `${kind} 1 2%`,
    seconds: 10,
    bigMemory: true,
  });

// `small_images` is no reduction: it makes up to 672 images of each format, where the default makes 3.
// What does reduce is naming a channel order or type.
const images = (path) => (name, listed, format, more) =>
  suite(`images-${name}`, `images/${path}`, {
    listed,
    reduced: format && `${listed} ${format}`,
    seconds: slow(/^[123]D/, listed.includes('test_mipmaps') ? 1 : 10),
    ...more,
  });
const streams = (name, listed, format, more) =>
  images('kernel_read_write/test_image_streams')(name, listed, format, {
    seconds: slow(/^[123]D/, listed.includes('test_mipmaps') ? 1 : 30),
    ...more,
  });
const copy = images('clCopyImage/test_cl_copy_images');
const readWrite = images('clReadWriteImage/test_cl_read_write_images');
const fill = images('clFillImage/test_cl_fill_images');
const samplerless = images('samplerlessReads/test_samplerless_reads');
const cpuOnly = { cpuOnly: true };

/** These take a run of neighbouring inputs at each step, so with one step they would see only tiny positive ones. */
const STEPPED_MATH = /^(fract|frexp|ilogb|lgamma_r|modf|nan|sincos)$/;
const LARGEST_SIDE = { 1: 1048576, 2: 1024, 3: 128 };

export const suites = [
  plain('computeinfo'),
  plain('basic', { seconds: slow(/^(async_|vload|vstore|vector_|hiloeo|astype|explicit_s2v|prefetch)/, 30) }),
  plain('api', { seconds: slow(/^min_max_(mem_alloc|image_|constant_buffer|parameter)/, 10) }),
  plain('compiler', { seconds: slow(/^(large_|multi)/, 20) }),
  // A number at the end is the count of elements, 16384 by default.
  plain('commonfns', { reduced: '1024', seconds: 3 }),
  plain('geometrics', { seconds: 30 }),
  plain('relationals', { seconds: (subtest) => (subtest.startsWith('shuffle') ? 60 : 10) }),
  plain('thread_dimensions', {
    only: /^quick/,
    reduced: (subtest) => `-n ${LARGEST_SIDE[subtest.match(/(\d)d/)[1]]} -b 8388608`,
    seconds: 5,
  }),
  plain('atomics', { seconds: 5 }),
  plain('profiling'),
  plain('events'),
  allocations('single'),
  allocations('multiple'),
  plain('printf', { seconds: 5 }),
  plain('device_partition'),
  plain('buffers', { seconds: 2 }),
  images('clGetInfo/test_cl_get_info')('info', ''),
  images('kernel_image_methods/test_kernel_image_methods')('methods', ''),
  // The suite's own checks of a volume take seconds for each format.
  streams('kernel', 'CL_FILTER_NEAREST', undefined, {
    reduced: (subtest) =>
      `CL_FILTER_NEAREST CL_RGBA${/^(3D|2Darray)$/.test(subtest) ? ' CL_UNORM_INT8' : ''}`,
  }),
  streams('kernel-pitch', 'use_pitches CL_FILTER_NEAREST', 'CL_RGBA CL_SIGNED_INT16'),
  streams('kernel-max', 'max_images CL_FILTER_NEAREST', 'CL_RGBA CL_UNSIGNED_INT8'),
  copy('copy', ''),
  copy('copy-max', 'max_images'),
  readWrite('read-write', ''),
  readWrite('read-write-pitch', 'use_pitches'),
  readWrite('read-write-max', 'max_images'),
  fill('fill', ''),
  fill('fill-pitch', 'use_pitches'),
  fill('fill-max', 'max_images'),
  samplerless('samplerless', ''),
  samplerless('samplerless-pitch', 'use_pitches', 'CL_RGBA'),
  samplerless('samplerless-max', 'max_images', 'CL_RGBA'),
  plain('mem_host_flags'),
  streams('linear', 'CL_FILTER_LINEAR', 'CL_RGBA CL_UNORM_INT8', cpuOnly),
  streams('linear-pitch', 'use_pitches CL_FILTER_LINEAR', 'CL_RGBA CL_HALF_FLOAT', cpuOnly),
  streams('linear-max', 'max_images CL_FILTER_LINEAR', 'CL_RGBA CL_FLOAT', cpuOnly),
  plain('select', { seconds: 3 }),
  // From a factor of 256 up, each case is one block of 1 MiB, which starts with the special values.
  plain('conversions', { reduced: '-w -[256]', cases: conversionCases }),
  plain('contractions', { seconds: 3 }),
  // At a factor of 1024 each function gets one block of 2 MiB for each type.
  suite('math', 'math_brute_force/test_bruteforce', {
    listed: '-w',
    reduced: (subtest) => (STEPPED_MATH.test(subtest) ? '-w -[128]' : '-w -[1024]'),
    seconds: (subtest) => (STEPPED_MATH.test(subtest) ? 30 : 10),
  }),
  plain('integer_ops', { only: /^(integer|quick)_/, seconds: 20 }),
  // Past a factor of 2048, the only floats left to store are next to zero.
  plain('half', { listed: '-w', reduced: '-w -[2048]', seconds: 30 }),
  plain('c11_atomics', { reduced: '-internalIterations 100 -maxDeviceThreads 256', seconds: 5 }),
  plain('device_execution', { reduced: '-w' }),
  plain('generic_address_space'),
  plain('non_uniform_work_group'),
  plain('pipes', mostlySkipped),
  suite('svm', 'SVM/test_svm'),
  plain('workgroups'),
  plain('device_timer'),
  plain('spirv_new', mostlySkipped),
  streams('mipmaps-kernel', 'test_mipmaps CL_FILTER_NEAREST', 'CL_RGBA CL_UNORM_INT8'),
  copy('mipmaps-copy', 'test_mipmaps'),
  readWrite('mipmaps-read-write', 'test_mipmaps'),
  plain('subgroups', { seconds: slow(/^subgroup_functions/, 20) }),
  extension('cl_ext_cxx_for_opencl'),
  extension('cl_khr_semaphore'),
  extension('cl_khr_command_buffer'),
  extension(
    'cl_khr_mutable_dispatch',
    'cl_khr_command_buffer/cl_khr_command_buffer_mutable_dispatch/test_cl_khr_mutable_dispatch',
  ),
  extension('cl_khr_kernel_clock'),
];
