/** Checks the range of a launch, and chooses its work-groups. */
import { planRange, type RangePlan } from '../../../backends/webgpu/launch/range';
import { type NDRange, roundUp, type Size3, volumeOf } from '../../../common/size3';
import type { KernelSignature } from '../../../compiler/signature';
import { refusal } from '../../compute/errors';
import * as compute from '../../compute/range';
import type { TranslatedKernel } from '../translation';
import type { Device } from './webgpu';

/** For the large private arrays of one dispatch. */
const SCRATCH_SIZE = 32 << 20;
/** Each dispatch has its own parameters and bind group, so their number must be bounded. */
const MAX_DISPATCHES = 2 ** 16;
const MAX_ITEMS = 2 ** 40;
/** Ids are computed in 32 bits, and the last group may overshoot. */
const MAX_END = 2 ** 32 - 1024;

export function rangeOf(given: compute.Range | compute.NDRange): NDRange {
  const { global, local, offset } = compute.decodeRange(given);
  const filled = (sizes: readonly number[], rest: number): Size3 => [
    sizes[0] ?? rest,
    sizes[1] ?? rest,
    sizes[2] ?? rest,
  ];
  const ends = global.map((size, at) => size + (offset?.[at] ?? 0));
  if (Math.max(...ends) > MAX_END)
    throw refusal(
      `the range ends at [${ends.join(', ')}], but the limit is ${MAX_END}`,
      'CL_INVALID_GLOBAL_WORK_SIZE',
    );
  return {
    dimensions: global.length,
    global: filled(global, 1),
    offset: filled(offset ?? [], 0),
    local: local && filled(local, 1),
  };
}

/** @param isChosen Whether the user chose the translation's local size. */
export function planGroups(
  range: NDRange,
  signature: KernelSignature,
  { localSize, planning }: TranslatedKernel,
  isChosen: boolean,
  { limits }: Device,
): RangePlan {
  const { observesGroups, spillSize } = planning;
  const { requiredGroupSize: required, uniformWorkGroups, name } = signature;
  const maxGroupSize = limits.maxComputeInvocationsPerWorkgroup;
  const maxGroupExtent: Size3 = [
    limits.maxComputeWorkgroupSizeX,
    limits.maxComputeWorkgroupSizeY,
    limits.maxComputeWorkgroupSizeZ,
  ];
  const divides = (size: Size3): boolean => range.global.every((extent, at) => extent % size[at]! === 0);
  const demanded = range.local ?? required ?? (isChosen && observesGroups ? localSize : null);
  const local = demanded ?? (!observesGroups || divides(localSize) ? localSize : null);

  const refuse = (objection: string): never => {
    throw refusal(
      `the local size of kernel "${name}" is [${local!.join(', ')}], but ${objection}`,
      'CL_INVALID_WORK_GROUP_SIZE',
    );
  };
  if (required && `${local}` !== `${required}`) refuse(`it requires [${required.join(', ')}]`);
  if (local?.includes(0)) refuse('a work-group cannot be empty');
  if (demanded && uniformWorkGroups && !divides(demanded))
    refuse(`without -cl-std=CL2.0 or CL3.0 it must divide the range, which is [${range.global.join(', ')}]`);
  if (local && volumeOf(local) > maxGroupSize)
    refuse(`the device's maxComputeInvocationsPerWorkgroup is ${maxGroupSize}`);
  if (local?.some((extent, at) => extent > maxGroupExtent[at]!))
    refuse(`the device's largest is [${maxGroupExtent.join(', ')}]`);

  // A finite number also keeps the range from being folded, whose early return would come before the barriers.
  const maxItems = Math.min(SCRATCH_SIZE / spillSize, MAX_ITEMS);
  const most = Math.min(Math.floor(MAX_DISPATCHES * maxItems), MAX_ITEMS);
  if (volumeOf(range.global) > most) {
    const reason = `the range has ${volumeOf(range.global)} work-items, but the limit for kernel "${name}" is ${most}`;
    throw refusal(reason, 'CL_INVALID_GLOBAL_WORK_SIZE');
  }
  const device = {
    maxGroupSize,
    maxGroupExtent,
    maxGroupsPerDimension: limits.maxComputeWorkgroupsPerDimension,
  };
  if (observesGroups || range.local) return planRange({ ...range, local }, observesGroups, device, maxItems);
  // The translation's own groups serve any range, since its shader stops the work-items past the end.
  const covered = (at: 0 | 1 | 2): number => roundUp(range.global[at], localSize[at]);
  return planRange(
    { ...range, global: [covered(0), covered(1), covered(2)], local: localSize },
    true,
    device,
    maxItems,
  );
}
