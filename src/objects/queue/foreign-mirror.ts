/** The mirror of CL_MEM_USE_HOST_PTR memory in another process. Its array is a block that is refreshed before each look. */
import type { BackendMemory } from '../../backends/backend';
import { linearFootprint } from '../../backends/formats/footprint';
import { foreign, rangeOf, type StandIn } from './foreign-host';
import { type ForeignPointer, type ForeignRange, rangesOverlap, type SharedBlock } from './foreign-memory';
import { HostMirror, type MirroredImage, type Span } from './host-mirror';

export class ForeignMirror extends HostMirror {
  private readonly block: SharedBlock;

  /** @param data What `pointer` and `memory` both hold. */
  constructor(
    private readonly pointer: ForeignPointer,
    data: Uint8Array,
    memory: BackendMemory,
    image: MirroredImage | null,
  ) {
    const block = foreign.host!.process.share(data.length);
    block.bytes.set(data);
    try {
      super(block.bytes, memory, image);
    } catch (error) {
      block.drop();
      throw error;
    }
    this.block = block;
  }

  override liesIn(range: ForeignRange): boolean {
    return rangesOverlap(rangeOf(this.standInFor({ start: 0, end: this.array.length })), range);
  }

  override sharesBytesWith(other: HostMirror, span: Span): boolean {
    return other.liesIn(rangeOf(this.standInFor(span)));
  }

  override refresh(span: Span): void {
    const standIn = this.standInFor(span);
    foreign.host!.awaitReadsInto(rangeOf(standIn));
    foreign.host!.fetch(standIn);
  }

  /** Writes nothing where the device changed nothing, since the program's memory may be read-only. */
  override merge(span: Span): void {
    const changed = this.changedByDeviceIn(span);
    if (!changed) return;
    const standIn = this.standInFor(changed);
    foreign.host!.fetch(standIn);
    super.merge(changed);
    foreign.host!.store(standIn);
  }

  protected override free(): void {
    super.free();
    this.block.drop();
  }

  private standInFor({ start, end }: Span): StandIn {
    return { pointer: this.pointer, footprint: linearFootprint(start, end - start), block: this.block };
  }
}
