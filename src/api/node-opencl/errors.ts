/** Errors as the other bindings have them: plain `Error`s that callers tell apart by their message. */
import type { CLError } from '../../common/error';
import { UnsupportedTypeError } from '../../frontend/kernel-arguments/typed';
import { type ErrorName, errorCodes } from '../../spec/errors';

/** What a refused call throws. Its `message` is the same for all errors of one code. */
export interface OpenCLError extends Error {
  readonly code: number;
  /** Such as `CL_INVALID_VALUE`. */
  readonly codeName: string;
  /** Such as `clCreateBuffer`. */
  readonly entryPoint: string;
  /** Names the argument, its value and the limit. */
  readonly reason: string;
  /** Set when a build, compile or link failed. */
  readonly log?: string;
}

const irregularMessages: Partial<Record<ErrorName, string>> = {
  CL_DEVICE_NOT_FOUND: 'Device not found.',
  CL_MEM_OBJECT_ALLOCATION_FAILURE: 'Memory object allocation failure',
  CL_PROFILING_INFO_NOT_AVAILABLE: 'Profiling information not available',
  CL_MEM_COPY_OVERLAP: 'Memory copy overlap',
  CL_BUILD_PROGRAM_FAILURE: 'Program build failure',
  CL_MISALIGNED_SUB_BUFFER_OFFSET: 'Misaligned sub-buffer offset',
  CL_KERNEL_ARG_INFO_NOT_AVAILABLE: 'Kernel argument info not available',
  CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: 'Execution status error for events in wait list',
  CL_INVALID_HOST_PTR: 'Invalid host pointer',
  CL_INVALID_MEM_OBJECT: 'Invalid memory object',
  CL_INVALID_ARG_INDEX: 'Invalid argument index',
  CL_INVALID_ARG_VALUE: 'Invalid argument value',
  CL_INVALID_ARG_SIZE: 'Invalid argument size',
  CL_INVALID_KERNEL_ARGS: 'Invalid kernel arguments',
  CL_INVALID_GL_OBJECT: 'Invalid OpenGL object',
  CL_INVALID_MIP_LEVEL: 'Invalid mip-map level',
  CL_PLATFORM_NOT_FOUND_KHR: 'Platform not found (ICD)',
  CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR: 'Invalid GL sharegroup reference',
};

function messageOf(codeName: string): string {
  if (!(codeName in errorCodes)) return 'Unknown error';
  const words = codeName.replace(/^CL_|_KHR$/g, '').replaceAll('_', ' ');
  return irregularMessages[codeName as ErrorName] ?? words[0] + words.slice(1).toLowerCase();
}

export type ErrorConstants = {
  readonly [Name in ErrorName as Name extends `CL_${infer Short}` ? Short : never]: Error & {
    readonly code: number;
  };
};

/** `cl.INVALID_VALUE` and its siblings. */
export function errorConstants(): ErrorConstants {
  const { stackTraceLimit } = Error;
  // Their stacks would tell nothing, and capturing them would slow every start.
  Error.stackTraceLimit = 0;
  const constants = Object.entries(errorCodes).map(([name, code]) => [
    name.slice('CL_'.length),
    Object.defineProperty(new Error(messageOf(name)), 'code', { value: code }),
  ]);
  Error.stackTraceLimit = stackTraceLimit;
  return Object.fromEntries(constants);
}

export interface ErrorWording {
  readonly message?: string;
  readonly type?: ErrorConstructor;
}

const internalFrame = /[\\/]frontend[\\/]public-call\.js/;

/** The details are not enumerable, so that the error still equals its constant in a deep comparison. */
export function toOpenCLError(error: CLError, entryPoint: string, wording: ErrorWording = {}): OpenCLError {
  const { code, codeName, reason, log } = error;
  const usual =
    error instanceof UnsupportedTypeError
      ? `Unsupported OpenCL argument type: ${error.type}`
      : messageOf(codeName);
  const thrown = new (wording.type ?? Error)(wording.message ?? usual);
  for (const [key, value] of Object.entries({ code, codeName, entryPoint, reason, log })) {
    if (value !== undefined)
      Object.defineProperty(thrown, key, { value, writable: true, configurable: true });
  }
  const frames = String(thrown.stack)
    .split('\n')
    .filter((line) => line.startsWith('    at '));
  const callers = frames.slice(frames.findLastIndex((frame) => internalFrame.test(frame)) + 1);
  const explanation = [`${entryPoint}: ${codeName}: ${reason}`, ...(log ? [log.trimEnd()] : [])];
  thrown.stack = [`${thrown.name}: ${thrown.message}`, ...explanation, ...callers].join('\n');
  return thrown as OpenCLError;
}
