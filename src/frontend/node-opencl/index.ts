/** `strictcl`: node-opencl's API, grown to OpenCL 3.0. */
import { CL } from '../../spec/constants';
import { ArgumentTypeError } from '../decode/argument-error';
import * as entryPoints from '../entry-points';
import type { DropInCalls } from './api-types';
import * as callbacks from './callbacks';
import { type Dialect, dropInCalls } from './dialect';
import { errorConstants } from './errors';
import * as mappings from './mappings';
import type * as types from './types';

interface Types {
  status: 0;
  ulong: [high: number, low: number];
  imageFormat: unknown[] & { channel_order: number; channel_data_type: number };
}

const dialect: Dialect = {
  status: () => 0,
  ulong: (value) => [Number(BigInt(value) >> 32n), Number(BigInt.asUintN(32, BigInt(value)))],
  imageFormat: (format) => Object.assign([], format),
  wording: (error) =>
    error instanceof ArgumentTypeError && error.expected === 'host data' && error.value != null
      ? { type: TypeError }
      : undefined,
};

type Plain = Omit<typeof entryPoints, keyof typeof callbacks | keyof typeof mappings>;
type Calls = DropInCalls<Plain, Types> & typeof callbacks & typeof mappings;

const cl = {
  ...CL,
  ...errorConstants(),
  ...(dropInCalls({ ...entryPoints, ...callbacks, ...mappings }, dialect) as unknown as Calls),
  ...({
    VERSION_1_0: 1,
    VERSION_1_1: 1,
    VERSION_1_2: 1,
    VERSION_2_0: 1,
    VERSION_2_1: 1,
    VERSION_2_2: 1,
    VERSION_3_0: 1,
  } as const),
  CL_VERSION_1_2: true,
  CL_VERSION_2_0: true,
  ...({
    size_CHAR: 1,
    size_SHORT: 2,
    size_INT: 4,
    size_LONG: 8,
    size_FLOAT: 4,
    size_DOUBLE: 8,
    size_HALF: 2,
  } as const),
  /** Does nothing: the collector frees what was not released, and handles stay valid until then. */
  releaseAll(): void {},
};

declare namespace cl {
  export type ContextHandle = types.ContextHandle;
  export type DeviceHandle = types.DeviceHandle;
  export type EventHandle = types.EventHandle;
  export type HostData = types.HostData;
  export type KernelHandle = types.KernelHandle;
  export type MemoryHandle = types.MemoryHandle;
  export type OpenCLError = types.OpenCLError;
  export type PlatformHandle = types.PlatformHandle;
  export type ProgramHandle = types.ProgramHandle;
  export type QueueHandle = types.QueueHandle;
  export type SamplerHandle = types.SamplerHandle;
}

export = cl;
