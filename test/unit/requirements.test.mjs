// Which device `new Context({ requires })` takes.
import { createRequire } from 'node:module';
import cl from 'strictcl';
import { Context, createSandbox } from 'strictcl/compute';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../harness/strictcl-command.mjs';
import { expectRefusal } from '../support/compute.mjs';

function useDevices(options) {
  const sandbox = createSandbox(options);
  onTestFinished(() => sandbox.dispose());
}

const device = (DEVICE_NAME, type, info) => ({
  info: { DEVICE_NAME, DEVICE_TYPE: `DEVICE_TYPE_${type}`, DEVICE_EXTENSIONS: '', ...info },
});
const machine = {
  platforms: [
    {
      devices: [
        device('processor', 'CPU', {
          DEVICE_EXTENSIONS: 'cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics',
          DEVICE_GLOBAL_MEM_SIZE: 2 ** 36,
          DEVICE_MAX_WORK_GROUP_SIZE: 4096,
        }),
        device('integrated', 'GPU', {
          DEVICE_HOST_UNIFIED_MEMORY: true,
          DEVICE_EXTENSIONS: 'cl_khr_fp16',
          DEVICE_LOCAL_MEM_SIZE: 2 ** 20,
          DEVICE_IMAGE2D_MAX_WIDTH: 2 ** 17,
          DEVICE_IMAGE2D_MAX_HEIGHT: 2 ** 16,
        }),
      ],
    },
    {
      devices: [
        device('busy', 'GPU', { DEVICE_HOST_UNIFIED_MEMORY: false, DEVICE_AVAILABLE: false }),
        device('board', 'ACCELERATOR', { DEVICE_EXTENSIONS: 'cl_khr_fp64 cl_khr_subgroups' }),
        device('discrete', 'GPU', { DEVICE_HOST_UNIFIED_MEMORY: false, DEVICE_IMAGE_SUPPORT: false }),
      ],
    },
  ],
};

test.each([
  [[], 'discrete'],
  [['gpu', 'cl_khr_command_buffer'], 'discrete'],
  [['images'], 'integrated'],
  [['__opencl_c_images'], 'integrated'],
  [['fp16'], 'integrated'],
  [['fp64'], 'board'],
  [['cl_khr_fp64', 'cpu'], 'processor'],
  [['accelerator'], 'board'],
  [['subgroups'], 'board'],
  [['atomic64'], 'processor'],
  [[{ groupSize: 4096 }], 'processor'],
  [[{ globalMemoryBytes: 2 ** 36, bufferBytes: 2 ** 34 }], 'processor'],
  [[{ localMemoryBytes: 2 ** 20 }, { imageSize: 2 ** 16 }], 'integrated'],
])('%j gets the %s device', (requires, name) => {
  useDevices({ profile: machine });
  expect(new Context({ requires }).deviceName).toBe(name);
});

test('the error says what each device lacks', () => {
  useDevices({ profile: machine });
  const open = () => new Context({ requires: ['gpu', 'fp64', { imageSize: 2 ** 16 + 1 }] });
  expectRefusal(open, 'integrated, on the null back end, lacks fp64, imageSize of 65537 (it has 65536)\n');
  expectRefusal(open, 'processor, on the null back end, lacks gpu, imageSize');
  expectRefusal(open, 'busy, on the null back end, is not available');
  expectRefusal(open, 'CL_DEVICE_NOT_FOUND');
});

test.each([
  [{ requires: ['cl_khr_fp46'] }, /requires\[0] is "cl_khr_fp46".*nearest is cl_khr_fp(16|64)/],
  [{ requires: ['gpu', 'subgroup'] }, /requires\[1].*nearest is subgroups/],
  [{ requires: ['__opencl_c_image'] }, 'nearest is __opencl_c_images'],
  [{ requires: ['toString'] }, 'no device can offer'],
  [{ requires: [{ localMemory: 1 }] }, 'has the key "localMemory"'],
  [{ requires: [{ groupSize: '256' }] }, 'requires[0].groupSize must be a whole number'],
  [{ requires: [undefined] }, "requires[0] must be a feature's name"],
  [{ requires: 'fp64' }, 'requires must be an array'],
  [{ require: ['fp64'] }, 'has the key "require"'],
  [['fp64'], 'new Context({ requires: [...] })'],
])('%j is refused', (options, message) => expectRefusal(() => new Context(options), message));

test('a back end that is listed earlier wins over a better device, and the device has its usual handle', () => {
  useDevices({ backend: ['cpu', 'null'], profile: machine });
  expect(new Context({ requires: ['fp64'] }).device).toBe(cl.getDeviceIDs(cl.getPlatformIDs()[0])[0]);
  expect(new Context({ requires: ['gpu'] }).deviceName).toBe('discrete');
});

const { runScript } = scratchFolder();
const noDrivers = { STRICTCL_BACKEND: '', STRICTCL_OPENCL_LIBRARY: '', STRICTCL_ADAPTER: '' };

/** Puts `null` devices in the place of `native` and `webgpu`, and prints which of them are started. */
function choose(requires, { hardware, ...env }) {
  const load = (path) => `require(${JSON.stringify(createRequire(import.meta.url).resolve(path))})`;
  const script = `
    const start = (backend, info) => {
      console.log('starts', backend);
      return ${load('../../dist/backends/null')}.startNull({ devices: [{ info }] }).map((each) => ({ ...each, backend }));
    };
    ${load('../../dist/backends/native')}.startNative = () => start('native', { DEVICE_NAME: 'driver', DEVICE_EXTENSIONS: '' });
    ${load('../../dist/backends/webgpu/gpu-presence')}.surelyLacksGpu = () => ${!hardware};
    ${load('../../dist/backends/webgpu')}.startWebGpu = () =>
      start('webgpu', { DEVICE_NAME: 'adapter', DEVICE_TYPE: ${hardware ? cl.DEVICE_TYPE_GPU : cl.DEVICE_TYPE_CPU} });
    const open = () => new (${load('strictcl/compute')}.Context)({ requires: ${JSON.stringify(requires)} });
    try { open(); console.log(open().deviceName); } catch (error) { console.log(error.message.match(/^  [\\w ]+/gm).join()); }`;
  const { stdout, stderr } = runScript(script, { ...noDrivers, ...env });
  expect(stderr).toBe('');
  return stdout.trim().split('\n');
}

test.each([
  [[], { hardware: true }, ['starts native', 'driver']],
  [['fp64'], { hardware: true }, ['starts native', 'starts webgpu', 'adapter']],
  [['fp64'], { hardware: false }, ['starts native', 'strictcl cpu']],
  [['fp64'], { STRICTCL_BACKEND: 'cpu,native' }, ['strictcl cpu']],
  [
    ['accelerator'],
    { hardware: false },
    ['starts native', 'starts webgpu', '  driver,  strictcl cpu,  adapter'],
  ],
  [['accelerator'], { STRICTCL_BACKEND: 'native' }, ['starts native', '  driver']],
])(
  'for %j with %j, a back end starts once, and only if the better ones do not serve',
  (requires, env, lines) => expect(choose(requires, env)).toEqual(lines),
);
