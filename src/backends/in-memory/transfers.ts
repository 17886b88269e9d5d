/** Runs every command but a launch or a replay. */
import { CLError } from '../../common/error';
import type { Size3 } from '../../common/size3';
import type { BackendMemory } from '../backend';
import type { Command, Launch, RectSide, Replay, SvmPointer } from '../command';
import { asRectCommand, type RectFill } from '../translating/images';
import type { InMemorySvm, StoredMemory } from './memory';
import { Storage } from './storage';

interface Place {
  readonly storage: Storage;
  readonly offset: number;
}

export function runTransfer(command: Exclude<Command, Launch | Replay> | RectFill): void {
  switch (command.kind) {
    case 'readBuffer':
      copy(inHost(command.host), inMemory(command.buffer, command.offset), command.host.length);
      break;
    case 'writeBuffer':
      copy(inMemory(command.buffer, command.offset), inHost(command.host), command.host.length);
      break;
    case 'copyBuffer':
      copy(inMemory(command.dst, command.dstOffset), inMemory(command.src, command.srcOffset), command.size);
      break;
    case 'copySvm':
      copy(inSvm(command.dst), inSvm(command.src), command.size);
      break;
    case 'readRect':
      copyRect(
        inHost(command.host),
        command.hostSide,
        inMemory(command.buffer),
        command.bufferSide,
        command.region,
      );
      break;
    case 'writeRect':
      copyRect(
        inMemory(command.buffer),
        command.bufferSide,
        inHost(command.host),
        command.hostSide,
        command.region,
      );
      break;
    case 'copyRect':
      copyRect(
        inMemory(command.dst),
        command.dstSide,
        inMemory(command.src),
        command.srcSide,
        command.region,
      );
      break;
    case 'fillBuffer':
      fill(inMemory(command.buffer, command.offset), command.pattern, command.size);
      break;
    case 'fillSvm':
      fill(inSvm(command.pointer), command.pattern, command.size);
      break;
    case 'fillRect':
      fillRect(command);
      break;
    case 'readImage':
    case 'writeImage':
    case 'copyImage':
    case 'copyImageToBuffer':
    case 'copyBufferToImage':
    case 'fillImage':
      runTransfer(asRectCommand(command, (image) => (image as StoredMemory).image!));
      break;
    default:
      // There is one memory and one order of commands, so these have nothing to do.
      command.kind satisfies 'mapSvm' | 'unmapSvm' | 'migrateSvm' | 'migrate' | 'marker' | 'barrier';
  }
}

/** Gives the error with which a command fails, if it does. */
export function attempt(work: () => void): CLError | null {
  try {
    work();
    return null;
  } catch (error) {
    if (error instanceof CLError) return error;
    // The engine's own limits, of stack depth or array size.
    if (error instanceof RangeError) return new CLError('CL_OUT_OF_RESOURCES', error.message);
    throw error;
  }
}

function inHost(bytes: Uint8Array): Place {
  return { storage: Storage.over(bytes), offset: 0 };
}

function inMemory(memory: BackendMemory, offset = 0): Place {
  const { storage, offset: start } = memory as StoredMemory;
  return { storage, offset: start + offset };
}

function inSvm(pointer: SvmPointer | Uint8Array): Place {
  return 'svm' in pointer ? inMemory((pointer.svm as InMemorySvm).memory, pointer.offset) : inHost(pointer);
}

function copy(to: Place, from: Place, size: number): void {
  to.storage.copyFrom(from.storage, from.offset, to.offset, size);
}

function fill(to: Place, pattern: Uint8Array, size: number): void {
  to.storage.fill(pattern, to.offset, size);
}

function rowOf(place: Place, { origin, rowPitch, slicePitch }: RectSide, y: number, z: number): Place {
  const offset = place.offset + origin[0] + (origin[1] + y) * rowPitch + (origin[2] + z) * slicePitch;
  return { storage: place.storage, offset };
}

/** Rows that follow each other without a gap on every side are visited as one. */
function forEachRow(
  [width, height, depth]: Size3,
  sides: readonly RectSide[],
  visit: (y: number, z: number, size: number) => void,
): void {
  const rows = sides.every((side) => side.rowPitch === width) ? height : 1;
  for (let z = 0; z < depth; z++) for (let y = 0; y < height; y += rows) visit(y, z, width * rows);
}

function copyRect(to: Place, toSide: RectSide, from: Place, fromSide: RectSide, region: Size3): void {
  forEachRow(region, [toSide, fromSide], (y, z, size) =>
    copy(rowOf(to, toSide, y, z), rowOf(from, fromSide, y, z), size),
  );
}

function fillRect({ buffer, side, region, pattern }: RectFill): void {
  forEachRow(region, [side], (y, z, size) => fill(rowOf(inMemory(buffer), side, y, z), pattern, size));
}
