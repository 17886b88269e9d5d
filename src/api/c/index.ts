/** `strictcl/c`: the C API, one to one. */

import { CL } from '../../spec/constants';
import { errorCodes } from '../../spec/errors';
import { type ExtensionLookups, extensionLookups } from '../extension-functions';
import { createSandbox } from '../sandbox';
import { commandBufferFunctions } from './command-buffer';
import { cFunctions, orNull } from './conventions';
import { executionFunctions } from './execution';
import { kernelFunctions } from './kernel';
import { getLastError } from './last-error';
import { memoryFunctions } from './memory';
import { memoryCommandFunctions } from './memory-commands';
import { numbers } from './numbers';
import { platformFunctions } from './platform';
import { programFunctions } from './program';
import { recordingFunctions } from './recording';
import type * as types from './types';

type Constants = { readonly [Name in keyof typeof CL as `CL_${Name}`]: (typeof CL)[Name] };

const constants = Object.fromEntries(
  Object.entries(CL).map(([name, value]) => [`CL_${name}`, value]),
) as Constants;

const functions = cFunctions({
  ...platformFunctions,
  ...memoryFunctions,
  ...memoryCommandFunctions,
  ...programFunctions,
  ...kernelFunctions,
  ...executionFunctions,
  ...commandBufferFunctions,
  ...recordingFunctions,
});

type Lookups = ExtensionLookups<typeof commandBufferFunctions & typeof recordingFunctions>;

const lookups = extensionLookups((wanted) => Object.values(functions).find(({ name }) => name === wanted));
const lookupFunctions = cFunctions({
  clGetExtensionFunctionAddress: orNull(lookups.getExtensionFunctionAddress),
  clGetExtensionFunctionAddressForPlatform: orNull(lookups.getExtensionFunctionAddressForPlatform),
}) as { [Name in keyof Lookups as `cl${Capitalize<Name>}`]: Lookups[Name] };

const c = {
  ...constants,
  ...numbers,
  ...errorCodes,
  ...functions,
  ...lookupFunctions,
  getLastError,
  createSandbox,
};

declare namespace c {
  export type cl_command_buffer_khr = types.cl_command_buffer_khr;
  export type cl_command_queue = types.cl_command_queue;
  export type cl_context = types.cl_context;
  export type cl_device_id = types.cl_device_id;
  export type cl_event = types.cl_event;
  export type cl_image_desc = types.cl_image_desc;
  export type cl_image_format = types.cl_image_format;
  export type cl_kernel = types.cl_kernel;
  export type cl_mem = types.cl_mem;
  export type cl_mutable_command_khr = types.cl_mutable_command_khr;
  export type cl_mutable_dispatch_arg_khr = types.cl_mutable_dispatch_arg_khr;
  export type cl_mutable_dispatch_config_khr = types.cl_mutable_dispatch_config_khr;
  export type cl_mutable_dispatch_exec_info_khr = types.cl_mutable_dispatch_exec_info_khr;
  export type cl_platform_id = types.cl_platform_id;
  export type cl_program = types.cl_program;
  export type cl_sampler = types.cl_sampler;
  export type LastError = types.LastError;
  export type RecordedCall = types.RecordedCall;
  export type RecordedLaunch = types.RecordedLaunch;
  export type Sandbox = types.Sandbox;
  export type SandboxOptions = types.SandboxOptions;
}

export = c;
