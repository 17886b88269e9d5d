/** Transfers whose host memory is in another process. When their turn comes, they become transfers of a shared block. */
import type { BackendEvent } from '../../backends/backend';
import type {
  BufferTransfer,
  Command,
  HostTransfer,
  ImageTransfer,
  RectTransfer,
  SvmPointer,
} from '../../backends/command';
import { endOf, type Footprint, linearFootprint } from '../../backends/formats/footprint';
import { loans } from '../../backends/loans';
import { roundUp } from '../../common/size3';
import type { Completion } from './completion';
import { foreign, rangeOf } from './foreign-host';
import { ForeignPointer, type SharedBlock } from './foreign-memory';
import { waitUntilFilled } from './map-commands';
import type { ScheduledQueue } from './participants';
import { type CommandSink, emptyCommand } from './work';

export type DeviceSide =
  Omit<BufferTransfer, 'host'> | Omit<RectTransfer, 'host'> | Omit<ImageTransfer, 'host'>;

/** The other side of an SVM copy. A foreign pointer there is ordinary host memory too. */
type SvmSide =
  | { readonly kind: 'readSvm'; readonly src: SvmPointer | ForeignPointer }
  | { readonly kind: 'writeSvm'; readonly dst: SvmPointer };

export interface ForeignTransfer {
  readonly kind: 'foreignTransfer';
  readonly transfer: DeviceSide | SvmSide;
  readonly pointer: ForeignPointer;
  /** The bytes that it covers, from the pointer on. */
  readonly footprint: Footprint;
  /** The block at the pointer, for a mapping that is shared already. */
  readonly block?: SharedBlock | null;
  /** For an unmap: that of the map, unless it was blocking. */
  readonly map?: Completion | null;
}

const MIN_PIECE_BYTES = 2 << 20;
const MAX_PIECE_BYTES = 8 << 20;

/** Nothing overlaps the copy of the first or last piece, but large ones hide the cost of a command and of copying threads. */
function pieceSizeFor(size: number): number {
  return Math.min(roundUp(Math.ceil(size / 8), MIN_PIECE_BYTES), MAX_PIECE_BYTES);
}

/** Follows the rules of `BackendQueue.submit`. */
export function submitForeign(
  queue: ScheduledQueue,
  sink: CommandSink,
  command: ForeignTransfer,
  waitFor: readonly BackendEvent[],
  blocking: boolean,
  wantEvent: boolean,
): BackendEvent | null {
  const host = foreign.host!;
  const { transfer, pointer, footprint, map } = command;
  if (map && !waitUntilFilled(map)) return sink.submit(emptyCommand, waitFor, blocking, wantEvent);

  const isRead = transfer.kind.startsWith('read');
  const sequence = queue.outOfOrder ? command : queue;
  const range = rangeOf(command);
  host.awaitReadsInto(range, isRead && !blocking ? sequence : null);
  queue.context.mirrors?.finishThoseAt(range);

  const size = endOf(footprint);
  // No one event could give the times of several pieces.
  if (
    blocking &&
    !command.block &&
    size > 2 * MIN_PIECE_BYTES &&
    isLinear(transfer) &&
    !(wantEvent && queue.timed)
  )
    return submitInPieces(sink, transfer, pointer, size, waitFor, wantEvent);

  command.block?.hold();
  const block = command.block ?? host.process.share(size);
  try {
    const standIn = { pointer, footprint, block };
    if (!isRead) host.fetch(standIn);
    loans.set(block.bytes.buffer, block);
    const event = withCommand(transfer, block.bytes.subarray(0, size), (whole) =>
      sink.submit(whole, waitFor, blocking, wantEvent || (isRead && !blocking)),
    );
    if (!isRead || event?.failure()) return event;
    if (blocking) host.store(standIn);
    else host.expect(standIn, event!, sequence);
    return event;
  } finally {
    loans.delete(block.bytes.buffer);
    block.drop();
  }
}

function withCommand<Result>(
  transfer: DeviceSide | SvmSide,
  host: Uint8Array,
  use: (command: Command) => Result,
): Result {
  const size = host.length;
  if (transfer.kind === 'writeSvm') return use({ kind: 'copySvm', src: host, dst: transfer.dst, size });
  if (transfer.kind !== 'readSvm') return use({ ...transfer, host } as HostTransfer);
  const read = (src: SvmPointer | Uint8Array) => use({ kind: 'copySvm', src, dst: host, size });
  return ForeignPointer.is(transfer.src)
    ? foreign.host!.withCopyOf(transfer.src, size, read)
    : read(transfer.src);
}

function isLinear(transfer: DeviceSide | SvmSide): transfer is Omit<BufferTransfer, 'host'> {
  return 'offset' in transfer;
}

/** A blocking transfer, in which the other process copies one piece while the device moves the next. */
function submitInPieces(
  sink: CommandSink,
  transfer: Omit<BufferTransfer, 'host'>,
  { address }: ForeignPointer,
  size: number,
  waitFor: readonly BackendEvent[],
  wantEvent: boolean,
): BackendEvent | null {
  const { process } = foreign.host!;
  const isRead = transfer.kind === 'readBuffer';
  const pieceSize = pieceSizeFor(size);
  const block = process.share(2 * pieceSize);
  const lengthAt = (at: number) => Math.min(pieceSize, size - at);
  const halfAt = (at: number) => at % (2 * pieceSize);
  const startCopy = (at: number): void => {
    const [own, shared] = [address + at, block.address + halfAt(at)];
    process.startCopy(isRead ? own : shared, isRead ? shared : own, linearFootprint(0, lengthAt(at)));
  };
  try {
    if (!isRead) startCopy(0);
    for (let at = 0; ; at += pieceSize) {
      const isLast = at + pieceSize >= size;
      if (!isRead && isLast) process.finishCopy();
      else if (!isRead) startCopy(at + pieceSize);
      const host = block.bytes.subarray(halfAt(at), halfAt(at) + lengthAt(at));
      const piece: Command = { ...transfer, offset: transfer.offset + at, host };
      const event = sink.submit(piece, at === 0 ? waitFor : [], true, wantEvent && isLast);
      if (event?.failure()) return event;
      if (isRead) startCopy(at);
      if (isLast) return event;
      event?.release();
    }
  } finally {
    process.finishCopy();
    block.drop();
  }
}
