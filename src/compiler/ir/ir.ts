/**
 * The intermediate form: typed, structured and scalar. The comments here are its one meaning, for every pass and
 * emitter, and `verify.ts` checks what can be checked of them.
 *
 * - A vector is one value per lane. Only loads and stores still have lanes, because width matters to memory.
 * - Expressions are pure and read only locals, so they may be moved, repeated or dropped.
 * - Arrays, structs and variables whose address is taken live in allocations. Offsets count bytes.
 * - There is no `goto`, no fall-through and no recursion.
 */
import type { Location } from '../diagnostics';
import type { KernelSignature } from '../signature';

export type IntegerType = 'i8' | 'u8' | 'i16' | 'u16' | 'i32' | 'u32' | 'i64' | 'u64';
export type FloatType = 'f32' | 'f64';
/**
 * A `ptr` has no address space and takes four bytes: it is the low word of a C pointer, whose high word is 0. Images are
 * pointers to their pixels.
 */
export type ScalarType = 'bool' | IntegerType | FloatType | 'ptr';

/** A mutable scalar of one function, known by identity. Its name is the user's text and need not be unique. */
export interface Local {
  readonly name: string;
  readonly type: ScalarType;
  /** On a parameter: make a copy of the function for each constant passed. Samplers are marked so. */
  readonly specialise?: boolean;
}

/** A variable in memory. As nothing recurses, a private one exists once per work-item. */
export interface Allocation {
  readonly kind: 'allocation';
  readonly name: string;
  readonly space: 'private' | 'local' | 'constant';
  readonly size: number;
  readonly align: number;
  /** Present exactly in the constant space. */
  readonly contents?: ConstantContents;
  /** Local memory that a pass adds. It is not checked, and the kernel's reported size leaves it out. */
  readonly isScratch?: true;
}

export interface ConstantContents {
  readonly bytes: Uint8Array;
  /** The pointers among the bytes: the four at `at` hold the address of `target` plus `offset`. */
  readonly pointers: readonly { readonly at: number; readonly target: Allocation; readonly offset: number }[];
}

/** The memory behind a kernel argument: a buffer, an image, local memory, or a struct's read-only bytes. */
export interface ArgumentRegion {
  readonly kind: 'argument';
  readonly index: number;
}

/** What a pointer can point into, known by identity: take all but allocations from `build.ts`. */
export type Region =
  Allocation | ArgumentRegion | { readonly kind: 'printf' | 'faults' } | { readonly kind: 'null' };

/**
 * Operands have the result's type unless a comment says otherwise. Integer arithmetic wraps at the type's width,
 * unless `Op.noWrap` says that it cannot, and the type says whether it is signed. Float arithmetic is IEEE's, rounded to
 * the nearest even after each operation; only the kernel's `unsafeMath` and `finiteMath` let anything regroup it.
 */
export type Operation =
  // Integers and floats. Integer division by zero gives any value but never traps.
  | 'add'
  | 'sub'
  | 'mul'
  | 'div'
  | 'neg'
  // Any value if an operand is NaN.
  | 'min'
  | 'max'
  // Integers; `and`, `or`, `xor` and `not` also take bools, and do not short-circuit.
  | 'rem'
  | 'and'
  | 'or'
  | 'xor'
  | 'not'
  // The count is a u32, taken modulo the type's width.
  | 'shl'
  | 'shr'
  // u32 only. `clz` and `ctz` of 0 are 32.
  | 'mulHi'
  | 'clz'
  | 'ctz'
  | 'popcount'
  // u32 only: from the bits of a half to those of its float, and back to the nearest even. See `Target.convertsHalves`.
  | 'widenHalf'
  | 'narrowHalf'
  // Floats. `mad` may round once or twice, `fma` as `Target.fusedFma` says; `div` and `sqrt` meet OpenCL's bounds.
  | 'mad'
  | 'fma'
  | 'abs'
  | 'floor'
  | 'ceil'
  | 'trunc'
  | 'rint'
  | 'sqrt'
  | 'rsqrt'
  // Floats, with the device's own accuracy.
  | 'nativeDiv'
  | 'nativeSin'
  | 'nativeCos'
  | 'nativeExp2'
  | 'nativeLog2'
  // Two operands of any one type give a bool. With a NaN, only `ne` is true.
  | 'eq'
  | 'ne'
  | 'lt'
  | 'le'
  // (bool condition, value if true, value if false)
  | 'select'
  // C's conversion between any two types but to bool; pointers convert to and from u32 only. Floats become integers
  // toward zero (any value if out of range), and everything becomes a float to the nearest even.
  | 'convert'
  // Between integers and floats of one size.
  | 'bitcast'
  // A ptr gives a u32: CLK_LOCAL_MEM_FENCE (1) if it points into local memory, CLK_GLOBAL_MEM_FENCE (2) if into a buffer, else 0.
  | 'spaceOf'
  // (i64, u32 limit) gives a u32: the low word if the value is within the limit on either side of 0, else the limit. The
  // limit is a constant, and an index that large lies outside every region, so nothing can rely on which it is.
  | 'index'
  // (ptr, u32 bytes), wrapping, gives a ptr.
  | 'offset';

export type LaunchValue =
  | 'globalId'
  | 'localId'
  | 'groupId'
  | 'globalSize'
  | 'localSize'
  | 'enqueuedLocalSize'
  | 'numGroups'
  | 'globalOffset'
  | 'workDim'
  // See `SubGroup`. No emitter sees it, as `bind-launch` puts it in.
  | 'subGroupSize';

export type Dimension = 0 | 1 | 2;

/** A 1D or 2D array's layers are `slicePitch` apart. Unused extents are 1. Formats are CL_* values. */
export type ImageProperty =
  'channelOrder' | 'channelType' | 'width' | 'height' | 'depth' | 'arraySize' | 'rowPitch' | 'slicePitch';

/** A bigint for 64-bit integers, else a number; a bool is 0 or 1. Always within the type's range. */
export type ConstantValue = number | bigint;

export interface Constant {
  readonly kind: 'constant';
  readonly type: ScalarType;
  readonly value: ConstantValue;
}

export interface Op {
  readonly kind: 'op';
  readonly type: ScalarType;
  readonly op: Operation;
  readonly operands: readonly Expr[];
  /**
   * On a 32-bit `add`, `sub` or `mul`: with the operands and the result read as signed, it does not overflow. Lowering
   * sets it where C leaves an overflow undefined: in sums of ints, and in the bytes by which a pointer moves. A rewrite
   * may only keep it on an operation for which it still holds.
   */
  readonly noWrap?: true;
  /**
   * On a float operation: the operand that is to count as unknown, even if it is a constant. Folding rounds otherwise
   * than a device may, and a tuned variant must give what the plain one does.
   */
  readonly frozen?: number;
}

export type Expr =
  | Constant
  | Op
  | { readonly kind: 'local'; readonly type: ScalarType; readonly local: Local }
  /** A pointer to the start of a region. */
  | { readonly kind: 'region'; readonly type: 'ptr'; readonly region: Region }
  /** The scalar `offset` bytes into a by-value kernel argument. A sampler is a u32 of CLK_* bits. */
  | { readonly kind: 'argument'; readonly type: ScalarType; readonly index: number; readonly offset: number }
  | {
      readonly kind: 'launch';
      readonly type: 'u32';
      readonly value: LaunchValue;
      readonly dimension: Dimension;
    }
  | { readonly kind: 'image'; readonly type: 'u32'; readonly property: ImageProperty; readonly image: Expr }
  /** The flat address of a buffer argument, or an argument's size in bytes. Only made once pointers are resolved. */
  | { readonly kind: 'address' | 'size'; readonly type: 'u32'; readonly index: number };

interface MemoryOperation {
  readonly pointer: Expr;
  /** What the source promises of the address: a `float4` has 16, `vload4` on floats 4, a packed field 1. */
  readonly align: number;
  /** Null inside the library, where a fault belongs to the user's call that led there. */
  readonly location: Location | null;
}

/** Reads consecutive scalars of one type, never bools, into `targets`. */
export interface Load extends MemoryOperation {
  readonly kind: 'load';
  readonly targets: readonly Local[];
  readonly volatile: boolean;
  /** The whole group loads the first word of a local variable, between two barriers. See `uniform-barriers.ts`. */
  readonly isUniform?: true;
}

export interface Store extends MemoryOperation {
  readonly kind: 'store';
  readonly values: readonly Expr[];
  readonly volatile: boolean;
}

/** Copies `size` bytes from `source`, which is the same place as `pointer` or apart from it. */
export interface Copy extends MemoryOperation {
  readonly kind: 'copy';
  readonly source: Expr;
  readonly size: number;
}

/** Sets `size` bytes to zero. */
export interface Clear extends MemoryOperation {
  readonly kind: 'clear';
  readonly size: number;
}

export type AtomicOperation =
  'add' | 'sub' | 'min' | 'max' | 'and' | 'or' | 'xor' | 'exchange' | 'compareExchange';

/** A relaxed read-modify-write of a word or a long. `target` gets the old value. */
export interface Atomic extends MemoryOperation {
  readonly kind: 'atomic';
  readonly op: AtomicOperation;
  readonly target: Local;
  /** One value; for `compareExchange`, which never fails spuriously, the expected one and the new one. */
  readonly operands: readonly Expr[];
  /** An `exchange` whose result nobody reads, so the memory need not have held a value. */
  readonly isStore?: boolean;
}

export type MemoryStatement = Load | Store | Copy | Clear | Atomic;

export type AccessKind = 'read' | 'volatileRead' | 'copyFrom' | 'write' | 'copyTo' | 'atomic' | 'atomicStore';

/** Ends the launch with a report, unless the region allows this access. It touches nothing itself. */
export interface Check extends MemoryOperation {
  readonly kind: 'check';
  readonly access: AccessKind;
  readonly size: number;
  /** Whether the offset is known to be a multiple of `align`. */
  readonly isAligned: boolean;
}

export interface Assign {
  readonly kind: 'assign';
  readonly target: Local;
  readonly value: Expr;
}

export interface Call {
  readonly kind: 'call';
  readonly callee: IrFunction;
  readonly operands: readonly Expr[];
  /** One per result of the callee, assigned after all operands were read. */
  readonly targets: readonly Local[];
  readonly location: Location | null;
}

/** Reads and writes of images, and what a whole group does together, such as an async copy. */
export type BuiltInFamily = 'image' | 'collective';

/** A call of a built-in function that a device may have an instruction for. It stays whole until a target is known. */
export interface BuiltIn extends Omit<Call, 'kind'> {
  readonly kind: 'builtIn';
  readonly family: BuiltInFamily;
  /** OpenCL C's name, such as `read_imagef`. */
  readonly name: string;
  /** Tells the overloads apart, such as `read_only image2d_t` and `int2`. */
  readonly parameterTypes: readonly string[];
  /** Whether it writes through its first operand. It may read through any that is a pointer. */
  readonly writes: boolean;
  /** The size of what its first operand points to, or 0. */
  readonly elementSize: number;
  /** The library's code for it, over plain memory and barriers. */
  readonly callee: IrFunction;
}

export interface ImageAccess {
  readonly kind: 'imageAccess';
  readonly name: string;
  readonly hasIntegerCoordinates: boolean;
}

/** What a notice is about. A `name` is that of the built-in function. */
export type NoticeSubject =
  // (image) The function does not fit the image's format, which ends the launch.
  | { readonly kind: 'imageFormat'; readonly name: string }
  // (image, u32 sampler or 0, a coordinate for each axis and then any layer)
  | ImageAccess
  // (destination, source, count, stride, u32 event) gives the copy's event. Its accesses follow, up to `copyEnd`.
  | { readonly kind: 'copyStart'; readonly name: string; readonly elementSize: number }
  | { readonly kind: 'copyEnd' }
  // (i32 count) A `waitEvent` follows for each event, with that as its operand, and then the wait's barrier.
  | { readonly kind: 'wait' }
  | { readonly kind: 'waitEvent' };

/** Tells a back end that reports faults what a work-item is about to do. It touches no memory, and may end the launch. */
export interface Notice {
  readonly kind: 'notice';
  readonly subject: NoticeSubject;
  readonly operands: readonly Expr[];
  /** One u32 if the subject gives a value. */
  readonly targets: readonly Local[];
  readonly location: Location | null;
}

export type SubGroupOperation =
  // (bool) gives a u32, with the bit of each active lane whose operand is true.
  | 'ballot'
  // (u32 value, u32 lane) gives the value of that lane, modulo the size. Any value if that lane is not active.
  | 'shuffle'
  // () All the sub-group's work-items must be active. It only matters to a target that reports faults.
  | 'expectAll'
  // (u32 flags) The same, and a barrier among them with those flags.
  | 'barrier';

/**
 * What the active work-items of a sub-group do together. A sub-group is `subGroupSize` work-items, a power of two up to
 * 32, with consecutive linear local ids; a group's last one may have fewer. A work-item's lane is its place there.
 *
 * Active are those that came by the same path: through the same calls and branches, and in the same round of each loop.
 * Paths that part in a statement join again at its end. A pass must not change who is active with whom.
 */
export interface SubGroup {
  readonly kind: 'subGroup';
  readonly op: SubGroupOperation;
  readonly operands: readonly Expr[];
  /** One if the operation gives a value. */
  readonly targets: readonly Local[];
  readonly location: Location | null;
}

export interface Barrier {
  readonly kind: 'barrier';
  /** A u32 of CLK_LOCAL_MEM_FENCE (1), CLK_GLOBAL_MEM_FENCE (2) and CLK_IMAGE_MEM_FENCE (4). */
  readonly flags: Expr;
  readonly location: Location | null;
  /**
   * The whole group waits as usual, but only on behalf of its sub-groups, and the flags may have IDLE (8) for a work-item
   * that only keeps step. A target that reports faults requires each sub-group to agree on that, and counts as ordered
   * only the accesses within a sub-group that is not idle.
   */
  readonly forSubGroups?: true;
}

/**
 * Runs `body`, then `continuing`, until a `break` or until `exitIf` holds after `continuing`. `continue` goes to
 * `continuing`, which holds no jump out of itself. A `for` loop's body starts with `if (!condition) break`.
 */
export interface Loop {
  readonly kind: 'loop';
  readonly body: Block;
  readonly continuing: Block;
  readonly exitIf: Expr | null;
  /** From `#pragma unroll` or `opencl_unroll_hint`: a count, where Infinity means fully and 1 means never. */
  readonly unroll?: number;
  /** For the reader of generated code, on a loop that is not the source's. Never the user's text. */
  readonly remark?: string;
  /** Of a loop in the user's source. */
  readonly location?: Location | null;
}

/** The selector is an i32 or u32. A `break` leaves the innermost loop or switch. */
export interface Switch {
  readonly kind: 'switch';
  readonly selector: Expr;
  readonly cases: readonly { readonly values: readonly number[]; readonly body: Block }[];
  readonly otherwise: Block;
  /** Of a switch in the user's source. */
  readonly location?: Location | null;
}

export type Statement =
  | MemoryStatement
  | Check
  | Call
  | BuiltIn
  | Notice
  | SubGroup
  | Barrier
  | Loop
  | Switch
  | Assign
  | { readonly kind: 'if'; readonly condition: Expr; readonly accept: Block; readonly reject: Block }
  | { readonly kind: 'break' | 'continue' }
  | { readonly kind: 'return'; readonly values: readonly Expr[] }
  /** A private variable's lifetime starts: from here it holds nothing until it is written. */
  | { readonly kind: 'declare'; readonly allocation: Allocation }
  /** The work-item's accesses before it take effect before those after it. `flags` is as for a barrier. */
  | { readonly kind: 'fence'; readonly flags: Expr };

export type Block = readonly Statement[];

/** Locals need no declaring, and parameters may be assigned. Running off the end returns any values. */
export interface IrFunction {
  readonly name: string;
  readonly parameters: readonly Local[];
  readonly results: readonly ScalarType[];
  readonly body: Block;
}

/** One call of `printf`, whose number the kernel writes before the values. */
export interface PrintfSite {
  /** Null if the first operand is the format. */
  readonly format: string | null;
  /** An operand that `isText` is the length of a string, whose bytes end the record. */
  readonly operands: readonly { readonly type: ScalarType; readonly lanes: number; readonly isText?: true }[];
}

export interface IrKernel {
  readonly signature: KernelSignature;
  /** Takes and returns nothing: it reads the arguments and calls the kernel's function. */
  readonly entry: IrFunction;
  /** Whether the build options allow reassociation, and ignoring NaN and infinity. */
  readonly unsafeMath: boolean;
  readonly finiteMath: boolean;
  /**
   * All the program's constants, if its kernels can leave pointers to them in buffers for each other; else none. Every
   * kernel must then give them the same addresses.
   */
  readonly sharedConstants: readonly Allocation[];
  /** False under `-cl-opt-disable`. */
  readonly optimise: boolean;
  /** Whether the result of each pass is verified. */
  readonly verify: boolean;
  /** One of the library's private functions, for a pass that lowers an operation to a call. */
  readonly helper: (name: string) => IrFunction;
}

export interface IrModule {
  readonly kernels: readonly IrKernel[];
  readonly printfSites: readonly PrintfSite[];
  /** The string literals that `%s` may print, by the number that the kernel writes for them. */
  readonly printfStrings: readonly string[];
  /** If the program uses variables in the global address space: the buffer that is each kernel's last argument. */
  readonly globals: {
    readonly bytes: Uint8Array;
    /** Must run once, as one work-item, before any other kernel. */
    readonly initialiser: IrKernel | null;
  } | null;
}
