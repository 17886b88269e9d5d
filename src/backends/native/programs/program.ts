import { CLError } from '../../../common/error';
import type { KernelSignature } from '../../../compiler/signature';
import { CL } from '../../../spec/constants';
import type { BackendProgram } from '../../backend';
import { check, create, type Query, queryValue } from '../driver/calls';
import { NULL, type Pointer } from '../driver/functions';
import { NativeKernel } from './kernel';
import type { ProgramContext, ProgramDevice } from './program-context';
import { addressesOf } from './program-input';
import { readKernelSignatures } from './signatures';
import { kernelNames } from './source-names';

export interface SourceUnit {
  readonly text: string;
  readonly options: string;
  readonly headers: ReadonlyMap<string, string>;
}

export type Origin =
  /** With as much of its source as we have seen. */
  | { readonly kind: 'built'; readonly units: readonly SourceUnit[] }
  | { readonly kind: 'builtIn' }
  | { readonly kind: 'loaded'; readonly bytes: Uint8Array };

const SIZE_PROBE = 'strictcl_size_probe';

export class NativeProgram implements BackendProgram {
  readonly binaryType: number;
  readonly kernels: readonly KernelSignature[];
  /** What the driver calls each kernel. */
  readonly driverNames: ReadonlyMap<string, string>;
  readonly globalVariableSize: number;
  private readonly probedSizes = new Map<string, number | null>();
  private splittable: boolean | undefined;

  constructor(
    readonly context: ProgramContext,
    readonly device: ProgramDevice,
    readonly handle: Pointer,
    readonly origin: Origin,
  ) {
    const query: Query = (...args) =>
      context.api.clGetProgramBuildInfo(handle, device.programHandle, ...args);
    // Some drivers do not know the type of a binary before it is built.
    this.binaryType = queryValue(query, CL.PROGRAM_BINARY_TYPE, 'uint') || CL.PROGRAM_BINARY_TYPE_EXECUTABLE;
    const isRunnable = origin.kind !== 'loaded' && this.binaryType === CL.PROGRAM_BINARY_TYPE_EXECUTABLE;
    const hasGlobals = isRunnable && device.info.DEVICE_MAX_GLOBAL_VARIABLE_SIZE > 0;
    this.globalVariableSize = hasGlobals
      ? queryValue(query, CL.PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, 'size')
      : 0;
    this.driverNames = kernelNames(this, isRunnable ? this.readKernelNames() : []);
    this.kernels = readKernelSignatures(this);
  }

  get isBuiltIn(): boolean {
    return this.origin.kind === 'builtIn';
  }

  get units(): readonly SourceUnit[] {
    return this.origin.kind === 'built' ? this.origin.units : [];
  }

  readonly query: Query = (...args) => this.context.api.clGetProgramInfo(this.handle, ...args);

  binary(): Uint8Array {
    if (this.origin.kind === 'loaded') return this.origin.bytes.slice();
    if (this.origin.kind === 'builtIn') return new Uint8Array();
    const { context } = this;
    // For a binary, PoCL compiles every kernel.
    for (const { name } of this.kernels) {
      const reason = this.whyNotCompilable(name);
      if (reason) throw new CLError('CL_INVALID_OPERATION', `The program has no binary. ${reason}`);
    }
    if (context.quirks.abortsOnBinaryDuringLaunch) context.finishPlatform();
    const binary = this.readBinary();
    if (binary.length > 0) context.thread.trustedBinaries.add(binary);
    return binary;
  }

  private readKernelNames(): string[] {
    const inBinary = this.context.quirks.kernelNamesIn?.(Buffer.from(this.readBinary().buffer));
    if (inBinary) return inBinary;
    // NVIDIA's driver, should its binary be unreadable, crashes when asked for the names of no kernels.
    if (queryValue(this.query, CL.PROGRAM_NUM_KERNELS, 'size') === 0) return [];
    return queryValue(this.query, CL.PROGRAM_KERNEL_NAMES, 'string').split(';').filter(Boolean);
  }

  private readBinary(): Uint8Array {
    // The driver lists every device of the context, and only ours has a binary.
    const binaries = queryValue(this.query, CL.PROGRAM_BINARY_SIZES, 'size[]').map(
      (size) => new Uint8Array(size),
    );
    const binary = binaries.find(({ length }) => length > 0);
    if (!binary) return new Uint8Array();
    const addresses = addressesOf(binaries);
    check(this.query(CL.PROGRAM_BINARIES, addresses.byteLength, addresses, NULL), 'clGetProgramInfo');
    return binary;
  }

  createKernel(signature: KernelSignature): NativeKernel {
    return new NativeKernel(this, this.createKernelHandle(signature.name), signature);
  }

  createKernelHandle(name: string): Pointer {
    const driverName = this.driverNames.get(name)!;
    return create(`clCreateKernel for ${name}`, (status) =>
      this.context.api.clCreateKernel(this.handle, driverName, status),
    );
  }

  /** Null unless the driver would abort on compiling this kernel to machine code. */
  whyNotCompilable(name: string): string | null {
    const { longestKernelName } = this.context.quirks;
    if (Buffer.byteLength(name) <= longestKernelName) return null;
    return `The driver cannot compile a kernel whose name is longer than ${longestKernelName} bytes: ${name}`;
  }

  /**
   * The size of a struct or typedef that our compiler could not read, or null if the driver checks it or cannot say.
   * The driver's compiler is asked through one more build.
   */
  uncheckedSizeOf(typeName: string): number | null {
    if (!this.context.quirks.ignoresArgumentSizes) return null;
    if (!this.probedSizes.has(typeName)) this.probedSizes.set(typeName, this.probeSize(typeName));
    return this.probedSizes.get(typeName) ?? null;
  }

  get mayBeSplit(): boolean {
    this.splittable ??= (require('./splitting') as typeof import('./splitting')).seesOnlyGlobalIds(
      this.units,
    );
    return this.splittable;
  }

  release(): void {
    const { context, handle } = this;
    context.free(0, () => context.api.clReleaseProgram(handle));
  }

  private probeSize(typeName: string): number | null {
    const probe = `__kernel __attribute__((reqd_work_group_size(sizeof(${typeName}), 1, 1))) void ${SIZE_PROBE}(void) {}`;
    const [unit, ...others] = this.units;
    if (!unit || others.length > 0 || unit.headers.size > 0) return null;
    const input = { kind: 'source', text: `${unit.text.replaceAll('\0', '')}\n\n${probe}\n` } as const;
    const { program } = this.context.build(this.device, { step: 'build', options: unit.options, input });
    program?.release();
    return program?.kernels.find(({ name }) => name === SIZE_PROBE)?.requiredGroupSize?.[0] ?? null;
  }
}
