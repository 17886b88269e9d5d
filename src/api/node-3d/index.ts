/** `strictcl/node-3d`: the API of @node-3d/opencl, grown to OpenCL 3.0. */

import type { ChannelFormat } from '../../frontend/decode/memory';
import * as entryPoints from '../../frontend/entry-points';
import { Handle } from '../../objects/handle';
import type { DropInCalls, WithLookups } from '../node-opencl/api-types';
import { bindingConstants } from '../node-opencl/constants';
import { dropInCalls } from '../node-opencl/dialect';
import { createSandbox } from '../sandbox';
import * as adapters from './adapters';
import { node3dDialect, type ReturningZero } from './dialect';
import { quickStart } from './quick-start';
import type * as types from './types';

const implementations = { ...entryPoints, ...adapters, quickStart };

type Implementations = typeof implementations;
type Encoding<Status> = { status: Status; ulong: number; imageFormat: ChannelFormat };
type Queries = Extract<keyof Implementations, `get${string}Info`>;

/** Entry points already return undefined for a status, so most keep their own types. */
type Calls = WithLookups<
  Omit<Implementations, Queries | ReturningZero> &
    DropInCalls<Pick<Implementations, Queries | ReturningZero>, Encoding<0>>
>;

// A spread would make the compiler write out each call's type, which it gets wrong in the declaration file.
const cl = Object.assign(
  {},
  bindingConstants,
  dropInCalls(implementations, node3dDialect) as unknown as Calls,
  {
    size_LONG: 4 as const,
    createSandbox,
    Wrapper: Handle as types.TWrapperConstructor,
  },
);

declare namespace cl {
  export type OpenCLError = types.OpenCLError;
  export type TBuildProgramCb = types.TBuildProgramCb;
  export type TClContext = types.TClContext;
  export type TClDevice = types.TClDevice;
  export type TClEvent = types.TClEvent;
  export type TClEventOrVoid = types.TClEventOrVoid;
  export type TClHostData = types.TClHostData;
  export type TClImageDesc = types.TClImageDesc;
  export type TClImageFormat = types.TClImageFormat;
  export type TClKernel = types.TClKernel;
  export type TClMem = types.TClMem;
  export type TClObject = types.TClObject;
  export type TClPlatform = types.TClPlatform;
  export type TClProgram = types.TClProgram;
  export type TClQueue = types.TClQueue;
  export type TClSampler = types.TClSampler;
  export type TClSubBufferInfo = types.TClSubBufferInfo;
  export type TQuickStartResult = types.TQuickStartResult;
  export type TWrapper = types.TWrapper;
  export type TWrapperConstructor = types.TWrapperConstructor;
  export type RecordedCall = types.RecordedCall;
  export type RecordedLaunch = types.RecordedLaunch;
  export type Sandbox = types.Sandbox;
  export type SandboxOptions = types.SandboxOptions;
}

export = cl;
