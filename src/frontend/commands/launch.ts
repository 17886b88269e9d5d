import type { KernelArgument, Launch } from '../../backends/command';
import { counted } from '../../common/counted';
import { CLError } from '../../common/error';
import { type NDRange, type Size3, volumeOf } from '../../common/size3';
import { warnOnce } from '../../host/warnings';
import type { Queue } from '../../objects/command-queue';
import type { Kernel } from '../../objects/kernel';
import { emptyCommand, type Work } from '../../objects/queue/work';
import type { ErrorName } from '../../spec/errors';
import { requireSameContext } from '../../validation/common';
import { requireBuiltFor, requireDimensions, validateBindings, validateRange } from '../../validation/launch';
import { decodeArray, decodeSize, decodeUint, isNull } from '../decode/values';

const zeros: Size3 = [0, 0, 0];
const OFFSET_ALONE =
  'A launch has an offset but no global size, so it runs nothing. The order is dimensions, offset, global, local.';

/** @param type A CL_COMMAND_* value. */
export function launchWork(type: number, queue: Queue, kernel: Kernel, range: NDRange): Work {
  const command = validLaunch(queue, kernel, range);
  return command
    ? { type, command, uses: kernel.takeBindings().objects }
    : { type, command: emptyCommand, uses: [] };
}

/** Null for an empty range. Its arguments change with the kernel's, until those are taken. */
export function validLaunch(queue: Queue, kernel: Kernel, range: NDRange): Launch | null {
  const { device } = queue;
  requireSameContext(queue.context, kernel, 'kernel');
  const backend = requireBuiltFor(kernel, device);
  validateBindings(kernel, device, backend);
  validateRange(kernel, device, backend, range);
  const { dimensions, offset, global, local } = range;
  if (volumeOf(global) === 0) return null;
  const { arguments: values, indirectSvm } = kernel.bindings;
  const { implicitArgument } = backend;
  return {
    kind: 'launch',
    kernel: backend,
    arguments: (implicitArgument ? [...values, implicitArgument] : values) as KernelArgument[],
    indirectSvm,
    dimensions,
    offset,
    global,
    local,
  };
}

export function decodeRange(
  kernel: Kernel,
  dimensions: unknown,
  offset: unknown,
  global: unknown,
  local: unknown,
): NDRange {
  const count = decodeUint(dimensions, 'dimensions', 'CL_INVALID_WORK_DIMENSION');
  requireDimensions(count);
  if (isNull(global) && !isNull(offset)) warnOnce(OFFSET_ALONE);
  return {
    dimensions: count,
    offset: decodeSizes(offset, offsetList, count) ?? zeros,
    global: decodeSizes(global, globalList, count) ?? zeros,
    local: decodeSizes(local, localList, count) ?? requiredLocalSize(kernel, count),
  };
}

/** A list that is NULL stays as it is in `range`. */
export function decodeChangedRange(
  range: NDRange,
  offset: unknown,
  global: unknown,
  local: unknown,
): NDRange {
  const { dimensions } = range;
  return {
    dimensions,
    offset: decodeSizes(offset, offsetList, dimensions) ?? range.offset,
    global: decodeSizes(global, globalList, dimensions) ?? range.global,
    local: decodeSizes(local, localList, dimensions) ?? range.local,
  };
}

function requiredLocalSize(
  { signature: { requiredGroupSize: size } }: Kernel,
  dimensions: number,
): Size3 | null {
  if (!size?.some((extent, at) => at >= dimensions && extent !== 1)) return size;
  throw new CLError(
    'CL_INVALID_WORK_GROUP_SIZE',
    `the kernel requires work-groups of [${size.join(', ')}], but dimensions is ${dimensions}`,
  );
}

interface SizeList {
  readonly name: string;
  /** Made once, so that a launch builds no strings. */
  readonly itemNames: readonly string[];
  readonly status: ErrorName;
  readonly unused: number;
}

function sizeList(name: string, status: ErrorName, unused: number): SizeList {
  return { name, itemNames: [0, 1, 2].map((at) => `${name}[${at}]`), status, unused };
}

const offsetList = sizeList('offset', 'CL_INVALID_GLOBAL_OFFSET', 0);
const globalList = sizeList('global', 'CL_INVALID_GLOBAL_WORK_SIZE', 1);
const localList = sizeList('local', 'CL_INVALID_WORK_GROUP_SIZE', 1);

function decodeSizes(
  value: unknown,
  { name, itemNames, status, unused }: SizeList,
  count: number,
): Size3 | null {
  if (isNull(value)) return null;
  const list = decodeArray(value, name, status);
  if (list.length !== count)
    throw new CLError(status, `${name} holds ${counted(list.length, 'size')}, but dimensions is ${count}`);
  return [
    decodeSize(list[0], itemNames[0]!, status),
    count > 1 ? decodeSize(list[1], itemNames[1]!, status) : unused,
    count > 2 ? decodeSize(list[2], itemNames[2]!, status) : unused,
  ];
}
