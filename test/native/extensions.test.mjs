// What newer drivers offer is either served or hidden.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { answering, real, standIn } from './stand-in.mjs';

const refusal = (codeName) => expect.objectContaining({ codeName });
const OURS = ['cl_khr_command_buffer', 'cl_khr_command_buffer_mutable_dispatch'];
// From the registry, cl.xml.
const [PRIORITY, THROTTLE, HIGH, LOW] = [0x1096, 0x1097, 1, 4];

function withVersions(names) {
  const entries = names.map((name) => Buffer.concat([Buffer.alloc(4), Buffer.from(name.padEnd(64, '\0'))]));
  return Buffer.concat(entries);
}

function listing(platformNames, deviceNames, version = '3.0') {
  return {
    clGetPlatformInfo: answering('clGetPlatformInfo', {
      [cl.PLATFORM_VERSION]: `OpenCL ${version} Test`,
      [cl.PLATFORM_EXTENSIONS]: platformNames.join(' '),
      [cl.PLATFORM_EXTENSIONS_WITH_VERSION]: withVersions(platformNames),
    }),
    clGetDeviceInfo: answering('clGetDeviceInfo', {
      [cl.DEVICE_EXTENSIONS]: deviceNames.join(' '),
      [cl.DEVICE_EXTENSIONS_WITH_VERSION]: withVersions(deviceNames),
    }),
  };
}

const HINTS = ['cl_khr_priority_hints', 'cl_khr_throttle_hints'];

test('hints that only the platform lists, as on PoCL 7.1, are accepted', () => {
  const { context, device } = standIn(listing(HINTS, []));
  const list = [cl.QUEUE_PROPERTIES, cl.QUEUE_PROFILING_ENABLE, PRIORITY, HIGH, 0];
  const queue = cl.createCommandQueueWithProperties(context, device, list);
  expect(cl.getCommandQueueInfo(queue, cl.QUEUE_PROPERTIES_ARRAY)).toEqual(list);
});

describe('a device with hints for queues', () => {
  const lists = [];
  const { platform, device, context } = standIn({
    ...listing(['cl_khr_create_command_queue'], HINTS),
    clCreateCommandQueueWithProperties(owner, member, list, status) {
      lists.push(Array.from(list, Number));
      return real.clCreateCommandQueue(owner, member, 0, status);
    },
  });
  const create = (...list) => cl.createCommandQueueWithProperties(context, device, list);

  test('gets them, and the queue reports them', () => {
    const queue = create(PRIORITY, HIGH, THROTTLE, LOW);
    expect(lists).toEqual([[cl.QUEUE_PROPERTIES, 0, PRIORITY, HIGH, THROTTLE, LOW, 0]]);
    expect(cl.getCommandQueueInfo(queue, cl.QUEUE_PROPERTIES_ARRAY)).toEqual([
      PRIORITY,
      HIGH,
      THROTTLE,
      LOW,
      0,
    ]);
    expect([cl.QUEUE_PRIORITY_KHR, cl.QUEUE_THROTTLE_LOW_KHR]).toEqual([PRIORITY, LOW]);
  });

  test('refuses another level, and a hint for a queue on the device', () => {
    expect(() => create(PRIORITY, 3)).toThrow(refusal('CL_INVALID_VALUE'));
    const onDevice = cl.QUEUE_ON_DEVICE | cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    expect(() => create(cl.QUEUE_PROPERTIES, onDevice, THROTTLE, LOW)).toThrow(
      refusal('CL_INVALID_QUEUE_PROPERTIES'),
    );
  });

  test('gives the function of an extension that only the platform lists', () => {
    const found = cl.getExtensionFunctionAddressForPlatform(
      platform,
      'clCreateCommandQueueWithPropertiesKHR',
    );
    expect(found).toBe(cl.createCommandQueueWithProperties);
  });
});

test('a hint is refused without its extension', () => {
  const { context, device } = standIn(listing([], []));
  expect(() => cl.createCommandQueueWithProperties(context, device, [PRIORITY, HIGH])).toThrow(
    refusal('CL_INVALID_VALUE'),
  );
});

test('extensions whose functions, properties or formats are refused stay hidden', () => {
  const served = [
    'cl_khr_fp16',
    'cl_khr_subgroup_shuffle',
    'cl_nv_device_attribute_query',
    'cl_khr_il_program',
  ];
  const hidden =
    `cl_khr_gl_sharing cl_khr_semaphore cl_khr_external_memory cl_khr_mipmap_image cl_khr_initialize_memory
    cl_khr_suggested_local_work_size cl_intel_unified_shared_memory cl_intel_planar_yuv cl_intel_command_queue_families
    cl_ext_buffer_device_address cl_pocl_content_size cl_nv_create_buffer cl_acme_next_year`.split(/\s+/);
  const names = [...hidden, ...served];
  const { platform, device } = standIn(listing(names, names));
  const namesIn = (list) => list.map(({ name }) => name);
  for (const shown of [
    cl.getPlatformInfo(platform, cl.PLATFORM_EXTENSIONS).split(' '),
    cl.getDeviceInfo(device, cl.DEVICE_EXTENSIONS).split(' '),
    namesIn(cl.getPlatformInfo(platform, cl.PLATFORM_EXTENSIONS_WITH_VERSION)),
    namesIn(cl.getDeviceInfo(device, cl.DEVICE_EXTENSIONS_WITH_VERSION)),
  ])
    expect(shown).toEqual([...served, ...OURS]);
});

test('an extension that is served by a newer core function stays hidden on an OpenCL 1.2 driver', () => {
  const names = ['cl_khr_fp16', 'cl_khr_il_program', 'cl_khr_subgroups', 'cl_khr_image2d_from_buffer'];
  const { device } = standIn(listing([], names, '1.2'));
  expect(cl.getDeviceInfo(device, cl.DEVICE_EXTENSIONS).split(' ')).toEqual(['cl_khr_fp16', ...OURS]);
});

test("a vendor's query about a kernel passes through", () => {
  const SPILL_MEM_SIZE_INTEL = 0x4109;
  const spilled = Buffer.from(BigUint64Array.of(96n).buffer);
  const { build, device } = standIn({
    clGetKernelWorkGroupInfo: answering('clGetKernelWorkGroupInfo', { [SPILL_MEM_SIZE_INTEL]: spilled }),
  });
  const kernel = cl.createKernel(build('kernel void k(global int *out) {}'), 'k');
  expect(Buffer.from(cl.getKernelWorkGroupInfo(kernel, device, SPILL_MEM_SIZE_INTEL))).toEqual(spilled);
  expect(() => cl.getKernelWorkGroupInfo(kernel, device, 0x7fff)).toThrow(refusal('CL_INVALID_VALUE'));
});

describe('a local argument of 0 bytes', () => {
  function kernelOn(version) {
    const sizes = [];
    const { build, run } = standIn({
      ...listing([], [], version),
      clSetKernelArg(kernel, index, size, value) {
        if (index === 1) sizes.push(size);
        return real.clSetKernelArg(kernel, index, size || 4, value);
      },
    });
    const program = build('kernel void k(global int *out, local int *unused) { *out = 5; }');
    return { kernel: cl.createKernel(program, 'k'), run, sizes };
  }

  test('reaches an OpenCL 3.1 driver', () => {
    const { kernel, run, sizes } = kernelOn('3.1');
    cl.setKernelArg(kernel, 1, 'local', 0);
    expect(run(kernel)).toEqual([5]);
    expect(sizes).toEqual([0]);
  });

  test('is refused for an OpenCL 3.0 driver', () => {
    expect(() => cl.setKernelArg(kernelOn('3.0').kernel, 1, 'local', 0)).toThrow(
      refusal('CL_INVALID_ARG_SIZE'),
    );
  });
});
