/** Tells the compiler how large a launch's ids, integer arguments and buffers are, so that it can narrow and prove. */
import type { NDRange, Size3 } from '../../common/size3';
import { normalise, sizeOf } from '../../compiler/ir/scalar';
import type { LaunchNumber, LaunchNumbers } from '../../compiler/proof';
import type { SizeInput, Sizes } from '../../compiler/size-bound';
import { MAX_SUB_GROUP_SIZE } from '../../compiler/sub-group-size';
import { CL } from '../../spec/constants';
import type { ImageDescription } from '../backend';
import type { KernelArgument } from '../command';
import { memoryBehind } from './waiting-commands';

interface MeasuredMemory {
  readonly size: number;
  readonly flags?: number;
  readonly image: Omit<ImageDescription, 'parent'> | null;
}

/** A launch, or just its numbers. */
export interface MeasuredLaunch extends NDRange {
  readonly arguments: readonly (
    | KernelArgument
    | { readonly kind: 'measured'; readonly memory: MeasuredMemory | null }
  )[];
}

function memoryOf(argument: MeasuredLaunch['arguments'][number]): MeasuredMemory | null {
  if (argument.kind === 'svm') return memoryBehind(argument.pointer) as unknown as MeasuredMemory;
  return 'memory' in argument ? (argument.memory as MeasuredMemory | null) : null;
}

/** As plain data, for another thread. */
export function measured({
  dimensions,
  global,
  offset,
  local,
  arguments: given,
}: MeasuredLaunch): MeasuredLaunch {
  const plain = given.map((argument): MeasuredLaunch['arguments'][number] => {
    if (argument.kind === 'local') return argument;
    if (argument.kind === 'value') return { kind: 'value', bytes: new Uint8Array(argument.bytes) };
    const memory = memoryOf(argument);
    const image = memory?.image ? { ...memory.image, parent: null } : null;
    return { kind: 'measured', memory: memory && { size: memory.size, flags: memory.flags, image } };
  });
  return { dimensions, global, offset, local, arguments: plain };
}

/** Ids are computed in 32 bits. */
export const MAX_GLOBAL_ID = 2 ** 32 - 1;

/** How often the assumptions of one kind of launch have proved too narrow for a later one. */
export interface Guesses {
  readonly ofSizes: number;
  readonly ofProofs: number;
}

export const NO_GUESSES: Guesses = { ofSizes: 0, ofProofs: 0 };
/** A kernel is compiled for the sizes of a launch this many times. If a later one is too large again, it assumes nothing. */
const MAX_GUESSES = 2;

export const guessedAgain = (
  { ofSizes, ofProofs }: Guesses,
  fitsSizes: boolean,
  isProved: boolean,
): Guesses => ({
  ofSizes: ofSizes + Number(!fitsSizes),
  ofProofs: ofProofs + Number(!isProved),
});

export const assumptionsAfter = ({ ofSizes, ofProofs }: Guesses): { sizes: boolean; numbers: boolean } => ({
  sizes: ofSizes < MAX_GUESSES,
  numbers: ofProofs < MAX_GUESSES,
});

export const sizesOf =
  (launch: MeasuredLaunch, local: Size3): Sizes =>
  (input) =>
    input.kind === 'argument' ? argumentSize(launch, input) : rangeSize(launch, local, input);

function argumentSize(
  launch: MeasuredLaunch,
  { index, offset, type }: SizeInput & { kind: 'argument' },
): number {
  const argument = launch.arguments[index]!;
  if (argument.kind !== 'value') return Number.POSITIVE_INFINITY;
  const { bytes } = argument;
  const word = (at: number): number =>
    bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
  const hasHighWord = (type === 'i64' || type === 'u64') && word(offset + 4) !== 0;
  return hasHighWord || word(offset) < 0 ? Number.POSITIVE_INFINITY : word(offset);
}

function rangeSize(
  { global, offset }: MeasuredLaunch,
  local: Size3,
  { value, dimension }: Pick<SizeInput & { kind: 'launch' }, 'value' | 'dimension'>,
): number {
  switch (value) {
    case 'globalId':
      return offset[dimension] + global[dimension];
    case 'globalSize':
      return global[dimension];
    case 'globalOffset':
      return offset[dimension];
    case 'groupId':
    case 'numGroups':
      return Math.ceil(global[dimension] / local[dimension]);
    case 'localId':
    case 'localSize':
    case 'enqueuedLocalSize':
      return local[dimension];
    case 'subGroupSize':
      return MAX_SUB_GROUP_SIZE;
    case 'workDim':
      return 3;
  }
}

export const numbersOf =
  (launch: MeasuredLaunch, local: Size3): LaunchNumbers =>
  (number) =>
    number.kind === 'launch' ? rangeNumber(launch, local, number) : argumentNumber(launch, number);

function rangeNumber(
  launch: MeasuredLaunch,
  local: Size3,
  number: LaunchNumber & { kind: 'launch' },
): number {
  return number.value === 'workDim' ? launch.dimensions : rangeSize(launch, local, number);
}

function argumentNumber(launch: MeasuredLaunch, number: Exclude<LaunchNumber, { kind: 'launch' }>): number {
  const argument = launch.arguments[number.index]!;
  const memory = memoryOf(argument);
  if (number.kind === 'image') {
    const { property } = number;
    const image = memory?.image;
    // Code that chooses an image at run time asks this of every candidate, and some may be null.
    if (!image) return 0;
    return property === 'channelOrder' || property === 'channelType'
      ? image.format[property]
      : image[property];
  }
  if (argument.kind === 'local') return argument.size;
  if (number.kind === 'writable' && (!memory || (memory.flags ?? 0) & CL.MEM_READ_ONLY)) return 0;
  if (argument.kind !== 'value')
    return (memory?.size ?? 0) - (argument.kind === 'svm' ? argument.pointer.offset : 0);
  if (number.kind !== 'argument') return argument.bytes.length;
  let word = 0;
  for (let at = 0; at < sizeOf(number.type); at++) word |= argument.bytes[number.offset + at]! << (8 * at);
  return normalise(number.type, word) as number;
}
