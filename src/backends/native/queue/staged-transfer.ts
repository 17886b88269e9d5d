import { CLError } from '../../../common/error';
import { isTight } from '../../formats/footprint';
import { loans } from '../../loans';
import type { Pointer } from '../driver/functions';
import { koffi } from '../driver/koffi';
import type { HostRegion } from '../memory/host-region';
import type { Staging, StagingPool } from '../memory/staging';
import type { NativeEvent } from './event';
import type { QueueContext } from './queue-context';
import type { Transfer } from './transfers';

/** Packed memory that lasts as long as the driver needs it. */
interface Passage {
  readonly address: Pointer;
  /** Null if it is the host's own memory, on loan. */
  readonly copy: Staging | null;
  giveBack(): void;
}

/**
 * Transfers by way of a copy, which is filled now for a write, and delivered afterwards for a read. Lent memory needs none.
 * @param enqueue Hands the driver the command for the bytes at this address, without blocking.
 */
export function stageTransfer(
  context: QueueContext,
  { region, isRead }: Transfer,
  enqueue: (address: Pointer) => NativeEvent,
): NativeEvent {
  const { followUps } = context.thread;
  followUps.makeRoomFor(region.size);
  const { address, copy, giveBack } = passageFor(context, region);
  let event: NativeEvent;
  try {
    if (!isRead) copy?.pack(region);
    event = enqueue(address);
  } catch (error) {
    giveBack();
    throw error;
  }
  const run = () => {
    if (isRead && !event.failure()) copy?.unpack(region);
    event.target = null;
    giveBack();
  };
  event.fallible = true;
  if (isRead) event.target = region;
  followUps.add({ event, target: isRead ? region.host : null, stagedBytes: region.size, run });
  return event;
}

/** Pinned memory comes before a loan, since NVIDIA's driver blocks on any other. */
function passageFor({ avoidance, thread }: QueueContext, region: HostRegion): Passage {
  const passage =
    (avoidance && byCopy(avoidance.pinned, region)) ?? inPlace(region) ?? byCopy(thread.staging, region);
  if (passage) return passage;
  const reason = `A non-blocking transfer needs a copy of its ${region.size} bytes, and there is no memory for one.`;
  throw new CLError('CL_OUT_OF_HOST_MEMORY', reason);
}

function byCopy(pool: StagingPool, { size }: HostRegion): Passage | null {
  const copy = pool.take(size);
  return copy && { address: copy.address, copy, giveBack: () => pool.giveBack(copy) };
}

function inPlace({ host, rows }: HostRegion): Passage | null {
  const loan = loans.get(host.buffer);
  if (!loan || !isTight(rows)) return null;
  loan.hold();
  return { address: koffi.address(host) + BigInt(rows.offset), copy: null, giveBack: () => loan.drop() };
}
