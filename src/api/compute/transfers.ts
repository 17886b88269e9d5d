/** The steps of copies, fills, reads and writes. */
import type { Size3 } from '../../common/size3';
import { builtinLayouts } from '../../frontend/kernel-arguments/pack';
import type { MemoryHandle } from '../../objects/handle';
import type { ImageObject } from '../../objects/image';
import { CL } from '../../spec/constants';
import { channelTypes } from '../../spec/image-formats';
import { cl } from './core';
import { scalarOf, type TypedArray } from './elements';
import { refusal } from './errors';
import type { Region } from './memory';
import type { ContextState, Run, Step, Temporary } from './step';
import { isStruct, layoutDifference, packNamed } from './structs';

const corner: Size3 = [0, 0, 0];
const unitOf = (region: Region) => region.memory.type.BYTES_PER_ELEMENT;
const offsetOf = (region: Region) => region.origin[0] * unitOf(region);
const byteLengthOf = (region: Region) => region.length * unitOf(region);
const inBytes = (region: Region, [x, y, z]: Size3): Size3 => [x * unitOf(region), y, z];
/** A range on the other side of a rectangle holds its rows with no gap, which a pitch of 0 says. */
const rowPitchOf = (region: Region) => (region.rowLength ?? 0) * unitOf(region);

type Name =
  | 'CopyBuffer'
  | 'CopyBufferRect'
  | 'CopyImage'
  | 'CopyImageToBuffer'
  | 'CopyBufferToImage'
  | 'FillBuffer'
  | 'FillImage';
type Operands<N extends Name> =
  Required<Parameters<(typeof cl)[`enqueue${N}`]>> extends [unknown, ...infer Middle, unknown, unknown]
    ? Middle
    : never;

/** A command is enqueued and recorded with the same operands. */
function command<N extends Name>(name: N, ...operands: Operands<N>): Step {
  return {
    run(run) {
      const args = [run.queue.handle, ...(operands as unknown[]), run.waitList, true];
      run.follow(Reflect.apply(cl[`enqueue${name}`], null, args));
    },
    record(commandBuffer) {
      Reflect.apply(cl[`command${name}KHR`], null, [commandBuffer, null, null, ...(operands as unknown[])]);
    },
  };
}

export function copyStep(from: Region, to: Region): Step {
  requireAlike(from, to);
  const [src, dst] = [from.memory.handle, to.memory.handle];
  switch (`${from.shape} ${to.shape}` as const) {
    case 'range range':
      return command('CopyBuffer', src, dst, offsetOf(from), offsetOf(to), byteLengthOf(from));
    case 'image image':
      return command('CopyImage', src, dst, from.origin, to.origin, from.size);
    case 'image range':
      return command('CopyImageToBuffer', src, dst, from.origin, from.size, offsetOf(to));
    case 'range image':
      return command('CopyBufferToImage', src, dst, offsetOf(from), to.origin, to.size);
    case 'image rect':
    case 'rect image':
      throw refusal('an image is copied to or from a range of a buffer, not a rectangle');
    default: {
      const origins = [inBytes(from, from.origin), inBytes(to, to.origin)] as const;
      const size = inBytes(from, (from.shape === 'rect' ? from : to).size);
      return command('CopyBufferRect', src, dst, ...origins, size, rowPitchOf(from), 0, rowPitchOf(to), 0);
    }
  }
}

function requireAlike(from: Region, to: Region): void {
  const [source, target] = [from.memory.type, to.memory.type];
  const areStructs = isStruct(source) && isStruct(target);
  if (
    areStructs
      ? layoutDifference(source.layout, target.layout, source.name)
      : scalarOf(source) !== scalarOf(target)
  ) {
    throw refusal(`a copy converts nothing, but source is of ${source.name} and target of ${target.name}`);
  }
  if (from.shape === to.shape && from.shape !== 'range' && `${from.size}` !== `${to.size}`) {
    throw refusal(`source has the size [${from.size}], but target has [${to.size}]`);
  }
  if (from.length !== to.length)
    throw refusal(`source has ${from.length} elements, but target has ${to.length}`);
}

export function fillSteps(
  contextState: ContextState,
  target: Region,
  value: unknown,
  temporary: Temporary,
): Step[] {
  const { handle, object, type } = target.memory;
  if (target.shape === 'image') {
    const color = packed(colorTypeOf(object as ImageObject), value);
    return [command('FillImage', handle, color, target.origin, target.size)];
  }
  const size = byteLengthOf(target);
  const [origin, region] = [inBytes(target, target.origin), inBytes(target, target.size)];
  const copyFrom = (rows: MemoryHandle) =>
    command('CopyBufferRect', rows, handle, corner, origin, region, 0, 0, rowPitchOf(target), 0);
  if (isStruct(type)) {
    // OpenCL fills only with patterns whose size is a power of two.
    const bytes = Buffer.alloc(size, packNamed(type.layout, value, `a fill with ${type.name}`));
    if (size === 0) return [];
    const rows = temporary(cl.createBuffer(contextState.context.handle, CL.MEM_COPY_HOST_PTR, size, bytes));
    return [
      target.shape === 'rect'
        ? copyFrom(rows)
        : command('CopyBuffer', rows, handle, 0, offsetOf(target), size),
    ];
  }
  const pattern = packed(scalarOf(type), value);
  if (target.shape === 'range') return [command('FillBuffer', handle, pattern, offsetOf(target), size)];
  // OpenCL fills no rectangles, and a fill for each row would take as many commands.
  const rows = temporary(cl.createBuffer(contextState.context.handle, 0, size));
  return [command('FillBuffer', rows, pattern, 0, size), copyFrom(rows)];
}

function colorTypeOf({ layout }: ImageObject): string {
  const kind = channelTypes.get(layout.format.channelType)?.kind;
  return kind === 'signed' ? 'int4' : kind === 'unsigned' ? 'uint4' : 'float4';
}

function packed(typeName: string, value: unknown): Uint8Array {
  return packNamed(builtinLayouts.get(typeName)!, value, `a fill with ${typeName}`);
}

/** A write copies its bytes when it reaches the back end: at once, unless it waits for a user event. */
export function transfer(run: Run, direction: 'Read' | 'Write', region: Region, array: TypedArray): void {
  const { origin, size, shape } = region;
  const head = [run.queue.handle, region.memory.object.handle, false] as const;
  const tail = [array, run.waitList, true] as const;
  if (shape === 'image') {
    run.follow(cl[`enqueue${direction}Image`](...head, origin, size, 0, 0, ...tail));
  } else if (shape === 'range') {
    run.follow(cl[`enqueue${direction}Buffer`](...head, offsetOf(region), byteLengthOf(region), ...tail));
  } else {
    const rect = [
      inBytes(region, origin),
      corner,
      inBytes(region, size),
      rowPitchOf(region),
      0,
      0,
      0,
    ] as const;
    run.follow(cl[`enqueue${direction}BufferRect`](...head, ...rect, ...tail));
  }
}

/** Where memory is needed next. With `discard`, the device is about to overwrite it, so its contents need not move. */
export type Advice = 'device' | 'host' | 'discard';

export const advice: Record<Advice, number> = {
  device: 0,
  host: CL.MIGRATE_MEM_OBJECT_HOST,
  discard: CL.MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
};

export function migrateStep(region: Region, flags: number): Step {
  const { handle, object } = region.memory;
  return {
    keeps: [object],
    run: (run) =>
      run.follow(cl.enqueueMigrateMemObjects(run.queue.handle, [handle], flags, run.waitList, true)),
  };
}
