/** Decides how many work-items an invocation runs, and which. The limits are from timing the kernel set on an H200. */
import { type Size3, volumeOf } from '../../common/size3';
import { Liveness } from '../analysis/liveness';
import { inlinedSize } from '../analysis/size';
import { accessedRegions, allocationsIn } from '../analysis/usage';
import type { Variance } from '../analysis/variance';
import type { IrFunction, Statement } from '../ir/ir';
import { countStatements, forEachStatement } from '../ir/walk';
import type { Coarsening, Tuning } from '../specialisation';

/** Twice what a large GPU holds at once. With fewer, it stands partly idle for much of the launch. */
const MIN_INVOCATIONS = 2 ** 19;
/** A GPU holds only so many groups at once, however small they are. */
const MIN_GROUP_SIZE = 64;
/** In invocations. Every device allows it. */
const GOOD_GROUP_SIZE = 256;
/** In statements and operations, for all of an invocation's work-items. */
export const MAX_COARSENED_SIZE = 5000;
/** The values that all of them together keep across a loop or a barrier. */
const MAX_REGISTERS = 48;

/** Rows are preferred: a GPU's lanes then still read along one, and neighbouring rows often read the same. */
export function dimensionToCoarsen({ globalSize, mayRegroup }: Tuning, localSize: Size3): 0 | 1 {
  return (mayRegroup ? globalSize[1] >= 16 * localSize[1] : localSize[1] % 2 === 0) ? 1 : 0;
}

export function chooseCoarsening(
  entry: IrFunction,
  variance: Variance,
  tuning: Tuning,
  localSize: Size3,
): Coarsening | null {
  const { globalSize, mayRegroup, isEager } = tuning;
  const dimension = dimensionToCoarsen(tuning, localSize);
  const [size, registers] = [inlinedSize(entry), registersOf(entry, variance)];
  // Such a loop runs for one work-item after the other, so there is little to gain.
  const hasOwnLoop =
    countStatements(entry.body, (each) => each.kind === 'loop' && variance.ofStatement(each)) > 0;
  const fitsGroup = (factor: number): boolean =>
    mayRegroup
      ? globalSize[dimension] < 2 ** 31
      : localSize[dimension] % factor === 0 && (isEager || volumeOf(localSize) / factor >= MIN_GROUP_SIZE);
  const fillsGpu = (factor: number): boolean => isEager || volumeOf(globalSize) / factor >= MIN_INVOCATIONS;
  const factor = (hasOwnLoop ? [2] : [4, 2]).find(
    (each) =>
      fitsGroup(each) &&
      fillsGpu(each) &&
      each * size <= MAX_COARSENED_SIZE &&
      each * registers <= MAX_REGISTERS,
  );
  if (!factor) return null;
  const growth = mayRegroup ? factor * Math.max(1, Math.floor(GOOD_GROUP_SIZE / volumeOf(localSize))) : 1;
  const groupSize = localSize.map((each, at) => (at === dimension ? each * growth : each));
  const adjacent = mayRegroup && dimension === 1 && localSize[0] >= 16;
  return { dimension, factor, adjacent, groupSize: groupSize as unknown as Size3 };
}

/** Of one work-item. */
function registersOf(entry: IrFunction, variance: Variance): number {
  const isBarrier = ({ kind }: Statement): boolean => kind === 'barrier';
  const liveness = new Liveness([entry], isBarrier);
  let most = 0;
  forEachStatement(entry.body, (each) => {
    const live =
      each.kind === 'loop' ? liveness.atStartOf(each.body) : isBarrier(each) && liveness.after(each);
    if (live) most = Math.max(most, [...live].filter((local) => variance.ofLocal(local)).length);
  });
  return allocationsIn(accessedRegions([entry]), 'private').reduce((sum, { size }) => sum + size / 4, most);
}
