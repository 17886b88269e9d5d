/** Finds an adapter and opens its device. */

import { type OperatingSystem, operatingSystem } from '../../../host/system';
import { type AdapterChoice, type AdapterFacts, BINDING_ALIGNMENT } from '../protocol';
import { type CreateGpu, loadDawn } from './dawn';
import { type ProbedFacts, probe } from './probes';
import { lacksVulkanDriver, offerBrowserSwiftShader } from './vulkan-drivers';

const dawnFlags = [
  // OpenCL leaves local memory undefined. The unsafe APIs allow barriers in any control flow. Range analysis
  // drops the bounds checks that cannot fail.
  'enable-dawn-features=allow_unsafe_apis,disable_workgroup_init,enable_integer_range_analysis_in_robustness',
  'disable-dawn-features=timestamp_quantization',
];

const usefulFeatures: GPUFeatureName[] = ['timestamp-query', 'subgroups'];

const raisedLimits = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxImmediateSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
  'maxComputeWorkgroupSizeZ',
  'maxComputeWorkgroupsPerDimension',
] as const;

const adviceBySystem: Partial<Record<OperatingSystem, string>> = {
  darwin: 'It needs a GPU that Metal supports, which a virtual machine may lack',
  win32: 'Install the driver of your graphics card, with Direct3D 12',
};

const VULKAN_ADVICE =
  'Install the Vulkan driver of your GPU, or a software adapter: on Debian, ' +
  '"apt install libvulkan1 chromium-common" brings SwiftShader';

/** Offsets within a buffer must fit a signed 32-bit integer. */
const LARGEST_BUFFER = 2 ** 31;
/** Where bindings are smaller than this, a large buffer takes two. Programs, and the CTS, expect this much. */
const EXPECTED_BUFFER = 256 << 20;

/** An adapter and its device die with the instance that made them, so none is left to the collector. */
const instances: GPU[] = [];

export async function openAdapter({
  name,
  hardwareOnly,
}: AdapterChoice): Promise<{ device: GPUDevice; facts: AdapterFacts }> {
  const create = loadDawn();
  const seen = new Set<string>();
  const search = () => (name ? findNamed(create, name, seen) : request(create, []));
  const installed = lacksVulkanDriver() ? null : await search();
  if (hardwareOnly && (!installed || installed.info.isFallbackAdapter))
    throw new Error('WebGPU found no hardware adapter');
  const adapter = installed ?? (offerBrowserSwiftShader(seen.size > 0) ? await search() : null);
  if (!adapter) throw new Error(whyNoAdapter(name, seen));

  const device = await adapter.requestDevice({
    requiredFeatures: usefulFeatures.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(raisedLimits.map((limit) => [limit, adapter.limits[limit]])),
  });
  try {
    return { device, facts: { ...describe(adapter.info, device), ...(await probe(device, adapter.info)) } };
  } catch (error) {
    device.destroy();
    throw error;
  }
}

function request(create: CreateGpu, flags: string[]): Promise<GPUAdapter | null> {
  const gpu = create([...dawnFlags, ...flags]);
  instances.push(gpu);
  return gpu.requestAdapter({ powerPreference: 'high-performance' });
}

/** Dawn matches names exactly, and only lists them when none matches. They are added to `seen`. */
async function findNamed(create: CreateGpu, wanted: string, seen: Set<string>): Promise<GPUAdapter | null> {
  try {
    return await request(create, [`adapter=${wanted}`]);
  } catch (refusal) {
    const names = [...String(refusal).matchAll(/name: '(.*)'/g)].map((match) => match[1]!);
    for (const name of names) seen.add(name);
    const match = names.find((name) => plainWords(name).includes(plainWords(wanted)));
    return match ? request(create, [`adapter=${match}`]) : null;
  }
}

function plainWords(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

function whyNoAdapter(name: string, seen: ReadonlySet<string>): string {
  if (seen.size > 0) {
    const names = [...seen].map((adapter) => JSON.stringify(adapter)).join(', ');
    return `STRICTCL_ADAPTER is ${JSON.stringify(name)}, but no adapter has that in its name. There are: ${names}`;
  }
  return `WebGPU found no adapter. ${adviceBySystem[operatingSystem()] ?? VULKAN_ADVICE}`;
}

function describe(
  info: GPUAdapterInfo,
  { limits, features }: GPUDevice,
): Omit<AdapterFacts, keyof ProbedFacts> {
  // Drivers add a little to a buffer, and `maxBufferSize` can be all that they may allocate.
  const allocatable = limits.maxBufferSize - BINDING_ALIGNMENT;
  const aligned = (size: number) => size - (size % BINDING_ALIGNMENT);
  const binding = aligned(Math.min(allocatable, limits.maxStorageBufferBindingSize, LARGEST_BUFFER));
  return {
    name: plainWords(info.device) || info.description,
    vendor: info.vendor,
    driver: info.description,
    software: info.isFallbackAdapter,
    subgroups: features.has('subgroups'),
    subgroupSize: info.subgroupMaxSize || 32,
    maxBufferSize: Math.max(binding, aligned(Math.min(allocatable, 2 * binding, EXPECTED_BUFFER))),
    maxBindingSize: binding,
    maxStorageBindings: limits.maxStorageBuffersPerShaderStage,
    immediateBytes: limits.maxImmediateSize ?? 0,
    maxGroupSize: limits.maxComputeInvocationsPerWorkgroup,
    maxGroupExtent: [
      limits.maxComputeWorkgroupSizeX,
      limits.maxComputeWorkgroupSizeY,
      limits.maxComputeWorkgroupSizeZ,
    ],
    maxGroupsPerDimension: limits.maxComputeWorkgroupsPerDimension,
    localMemorySize: limits.maxComputeWorkgroupStorageSize,
  };
}
