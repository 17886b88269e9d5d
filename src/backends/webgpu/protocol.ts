/**
 * What the calling thread (the host) and the GPU worker agree on.
 *
 * The host turns each command into operations that WebGPU can do as they stand, and writes them to a shared ring. The
 * worker runs them in order. Whatever is rare or of no fixed size goes through a message port instead.
 */

import type { Size3 } from '../../common/size3';
import type { MessagePort } from '../../host/workers';
import { SHARED_COPY_BYTES } from './shared-copy';

/** A record is a header, then the operands named here, one word each. */
export const Op = {
  /** The next record is at the start of the ring. */
  Wrap: 0,
  /** serial, flush: everything so far belongs to the commands up to this one. */
  EndCommand: 1,
  /** buffer, size, whether to answer */
  CreateBuffer: 2,
  /** buffer */
  DestroyBuffer: 3,
  /** pipeline, whether to answer: its description is the next message on the port. */
  CreatePipeline: 4,
  /** pipeline */
  DestroyPipeline: 5,
  /** pipeline, groups x, y and z, then buffer, offset and size of each storage binding, then the parameters. */
  Dispatch: 6,
  /** source, source offset, target, target offset, size */
  Copy: 7,
  /** buffer, offset, size */
  Clear: 8,
  /** buffer, offset, size, then the bytes. */
  Write: 9,
  /** buffer, offset, size, and the low and high words of a host address. */
  WriteFromAddress: 10,
  /** buffer, offset, size, sink, and the low and high words of a host address. Needs no alignment. */
  Read: 11,
  /** serial, edge */
  Timestamp: 12,
  /** Destroys the device and ends the worker. */
  Close: 13,
  /** buffer, offset: the bytes are the next message on the port. */
  WriteFromMessage: 14,
  /** pipeline: as `CreatePipeline`, but on a thread of Dawn's, while later records run. */
  CreatePipelineAside: 15,
} as const;

/** @param length In words, with the header. */
export const headerOf = (op: number, length: number) => op | (length << 8);
export const opOf = (header: number) => header & 0xff;
export const lengthOf = (header: number) => header >>> 8;

/** Which end of a command a timestamp marks. */
export const Edge = { Start: 0, End: 1 } as const;

/** Where the bytes of a read go. */
export const Sink = { Mailbox: 0, Address: 1, Message: 2 } as const;

/** Indices of the shared control words, a cache line apart where both threads are busy with them. */
export const Slot = {
  /** Where the host's records end. */
  Head: 0,
  /** Where the records that the worker has taken end. */
  Tail: 16,
  /** The worker adds to this, and notifies, whenever the host may have something to see. */
  Progress: 32,
  /** The low 32 bits of the last completed command's serial. */
  Completed: 33,
  /** How many messages the worker has posted. */
  Messages: 34,
  /** The host adds to this, and notifies, to wake the worker. */
  Doorbell: 48,
  /** Whether the worker sleeps until there are new records. */
  Sleeping: 49,
  /** A `Parking` value. */
  Parking: 50,
  /** The bytes of `WriteFromMessage`s that the worker has yet to take. */
  SentBytes: 51,
} as const;

/** A worker may only be stopped while it is parked or has ended. Inside Dawn, that aborts the process. */
export const Parking = { No: 0, Requested: 1, Parked: 2, Ended: 3 } as const;

export const RING_WORDS = 1 << 20;
/** The most bytes of one `Write`, and of a read into the mailbox. */
export const INLINE_BYTES = 256 << 10;
/** Large transfers are split into `Read`s or `WriteFromAddress`es of this size, so that their stages overlap. */
export const CHUNK_BYTES = 4 << 20;
export const LARGE_TRANSFER_BYTES = 64 << 20;
/** For transfers from that size on. Each chunk costs a submission, during which nothing is copied. */
export const LARGE_CHUNK_BYTES = 16 << 20;
/** The largest alignment that WebGPU may ask of a binding's offset. */
export const BINDING_ALIGNMENT = 256;

export interface SharedState {
  readonly control: Int32Array;
  readonly ring: Uint32Array;
  /** Holds the result of a small blocking read. */
  readonly mailbox: Uint8Array;
  readonly sharedCopy: SharedArrayBuffer;
}

export function createSharedState(): SharedState {
  return {
    control: new Int32Array(new SharedArrayBuffer(256)),
    ring: new Uint32Array(new SharedArrayBuffer(RING_WORDS * 4)),
    mailbox: new Uint8Array(new SharedArrayBuffer(INLINE_BYTES)),
    sharedCopy: new SharedArrayBuffer(SHARED_COPY_BYTES),
  };
}

export interface AdapterChoice {
  /** A part of the wanted adapter's name; empty for the best one. */
  readonly name: string;
  readonly hardwareOnly: boolean;
}

export interface WorkerSetup {
  readonly shared: SharedState;
  readonly port: MessagePort;
  readonly choice: AdapterChoice;
  /** The memory of the worker's `Shield`, if it has one. */
  readonly shield: SharedArrayBuffer | null;
}

export interface AdapterFacts {
  readonly name: string;
  readonly vendor: string;
  readonly driver: string;
  readonly software: boolean;
  readonly fusedFma: boolean;
  /** As in `WgslVariant`. */
  readonly dropsStrayWrites: boolean;
  /** As in `WgslVariant`. */
  readonly storesLanes: boolean;
  /** Whether its conversions between floats and halves are IEEE 754's. */
  readonly exactHalves: boolean;
  readonly subgroups: boolean;
  readonly subgroupSize: number;
  /** As in `WgslVariant`. */
  readonly subGroupLanes: number;
  /** At most twice `maxBindingSize`. */
  readonly maxBufferSize: number;
  readonly maxBindingSize: number;
  readonly maxStorageBindings: number;
  readonly immediateBytes: number;
  readonly maxGroupSize: number;
  readonly maxGroupExtent: Size3;
  readonly maxGroupsPerDimension: number;
  readonly localMemorySize: number;
}

export interface PipelineDescription {
  readonly code: string;
  /** In the order of a `Dispatch` record. */
  readonly storage: readonly { readonly binding: number; readonly writable: boolean }[];
  /** With a null binding they are immediate data. */
  readonly parameters: { readonly binding: number | null; readonly size: number };
  readonly constants: {
    readonly binding: number;
    readonly uniform: boolean;
    readonly bytes: Uint8Array;
  } | null;
}

export interface TimeMark {
  readonly serial: number;
  readonly edge: number;
}

export type WorkerMessage =
  | { readonly kind: 'started'; readonly adapter: AdapterFacts }
  /** To the oldest creation that asked for one. A refusal does no harm. */
  | { readonly kind: 'answer'; readonly refusal: string | null }
  /** To a `CreatePipelineAside`. */
  | { readonly kind: 'compiled'; readonly pipeline: number; readonly succeeded: boolean }
  /** The bytes of the oldest `Read` into `Sink.Message`. */
  | { readonly kind: 'data'; readonly bytes: Uint8Array }
  /** Nanoseconds on the host's clock, `nanoseconds()`. */
  | { readonly kind: 'times'; readonly marks: readonly TimeMark[]; readonly times: readonly bigint[] }
  /** Nothing more will complete, and the worker has stopped using host addresses. */
  | { readonly kind: 'lost'; readonly reason: string };
