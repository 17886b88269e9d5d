/** `strictcl`: node-opencl's API, grown to OpenCL 3.0. */

import { CLError } from '../../common/error';
import * as entryPoints from '../../frontend/entry-points';
import { createSandbox } from '../sandbox';
import type { DropInCalls, WithLookups } from './api-types';
import * as callbacks from './callbacks';
import { bindingConstants } from './constants';
import { type Dialect, dropInCalls } from './dialect';
import * as mappings from './mappings';
import type * as types from './types';
import * as vendorQueries from './vendor-queries';
import { wording } from './wording';

interface Types {
  status: 0;
  ulong: [high: number, low: number];
  imageFormat: unknown[] & { channel_order: number; channel_data_type: number };
}

const dialect: Dialect = {
  status: () => 0,
  ulong: (value) => [Number(BigInt(value) >> 32n), Number(BigInt.asUintN(32, BigInt(value)))],
  imageFormat: (format) => Object.assign([], format),
  wording,
};

function createKernelsInProgram(program: types.ProgramHandle): types.KernelHandle[] {
  const kernels = entryPoints.createKernelsInProgram(program);
  if (kernels.length === 0) throw new CLError('CL_INVALID_VALUE', 'program has no kernels');
  return kernels;
}

/** These keep their own types, in which the result depends on a flag. */
type OwnTypes = Pick<typeof entryPoints, 'commandNDRangeKernelKHR'>;
type Plain = Omit<
  typeof entryPoints,
  keyof typeof callbacks | keyof typeof mappings | keyof typeof vendorQueries | keyof OwnTypes
>;
type Calls = WithLookups<
  DropInCalls<Plain & typeof vendorQueries, Types> & typeof callbacks & typeof mappings & OwnTypes
>;

const implementations = {
  ...entryPoints,
  ...callbacks,
  ...mappings,
  ...vendorQueries,
  createKernelsInProgram,
};

// A spread would make the compiler write out each call's type, which it gets wrong in the declaration file.
const cl = Object.assign({}, bindingConstants, dropInCalls(implementations, dialect) as unknown as Calls, {
  CL_VERSION_1_2: true,
  CL_VERSION_2_0: true,
  size_LONG: 8 as const,
  createSandbox,
  /** Does nothing: the collector frees what was not released, and handles stay valid until then. */
  releaseAll(): void {},
});

declare namespace cl {
  export type CommandBufferHandle = types.CommandBufferHandle;
  export type ContextHandle = types.ContextHandle;
  export type DeviceHandle = types.DeviceHandle;
  export type EventHandle = types.EventHandle;
  export type HostData = types.HostData;
  export type ImageDescriptor = types.ImageDescriptor;
  export type ImageFormat = types.ImageFormat;
  export type KernelArgumentValue = types.KernelArgumentValue;
  export type KernelHandle = types.KernelHandle;
  export type MemoryHandle = types.MemoryHandle;
  export type MutableCommandHandle = types.MutableCommandHandle;
  export type MutableDispatchConfig = types.MutableDispatchConfig;
  export type MutableLaunch = types.MutableLaunch;
  export type OpenCLError = types.OpenCLError;
  export type PlatformHandle = types.PlatformHandle;
  export type ProgramHandle = types.ProgramHandle;
  export type QueueHandle = types.QueueHandle;
  export type SamplerHandle = types.SamplerHandle;
  export type RecordedCall = types.RecordedCall;
  export type RecordedLaunch = types.RecordedLaunch;
  export type Sandbox = types.Sandbox;
  export type SandboxOptions = types.SandboxOptions;
}

export = cl;
