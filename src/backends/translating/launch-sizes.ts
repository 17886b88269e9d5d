/** Tells the compiler how large a launch's ids and integer arguments are, so that it can narrow `size_t`. */
import type { Size3 } from '../../common/size3';
import type { SizeInput, Sizes } from '../../compiler/size-bound';
import { MAX_SUB_GROUP_SIZE } from '../../compiler/sub-group-size';
import type { Launch } from '../command';

/** Ids are computed in 32 bits. */
export const MAX_GLOBAL_ID = 2 ** 32 - 1;

/** A kernel is compiled for the sizes of a launch this many times. If a later one is too large again, it assumes nothing. */
export const MAX_GUESSES = 2;

export const sizesOf =
  (launch: Launch, local: Size3): Sizes =>
  (input) =>
    input.kind === 'argument' ? argumentSize(launch, input) : rangeSize(launch, local, input);

function argumentSize(launch: Launch, { index, offset, type }: SizeInput & { kind: 'argument' }): number {
  const argument = launch.arguments[index]!;
  if (argument.kind !== 'value') return Number.POSITIVE_INFINITY;
  const { bytes } = argument;
  const word = (at: number): number =>
    bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
  const hasHighWord = (type === 'i64' || type === 'u64') && word(offset + 4) !== 0;
  return hasHighWord || word(offset) < 0 ? Number.POSITIVE_INFINITY : word(offset);
}

function rangeSize(
  { global, offset }: Launch,
  local: Size3,
  { value, dimension }: SizeInput & { kind: 'launch' },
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
