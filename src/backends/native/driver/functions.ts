/** The driver functions that this back end calls, with their C types and the version that brought them. */

/** An address. koffi takes a BigInt faster than anything else, `null` included. */
export type Pointer = bigint;
export const NULL: Pointer = 0n;

/** A back-end object that stands for one of the driver's. */
export interface DriverObject {
  readonly handle: Pointer;
}

/** The three arguments that end every `clEnqueue*` call. */
export type EventArguments = readonly [count: number, waitList: Pointer | BigUint64Array, eventRet: Pointer];

interface Inputs {
  'void *': Pointer | ArrayBufferView;
  uint32_t: number;
  uint64_t: number;
  size_t: number;
  str: string | null;
}

interface Outputs {
  int32_t: number;
  'void *': Pointer | null;
  void: undefined;
}

export interface Prototype {
  readonly since: number;
  readonly result: keyof Outputs;
  readonly parameters: readonly (keyof Inputs)[];
}

const ptr = 'void *';
const uint = 'uint32_t';
const bits = 'uint64_t';
const size = 'size_t';
const text = 'str';
const query = [uint, size, ptr, ptr] as const;
const events = [uint, ptr, ptr] as const;
const callback = [ptr, ptr] as const;

function returning<Result extends keyof Outputs>(result: Result) {
  return <const Types extends readonly (keyof Inputs)[]>(since: number, ...parameters: Types) => ({
    since,
    result,
    parameters,
  });
}

const status = returning('int32_t');
const object = returning(ptr);

export const prototypes = {
  clGetPlatformIDs: status(100, uint, ptr, ptr),
  clGetPlatformInfo: status(100, ptr, ...query),
  clUnloadPlatformCompiler: status(120, ptr),
  clGetDeviceIDs: status(100, ptr, bits, uint, ptr, ptr),
  clGetDeviceInfo: status(100, ptr, ...query),
  clCreateSubDevices: status(120, ptr, ptr, uint, ptr, ptr),
  clGetDeviceAndHostTimer: status(210, ptr, ptr, ptr),

  clCreateContext: object(100, ptr, uint, ptr, ...callback, ptr),
  clReleaseContext: status(100, ptr),
  clCreateCommandQueue: object(100, ptr, ptr, bits, ptr),
  clCreateCommandQueueWithProperties: object(200, ptr, ptr, ptr, ptr),
  clSetDefaultDeviceCommandQueue: status(210, ptr, ptr, ptr),
  clReleaseCommandQueue: status(100, ptr),
  clFlush: status(100, ptr),
  clFinish: status(100, ptr),

  clCreateBuffer: object(100, ptr, bits, size, ptr, ptr),
  clCreateSubBuffer: object(110, ptr, bits, uint, ptr, ptr),
  clCreateImage: object(120, ptr, bits, ptr, ptr, ptr, ptr),
  clCreatePipe: object(200, ptr, bits, uint, uint, ptr, ptr),
  clGetSupportedImageFormats: status(100, ptr, bits, uint, uint, ptr, ptr),
  clReleaseMemObject: status(100, ptr),
  clCreateSampler: object(100, ptr, uint, uint, uint, ptr),
  clReleaseSampler: status(100, ptr),
  clSVMAlloc: object(200, ptr, bits, size, uint),
  clSVMFree: returning('void')(200, ptr, ptr),

  clCreateProgramWithSource: object(100, ptr, uint, ptr, ptr, ptr),
  clCreateProgramWithBinary: object(100, ptr, uint, ptr, ptr, ptr, ptr, ptr),
  clCreateProgramWithBuiltInKernels: object(120, ptr, uint, ptr, text, ptr),
  clCreateProgramWithIL: object(210, ptr, ptr, size, ptr),
  clSetProgramSpecializationConstant: status(220, ptr, uint, size, ptr),
  clBuildProgram: status(100, ptr, uint, ptr, text, ...callback),
  clCompileProgram: status(120, ptr, uint, ptr, text, uint, ptr, ptr, ...callback),
  clLinkProgram: object(120, ptr, uint, ptr, text, uint, ptr, ...callback, ptr),
  clGetProgramInfo: status(100, ptr, ...query),
  clGetProgramBuildInfo: status(100, ptr, ptr, ...query),
  clRetainProgram: status(100, ptr),
  clReleaseProgram: status(100, ptr),

  clCreateKernel: object(100, ptr, text, ptr),
  clGetKernelInfo: status(100, ptr, ...query),
  clGetKernelArgInfo: status(120, ptr, uint, ...query),
  clGetKernelWorkGroupInfo: status(100, ptr, ptr, ...query),
  clGetKernelSubGroupInfo: status(210, ptr, ptr, uint, size, ptr, size, ptr, ptr),
  clSetKernelArg: status(100, ptr, uint, size, ptr),
  clSetKernelArgSVMPointer: status(200, ptr, uint, ptr),
  clSetKernelExecInfo: status(200, ptr, uint, size, ptr),
  clReleaseKernel: status(100, ptr),

  clGetEventInfo: status(100, ptr, ...query),
  clGetEventProfilingInfo: status(100, ptr, ...query),
  clCreateUserEvent: object(110, ptr, ptr),
  clSetUserEventStatus: status(110, ptr, uint),
  clWaitForEvents: status(100, uint, ptr),
  clReleaseEvent: status(100, ptr),

  clEnqueueNDRangeKernel: status(100, ptr, ptr, uint, ptr, ptr, ptr, ...events),
  clEnqueueReadBuffer: status(100, ptr, ptr, uint, size, size, ptr, ...events),
  clEnqueueWriteBuffer: status(100, ptr, ptr, uint, size, size, ptr, ...events),
  clEnqueueReadBufferRect: status(110, ptr, ptr, uint, ptr, ptr, ptr, size, size, size, size, ptr, ...events),
  clEnqueueWriteBufferRect: status(
    110,
    ptr,
    ptr,
    uint,
    ptr,
    ptr,
    ptr,
    size,
    size,
    size,
    size,
    ptr,
    ...events,
  ),
  clEnqueueReadImage: status(100, ptr, ptr, uint, ptr, ptr, size, size, ptr, ...events),
  clEnqueueWriteImage: status(100, ptr, ptr, uint, ptr, ptr, size, size, ptr, ...events),
  clEnqueueCopyBuffer: status(100, ptr, ptr, ptr, size, size, size, ...events),
  clEnqueueCopyBufferRect: status(110, ptr, ptr, ptr, ptr, ptr, ptr, size, size, size, size, ...events),
  clEnqueueFillBuffer: status(120, ptr, ptr, ptr, size, size, size, ...events),
  clEnqueueCopyImage: status(100, ptr, ptr, ptr, ptr, ptr, ptr, ...events),
  clEnqueueCopyImageToBuffer: status(100, ptr, ptr, ptr, ptr, ptr, size, ...events),
  clEnqueueCopyBufferToImage: status(100, ptr, ptr, ptr, size, ptr, ptr, ...events),
  clEnqueueFillImage: status(120, ptr, ptr, ptr, ptr, ptr, ...events),
  clEnqueueMapBuffer: object(100, ptr, ptr, uint, bits, size, size, ...events, ptr),
  clEnqueueUnmapMemObject: status(100, ptr, ptr, ptr, ...events),
  clEnqueueMigrateMemObjects: status(120, ptr, uint, ptr, bits, ...events),
  clEnqueueMarkerWithWaitList: status(120, ptr, ...events),
  clEnqueueBarrierWithWaitList: status(120, ptr, ...events),
  clEnqueueSVMMemcpy: status(200, ptr, uint, ptr, ptr, size, ...events),
  clEnqueueSVMMemFill: status(200, ptr, ptr, ptr, size, size, ...events),
  clEnqueueSVMMap: status(200, ptr, uint, bits, ptr, size, ...events),
  clEnqueueSVMUnmap: status(200, ptr, ptr, ...events),
  clEnqueueSVMMigrateMem: status(210, ptr, uint, ptr, ptr, bits, ...events),
} satisfies Record<string, Prototype>;

export type FunctionName = keyof typeof prototypes;

type InputsOf<Types extends readonly (keyof Inputs)[]> = { -readonly [At in keyof Types]: Inputs[Types[At]] };

export interface DriverFunction<Args extends unknown[], Result> {
  (...args: Args): Result;
  /** Runs on a thread of libuv's pool. */
  async(...args: [...Args, (error: Error | null, result: Result) => void]): void;
}

export type Api = {
  readonly [Name in FunctionName]: DriverFunction<
    InputsOf<(typeof prototypes)[Name]['parameters']>,
    Outputs[(typeof prototypes)[Name]['result']]
  >;
};
