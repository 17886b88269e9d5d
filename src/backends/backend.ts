/**
 * The contract between the front end and a back end.
 *
 * A back end trusts what it is given, and throws a `CLError` only for what a caller cannot foresee. Optional methods
 * are only called on devices whose info promises the feature.
 *
 * The front end keeps four things to itself, so that they behave alike everywhere:
 * - User events. It holds a command back until all that it waits for has been submitted, so whatever a back end is
 *   given finishes by itself, and submission order is always a valid order to run in.
 * - Callbacks.
 * - What a failure means for other commands. A back end reports the status of each event, and nothing more.
 * - Maps and CL_MEM_USE_HOST_PTR, which become reads and writes. JavaScript memory cannot be pinned, so no driver may
 *   keep a pointer to it, and no user may keep a pointer to a driver's.
 *
 * `release` may be called while submitted commands still use the object: they must run as if it lived.
 */
import type { CLError } from '../common/error';
import type { Size3 } from '../common/size3';
import type { KernelSignature } from '../compiler/signature';
import type { DeviceInfo, PlatformInfo } from '../spec/device-queries';
import type { Command, KernelArgument, Launch } from './command';

export type BackendName = 'native' | 'webgpu' | 'cpu' | 'null';

/** Starts a back end. If it cannot start or has no device, the error says why and what to install. */
export type StartBackend = () => readonly BackendPlatform[];

export interface BackendPlatform {
  readonly backend: BackendName;
  readonly info: PlatformInfo;
  readonly devices: readonly BackendDevice[];
  /** The raw answer to a query outside the core, if the driver knows it. */
  vendorInfo?(param: number): Uint8Array | undefined;
  createContext(devices: readonly BackendDevice[]): BackendContext;
  unloadCompiler?(): void;
}

export interface BackendDevice {
  /** Complete even for an old driver: a query newer than the device holds the value for "not supported". */
  readonly info: DeviceInfo;
  /** The most that a range's offset and size may add up to, where that is less than a `size_t` holds. */
  readonly maxGlobalId?: number;
  vendorInfo?(param: number): Uint8Array | undefined;
  /** @param properties As in C, with the closing 0. */
  partition?(properties: readonly number[]): BackendDevice[];
  /** Nanoseconds. */
  timers?(): { device: bigint; host: bigint };
  /** Only for sub-devices. */
  release?(): void;
}

export interface ImageFormat {
  readonly channelOrder: number;
  readonly channelType: number;
}

export interface ImageDescription {
  /** A CL_MEM_OBJECT_IMAGE* value. */
  readonly type: number;
  readonly format: ImageFormat;
  /** Extents that the type does not have are 1. */
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly arraySize: number;
  /** Of the initial data or the parent, else tight. Never 0; layers lie `slicePitch` apart. */
  readonly rowPitch: number;
  readonly slicePitch: number;
  /** The buffer or image whose memory this image shares. */
  readonly parent: BackendMemory | null;
}

export interface SamplerDescription {
  readonly normalizedCoords: boolean;
  /** CL_ADDRESS_* and CL_FILTER_* values. */
  readonly addressingMode: number;
  readonly filterMode: number;
}

export type ProgramInput =
  | { readonly kind: 'source'; readonly text: string }
  | { readonly kind: 'binary'; readonly bytes: Uint8Array }
  | { readonly kind: 'il'; readonly bytes: Uint8Array; readonly constants: ReadonlyMap<number, Uint8Array> }
  | { readonly kind: 'builtIn'; readonly names: readonly string[] };

export type BuildJob =
  | { readonly step: 'build'; readonly options: string; readonly input: ProgramInput }
  | {
      readonly step: 'compile';
      readonly options: string;
      readonly input: ProgramInput;
      /** Source text by include name. */
      readonly headers: ReadonlyMap<string, string>;
    }
  | { readonly step: 'link'; readonly options: string; readonly inputs: readonly BackendProgram[] };

/** Faults in the source give a log and no program. Bad options throw. */
export interface BuildOutcome {
  readonly program: BackendProgram | null;
  readonly log: string;
}

/** Memory `flags` hold only the kernel's access and CL_MEM_ALLOC_HOST_PTR. `data` is copied before the call returns. */
export interface BackendContext {
  /**
   * @param properties CL_QUEUE_PROPERTIES bits.
   * @param hints The properties of extensions that the device lists, by key.
   */
  createQueue(
    device: BackendDevice,
    properties: number,
    deviceQueueSize: number | null,
    hints?: ReadonlyMap<number, number>,
  ): BackendQueue;
  setDefaultDeviceQueue?(device: BackendDevice, queue: BackendQueue): void;
  createBuffer(flags: number, size: number, data: Uint8Array | null): BackendMemory;
  createSubBuffer(parent: BackendMemory, flags: number, offset: number, size: number): BackendMemory;
  /** A buffer over shared virtual memory, as CL_MEM_USE_HOST_PTR with an SVM pointer makes. */
  createSvmBuffer?(flags: number, svm: BackendSvm, offset: number, size: number): BackendMemory;
  imageFormats(flags: number, imageType: number): readonly ImageFormat[];
  createImage(flags: number, description: ImageDescription, data: Uint8Array | null): BackendMemory;
  createPipe?(flags: number, packetSize: number, maxPackets: number): BackendMemory;
  createSampler(description: SamplerDescription): BackendSampler;
  allocateSvm?(flags: number, size: number, alignment: number): BackendSvm;
  /** Opens a binary as it is, without building it. Throws CL_INVALID_BINARY. */
  loadBinary(device: BackendDevice, bytes: Uint8Array): BackendProgram;
  /** Each result is new, and for one device. */
  build(device: BackendDevice, job: BuildJob): BuildOutcome;
  /** The same, keeping the event loop free. */
  buildAsync(device: BackendDevice, job: BuildJob): Promise<BuildOutcome>;
  release(): void;
}

export interface BackendMemory {
  release(): void;
}

export interface BackendSampler {
  release(): void;
}

export interface BackendSvm {
  /** The shared memory, as the whole of its ArrayBuffer. Using it after `release` must not crash. */
  readonly bytes: Uint8Array;
  /** Only on `native`, where kernels see it at the host's address. */
  readonly address?: bigint;
  release(): void;
}

export interface BackendProgram {
  /** A CL_PROGRAM_BINARY_TYPE_* value. */
  readonly binaryType: number;
  /** Empty unless this is a built executable. */
  readonly kernels: readonly KernelSignature[];
  readonly globalVariableSize: number;
  binary(): Uint8Array;
  createKernel(signature: KernelSignature): BackendKernel;
  release(): void;
}

export interface KernelLimits {
  readonly maxGroupSize: number;
  readonly preferredGroupMultiple: number;
  /** Without `local` arguments. */
  readonly localMemorySize: number;
  readonly privateMemorySize: number;
  /** Only for built-in kernels and custom devices. */
  readonly maxGlobalSize: Size3 | null;
}

/** Holds no arguments: each launch brings its own. */
export interface BackendKernel {
  readonly limits: KernelLimits;
  /** Each launch passes it after the user's arguments. */
  readonly implicitArgument?: KernelArgument;
  /** Lets the driver judge an argument whose kind or size the signature leaves open. */
  checkArgument?(index: number, argument: KernelArgument): void;
  /** The raw answer to a query outside the core, if the driver knows it. */
  vendorInfo?(kind: 'workGroup' | 'subGroup', param: number): Uint8Array | undefined;
  /**
   * Whether a launch gives the same results when it is split into several, with offsets and any local sizes.
   * Only a back end that cannot round a range up to full work-groups by itself has this.
   */
  mayBeSplit?(): boolean;
  /** Input and result are lists of `size_t`. */
  subGroupInfo?(param: number, input: readonly number[], resultLength: number): number[];
  release(): void;
}

/**
 * Host memory belongs to the user, who may detach or shrink it at any time between calls.
 * - A write takes its bytes before `submit` returns, after any earlier read into the same bytes has delivered.
 * - A read delivers its bytes before the caller can learn that it, or anything ordered after it, has completed. If the
 *   memory is gone by then, the command fails.
 * - Memory that `loans.ts` lists may be used in place.
 *
 * A wait list only orders a command: it runs even if one of those events has failed.
 */
export interface BackendQueue {
  /**
   * Throws if the command is refused. Returns an event if `wantEvent`, and also if the command has failed or is fallible.
   * @param waitFor Events of this context, on any of its queues.
   */
  submit(
    command: Command,
    waitFor: readonly BackendEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ): BackendEvent | null;
  /**
   * `submit` for a launch that waits for nothing, has no event and cannot fail later. Its arguments may change once
   * this has returned, which spares the front end a copy of them.
   */
  readonly launcher?: { launchAtOnce(launch: Launch): void } | null;
  /** Only for a back end that can find a fault after `submit` has returned, and can still skip what comes after it. */
  readonly deferral?: Deferral;
  /**
   * Null if a command that transfers so many bytes can be submitted without waiting, or if nothing is left to wait for.
   * Otherwise it resolves when it is worth asking again.
   */
  progressTowardsRoom?(bytes: number): Promise<void> | null;
  /** True only if `finish` would return at once. */
  readonly isIdle?: boolean;
  /** Compiles what the command needs, off this thread. */
  warmUp?(command: Command): Promise<void>;
  /** Returns once no read of any queue has yet to deliver into these bytes. */
  awaitReadsInto(host: Uint8Array): void;
  flush(): void;
  finish(): void;
  /** Submitted commands still run, and reads still deliver. */
  release(): void;
}

export interface Deferral {
  /** Returns once all that was submitted to any queue has ended. */
  catchUp(): void;
  /** Holds for the commands of this queue that are submitted from now on. */
  supervise(supervisor: Supervisor | null): void;
}

/** The front end's say in a command that is waiting for its turn. */
export interface Supervisor {
  /** The command has failed, after its `submit` returned. */
  failed(error: CLError): void;
  /** The same, where the program has asked for that. */
  cancelled(error: CLError): void;
  /** Asked after another has failed. If false, it completes without running. */
  mayRun(): boolean;
}

/** Nanoseconds on the device's clock. */
export interface EventTimes {
  readonly queued: bigint;
  readonly submitted: bigint;
  readonly started: bigint;
  readonly ended: bigint;
  readonly completed: bigint;
}

export interface BackendEvent {
  /** Whether the command can fail with no error from `finish`, as a read does whose host memory goes. */
  readonly fallible: boolean;
  /** CL_QUEUED down to CL_COMPLETE, or a negative error code once it has ended. Polling alone must lead to its end. */
  status(): number;
  /** Why the status is or will be negative, as far as is known without asking the device. */
  failure(): CLError | null;
  /** Returns once the command has completed or failed. */
  wait(): void;
  /** The same without blocking; never rejects. Keeps the process and the event alive until then. */
  settled(): Promise<void>;
  /** Only for a completed command on a profiling queue. */
  times(): EventTimes;
  /** Keeps it until a matching `release`. */
  hold(): void;
  release(): void;
}
