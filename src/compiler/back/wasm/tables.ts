import { CLError } from '../../../common/error';
import { roundUp } from '../../../common/size3';
import type { Divergence } from '../../analysis/divergence';
import type { Liveness } from '../../analysis/liveness';
import type { Location } from '../../diagnostics';
import type { Allocation, IrFunction, IrKernel, Region } from '../../ir/ir';
import { type Address, absolute, type Code, call, memory, op } from './code';
import type { Signature } from './encode';
import {
  type AccessSite,
  Fixed,
  Header,
  INPUT_SIZE,
  type InputSource,
  type NoticeSite,
  type WasmHost,
  type WasmVariant,
} from './interface';

const FOUR_WORDS = ['i32', 'i32', 'i32', 'i32'] as const;

export const IMPORTS: Record<keyof WasmHost, Signature> = {
  fault: { parameters: FOUR_WORDS, results: [] },
  access: { parameters: FOUR_WORDS, results: ['i32'] },
  notice: { parameters: ['i32', 'i32', 'i32', 'f64', 'f64', 'f64', 'f64', 'f64'], results: ['i32'] },
  declare: { parameters: ['i32', 'i32'], results: [] },
  meet: { parameters: ['i32', 'i32'], results: [] },
  fma: { parameters: ['f64', 'f64', 'f64'], results: ['f64'] },
};

export const callHost = (name: keyof WasmHost, ...operands: Code[]): Code =>
  call(Object.keys(IMPORTS).indexOf(name), operands);

/** What a function may need to know of its caller, besides its operands. */
export type ContextName = 'at' | 'item' | 'localId0' | 'localId1' | 'localId2' | 'frame' | 'scratch';

const VECTOR_SIZE = 16;

/** Gives each distinct item a number. */
class Numbering<Item> {
  readonly items: Item[] = [];
  private readonly numbers = new Map<unknown, number>();

  numberOf(item: Item, key: unknown = item): number {
    if (!this.numbers.has(key)) this.numbers.set(key, this.items.push(item) - 1);
    return this.numbers.get(key)!;
  }
}

/** What the functions of one kernel share. Generated code knows all of it by number, never by the user's name. */
export class Tables {
  readonly regions = new Numbering<Region>();
  readonly locations = new Numbering<Location | null>();
  readonly inputs = new Numbering<InputSource>();
  readonly vectors = new Numbering<Uint8Array>();
  readonly sites: AccessSite[] = [];
  readonly notices: NoticeSite[] = [];
  readonly offsets = new Map<Allocation, number>();
  /** The functions that have been written. */
  readonly callees = new Map<
    IrFunction,
    { readonly index: number; readonly needs: readonly ContextName[] }
  >();
  scratchSize: number = Header.end;
  frameSize = 0;

  /** @param divergence Among the lanes. */
  constructor(
    readonly kernel: IrKernel,
    readonly variant: WasmVariant,
    readonly lanes: number,
    readonly liveness: Liveness,
    readonly divergence: Divergence,
  ) {
    this.locations.numberOf(null);
  }

  input(source: InputSource): Address {
    const address = Fixed.inputs + INPUT_SIZE * this.inputs.numberOf(source, Object.values(source).join());
    if (address < Fixed.vectors) return absolute(address);
    throw new CLError('CL_OUT_OF_RESOURCES', 'the kernel needs more than 65,000 values from its launch');
  }

  /** V8 builds a `v128.const` in four instructions at every use, and a load takes one. */
  vector(bytes: Uint8Array): Code {
    if (bytes.every((byte) => byte === 0) || bytes.every((byte) => byte === 255))
      return [op('v128.const'), ...bytes];
    const address = Fixed.vectors + VECTOR_SIZE * this.vectors.numberOf(bytes, bytes.join());
    return address < Fixed.end ? memory('v128.load', absolute(address)) : [op('v128.const'), ...bytes];
  }

  get vectorBytes(): Uint8Array {
    const fitting = this.vectors.items.slice(0, (Fixed.end - Fixed.vectors) / VECTOR_SIZE);
    return Uint8Array.from(fitting.flatMap((bytes) => [...bytes]));
  }

  offsetOf(allocation: Allocation): number {
    if (!this.offsets.has(allocation)) {
      const size = roundUp(allocation.size, VECTOR_SIZE);
      const isLocal = allocation.space === 'local';
      this.offsets.set(allocation, isLocal ? this.scratchSize : this.inFrame(size * this.lanes));
      if (isLocal) this.scratchSize += size;
    }
    return this.offsets.get(allocation)!;
  }

  /** Reserves bytes in each frame, and gives their offset. */
  inFrame(size: number): number {
    const offset = roundUp(this.frameSize, Math.min(size, VECTOR_SIZE) || 1);
    this.frameSize = offset + size;
    return offset;
  }
}
