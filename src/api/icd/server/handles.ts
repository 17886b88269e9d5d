/** Handles as C sees them: addresses in the client, each of a word that points to the dispatch table. */
import { type Handle, objectOfHandle } from '../../../objects/handle';
import { MutableCommand } from '../../../objects/mutable-command';
import type { ForeignProcess } from '../../../objects/queue/foreign-memory';

const BLOCK_BYTES = 64 << 10;
/** An address is used again only after this many others, so that a released handle is nearly always refused. */
const QUARANTINE = 1 << 16;
/** Until a sweep, a destroyed object keeps what it refers to, such as a program's code. */
const SMALLEST_SWEEP = 64;

export class Handles {
  private readonly byAddress = new Map<number, Handle>();
  private readonly addresses = new Map<Handle, number>();
  private unused: number[] = [];
  private retired: number[] = [];
  private sweepAt = SMALLEST_SWEEP;

  constructor(
    private readonly client: ForeignProcess,
    private readonly dispatchTable: number,
  ) {}

  at(address: number): Handle | undefined {
    return this.byAddress.get(address);
  }

  addressOf(handle: Handle): number {
    let address = this.addresses.get(handle);
    if (address !== undefined) return address;
    if (this.addresses.size >= this.sweepAt) this.sweep();
    if (this.unused.length === 0) this.unused = this.moreAddresses();
    address = this.unused.pop()!;
    this.addresses.set(handle, address);
    this.byAddress.set(address, handle);
    return address;
  }

  private moreAddresses(): number[] {
    if (this.retired.length >= 2 * QUARANTINE)
      return this.retired.splice(0, this.retired.length - QUARANTINE);
    const { address, bytes } = this.client.share(BLOCK_BYTES);
    const words = new BigUint64Array(bytes.buffer, bytes.byteOffset, BLOCK_BYTES / 8);
    words.fill(BigInt(this.dispatchTable));
    return Array.from(words, (_, at) => address + BLOCK_BYTES - 8 * (at + 1));
  }

  /** Runs only when the table has doubled, so that the cost of a handle stays constant. */
  private sweep(): void {
    for (const [handle, address] of this.addresses) {
      const object = objectOfHandle(handle)!;
      if (!(object instanceof MutableCommand ? object.buffer : object).destroyed) continue;
      this.addresses.delete(handle);
      this.byAddress.delete(address);
      this.retired.push(address);
    }
    this.sweepAt = Math.max(SMALLEST_SWEEP, 2 * this.addresses.size);
  }
}
