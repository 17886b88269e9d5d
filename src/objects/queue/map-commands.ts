/** Maps and unmaps, which no back end knows. When their turn comes, they become reads and writes. */
import type { BackendEvent } from '../../backends/backend';
import type { BufferTransfer, Command, ImageTransfer } from '../../backends/command';
import { CLError } from '../../common/error';
import type { Completion } from './completion';
import { type CommandSink, emptyCommand } from './work';

/** The mapped part of a memory object: a transfer without its direction and its host memory. */
export type MapSource = Omit<BufferTransfer, 'kind' | 'host'> | Omit<ImageTransfer, 'kind' | 'host'>;

/** The host memory of a mapping. */
export interface MapTarget {
  /** What the user gets, as the whole of its ArrayBuffer. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** The region in a CL_MEM_USE_HOST_PTR array, if that is other memory than `bytes`. */
  readonly hostRegion: Uint8Array | null;
  /** What both held after the map. Comparing with it tells which of them the user has written to. */
  readonly baseline: Uint8Array | null;
}

export interface MapCommand extends MapTarget {
  readonly kind: 'map';
  /** Null if the contents are discarded, and need not be read. */
  readonly source: MapSource | null;
}

export interface UnmapCommand extends MapTarget {
  readonly kind: 'unmap';
  /** Null if the mapping was only for reading. */
  readonly source: MapSource | null;
  /** Whether `bytes` is a copy, which is taken from the user. */
  readonly detaches: boolean;
  /** Of the map, unless that was blocking. */
  readonly map: Completion | null;
}

/** Follows the rules of `BackendQueue.submit`. */
export function submitMap(
  queue: CommandSink,
  { source, bytes, hostRegion, baseline }: MapCommand,
  waitFor: readonly BackendEvent[],
  blocking: boolean,
  wantEvent: boolean,
): BackendEvent | null {
  requireAttached(bytes, 'the mapping');
  if (hostRegion) requireAttached(hostRegion, 'the host array of the memory object');
  if (hostRegion && source && !blocking) {
    // No JavaScript runs when a non-blocking read delivers, so each copy takes a read of its own.
    const earlier: BackendEvent[] = [];
    try {
      for (const copy of baseline ? [hostRegion, baseline] : [hostRegion])
        earlier.push(queue.submit(transfer('read', source, copy), waitFor, false, true)!);
      return queue.submit(transfer('read', source, bytes), earlier, false, wantEvent);
    } finally {
      for (const event of earlier) event.release();
    }
  }
  const event = queue.submit(transfer('read', source, hostRegion ?? bytes), waitFor, blocking, wantEvent);
  if (hostRegion) {
    bytes.set(hostRegion);
    baseline?.set(hostRegion);
  }
  return event;
}

/** Follows the rules of `BackendQueue.submit`. */
export function submitUnmap(
  queue: CommandSink,
  command: UnmapCommand,
  waitFor: readonly BackendEvent[],
  blocking: boolean,
  wantEvent: boolean,
): BackendEvent | null {
  const { source, bytes, detaches, map } = command;
  // Writing back a mapping that was never filled would wipe the region.
  if (map && !waitUntilFilled(map)) return queue.submit(emptyCommand, waitFor, blocking, wantEvent);
  if (source) {
    requireAttached(bytes, 'the mapping');
    merge(command);
  }
  const event = queue.submit(transfer('write', source, bytes), waitFor, blocking, wantEvent);
  if (detaches && bytes.length > 0) structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  return event;
}

function transfer(direction: 'read' | 'write', source: MapSource | null, host: Uint8Array): Command {
  if (!source) return emptyCommand;
  return 'image' in source
    ? { kind: `${direction}Image`, ...source, host }
    : { kind: `${direction}Buffer`, ...source, host };
}

/** False if the map failed or is still held. Polling would release its back-end event, which the unmap may wait for. */
export function waitUntilFilled(map: Completion): boolean {
  map.backend?.wait();
  return !map.isHeld && !map.knownFailure();
}

/** Leaves in both the mapping and the user's array what was written to either. The mapping wins a conflict. */
function merge({ bytes, hostRegion, baseline }: MapTarget): void {
  if (!hostRegion?.length || !baseline) return;
  if (Buffer.compare(hostRegion, baseline) !== 0) {
    for (let at = 0; at < hostRegion.length; at++)
      if (bytes[at] === baseline[at]) bytes[at] = hostRegion[at]!;
  }
  hostRegion.set(bytes.subarray(0, hostRegion.length));
}

function requireAttached(view: Uint8Array, subject: string): void {
  if (view.length === 0) throw new CLError('CL_INVALID_VALUE', `${subject} has been detached or shrunk`);
}
