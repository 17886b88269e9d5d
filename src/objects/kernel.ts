import type { BackendKernel } from '../backends/backend';
import type { KernelArgument, SvmPointer } from '../backends/command';
import { ScalarValue } from '../backends/scalar-value';
import type { KernelSignature } from '../compiler/signature';
import type { Context } from './context';
import type { Device } from './device';
import type { Resource } from './lifetime';
import { CLObject } from './object';
import type { Program } from './program';

/** What a launch takes from its kernel. The kernel changes a copy once a launch has taken it. */
export interface Bindings {
  /** By parameter; undefined until set. */
  readonly arguments: (KernelArgument | undefined)[];
  /** By parameter: the object behind the argument, or else the kernel. Then the kernel, and its indirect SVM. */
  readonly objects: CLObject[];
  readonly indirectSvm: readonly SvmPointer[];
}

export interface ScalarType {
  readonly name: string;
  readonly size: number;
  /** The values that it takes, as a message says it. */
  readonly wanted: string;
  /** Null if the type cannot hold the value. */
  encode(value: unknown): ScalarValue | null;
}

/** A type that has passed a parameter's checks. Only the value needs checking when a call gives that type again. */
export interface AcceptedType {
  /** As the call gave it. Null stands for the parameter's own. */
  readonly name: string | null;
  /** Null for a memory object. */
  readonly scalar: ScalarType | null;
}

export class Kernel extends CLObject<'kernel'> {
  static readonly kind = { name: 'kernel', label: 'CLKernel', invalid: 'CL_INVALID_KERNEL' } as const;
  readonly context: Context;
  /** For each device on which the program has this kernel. */
  readonly backends: ReadonlyMap<Device, BackendKernel>;
  /** The latest, by parameter. */
  readonly acceptedTypes: (AcceptedType | null)[];
  /** The latest device whose limits the parameter list was found to fit. */
  parametersFit: Device | null = null;
  /** Without any argument. */
  readonly unset: Bindings;
  private current: Bindings;
  private taken = true;

  constructor(
    readonly program: Program,
    readonly signature: KernelSignature,
  ) {
    const backends = createBackendKernels(program, signature.name);
    super(Kernel.kind, attach(program.kernels, backends), [program]);
    this.context = program.context;
    this.backends = backends;
    const { parameters } = signature;
    this.acceptedTypes = parameters.map(() => null);
    this.unset = {
      arguments: parameters.map(() => undefined),
      objects: [...parameters.map(() => this), this],
      indirectSvm: [],
    };
    this.current = this.unset;
  }

  get devices(): readonly Device[] {
    return this.program.devices;
  }

  get bindings(): Bindings {
    return this.current;
  }

  /** The bindings as they are now, which never change again. */
  takeBindings(): Bindings {
    this.taken = true;
    return this.current;
  }

  /** Lets `action` work on other bindings, which it cannot change, and then puts the kernel's own back. */
  withBindings<Result>(bindings: Bindings, action: () => Result): Result {
    const { current, taken } = this;
    this.current = bindings;
    this.taken = true;
    try {
      return action();
    } finally {
      this.current = current;
      this.taken = taken;
    }
  }

  /** As in C, this does not retain the object. */
  setArgument(index: number, argument: KernelArgument, object: CLObject | null): void {
    const previous = this.current.arguments[index];
    const holder = object ?? this;
    if (previous && this.current.objects[index] === holder && sameArgument(previous, argument)) return;
    const bindings = this.bindingsToChange();
    bindings.arguments[index] = argument;
    bindings.objects[index] = holder;
  }

  /** `setArgument` for a parameter that has only had values. */
  setScalar(index: number, scalar: ScalarValue): void {
    const previous = this.current.arguments[index];
    if (previous instanceof ScalarValue && previous.equals(scalar)) return;
    this.bindingsToChange().arguments[index] = scalar;
  }

  setIndirectSvm(pointers: readonly SvmPointer[], allocations: readonly CLObject[]): void {
    const { arguments: values, objects } = this.current;
    this.current = {
      arguments: values.slice(),
      objects: [...objects.slice(0, values.length), this, ...allocations],
      indirectSvm: pointers,
    };
  }

  clone(): Kernel {
    const copy = new Kernel(this.program, this.signature);
    const { arguments: values, objects, indirectSvm } = this.current;
    copy.current = {
      arguments: values.slice(),
      objects: objects.map((object) => (object === this ? copy : object)),
      indirectSvm,
    };
    return copy;
  }

  private bindingsToChange(): Bindings {
    if (this.taken) {
      const { arguments: values, objects, indirectSvm } = this.current;
      this.current = { arguments: values.slice(), objects: objects.slice(), indirectSvm };
      this.taken = false;
    }
    return this.current;
  }

  /** Its own `local` variables and its `local` arguments, in bytes. */
  localMemorySize(backend: BackendKernel): number {
    let size = backend.limits.localMemorySize;
    for (const argument of this.current.arguments) if (argument?.kind === 'local') size += argument.size;
    return size;
  }
}

/** Only for arguments with the same object behind them. */
function sameArgument(a: KernelArgument, b: KernelArgument): boolean {
  if (a instanceof ScalarValue && b instanceof ScalarValue) return a.equals(b);
  if (a.kind === 'memory') return b.kind === 'memory';
  if (a.kind === 'local') return b.kind === 'local' && a.size === b.size;
  if (a.kind !== 'value' || b.kind !== 'value' || a.bytes.length !== b.bytes.length) return false;
  for (let at = 0; at < a.bytes.length; at++) if (a.bytes[at] !== b.bytes[at]) return false;
  return true;
}

function createBackendKernels(program: Program, name: string): Map<Device, BackendKernel> {
  const backends = new Map<Device, BackendKernel>();
  try {
    for (const device of program.devices) {
      const build = program.on(device);
      const signature = build.kernelNamed(name);
      if (signature) backends.set(device, build.executable!.createKernel(signature));
    }
  } catch (error) {
    for (const backend of backends.values()) backend.release();
    throw error;
  }
  return backends;
}

function attach(kernels: { count: number }, backends: ReadonlyMap<Device, BackendKernel>): Resource {
  kernels.count++;
  return {
    release() {
      kernels.count--;
      for (const backend of backends.values()) backend.release();
    },
  };
}
