/** What a program can ask of a device. */
import { nearest } from '../../common/nearest';
import { isRecord } from '../../frontend/decode/is-record';
import type { Device } from '../../objects/device';
import { CL } from '../../spec/constants';
import type { DeviceInfo } from '../../spec/device-queries';
import {
  type FeatureMacro,
  featureMacros,
  type ServedExtension,
  servedExtensions,
} from '../../spec/extensions';
import { mismatch, requireCount, requireOptions } from './checks';
import { refusal } from './errors';

type Test = (device: Device) => boolean;

/** These hold on a device of any version, which feature macros do not: they came with OpenCL 3.0. */
const words = {
  gpu: ({ info }) => (info.DEVICE_TYPE & CL.DEVICE_TYPE_GPU) !== 0,
  cpu: ({ info }) => (info.DEVICE_TYPE & CL.DEVICE_TYPE_CPU) !== 0,
  accelerator: ({ info }) => (info.DEVICE_TYPE & CL.DEVICE_TYPE_ACCELERATOR) !== 0,
  fp16: (device) => device.hasExtension('cl_khr_fp16'),
  fp64: ({ info }) => info.DEVICE_DOUBLE_FP_CONFIG !== 0,
  atomic64: (device) =>
    device.hasExtension('cl_khr_int64_base_atomics') && device.hasExtension('cl_khr_int64_extended_atomics'),
  images: ({ info }) => info.DEVICE_IMAGE_SUPPORT,
  subgroups: (device) =>
    device.info.DEVICE_MAX_NUM_SUB_GROUPS > 0 ||
    device.hasExtension('cl_khr_subgroups') ||
    device.hasExtension('cl_intel_subgroups'),
} satisfies Record<string, Test>;

const limits = {
  groupSize: (info) => info.DEVICE_MAX_WORK_GROUP_SIZE,
  bufferBytes: (info) => info.DEVICE_MAX_MEM_ALLOC_SIZE,
  globalMemoryBytes: (info) => info.DEVICE_GLOBAL_MEM_SIZE,
  localMemoryBytes: (info) => info.DEVICE_LOCAL_MEM_SIZE,
  imageSize: (info) => Math.min(info.DEVICE_IMAGE2D_MAX_WIDTH, info.DEVICE_IMAGE2D_MAX_HEIGHT),
} satisfies Record<string, (info: DeviceInfo) => number>;

const ownExtensions = ['cl_khr_command_buffer', 'cl_khr_command_buffer_mutable_dispatch'] as const;

export type Feature = keyof typeof words | ServedExtension | (typeof ownExtensions)[number] | FeatureMacro;

/** The least that a device must allow. */
export type Limits = { readonly [Name in keyof typeof limits]?: number };

export type Requirement = Feature | Limits;

/** @internal Tells what a device lacks, in the words of an error. */
export function parseRequirements(requires: unknown): (device: Device) => string[] {
  if (!Array.isArray(requires)) throw mismatch('requires', "an array, such as ['fp64']", requires);
  const checks = Array.from(requires).flatMap((item, at) => checksOf(item, `requires[${at}]`));
  return (device) => checks.flatMap((check) => check(device) ?? []);
}

function checksOf(item: unknown, name: string): ((device: Device) => string | null)[] {
  if (typeof item === 'string') {
    const has = testOf(item, name);
    return [(device) => (has(device) ? null : item)];
  }
  if (!isRecord(item)) throw mismatch(name, "a feature's name, or an object of limits", item);
  const keys = Object.keys(limits) as (keyof Limits)[];
  return Object.entries(requireOptions(item as Limits, name, keys)).map(([key, value]) => {
    const least = requireCount(value, `${name}.${key}`);
    return ({ info }) => {
      const own = limits[key as keyof Limits](info);
      return own >= least ? null : `${key} of ${least} (it has ${own})`;
    };
  });
}

function testOf(feature: string, name: string): Test {
  const extensions = [...servedExtensions.keys(), ...ownExtensions];
  if (Object.hasOwn(words, feature)) return words[feature as keyof typeof words];
  if (extensions.includes(feature)) return (device) => device.hasExtension(feature);
  if (featureMacros.includes(feature))
    return ({ info }) => info.DEVICE_OPENCL_C_FEATURES.some((macro) => macro.name === feature);
  const plain = Object.keys(words);
  throw refusal(
    `${name} is ${JSON.stringify(feature)}, which no device can offer through strictcl. ` +
      `The nearest is ${nearest(feature, [...plain, ...extensions, ...featureMacros])}. ` +
      `A feature is an extension, an OpenCL C feature macro, or one of ${plain.join(', ')}`,
  );
}
