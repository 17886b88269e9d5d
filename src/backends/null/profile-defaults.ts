/** Completes a partial profile, so that what it leaves out agrees with what it states. */
import { CL } from '../../spec/constants';
import type { DeviceInfo, PlatformInfo } from '../../spec/device-queries';
import { inMemoryDeviceInfo } from '../in-memory/device';
import { withoutExtensions, withoutHiddenExtensions } from '../translating/absent-extensions';
import { makeVersion, mostSubGroups, translatedPlatformInfo, withVersion } from '../translating/device-info';
import { ProfileError } from './profile-values';

type Given = Partial<DeviceInfo>;
/** Values that follow from others. Whatever the profile states wins over them. */
type Rule = (given: Given, base: DeviceInfo) => Given | false;

const words = (text: string, separator: string | RegExp = /\s+/): string[] =>
  text.split(separator).flatMap((word) => word.trim() || []);

function parseVersion(text: string, path: string): number {
  const match = /^OpenCL (\d)\.(\d)(\s|$)/.exec(text);
  if (!match) throw new ProfileError(path, `must start like "OpenCL 3.0 ", and is ${JSON.stringify(text)}`);
  return makeVersion(Number(match[1]), Number(match[2]));
}

/** Features that a query of their own also tells of, with that query's value for a device without them. */
const featureQueries = [
  ['__opencl_c_generic_address_space', 'DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT', false],
  ['__opencl_c_work_group_collective_functions', 'DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT', false],
  ['__opencl_c_program_scope_global_variables', 'DEVICE_MAX_GLOBAL_VARIABLE_SIZE', 0],
  ['__opencl_c_read_write_images', 'DEVICE_MAX_READ_WRITE_IMAGE_ARGS', 0],
] as const;

/** The same for those that are a bit of the atomic capabilities. */
const atomicFeatures = [
  ['__opencl_c_atomic_scope_device', CL.DEVICE_ATOMIC_SCOPE_DEVICE],
  ['__opencl_c_atomic_order_acq_rel', CL.DEVICE_ATOMIC_ORDER_ACQ_REL],
  ['__opencl_c_atomic_order_seq_cst', CL.DEVICE_ATOMIC_ORDER_SEQ_CST],
] as const;

/** A device lacks such a feature in both places if the profile says so in one, or if it is older than OpenCL 2.0. */
const agreeingFeatures: Rule = (given, base) => {
  const isOld = (given.DEVICE_NUMERIC_VERSION ?? Infinity) < makeVersion(2, 0);
  const lacks = (feature: string) =>
    isOld || given.DEVICE_OPENCL_C_FEATURES?.every(({ name }) => name !== feature);
  const absent = featureQueries.filter(([feature, query, none]) => lacks(feature) || given[query] === none);
  const absentAtomics = atomicFeatures.filter(
    ([feature, bit]) => lacks(feature) || !((given.DEVICE_ATOMIC_MEMORY_CAPABILITIES ?? bit) & bit),
  );
  const kept = absentAtomics.reduce((bits, [, bit]) => bits & ~bit, ~0);
  return {
    DEVICE_ATOMIC_MEMORY_CAPABILITIES: base.DEVICE_ATOMIC_MEMORY_CAPABILITIES & kept,
    // Every device's fences can acquire and release.
    DEVICE_ATOMIC_FENCE_CAPABILITIES:
      base.DEVICE_ATOMIC_FENCE_CAPABILITIES & (kept | CL.DEVICE_ATOMIC_ORDER_ACQ_REL),
    ...Object.fromEntries(absent.map(([, query, none]) => [query, none])),
    DEVICE_OPENCL_C_FEATURES: base.DEVICE_OPENCL_C_FEATURES.filter(({ name }) =>
      [...absent, ...absentAtomics].every(([feature]) => feature !== name),
    ),
  };
};

/** A device has no sub-groups if it says so, is older than OpenCL 2.1, or has lists that do not name them. */
const agreeingSubGroups: Rule = (given, base) => {
  const isTheirs = (name: string): boolean => name.includes('subgroup');
  const lists = [
    given.DEVICE_EXTENSIONS === undefined ? undefined : words(given.DEVICE_EXTENSIONS),
    given.DEVICE_OPENCL_C_FEATURES?.map(({ name }) => name),
  ].filter((list) => list !== undefined);
  const isOld = (given.DEVICE_NUMERIC_VERSION ?? Infinity) < makeVersion(2, 1);
  const isImplied = !isOld && (lists.length === 0 || lists.flat().some(isTheirs));
  if (given.DEVICE_MAX_NUM_SUB_GROUPS ?? isImplied)
    return {
      DEVICE_MAX_NUM_SUB_GROUPS: mostSubGroups(
        given.DEVICE_MAX_WORK_GROUP_SIZE ?? base.DEVICE_MAX_WORK_GROUP_SIZE,
      ),
    };
  const extensions = base.DEVICE_EXTENSIONS_WITH_VERSION.filter(({ name }) => !isTheirs(name));
  return {
    DEVICE_MAX_NUM_SUB_GROUPS: 0,
    DEVICE_OPENCL_C_FEATURES: base.DEVICE_OPENCL_C_FEATURES.filter(({ name }) => !isTheirs(name)),
    ...(given.DEVICE_EXTENSIONS === undefined && {
      DEVICE_EXTENSIONS: extensions.map(({ name }) => name).join(' '),
      DEVICE_EXTENSIONS_WITH_VERSION: extensions,
    }),
  };
};

const rules: readonly Rule[] = [
  ({ DEVICE_EXTENSIONS: names }, base) =>
    names !== undefined && {
      ...withoutExtensions(base, (name) => !words(names).includes(name)),
      DEVICE_EXTENSIONS_WITH_VERSION: withVersion(words(names)),
    },
  ({ DEVICE_NUMERIC_VERSION: version = Infinity }, base) =>
    version < makeVersion(3, 0) && {
      DEVICE_OPENCL_C_ALL_VERSIONS: base.DEVICE_OPENCL_C_ALL_VERSIONS.filter(
        (each) => each.version <= version,
      ),
      ...(version < makeVersion(2, 0) && {
        DEVICE_SVM_CAPABILITIES: 0,
        DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: false,
      }),
    },
  ({ DEVICE_IMAGE_SUPPORT: images }, base) =>
    images === false && {
      ...Object.fromEntries(
        Object.keys(base).flatMap((name) => (/IMAGE|SAMPLERS/.test(name) ? [[name, 0]] : [])),
      ),
      DEVICE_OPENCL_C_FEATURES: base.DEVICE_OPENCL_C_FEATURES.filter(({ name }) => !name.includes('image')),
    },
  agreeingFeatures,
  agreeingSubGroups,
  ({ DEVICE_MAX_WORK_GROUP_SIZE: size }) => !!size && { DEVICE_MAX_WORK_ITEM_SIZES: [size, size, size] },
  ({ DEVICE_GLOBAL_MEM_SIZE: size }) => !!size && { DEVICE_MAX_MEM_ALLOC_SIZE: Math.ceil(size / 4) },
  ({ DEVICE_BUILT_IN_KERNELS: names }) =>
    !!names && { DEVICE_BUILT_IN_KERNELS_WITH_VERSION: withVersion(words(names, ';')) },
  ({ DEVICE_IL_VERSION: names }) =>
    !!names && {
      DEVICE_ILS_WITH_VERSION: [...names.matchAll(/(\S+)_(\d+)\.(\d+)/g)].map(([, name, major, minor]) => ({
        name: name!,
        version: makeVersion(Number(major), Number(minor)),
      })),
    },
  ({ DEVICE_PARTITION_MAX_SUB_DEVICES: count, DEVICE_PARTITION_AFFINITY_DOMAIN: domains }) =>
    !!count && {
      DEVICE_MAX_COMPUTE_UNITS: count,
      DEVICE_PARTITION_PROPERTIES: [
        CL.DEVICE_PARTITION_EQUALLY,
        CL.DEVICE_PARTITION_BY_COUNTS,
        ...(domains ? [CL.DEVICE_PARTITION_BY_AFFINITY_DOMAIN] : []),
      ],
    },
  // The least that the specification allows a device with pipes, and one with queues of its own.
  ({ DEVICE_PIPE_SUPPORT: pipes }) =>
    !!pipes && {
      DEVICE_MAX_PIPE_ARGS: 16,
      DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: 1,
      DEVICE_PIPE_MAX_PACKET_SIZE: 1024,
    },
  ({ DEVICE_DEVICE_ENQUEUE_CAPABILITIES: capabilities }) =>
    !!capabilities && {
      DEVICE_QUEUE_ON_DEVICE_PROPERTIES: CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL.QUEUE_PROFILING_ENABLE,
      DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: 16 * 1024,
      DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: 256 * 1024,
      DEVICE_MAX_ON_DEVICE_QUEUES: 1,
      DEVICE_MAX_ON_DEVICE_EVENTS: 1024,
    },
];

export function completeDeviceInfo(stated: Given, path: string): DeviceInfo {
  const version = stated.DEVICE_VERSION;
  const given: Given = {
    ...(version !== undefined && { DEVICE_NUMERIC_VERSION: parseVersion(version, `${path}.DEVICE_VERSION`) }),
    ...stated,
  };
  const info = inMemoryDeviceInfo('strictcl null');
  for (const rule of rules) Object.assign(info, rule(given, info));
  Object.assign(info, given);
  requireUsable(info, path);
  return withoutHiddenExtensions(info);
}

function requireUsable(info: DeviceInfo, path: string): void {
  if (info.DEVICE_ADDRESS_BITS !== 32 && info.DEVICE_ADDRESS_BITS !== 64) {
    throw new ProfileError(
      `${path}.DEVICE_ADDRESS_BITS`,
      `must be 32 or 64, and is ${info.DEVICE_ADDRESS_BITS}`,
    );
  }
  if (info.DEVICE_MAX_WORK_ITEM_SIZES.length !== info.DEVICE_MAX_WORK_ITEM_DIMENSIONS) {
    const problem = `must hold ${info.DEVICE_MAX_WORK_ITEM_DIMENSIONS} sizes, one for each dimension`;
    throw new ProfileError(`${path}.DEVICE_MAX_WORK_ITEM_SIZES`, problem);
  }
  const positive = ['DEVICE_TYPE', 'DEVICE_MAX_COMPUTE_UNITS', 'DEVICE_MAX_WORK_GROUP_SIZE'] as const;
  for (const name of positive)
    if (info[name] === 0) throw new ProfileError(`${path}.${name}`, 'must not be 0');
}

export function completePlatformInfo(
  given: Partial<PlatformInfo>,
  devices: readonly DeviceInfo[],
  path: string,
): PlatformInfo {
  const { PLATFORM_VERSION: version, PLATFORM_EXTENSIONS: extensions } = given;
  return {
    ...translatedPlatformInfo('strictcl null', devices),
    ...(version !== undefined && {
      PLATFORM_NUMERIC_VERSION: parseVersion(version, `${path}.PLATFORM_VERSION`),
    }),
    ...(extensions !== undefined && { PLATFORM_EXTENSIONS_WITH_VERSION: withVersion(words(extensions)) }),
    ...given,
  };
}
