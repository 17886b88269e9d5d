import type { BackendKernel } from '../../backends/backend';
import { CLError } from '../../common/error';
import type { Size3 } from '../../common/size3';
import type { KernelParameter, KernelSignature } from '../../compiler/signature';
import { CL } from '../../spec/constants';
import type { Kernel } from '../kernel';
import type { DeviceBuild, Program } from '../program';
import type { InfoTable } from './table';

const noBytes = new Uint8Array(0);

export const programInfo = {
  PROGRAM_REFERENCE_COUNT: { type: 'uint', since: '1.0', read: (program) => program.referenceCount },
  PROGRAM_CONTEXT: { type: 'handle', since: '1.0', read: (program) => program.context },
  PROGRAM_NUM_DEVICES: { type: 'uint', since: '1.0', read: (program) => program.devices.length },
  PROGRAM_DEVICES: { type: 'handle[]', since: '1.0', read: (program) => program.devices },
  PROGRAM_SOURCE: {
    type: 'string',
    since: '1.0',
    read: ({ origin }) => ('text' in origin ? origin.text : ''),
  },
  PROGRAM_IL: {
    type: 'bytes',
    since: '2.1',
    read: ({ origin }): Uint8Array => (origin.kind === 'il' ? origin.bytes : noBytes),
  },
  PROGRAM_BINARY_SIZES: {
    type: 'size[]',
    since: '1.0',
    read: (program) => binariesOf(program).map((binary) => binary.length),
  },
  PROGRAM_BINARIES: { type: 'binaries', since: '1.0', read: binariesOf },
  PROGRAM_NUM_KERNELS: { type: 'size', since: '1.2', read: (program) => builtKernels(program).length },
  PROGRAM_KERNEL_NAMES: {
    type: 'string',
    since: '1.2',
    read: (program) =>
      builtKernels(program)
        .map(({ name }) => name)
        .join(';'),
  },
  PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: { type: 'bool', since: '2.2', read: hasGlobalObjects },
  PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: { type: 'bool', since: '2.2', read: hasGlobalObjects },
} as const satisfies InfoTable<Program>;

export const buildInfo = {
  PROGRAM_BUILD_STATUS: { type: 'int', since: '1.0', read: (build) => build.status },
  PROGRAM_BUILD_OPTIONS: { type: 'string', since: '1.0', read: (build) => build.options },
  PROGRAM_BUILD_LOG: { type: 'string', since: '1.0', read: (build) => build.log },
  PROGRAM_BINARY_TYPE: { type: 'uint', since: '1.2', read: (build) => build.binaryType },
  PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: {
    type: 'size',
    since: '2.0',
    read: (build) => build.executable?.globalVariableSize ?? 0,
  },
} as const satisfies InfoTable<DeviceBuild>;

export const kernelInfo = {
  KERNEL_FUNCTION_NAME: { type: 'string', since: '1.0', read: (kernel) => kernel.signature.name },
  KERNEL_NUM_ARGS: { type: 'uint', since: '1.0', read: (kernel) => kernel.signature.parameters.length },
  KERNEL_REFERENCE_COUNT: { type: 'uint', since: '1.0', read: (kernel) => kernel.referenceCount },
  KERNEL_CONTEXT: { type: 'handle', since: '1.0', read: (kernel) => kernel.context },
  KERNEL_PROGRAM: { type: 'handle', since: '1.0', read: (kernel) => kernel.program },
  KERNEL_ATTRIBUTES: { type: 'string', since: '1.2', read: (kernel) => kernel.signature.attributes },
} as const satisfies InfoTable<Kernel>;

export interface KernelOnDevice {
  readonly kernel: Kernel;
  readonly backend: BackendKernel;
}

export const workGroupInfo = {
  KERNEL_GLOBAL_WORK_SIZE: { type: 'size[]', since: '1.2', read: maxGlobalSize },
  KERNEL_WORK_GROUP_SIZE: { type: 'size', since: '1.0', read: ({ backend }) => backend.limits.maxGroupSize },
  KERNEL_COMPILE_WORK_GROUP_SIZE: {
    type: 'size[]',
    since: '1.0',
    read: ({ kernel }) => kernel.signature.requiredGroupSize ?? [0, 0, 0],
  },
  KERNEL_LOCAL_MEM_SIZE: {
    type: 'ulong',
    since: '1.0',
    read: ({ kernel, backend }) => kernel.localMemorySize(backend),
  },
  KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: {
    type: 'size',
    since: '1.1',
    read: ({ backend }) => backend.limits.preferredGroupMultiple,
  },
  KERNEL_PRIVATE_MEM_SIZE: {
    type: 'ulong',
    since: '1.1',
    read: ({ backend }) => backend.limits.privateMemorySize,
  },
} as const satisfies InfoTable<KernelOnDevice>;

/** Asks the back end for a list of that length. */
type AskSubGroups = (resultLength?: number) => number[];

export const subGroupInfo = {
  KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE: { type: 'size', since: '1.0', read: (ask) => ask(1)[0]! },
  KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE: { type: 'size', since: '1.0', read: (ask) => ask(1)[0]! },
  KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: { type: 'size[]', since: '2.1', read: (ask) => ask() },
  KERNEL_MAX_NUM_SUB_GROUPS: { type: 'size', since: '2.1', read: (ask) => ask(1)[0]! },
  KERNEL_COMPILE_NUM_SUB_GROUPS: { type: 'size', since: '2.1', read: (ask) => ask(1)[0]! },
} as const satisfies InfoTable<AskSubGroups>;

const addressQualifiers = {
  global: CL.KERNEL_ARG_ADDRESS_GLOBAL,
  constant: CL.KERNEL_ARG_ADDRESS_CONSTANT,
  local: CL.KERNEL_ARG_ADDRESS_LOCAL,
  private: CL.KERNEL_ARG_ADDRESS_PRIVATE,
};

const accessQualifiers = {
  read_only: CL.KERNEL_ARG_ACCESS_READ_ONLY,
  write_only: CL.KERNEL_ARG_ACCESS_WRITE_ONLY,
  read_write: CL.KERNEL_ARG_ACCESS_READ_WRITE,
  none: CL.KERNEL_ARG_ACCESS_NONE,
};

export const argumentInfo = {
  KERNEL_ARG_ADDRESS_QUALIFIER: {
    type: 'uint',
    since: '1.2',
    read: (parameter): number => addressQualifiers[parameter.addressSpace],
  },
  KERNEL_ARG_ACCESS_QUALIFIER: {
    type: 'uint',
    since: '1.2',
    read: (parameter): number => accessQualifiers[parameter.access],
  },
  KERNEL_ARG_TYPE_NAME: { type: 'string', since: '1.2', read: (parameter) => parameter.typeName },
  KERNEL_ARG_TYPE_QUALIFIER: {
    type: 'bitfield',
    since: '1.2',
    read: (parameter) => parameter.typeQualifiers,
  },
  KERNEL_ARG_NAME: { type: 'string', since: '1.2', read: (parameter) => parameter.name },
} as const satisfies InfoTable<KernelParameter>;

function binariesOf(program: Program): Uint8Array[] {
  return program.devices.map((device) => program.on(device).backend?.binary() ?? noBytes);
}

function builtKernels(program: Program): KernelSignature[] {
  program.requireExecutable();
  return program.signatures();
}

/** Only OpenCL C++ has them, and OpenCL 3.0 lets the answer always be false. */
function hasGlobalObjects(program: Program): boolean {
  program.requireExecutable();
  return false;
}

function maxGlobalSize({ backend }: KernelOnDevice): Size3 {
  if (backend.limits.maxGlobalSize) return backend.limits.maxGlobalSize;
  throw new CLError(
    'CL_INVALID_VALUE',
    'CL_KERNEL_GLOBAL_WORK_SIZE is only for built-in kernels and custom devices',
  );
}
