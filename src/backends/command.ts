/** Commands are immutable plain data, already validated. Offsets, sizes and pitches count bytes. */
import type { NDRange, Size3 } from '../common/size3';
import type { BackendKernel, BackendMemory, BackendQueue, BackendSampler, BackendSvm } from './backend';

/** One side of a rectangle. Its origin's x counts bytes, and no pitch is 0. */
export interface RectSide {
  readonly origin: Size3;
  readonly rowPitch: number;
  readonly slicePitch: number;
}

export interface SvmPointer {
  readonly svm: BackendSvm;
  readonly offset: number;
}

/** An argument never changes, so that a back end can skip unchanged ones by identity. */
export type KernelArgument =
  | { readonly kind: 'value'; readonly bytes: Uint8Array }
  | { readonly kind: 'memory'; readonly memory: BackendMemory | null }
  | { readonly kind: 'local'; readonly size: number }
  | { readonly kind: 'sampler'; readonly sampler: BackendSampler }
  | { readonly kind: 'svm'; readonly pointer: SvmPointer }
  | { readonly kind: 'queue'; readonly queue: BackendQueue };

/** No global size is 0. A null local size leaves the choice to the back end; a required one is already filled in. */
export interface Launch extends NDRange {
  readonly kind: 'launch';
  readonly kernel: BackendKernel;
  readonly arguments: readonly KernelArgument[];
  /** From `clSetKernelExecInfo`. */
  readonly indirectSvm: readonly SvmPointer[];
}

/** `host` covers exactly the bytes to transfer. */
export interface BufferTransfer {
  readonly kind: 'readBuffer' | 'writeBuffer';
  readonly buffer: BackendMemory;
  readonly offset: number;
  readonly host: Uint8Array;
}

export interface RectTransfer {
  readonly kind: 'readRect' | 'writeRect';
  readonly buffer: BackendMemory;
  readonly bufferSide: RectSide;
  readonly host: Uint8Array;
  readonly hostSide: RectSide;
  readonly region: Size3;
}

/** Origins and regions of images count pixels, as in the C API: a 1D array's layers are its second dimension. */
export interface ImageTransfer {
  readonly kind: 'readImage' | 'writeImage';
  readonly image: BackendMemory;
  readonly origin: Size3;
  readonly region: Size3;
  readonly host: Uint8Array;
  /** Never 0. Slices, and the layers of both kinds of array, lie `slicePitch` apart. */
  readonly rowPitch: number;
  readonly slicePitch: number;
}

export type HostTransfer = BufferTransfer | RectTransfer | ImageTransfer;

export interface BufferCopy {
  readonly kind: 'copyBuffer';
  readonly src: BackendMemory;
  readonly srcOffset: number;
  readonly dst: BackendMemory;
  readonly dstOffset: number;
  readonly size: number;
}

export interface RectCopy {
  readonly kind: 'copyRect';
  readonly src: BackendMemory;
  readonly srcSide: RectSide;
  readonly dst: BackendMemory;
  readonly dstSide: RectSide;
  readonly region: Size3;
}

export interface BufferFill {
  readonly kind: 'fillBuffer';
  readonly buffer: BackendMemory;
  readonly pattern: Uint8Array;
  readonly offset: number;
  readonly size: number;
}

export interface ImageCopy {
  readonly kind: 'copyImage';
  readonly src: BackendMemory;
  readonly srcOrigin: Size3;
  readonly dst: BackendMemory;
  readonly dstOrigin: Size3;
  readonly region: Size3;
}

export interface ImageBufferCopy {
  readonly kind: 'copyImageToBuffer' | 'copyBufferToImage';
  readonly image: BackendMemory;
  readonly origin: Size3;
  readonly region: Size3;
  readonly buffer: BackendMemory;
  readonly offset: number;
}

export interface ImageFill {
  readonly kind: 'fillImage';
  readonly image: BackendMemory;
  /** Sixteen bytes: four floats, ints or uints, to suit the format. */
  readonly color: Uint8Array;
  readonly origin: Size3;
  readonly region: Size3;
}

export type SvmCommand =
  | {
      readonly kind: 'copySvm';
      readonly src: SvmPointer | Uint8Array;
      readonly dst: SvmPointer | Uint8Array;
      readonly size: number;
    }
  | {
      readonly kind: 'fillSvm';
      readonly pointer: SvmPointer;
      readonly pattern: Uint8Array;
      readonly size: number;
    }
  | { readonly kind: 'mapSvm'; readonly pointer: SvmPointer; readonly size: number; readonly flags: number }
  | { readonly kind: 'unmapSvm'; readonly pointer: SvmPointer }
  | {
      readonly kind: 'migrateSvm';
      readonly ranges: readonly { readonly pointer: SvmPointer; readonly size: number }[];
      readonly flags: number;
    };

/**
 * The commands of a command buffer, as one command with one event. Each starts when the one before it has ended.
 * None is a barrier, a replay or a transfer other than `copySvm`.
 */
export interface Replay {
  readonly kind: 'replay';
  /** The same for all replays of one buffer, so that a back end may keep what it has prepared for them. */
  readonly source: object;
  /** All lists of one source are equally long. Only an updated command is a new object. */
  readonly commands: readonly Command[];
}

export type Command =
  | Replay
  | Launch
  | HostTransfer
  | BufferCopy
  | RectCopy
  | BufferFill
  | ImageCopy
  | ImageBufferCopy
  | ImageFill
  | SvmCommand
  | { readonly kind: 'migrate'; readonly memories: readonly BackendMemory[]; readonly flags: number }
  /** With nothing to wait for, both wait for all earlier commands of the queue. Later ones wait for a barrier. */
  | { readonly kind: 'marker' | 'barrier' };
