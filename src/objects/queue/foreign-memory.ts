/**
 * The host memory of a program in another process, which is what the C driver serves. JavaScript cannot reach it, so
 * its bytes pass through blocks that both processes share.
 */
import type { Footprint } from '../../backends/formats/footprint';
import type { Holdable } from './participants';

/** An address in the other process. */
export class ForeignPointer {
  readonly #address: number;

  constructor(address: number) {
    this.#address = address;
  }

  /** Unlike `instanceof`, this runs no trap of a user's Proxy. */
  static is(value: unknown): value is ForeignPointer {
    return typeof value === 'object' && value !== null && #address in value;
  }

  get address(): number {
    return this.#address;
  }

  plus(offset: number): ForeignPointer {
    return new ForeignPointer(this.address + offset);
  }

  toString(): string {
    return `0x${this.address.toString(16)}`;
  }
}

/** A `void *` to host memory, from either kind of program. */
export type HostMemory = Uint8Array | ForeignPointer;

/** It starts with one hold, and is reused after the last is dropped. */
export interface SharedBlock extends Holdable {
  /** Where the other process sees it. */
  readonly address: number;
  readonly bytes: Uint8Array;
}

export interface ForeignProcess {
  /** The block is aligned to its size rounded up to a power of two, or to a page if that is less. */
  share(size: number): SharedBlock;
  /** Has the other process copy between two of its addresses, both with this layout. It ends any earlier copy first. */
  startCopy(to: number, from: number, footprint: Footprint): void;
  finishCopy(): void;
  /** Gives the other process fresh memory at these addresses. False if it uses some of them already. */
  reserve(range: ForeignRange): boolean;
  unreserve(range: ForeignRange): void;
  /** The places from which the running call was made, a line each. Null outside a call. */
  callStack(): string | null;
}

/** Addresses in the other process, from `start` up to `end`. */
export interface ForeignRange {
  readonly start: number;
  readonly end: number;
}

export function rangesOverlap(a: ForeignRange, b: ForeignRange): boolean {
  return a.start < b.end && b.start < a.end;
}
