/** What the WGSL emitter and the `webgpu` back end agree on. */
import type { Size3 } from '../../../common/size3';
import type { FaultTables } from '../../fault-log';
import type { Allocation, Dimension, ImageProperty } from '../../ir/ir';
import type { Proof } from '../../proof';
import type { SizeBound } from '../../size-bound';
import type { KernelFacts, Specialisation } from '../../specialisation';

/** Where a buffer or image argument lies. Arguments that share a GPU buffer must share a binding. */
export interface Placement {
  /** Counted from 0, without gaps. */
  readonly binding: number;
  /** Whether the argument may start past the binding's start, by a multiple of 16 bytes. */
  readonly offset: boolean;
  /** Whether the binding may hold other data after the argument's end. True wherever `offset` is. */
  readonly bounded: boolean;
  /** If the buffer is too large for one binding: the bytes in this one. The next has the rest, and `bounded` is true. */
  readonly split?: number;
  /** Whether the binding's size may be no multiple of 16, so that its elements must be words. */
  readonly inWords?: boolean;
}

export const FOLDED_ROW_LENGTH = 2048;

/** The size of a binding must be a multiple of this, unless it is `inWords`. */
export const BINDING_GRANULE = 16;

/** Everything that the WGSL of a kernel depends on. Equal variants can share a pipeline. */
export interface WgslVariant extends Specialisation {
  readonly localSize: Size3;
  /** By argument; null for all but the buffers and images that the kernel accesses. */
  readonly placements: readonly (Placement | null)[];
  /** Whether the dispatch may overshoot the global size. Only for kernels that do not observe their groups. */
  readonly padded: boolean;
  /**
   * Whether the dispatch may be only a part of the range, or the range have an offset. If not, the shader reads
   * neither `firstGroup` nor `globalOffset`, and the enqueued local size is `localSize`.
   */
  readonly partial: boolean;
  /**
   * Whether a range of one dimension, with too many groups for one row of a dispatch, runs as rows of
   * FOLDED_ROW_LENGTH groups. The last row may overshoot. Never together with `partial`.
   */
  readonly folded: boolean;
  /** Whether the adapter runs on the CPU, and may need workarounds that would slow a GPU. */
  readonly software: boolean;
  readonly swiftShader?: boolean;
  /**
   * Whether any WebGPU device must take the shader. Never together with `folded`, sub-groups or immediate data. Such a
   * shader may need more than `localMemorySize`.
   */
  readonly standard?: boolean;
  /** Whether the adapter drops a write outside a binding. WebGPU also lets it land inside. */
  readonly dropsStrayWrites: boolean;
  /** Whether a store to one lane of a vector in local memory leaves the others alone. WebGPU lets it rewrite them. */
  readonly storesLanes?: boolean;
  /** Whether the device has WebGPU's `subgroups` feature. */
  readonly subgroups: boolean;
  /** As in `Capabilities`, for a group of one dimension. */
  readonly subGroupLanes: number;
  /** How many bytes may be passed as immediate data; 0 if the device has none. */
  readonly immediateBytes: number;
  /** The device's bytes of local memory. */
  readonly localMemorySize: number;
  /** Whether an access out of bounds goes into the fault log. */
  readonly checksBounds?: boolean;
  /** The private variables that live in a buffer: see `spills.ts`. */
  readonly spills: readonly Allocation[];
}

/** A value that the back end supplies for each dispatch. All but `argument` are one u32. */
export type ParameterSource =
  | { readonly kind: 'argument'; readonly index: number; readonly size: number }
  /** Always this word. The shader reads it so that the driver cannot fold it into inexact algebra. */
  | { readonly kind: 'constant'; readonly bits: number }
  /** Bytes from the start of the argument's binding to the argument. */
  | { readonly kind: 'bindingOffset'; readonly index: number }
  /** See FIRST_BUFFER_ADDRESS. */
  | { readonly kind: 'address'; readonly index: number }
  /** The bytes of a buffer argument. */
  | { readonly kind: 'size'; readonly index: number }
  | { readonly kind: 'image'; readonly index: number; readonly property: ImageProperty }
  | {
      readonly kind: 'launch';
      /** `firstGroup` is the number, within the whole range, of the dispatch's first work-group. */
      readonly value:
        | 'globalSize'
        | 'enqueuedLocalSize'
        | 'numGroups'
        | 'globalOffset'
        | 'workDim'
        | 'firstGroup';
      readonly dimension: Dimension;
    };

/** All bindings are in group 0. */
export interface WgslKernel {
  /** Its entry point is `main`. Unless it is `standard`, barriers and subgroups need Dawn's `allow_unsafe_apis` toggle. */
  readonly code: string;
  /** The storage buffers of the variant's placements, by binding number. The shader need not use them all. */
  readonly storage: readonly { readonly writable: boolean; readonly elementSize: number }[];
  /** For each argument, how the shader uses the buffer or image behind it. */
  readonly access: KernelFacts['access'];
  readonly parameters: {
    /** A uniform buffer's binding number, or null for immediate data. */
    readonly binding: number | null;
    /** A multiple of 16; if 0, nothing is to be passed. */
    readonly size: number;
    readonly fields: readonly { readonly offset: number; readonly source: ParameterSource }[];
  };
  /** Program-scope constants: a uniform buffer up to 64 KiB, else a read-only storage buffer. */
  readonly constants: {
    readonly binding: number;
    readonly uniform: boolean;
    readonly bytes: Uint8Array;
  } | null;
  /** The binding number of the writable storage buffer that `printf` fills. */
  readonly printf: number | null;
  /** A writable storage buffer, with that many bytes for each work-item of the dispatch. It comes after `printf`. */
  readonly spills: { readonly binding: number; readonly itemSize: number } | null;
  /** A writable storage buffer for the fault log. It comes after `spills`. */
  readonly faults: (FaultTables & { readonly binding: number }) | null;
  /** In bytes, as WebGPU counts it. */
  readonly localMemorySize: number;
  /** The work-items in a group of the dispatch. Only tuning makes that other than the variant's `localSize`. */
  readonly groupSize: Size3;
  readonly sizeBound: SizeBound;
  readonly proof: Proof | null;
}
