/** What the back ends that use our compiler say of themselves. Absent features follow appendix H of the API. */
import type { Size3 } from '../../common/size3';
import { MAX_CONSTANT_SIZE } from '../../compiler/front/parse/limits';
import { PRINTF_BUFFER_SIZE } from '../../compiler/printf';
import { SUB_GROUP_SIZES } from '../../compiler/sub-group-size';
import type { Target } from '../../compiler/target';
import { isSwitchedOn } from '../../host/environment';
import { CL } from '../../spec/constants';
import type { DeviceInfo, PlatformInfo } from '../../spec/device-queries';
import type { NameVersion } from '../../spec/info-types';
import { withoutHiddenExtensions } from './absent-extensions';
import { EXTENSIONS, FEATURES } from './language';

const { version: packageVersion } = require('../../../package.json') as { version: string };

export interface DeviceLimits {
  readonly name: string;
  readonly vendor: string;
  readonly vendorId: number;
  /** A CL_DEVICE_TYPE_* bit. */
  readonly type: number;
  readonly computeUnits: number;
  readonly maxGroupSize: number;
  readonly maxItemSizes: Size3;
  readonly preferredGroupMultiple: number;
  readonly globalMemorySize: number;
  readonly maxAllocationSize: number;
  readonly localMemorySize: number;
  /** Whether the device's memory is the host's. */
  readonly unifiedMemory: boolean;
  /** CL_FP_* bits beyond round to nearest, infinity and NaN, which every device has. */
  readonly floatCapabilities: number;
  /** What the origin of a sub-buffer must be a multiple of, in bytes: at least and by default 128. */
  readonly baseAlignment?: number;
  readonly coarseSvm?: boolean;
  /** Whether work-items take turns, which gives atomics every width and every order. */
  readonly isSerial?: boolean;
}

const MiB = 2 ** 20;

export function makeVersion(major: number, minor: number): number {
  return (major << 22) | (minor << 12);
}

export function withVersion(names: readonly string[], version?: number): NameVersion[] {
  const revisionOf = (name: string) => makeVersion(name === 'cl_khr_integer_dot_product' ? 2 : 1, 0);
  return names.map((name) => ({ name, version: version ?? revisionOf(name) }));
}

/** A platform has the extensions that all its devices have, and the full profile only if all do. */
export function translatedPlatformInfo(name: string, devices: readonly DeviceInfo[]): PlatformInfo {
  const extensions = devices[0]!.DEVICE_EXTENSIONS_WITH_VERSION.filter((extension) =>
    devices.every((device) => device.DEVICE_EXTENSIONS.split(' ').includes(extension.name)),
  );
  const full = devices.every((device) => device.DEVICE_PROFILE === 'FULL_PROFILE');
  return {
    PLATFORM_PROFILE: full ? 'FULL_PROFILE' : 'EMBEDDED_PROFILE',
    PLATFORM_VERSION: `OpenCL 3.0 strictcl ${packageVersion}`,
    PLATFORM_NAME: name,
    PLATFORM_VENDOR: 'strictcl',
    PLATFORM_EXTENSIONS: extensions.map((extension) => extension.name).join(' '),
    PLATFORM_HOST_TIMER_RESOLUTION: 0,
    PLATFORM_NUMERIC_VERSION: makeVersion(3, 0),
    PLATFORM_EXTENSIONS_WITH_VERSION: extensions,
  };
}

export function translatedDeviceInfo(limits: DeviceLimits): DeviceInfo {
  return withoutHiddenExtensions({
    ...identity(limits),
    ...execution(limits),
    ...memory(limits),
    ...arithmetic(limits),
    ...language(limits),
    ...images(limits),
    ...absentFeatures,
  });
}

function meetsFullProfile(limits: DeviceLimits): boolean {
  const leastAllocation = Math.max(Math.min(1024 * MiB, limits.globalMemorySize / 4), 32 * MiB);
  return limits.localMemorySize >= 32 * 1024 && limits.maxAllocationSize >= leastAllocation;
}

function identity(limits: DeviceLimits) {
  return {
    DEVICE_TYPE: limits.type,
    DEVICE_NAME: limits.name,
    DEVICE_VENDOR: limits.vendor,
    DEVICE_VENDOR_ID: limits.vendorId,
    DEVICE_PROFILE: meetsFullProfile(limits) ? 'FULL_PROFILE' : 'EMBEDDED_PROFILE',
    DEVICE_VERSION: 'OpenCL 3.0 strictcl',
    DEVICE_NUMERIC_VERSION: makeVersion(3, 0),
    DRIVER_VERSION: packageVersion,
    // The format is prescribed, and no version of the conformance tests has been passed.
    DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: 'v0000-01-01-00',
    DEVICE_AVAILABLE: true,
    DEVICE_ENDIAN_LITTLE: true,
    DEVICE_ADDRESS_BITS: 64,
  };
}

export const mostSubGroups = (groupSize: number): number => Math.ceil(groupSize / SUB_GROUP_SIZES[0]);

function execution(limits: DeviceLimits) {
  return {
    DEVICE_MAX_COMPUTE_UNITS: limits.computeUnits,
    DEVICE_MAX_CLOCK_FREQUENCY: 0,
    DEVICE_MAX_WORK_ITEM_DIMENSIONS: 3,
    DEVICE_MAX_WORK_GROUP_SIZE: limits.maxGroupSize,
    DEVICE_MAX_WORK_ITEM_SIZES: limits.maxItemSizes,
    DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: limits.preferredGroupMultiple,
    DEVICE_MAX_NUM_SUB_GROUPS: mostSubGroups(limits.maxGroupSize),
    DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: true,
    DEVICE_MAX_PARAMETER_SIZE: 4096,
    DEVICE_EXECUTION_CAPABILITIES: CL.EXEC_KERNEL,
    DEVICE_QUEUE_PROPERTIES: CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL.QUEUE_PROFILING_ENABLE,
    DEVICE_PROFILING_TIMER_RESOLUTION: 1,
    DEVICE_PREFERRED_INTEROP_USER_SYNC: true,
    DEVICE_PRINTF_BUFFER_SIZE: PRINTF_BUFFER_SIZE,
  };
}

function memory(limits: DeviceLimits) {
  const ordered = limits.isSerial
    ? CL.DEVICE_ATOMIC_ORDER_ACQ_REL | CL.DEVICE_ATOMIC_ORDER_SEQ_CST | CL.DEVICE_ATOMIC_SCOPE_DEVICE
    : 0;
  return {
    DEVICE_GLOBAL_MEM_SIZE: limits.globalMemorySize,
    DEVICE_MAX_MEM_ALLOC_SIZE: limits.maxAllocationSize,
    DEVICE_MAX_CONSTANT_BUFFER_SIZE: limits.maxAllocationSize,
    DEVICE_MAX_CONSTANT_ARGS: 32,
    DEVICE_MAX_GLOBAL_VARIABLE_SIZE: MAX_CONSTANT_SIZE,
    DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: MAX_CONSTANT_SIZE,
    DEVICE_MEM_BASE_ADDR_ALIGN: 8 * Math.max(128, limits.baseAlignment ?? 0),
    DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: 128,
    DEVICE_GLOBAL_MEM_CACHE_TYPE: CL.NONE,
    DEVICE_GLOBAL_MEM_CACHELINE_SIZE: 0,
    DEVICE_GLOBAL_MEM_CACHE_SIZE: 0,
    DEVICE_LOCAL_MEM_TYPE: limits.type === CL.DEVICE_TYPE_CPU ? CL.GLOBAL : CL.LOCAL,
    DEVICE_LOCAL_MEM_SIZE: limits.localMemorySize,
    DEVICE_ERROR_CORRECTION_SUPPORT: false,
    DEVICE_HOST_UNIFIED_MEMORY: limits.unifiedMemory,
    DEVICE_SVM_CAPABILITIES: limits.coarseSvm ? CL.DEVICE_SVM_COARSE_GRAIN_BUFFER : 0,
    DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      CL.DEVICE_ATOMIC_ORDER_RELAXED |
      CL.DEVICE_ATOMIC_SCOPE_WORK_GROUP |
      CL.DEVICE_ATOMIC_SCOPE_DEVICE |
      ordered,
    DEVICE_ATOMIC_FENCE_CAPABILITIES:
      CL.DEVICE_ATOMIC_ORDER_RELAXED |
      CL.DEVICE_ATOMIC_ORDER_ACQ_REL |
      CL.DEVICE_ATOMIC_SCOPE_WORK_GROUP |
      ordered,
    DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT: 0,
    DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT: 0,
    DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: 0,
  };
}

function arithmetic({ floatCapabilities }: DeviceLimits) {
  const everyFloat = CL.FP_ROUND_TO_NEAREST | CL.FP_INF_NAN;
  // cl_khr_fp64 requires all of these. A kernel chooses the directed roundings in conversions.
  const everyDouble = everyFloat | CL.FP_ROUND_TO_ZERO | CL.FP_ROUND_TO_INF | CL.FP_DENORM | CL.FP_FMA;
  return {
    DEVICE_SINGLE_FP_CONFIG: everyFloat | floatCapabilities,
    DEVICE_DOUBLE_FP_CONFIG: everyDouble,
    DEVICE_HALF_FP_CONFIG: everyFloat | CL.FP_DENORM | CL.FP_FMA,
    DEVICE_PREFERRED_VECTOR_WIDTH_CHAR: 1,
    DEVICE_PREFERRED_VECTOR_WIDTH_SHORT: 1,
    DEVICE_PREFERRED_VECTOR_WIDTH_INT: 1,
    DEVICE_PREFERRED_VECTOR_WIDTH_LONG: 1,
    DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: 1,
    DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: 1,
    DEVICE_PREFERRED_VECTOR_WIDTH_HALF: 1,
    DEVICE_NATIVE_VECTOR_WIDTH_CHAR: 1,
    DEVICE_NATIVE_VECTOR_WIDTH_SHORT: 1,
    DEVICE_NATIVE_VECTOR_WIDTH_INT: 1,
    DEVICE_NATIVE_VECTOR_WIDTH_LONG: 1,
    DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: 1,
    DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: 1,
    DEVICE_NATIVE_VECTOR_WIDTH_HALF: 1,
  };
}

function language(limits: DeviceLimits) {
  const extensions = [
    ...EXTENSIONS,
    ...(limits.isSerial ? ['cl_khr_int64_base_atomics', 'cl_khr_int64_extended_atomics'] : []),
    ...(meetsFullProfile(limits) ? [] : ['cles_khr_int64']),
  ];
  const features = [
    ...FEATURES,
    ...(limits.isSerial ? ['__opencl_c_atomic_order_acq_rel', '__opencl_c_atomic_order_seq_cst'] : []),
  ];
  const versions = [makeVersion(1, 0), makeVersion(1, 1), makeVersion(1, 2), makeVersion(3, 0)];
  return {
    DEVICE_COMPILER_AVAILABLE: true,
    DEVICE_LINKER_AVAILABLE: true,
    DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: true,
    DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: true,
    // This names the latest version that is wholly supported, and 3.0 is no superset of 2.0.
    DEVICE_OPENCL_C_VERSION: 'OpenCL C 1.2 strictcl',
    DEVICE_OPENCL_C_ALL_VERSIONS: versions.map((version) => ({ name: 'OpenCL C', version })),
    DEVICE_OPENCL_C_FEATURES: withVersion(features, makeVersion(3, 0)),
    DEVICE_EXTENSIONS: extensions.join(' '),
    DEVICE_EXTENSIONS_WITH_VERSION: withVersion(extensions),
  };
}

function images(limits: DeviceLimits) {
  const largestPixel = 16;
  return {
    DEVICE_IMAGE_SUPPORT: true,
    DEVICE_MAX_READ_IMAGE_ARGS: 128,
    DEVICE_MAX_WRITE_IMAGE_ARGS: 64,
    DEVICE_MAX_READ_WRITE_IMAGE_ARGS: 64,
    DEVICE_MAX_SAMPLERS: 16,
    DEVICE_IMAGE2D_MAX_WIDTH: 16384,
    DEVICE_IMAGE2D_MAX_HEIGHT: 16384,
    DEVICE_IMAGE3D_MAX_WIDTH: 2048,
    DEVICE_IMAGE3D_MAX_HEIGHT: 2048,
    DEVICE_IMAGE3D_MAX_DEPTH: 2048,
    DEVICE_IMAGE_MAX_BUFFER_SIZE: Math.floor(limits.maxAllocationSize / largestPixel),
    DEVICE_IMAGE_MAX_ARRAY_SIZE: 2048,
    DEVICE_IMAGE_PITCH_ALIGNMENT: 1,
    DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: 1,
  };
}

const absentFeatures = {
  DEVICE_BUILT_IN_KERNELS: '',
  DEVICE_BUILT_IN_KERNELS_WITH_VERSION: [],
  DEVICE_IL_VERSION: '',
  DEVICE_ILS_WITH_VERSION: [],
  DEVICE_PARTITION_MAX_SUB_DEVICES: 0,
  DEVICE_PARTITION_PROPERTIES: [0],
  DEVICE_PARTITION_AFFINITY_DOMAIN: 0,
  DEVICE_PARTITION_TYPE: [],
  DEVICE_DEVICE_ENQUEUE_CAPABILITIES: 0,
  DEVICE_QUEUE_ON_DEVICE_PROPERTIES: 0,
  DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: 0,
  DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: 0,
  DEVICE_MAX_ON_DEVICE_QUEUES: 0,
  DEVICE_MAX_ON_DEVICE_EVENTS: 0,
  DEVICE_PIPE_SUPPORT: false,
  DEVICE_MAX_PIPE_ARGS: 0,
  DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: 0,
  DEVICE_PIPE_MAX_PACKET_SIZE: 0,
  DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: false,
} as const;

/** What a device's info does not tell. */
export type Abilities = Pick<
  Target,
  'checksOnly' | 'fusedFma' | 'softMath' | 'softDoubles' | 'convertsHalves' | 'subGroupSizes'
>;

/** For a device whose programs our compiler only reads. */
export const CHECKED_ONLY: Abilities = { checksOnly: true, fusedFma: true };

/** What the compiler must know of any device, translated or not. */
export function targetOf(info: DeviceInfo, abilities: Abilities): Target {
  const asMacro = (version: number): number => 100 * (version >> 22) + 10 * ((version >> 12) & 0x3ff);
  return {
    addressBits: info.DEVICE_ADDRESS_BITS === 64 ? 64 : 32,
    extensions: info.DEVICE_EXTENSIONS.split(' ').filter(Boolean),
    features: info.DEVICE_OPENCL_C_FEATURES.map(({ name }) => name),
    deviceVersion: asMacro(info.DEVICE_NUMERIC_VERSION),
    languageVersions: info.DEVICE_OPENCL_C_ALL_VERSIONS.map(({ version }) => asMacro(version)),
    embeddedProfile: info.DEVICE_PROFILE === 'EMBEDDED_PROFILE',
    imageSupport: info.DEVICE_IMAGE_SUPPORT,
    subGroupSizes: abilities.checksOnly ? undefined : SUB_GROUP_SIZES,
    ...abilities,
    verify: isSwitchedOn('STRICTCL_VERIFY'),
    correctlyRoundedDivide: (info.DEVICE_SINGLE_FP_CONFIG & CL.FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) !== 0,
    floatDenormals: (info.DEVICE_SINGLE_FP_CONFIG & CL.FP_DENORM) !== 0,
  };
}
