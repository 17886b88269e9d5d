import { CLError } from '../../../common/error';
import type { KernelParameter, KernelSignature } from '../../../compiler/signature';
import { CL } from '../../../spec/constants';
import type { BackendKernel, BackendQueue, KernelLimits } from '../../backend';
import type { KernelArgument, Launch, SvmPointer } from '../../command';
import { ScalarValue } from '../../scalar-value';
import { check, driverError, type Query, queryBytes, queryValue, words } from '../driver/calls';
import { type Api, type DriverObject, type EventArguments, NULL, type Pointer } from '../driver/functions';
import { Scratch } from '../driver/scratch';
import { handleOf, type NativeSampler } from '../memory/memory';
import { svmAddress } from '../memory/svm';
import type { NativeProgram } from './program';

const POINTER_SIZE = 8;
/** Read once, since `CL` is too large for V8 to read quickly. */
const { SUCCESS } = CL;
const value = new Scratch(128);
const offset = new Scratch(24);
const global = new Scratch(24);
const local = new Scratch(24);

export class NativeKernel implements BackendKernel {
  readonly limits: KernelLimits;
  private readonly api: Api;
  /** What the driver's kernel holds now. */
  private readonly bound: (KernelArgument | null)[];
  /** Why a launch would crash the driver. */
  private readonly crashReason: string | null;
  private boundIndirectSvm: readonly SvmPointer[] | null = null;

  constructor(
    private readonly program: NativeProgram,
    private handle: Pointer,
    private readonly signature: KernelSignature,
  ) {
    this.api = program.context.api;
    // `replaceHandle` needs it, and a held launch may outlive the user's program.
    this.api.clRetainProgram(program.handle);
    this.bound = signature.parameters.map(() => null);
    this.limits = this.readLimits();
    const { misreadsTypedefs } = program.context.quirks;
    const misread = misreadsTypedefs ? signature.parameters.find(isHiddenByTypedef) : undefined;
    this.crashReason = misread
      ? `The driver cannot run a kernel whose ${misread.kind} parameter ${misread.name} has a typedef for its type. Replace ${misread.typeName} with the type's own name.`
      : program.whyNotCompilable(signature.name);
  }

  launch(queue: Pointer, launch: Launch, events: EventArguments): void {
    const { crashReason, handle } = this;
    if (crashReason) throw new CLError('CL_INVALID_OPERATION', crashReason);
    this.bindChanged(launch.arguments);
    if (this.handle !== handle) this.bindChanged(launch.arguments);
    if (launch.indirectSvm.length > 0) this.bindIndirectSvm(launch.indirectSvm);
    const hasOffset = launch.offset[0] + launch.offset[1] + launch.offset[2] > 0;
    const status = this.api.clEnqueueNDRangeKernel(
      queue,
      this.handle,
      launch.dimensions,
      hasOffset ? offset.holdSizes(launch.offset) : NULL,
      global.holdSizes(launch.global),
      launch.local ? local.holdSizes(launch.local) : NULL,
      events[0],
      events[1],
      events[2],
    );
    if (status !== SUCCESS) throw driverError(status, 'clEnqueueNDRangeKernel');
  }

  checkArgument(index: number, argument: KernelArgument): void {
    const parameter = this.signature.parameters[index]!;
    if (argument.kind === 'value' && parameter.kind === 'unknown')
      this.refuseForgedHandle(index, argument.bytes);
    if (argument.kind === 'value' && parameter.kind === 'value' && !parameter.layout) {
      const size = this.program.uncheckedSizeOf(parameter.typeName);
      if (size !== null && size !== argument.bytes.length) {
        const reason = `Parameter ${index} (${parameter.typeName} ${parameter.name}) takes ${size} bytes, but the value has ${argument.bytes.length}.`;
        throw new CLError('CL_INVALID_ARG_SIZE', reason);
      }
    }
    this.bind(index, argument);
  }

  vendorInfo(kind: 'workGroup' | 'subGroup', param: number): Uint8Array | undefined {
    const { api, handle } = this;
    const { programHandle } = this.program.device;
    const query: Query =
      kind === 'workGroup'
        ? (...args) => api.clGetKernelWorkGroupInfo(handle, programHandle, ...args)
        : (name, ...result) => api.clGetKernelSubGroupInfo(handle, programHandle, name, 0, NULL, ...result);
    return queryBytes(query, param);
  }

  subGroupInfo(param: number, input: readonly number[], resultLength: number): number[] {
    const result = new BigUint64Array(resultLength);
    const status = this.api.clGetKernelSubGroupInfo(
      this.handle,
      this.program.device.programHandle,
      param,
      input.length * 8,
      input.length > 0 ? words(input) : NULL,
      result.byteLength,
      result,
      NULL,
    );
    check(status, 'clGetKernelSubGroupInfo');
    return Array.from(result, Number);
  }

  mayBeSplit(): boolean {
    return this.program.mayBeSplit;
  }

  release(): void {
    this.api.clReleaseKernel(this.handle);
    this.program.release();
  }

  private bindChanged(args: readonly KernelArgument[]): void {
    const { bound } = this;
    for (let index = 0; index < bound.length; index++) {
      const argument = args[index]!;
      if (argument !== bound[index]) this.bind(index, argument);
    }
  }

  /** Exchanges the driver's kernel for one without arguments. */
  private replaceHandle(): void {
    const fresh = this.program.createKernelHandle(this.signature.name);
    this.api.clReleaseKernel(this.handle);
    this.handle = fresh;
    this.bound.fill(null);
    this.boundIndirectSvm = null;
  }

  private bind(index: number, argument: KernelArgument): void {
    const replacesSvm = this.bound[index]?.kind === 'svm' && argument.kind !== 'svm';
    if (replacesSvm && this.program.context.quirks.remembersSvmArguments) this.replaceHandle();
    const status = this.set(index, argument);
    this.bound[index] = status === SUCCESS ? argument : null;
    if (status !== SUCCESS) throw this.refusal(index, argument, status);
  }

  private set(index: number, argument: KernelArgument): number {
    switch (argument.kind) {
      case 'value':
        return argument instanceof ScalarValue
          ? this.setScalar(index, argument)
          : this.setValue(index, argument.bytes);
      case 'memory':
        return this.setHandle(index, argument.memory ? handleOf(argument.memory) : NULL);
      case 'local':
        return this.api.clSetKernelArg(this.handle, index, argument.size, NULL);
      case 'sampler':
        return this.setHandle(index, (argument.sampler as NativeSampler).handle);
      case 'queue':
        return this.setHandle(index, (argument.queue as BackendQueue & DriverObject).handle);
      case 'svm':
        return this.api.clSetKernelArgSVMPointer(this.handle, index, svmAddress(argument.pointer));
    }
  }

  private setScalar(index: number, { size, low, high }: ScalarValue): number {
    value.ints[0] = low;
    value.ints[1] = high;
    return this.api.clSetKernelArg(this.handle, index, size, value.address);
  }

  private setValue(index: number, bytes: Uint8Array): number {
    return this.api.clSetKernelArg(this.handle, index, bytes.length, value.holdBytes(bytes));
  }

  private setHandle(index: number, handle: Pointer): number {
    return this.api.clSetKernelArg(this.handle, index, POINTER_SIZE, value.holdPointer(handle));
  }

  /**
   * A driver dereferences any 8 bytes given for a handle. Setting NULL, which is harmless, shows whether it wants one.
   */
  private refuseForgedHandle(index: number, bytes: Uint8Array): void {
    if (bytes.length !== POINTER_SIZE || bytes.every((byte) => byte === 0)) return;
    this.bound[index] = null;
    const takesNull = this.api.clSetKernelArg(this.handle, index, POINTER_SIZE, NULL) === SUCCESS;
    if (!takesNull && this.setHandle(index, NULL) === SUCCESS) return;
    const reason = `Parameter ${index} of kernel ${this.signature.name} takes an object or local memory, not a value.`;
    throw new CLError('CL_INVALID_ARG_VALUE', reason);
  }

  private refusal(index: number, argument: KernelArgument, status: number): CLError {
    const given =
      argument.kind === 'value' ? `a value of ${argument.bytes.length} bytes` : `a ${argument.kind} argument`;
    return new CLError(
      status,
      `The driver refused ${given} for parameter ${index} of kernel ${this.signature.name}.`,
    );
  }

  private bindIndirectSvm(pointers: readonly SvmPointer[]): void {
    if (pointers === this.boundIndirectSvm) return;
    const addresses = words(pointers.map(svmAddress));
    const status = this.api.clSetKernelExecInfo(
      this.handle,
      CL.KERNEL_EXEC_INFO_SVM_PTRS,
      addresses.byteLength,
      addresses,
    );
    check(status, 'clSetKernelExecInfo');
    this.boundIndirectSvm = pointers;
  }

  private readLimits(): KernelLimits {
    const { programHandle, info } = this.program.device;
    const query: Query = (...args) => this.api.clGetKernelWorkGroupInfo(this.handle, programHandle, ...args);
    const [x, y = 1, z = 1] = queryValue(query, CL.KERNEL_GLOBAL_WORK_SIZE, 'size[]');
    const hasGlobalLimit = this.program.isBuiltIn || (info.DEVICE_TYPE & CL.DEVICE_TYPE_CUSTOM) !== 0;
    return {
      maxGroupSize: queryValue(query, CL.KERNEL_WORK_GROUP_SIZE, 'size') || info.DEVICE_MAX_WORK_GROUP_SIZE,
      preferredGroupMultiple: queryValue(query, CL.KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 'size') || 1,
      localMemorySize: queryValue(query, CL.KERNEL_LOCAL_MEM_SIZE, 'ulong'),
      privateMemorySize: queryValue(query, CL.KERNEL_PRIVATE_MEM_SIZE, 'ulong'),
      maxGlobalSize: hasGlobalLimit && x ? [x, y, z] : null,
    };
  }
}

function isHiddenByTypedef({ kind, typeName }: KernelParameter): boolean {
  return (
    (kind === 'image' && !/^image[123]d_/.test(typeName)) || (kind === 'sampler' && typeName !== 'sampler_t')
  );
}
