import { createRequire } from 'node:module';
import { afterEach, expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const worker = (file) => require(`../../dist/backends/webgpu/worker/${file}`);

// A Dawn that finds nothing.
worker('dawn').loadDawn = () => () => ({ requestAdapter: async () => null });
Object.assign(worker('vulkan-drivers'), {
  lacksVulkanDriver: () => false,
  offerBrowserSwiftShader: () => false,
});

const realSystem = process.platform;
const playSystem = (value) => Object.defineProperty(process, 'platform', { value });
afterEach(() => playSystem(realSystem));

test.each([
  ['linux', /Vulkan.*apt install/],
  ['darwin', /^(?!.*(apt |Vulkan)).*Metal/],
  ['win32', /^(?!.*(apt |Vulkan)).*Direct3D 12/],
])('without an adapter, the advice suits %s', async (system, advice) => {
  playSystem(system);
  await expect(worker('adapter').openAdapter({ name: '' })).rejects.toThrow(advice);
});
