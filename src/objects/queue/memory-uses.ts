import type { BackendMemory } from '../../backends/backend';
import type { Command, RectSide } from '../../backends/command';
import { endOf, rectFootprint } from '../../backends/formats/footprint';
import type { Size3 } from '../../common/size3';

/** A command's use of a memory object, within `start` and `end`. For an image or a kernel, that is all of it. */
export interface MemoryUse {
  readonly memory: BackendMemory;
  readonly start: number;
  readonly end: number;
  /** For a kernel, the object's flags decide. */
  readonly by: 'reader' | 'writer' | 'kernel';
}

type User = MemoryUse['by'];

export function memoryUsesOf(command: Command): MemoryUse[] {
  switch (command.kind) {
    case 'replay':
      return command.commands.flatMap(memoryUsesOf);
    case 'launch':
      return command.arguments.flatMap((argument) =>
        argument.kind === 'memory' && argument.memory ? whole(argument.memory, 'kernel') : [],
      );
    case 'readBuffer':
    case 'writeBuffer':
      return [run(command.buffer, command.offset, command.host.length, userOf(command))];
    case 'readRect':
    case 'writeRect':
      return [box(command.buffer, command.bufferSide, command.region, userOf(command))];
    case 'readImage':
    case 'writeImage':
      return [whole(command.image, userOf(command))];
    case 'copyBuffer': {
      const { src, srcOffset, dst, dstOffset, size } = command;
      return [run(src, srcOffset, size, 'reader'), run(dst, dstOffset, size, 'writer')];
    }
    case 'copyRect': {
      const { src, srcSide, dst, dstSide, region } = command;
      return [box(src, srcSide, region, 'reader'), box(dst, dstSide, region, 'writer')];
    }
    case 'copyImage':
      return [whole(command.src, 'reader'), whole(command.dst, 'writer')];
    case 'copyImageToBuffer':
      return [whole(command.image, 'reader'), whole(command.buffer, 'writer')];
    case 'copyBufferToImage':
      return [whole(command.buffer, 'reader'), whole(command.image, 'writer')];
    case 'fillBuffer':
      return [run(command.buffer, command.offset, command.size, 'writer')];
    case 'fillImage':
      return [whole(command.image, 'writer')];
    default:
      command.kind satisfies `${string}Svm` | 'migrate' | 'marker' | 'barrier';
      return [];
  }
}

function userOf({ kind }: Command): User {
  return kind.startsWith('read') ? 'reader' : 'writer';
}

function whole(memory: BackendMemory, by: User): MemoryUse {
  return { memory, start: 0, end: Infinity, by };
}

function run(memory: BackendMemory, start: number, size: number, by: User): MemoryUse {
  return { memory, start, end: start + size, by };
}

function box(memory: BackendMemory, side: RectSide, region: Size3, by: User): MemoryUse {
  const footprint = rectFootprint(side, region);
  return { memory, start: footprint.offset, end: endOf(footprint), by };
}
