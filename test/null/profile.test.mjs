import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import cl from 'strictcl';
import { afterAll, describe, expect, test } from 'vitest';

const { readProfile } = createRequire(import.meta.url)('../../dist/backends/null/profile');
const GiB = 2 ** 30;
const folder = mkdtempSync(join(tmpdir(), 'profile-'));
afterAll(() => rmSync(folder, { recursive: true }));

let files = 0;
function save(contents) {
  const path = join(folder, `${files++}.json`);
  writeFileSync(
    path,
    typeof contents === 'string' || Buffer.isBuffer(contents) ? contents : JSON.stringify(contents),
  );
  return path;
}
const withInfo = (info) => ({ devices: [{ info }] });
const infoOf = (contents) => readProfile(save(contents))[0].devices[0].info;
const refusal = (codeName) => expect.objectContaining({ codeName });

test.each([
  [{}, 256],
  [{ DEVICE_MAX_WORK_GROUP_SIZE: 256 }, 64],
  [{ DEVICE_MAX_NUM_SUB_GROUPS: 8, DEVICE_EXTENSIONS: '' }, 8],
  [{ DEVICE_EXTENSIONS: 'cl_khr_subgroups' }, 256],
  [{ DEVICE_MAX_NUM_SUB_GROUPS: 0 }, 0],
  [{ DEVICE_VERSION: 'OpenCL 1.2 old' }, 0],
  [{ DEVICE_EXTENSIONS: 'cl_khr_fp64' }, 0],
  [{ DEVICE_OPENCL_C_FEATURES: [] }, 0],
])('a device with %j has %i sub-groups, and lists that agree', (given, count) => {
  const info = infoOf(withInfo(given));
  expect(info.DEVICE_MAX_NUM_SUB_GROUPS).toBe(count);
  expect(info.DEVICE_OPENCL_C_FEATURES.some(({ name }) => name === '__opencl_c_subgroups')).toBe(count > 0);
  if (count === 0) expect(info.DEVICE_EXTENSIONS).not.toContain('subgroup');
});

describe('a profile file', () => {
  const text = JSON.stringify(withInfo({ CL_DEVICE_NAME: 'Gerät' }), null, 2).replaceAll('\n', '\r\n');
  test.each([
    ['UTF-8', Buffer.from(text)],
    ['UTF-8 with a byte-order mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('opens as %s', (_, bytes) => expect(infoOf(bytes).DEVICE_NAME).toBe('Gerät'));

  test.each([
    ['{"devices": [', 'it is not JSON'],
    [[], 'the profile must be an object'],
    [{ DEVICE_NAME: 'x' }, 'has the key "DEVICE_NAME"; it may have platforms, info, devices'],
    [{ devices: [] }, 'devices is empty'],
    [{ platforms: [{}] }, 'platforms[0].devices must be an array, and is missing'],
    [withInfo({ DEVICE_MAX_WORKGROUP_SIZE: 8 }), 'The nearest is DEVICE_MAX_WORK_GROUP_SIZE.'],
    [
      withInfo({ DEVICE_LOCAL_MEM_SIZE: '48K' }),
      'devices[0].info.DEVICE_LOCAL_MEM_SIZE must be a whole number',
    ],
    [withInfo({ DEVICE_VENDOR_ID: 2 ** 32 }), 'must be below 2^32'],
    [withInfo({ DEVICE_IMAGE_SUPPORT: 'no' }), 'must be true or false, and is "no"'],
    [withInfo({ DEVICE_ADDRESS_BITS: 48 }), 'must be 32 or 64'],
    [withInfo({ DEVICE_VERSION: '1.2' }), 'must start like "OpenCL 3.0 "'],
    [withInfo({ DEVICE_MAX_WORK_ITEM_SIZES: [4] }), 'must hold 3 sizes'],
    [
      { devices: [{ imageFormats: [{ channelOrder: 'FLOAT', channelType: 'RGBA' }] }] },
      'channelOrder is "FLOAT"',
    ],
  ])('%j is refused', (contents, words) => expect(() => infoOf(contents)).toThrow(words));

  test('that is missing is named', () => {
    expect(() => readProfile(join(folder, 'absent.json'))).toThrow(
      /STRICTCL_PROFILE names .*absent.json.*no such plain file/,
    );
  });

  test('implies what it leaves out', () => {
    const info = infoOf(
      withInfo({
        DEVICE_VERSION: 'OpenCL 1.2 ',
        DEVICE_EXTENSIONS: 'cl_khr_icd ',
        DEVICE_IMAGE_SUPPORT: false,
      }),
    );
    expect(info).toMatchObject({
      DEVICE_NUMERIC_VERSION: (1 << 22) | (2 << 12),
      DEVICE_SVM_CAPABILITIES: 0,
      DEVICE_DOUBLE_FP_CONFIG: 0,
      DEVICE_EXTENSIONS_WITH_VERSION: [{ name: 'cl_khr_icd', version: 1 << 22 }],
      DEVICE_OPENCL_C_FEATURES: [{ name: '__opencl_c_int64', version: 3 << 22 }],
      DEVICE_IMAGE_SUPPORT: false,
      DEVICE_MAX_SAMPLERS: 0,
    });
  });
});

describe('a device from a profile', () => {
  process.env.STRICTCL_PROFILE = save({
    info: { PLATFORM_NAME: 'Elsewhere', PLATFORM_HOST_TIMER_RESOLUTION: 1 },
    devices: [
      {
        info: {
          DEVICE_TYPE: ['DEVICE_TYPE_GPU'],
          DEVICE_ADDRESS_BITS: 64,
          DEVICE_GLOBAL_MEM_SIZE: 800 * GiB,
          DEVICE_MAX_WORK_GROUP_SIZE: 128,
          DEVICE_LOCAL_MEM_SIZE: 1024,
          DEVICE_MAX_NUM_SUB_GROUPS: 4,
          DEVICE_PARTITION_MAX_SUB_DEVICES: 8,
          DEVICE_PIPE_SUPPORT: true,
          DEVICE_IL_VERSION: 'SPIR-V_1.2',
          DEVICE_BUILT_IN_KERNELS: 'vendor.add;vendor.idle',
        },
        imageFormats: [
          { channelOrder: 'RGB', channelType: 'UNORM_SHORT_565', imageTypes: ['MEM_OBJECT_IMAGE2D'] },
          { channelOrder: 'sRGBA', channelType: 'UNORM_INT8', flags: ['MEM_READ_ONLY'] },
          { channelOrder: 0x410e, channelType: 'UNORM_INT8' },
        ],
        builtInSource: 'kernel void vendor_add(global int *sum, int amount) {}',
      },
      {},
    ],
  });
  const [platform] = cl.getPlatformIDs();
  const [device] = cl.getDeviceIDs(platform, cl.DEVICE_TYPE_GPU);
  const context = cl.createContext(null, [device]);
  const queue = cl.createCommandQueue(context, device, 0);

  function kernelOf(program, name) {
    cl.buildProgram(program);
    return cl.createKernel(program, name);
  }

  test('has its names and limits', () => {
    expect(cl.getPlatformInfo(platform, cl.PLATFORM_NAME)).toBe('Elsewhere');
    expect(cl.getDeviceIDs(platform)).toHaveLength(2);
    const source = `typedef char wide[sizeof(size_t) == 8 && sizeof(global int *) == 8 ? 1 : -1];
      kernel void fits(global int *unused) {}`;
    const kernel = kernelOf(cl.createProgramWithSource(context, source), 'fits');
    cl.setKernelArg(kernel, 0, 'int*', null);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [2 ** 40], [128]);
    expect(() => cl.enqueueNDRangeKernel(queue, kernel, 2, null, [16, 16], [16, 16])).toThrow(
      refusal('CL_INVALID_WORK_GROUP_SIZE'),
    );
  });

  test("counts a kernel's local variables against its local memory", () => {
    const source = 'kernel void k(global int *p) { local int tile[257]; tile[p[0]] = 1; p[1] = tile[p[2]]; }';
    const kernel = kernelOf(cl.createProgramWithSource(context, source), 'k');
    cl.setKernelArg(kernel, 0, 'int*', null);
    expect(() => cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1], null)).toThrow(
      refusal('CL_OUT_OF_RESOURCES'),
    );
  });

  test('holds buffers larger than the host could, up to its memory', () => {
    const buffers = [0, 1, 2, 3].map(() => cl.createBuffer(context, 0, 200 * GiB, null));
    expect(() => cl.createBuffer(context, 0, 1, null)).toThrow(refusal('CL_MEM_OBJECT_ALLOCATION_FAILURE'));
    const read = new Uint8Array(8);
    cl.enqueueWriteBuffer(queue, buffers[0], true, 100 * GiB - 2, 4, Uint8Array.of(1, 2, 3, 4));
    cl.enqueueCopyBuffer(queue, buffers[0], buffers[1], 100 * GiB - 2, 8 * GiB - 3, 4);
    cl.enqueueReadBuffer(queue, buffers[1], true, 8 * GiB - 4, 8, read);
    expect([...read]).toEqual([0, 1, 2, 3, 4, 0, 0, 0]);
    expect(process.memoryUsage().rss).toBeLessThan(GiB);
    for (const buffer of buffers) cl.releaseMemObject(buffer);
    cl.releaseMemObject(cl.createBuffer(context, 0, 200 * GiB, null));
  });

  test('has its image formats, and can fill them', () => {
    const orders = (flags, type) =>
      cl.getSupportedImageFormats(context, flags, type).map((format) => format.channel_order);
    expect(orders(cl.MEM_READ_ONLY, cl.MEM_OBJECT_IMAGE2D)).toEqual([cl.RGB, cl.sRGBA]);
    expect(orders(cl.MEM_WRITE_ONLY, cl.MEM_OBJECT_IMAGE3D)).toEqual([]);
    const filled = (channel_order, channel_data_type, pixel) => {
      const description = { type: cl.MEM_OBJECT_IMAGE2D, width: 1, height: 1 };
      const image = cl.createImage(
        context,
        cl.MEM_READ_ONLY,
        { channel_order, channel_data_type },
        description,
      );
      cl.enqueueFillImage(queue, image, Float32Array.of(1, 0.5, 0, 0.2), [0, 0, 0], [1, 1, 1]);
      cl.enqueueReadImage(queue, image, true, [0, 0, 0], [1, 1, 1], 0, 0, pixel);
      cl.releaseMemObject(image);
      return [...pixel];
    };
    expect(filled(cl.RGB, cl.UNORM_SHORT_565, new Uint16Array(1))).toEqual([0b11111_100000_00000]);
    expect(filled(cl.sRGBA, cl.UNORM_INT8, new Uint8Array(4))).toEqual([255, 188, 0, 51]);
  });

  test('divides into sub-devices', () => {
    const units = (properties) =>
      cl
        .createSubDevices(device, properties)
        .map((part) => cl.getDeviceInfo(part, cl.DEVICE_MAX_COMPUTE_UNITS));
    expect(units([cl.DEVICE_PARTITION_EQUALLY, 3, 0])).toEqual([3, 3]);
    expect(units([cl.DEVICE_PARTITION_BY_COUNTS, 1, 5, 0, 0])).toEqual([1, 5]);
  });

  test('knows the parameters of its built-in kernels', () => {
    const program = cl.createProgramWithBuiltInKernels(context, [device], ['vendor.add', 'vendor.idle']);
    const counts = cl
      .createKernelsInProgram(program)
      .map((kernel) => cl.getKernelInfo(kernel, cl.KERNEL_NUM_ARGS));
    expect(counts).toEqual([2, 0]);
  });

  test('reads the kernels of a SPIR-V module, also back from its binary', () => {
    const instruction = (opcode, ...operands) => [((operands.length + 1) << 16) | opcode, ...operands];
    const words = Uint32Array.from(
      [
        [0x0723_0203, 0x1_0000, 0, 10, 0],
        instruction(15, 6, 1, 0x006e_7572), // OpEntryPoint Kernel %1 "run"
        instruction(19, 2), // %2 = OpTypeVoid
        instruction(22, 3, 32), // %3 = OpTypeFloat 32
        instruction(23, 4, 3, 2), // %4 = OpTypeVector %3 2
        instruction(32, 5, 5, 3), // %5 = OpTypePointer CrossWorkgroup %3
        instruction(33, 6, 2, 5, 4), // %6 = OpTypeFunction %2 %5 %4
        instruction(54, 2, 1, 0, 6), // %1 = OpFunction
        instruction(55, 5, 7), // OpFunctionParameter
        instruction(55, 4, 8),
        instruction(56), // OpFunctionEnd
      ].flat(),
    );
    const program = cl.createProgramWithIL(context, words);
    cl.buildProgram(program);
    const [binary] = cl.getProgramInfo(program, cl.PROGRAM_BINARIES);
    expectKernelOfModule(binary);
  });

  // Never make the file again: it stands for the binaries that users keep.
  test('opens a stored binary of that module, in format 1', () => {
    expectKernelOfModule(readFileSync(new URL('../fixtures/null-format-1.bin', import.meta.url)));
  });

  function expectKernelOfModule(binary) {
    const kernel = kernelOf(cl.createProgramWithBinary(context, [device], [binary]), 'run');
    cl.setKernelArg(kernel, 0, 'float*', null);
    cl.setKernelArg(kernel, 1, 'float2', [1, 2]);
    expect(() => cl.setKernelArg(kernel, 1, 'float', 1)).toThrow(refusal('CL_INVALID_ARG_SIZE'));
  }
});
