/** The passes between lowering and an emitter, in their order. Each says which targets it is for, and if it is optional. */
import { accessedRegions, allocationsIn, factsOf } from './analysis/usage';
import { ANY_TARGET, type Capabilities } from './capabilities';
import type { IrFunction, IrKernel } from './ir/ir';
import { type Pass, type PassContext, runPasses } from './ir/pass';
import { reachableFrom } from './ir/walk';
import { meetAtBarriers } from './legalise/barriers';
import { bindLaunch } from './legalise/bind-launch';
import { checkAsyncCopies } from './legalise/check-async-copies';
import { checkImages } from './legalise/check-images';
import { shortenContinues } from './legalise/continues';
import { lowerDoubles } from './legalise/doubles';
import { expandBuiltIns } from './legalise/expand-built-ins';
import { expandCopies } from './legalise/expand-copies';
import { limitForks } from './legalise/forks';
import { insertChecks } from './legalise/insert-checks';
import { leaveLoops } from './legalise/leave-loops';
import { lowerLongs } from './legalise/longs';
import { mergeConstants } from './legalise/merge-constants';
import { limitNesting } from './legalise/nesting';
import { lowerPrivateAtomics } from './legalise/private-atomics';
import { recordFaults } from './legalise/record-faults';
import { resolvePointers } from './legalise/resolve-pointers';
import { saturateOffsets } from './legalise/saturate';
import { shareCalls } from './legalise/share-calls';
import { zeroStrayReads } from './legalise/stray-reads';
import { lowerSubGroups } from './legalise/sub-groups';
import { makeBarriersUniform } from './legalise/uniform-barriers';
import { toWordAccesses } from './legalise/word-accesses';
import type { KernelFacts, ResolvedKernel, Specialisation } from './specialisation';
import { coarsen } from './transform/coarsen';
import { enterKernel } from './transform/enter-kernel';
import { fixValues } from './transform/fix-values';
import { inlineWidely } from './transform/inline-widely';
import { joinReturns } from './transform/join-returns';
import { narrowLongs } from './transform/narrow-longs';
import { promoteVariables } from './transform/promote-variables';
import { proveChecks } from './transform/prove-checks';
import { shareLoads } from './transform/share-loads';
import { simplify, simplifyChecked, unroll } from './transform/simplify';
import { trustReads } from './transform/trust-reads';
import { widenLoops } from './transform/widen-loops';

/** A target that records faults needs its checks while accesses still have the sizes of the source. */
const beforeWords = (pass: Pass): Pass => ({
  ...pass,
  name: `early-${pass.name}`,
  isFor: recordFaults.isFor,
});

const whenTuning = (pass: Pass): Pass => ({
  ...pass,
  name: `tuning-${pass.name}`,
  isFor: (_, specialisation) => specialisation?.tuning !== undefined,
});

/** A driver would do this too, but takes longer over the larger code. */
const promoteEarly: Pass = {
  ...promoteVariables,
  name: 'early-promote-variables',
  isFor: ({ isSerial }) => !isSerial,
};

export const PASSES: readonly Pass[] = [
  checkImages,
  checkAsyncCopies,
  expandBuiltIns,
  bindLaunch,
  enterKernel,
  simplify,
  mergeConstants,
  resolvePointers,
  lowerPrivateAtomics,
  inlineWidely,
  trustReads,
  narrowLongs,
  lowerDoubles,
  unroll,
  simplify,
  ...[zeroStrayReads, insertChecks, proveChecks].map(beforeWords),
  recordFaults,
  leaveLoops,
  lowerLongs,
  toWordAccesses,
  promoteEarly,
  ...[simplify, fixValues, inlineWidely, unroll, promoteVariables].map(whenTuning),
  widenLoops,
  lowerSubGroups,
  simplify,
  saturateOffsets,
  zeroStrayReads,
  insertChecks,
  expandCopies,
  promoteVariables,
  simplifyChecked,
  proveChecks,
  whenTuning(coarsen),
  shareLoads,
  joinReturns,
  meetAtBarriers,
  shareCalls,
  shortenContinues,
  makeBarriersUniform,
  limitForks,
  limitNesting,
];

/** @param observe Is shown the result of each pass that runs. */
export function prepareKernel(
  kernel: IrKernel,
  specialisation: Specialisation,
  capabilities: Capabilities,
  observe?: (pass: string, entry: IrFunction) => void,
): ResolvedKernel {
  const context: PassContext = { kernel, specialisation, capabilities, removed: new Set() };
  return resolvedKernel(runPasses(PASSES, kernel.entry, context, observe), context);
}

export function resolvedKernel(entry: IrFunction, context: PassContext): ResolvedKernel {
  const functions = reachableFrom(entry);
  const layout = context.layout!;
  const tables = allocationsIn(accessedRegions(functions), 'constant');
  const constants = new Map(tables.map((table) => [table, layout.bytesOf(table)]));
  const { kernel, sizeBound = [], proof = null, stops = null, faults = null, coarsening = null } = context;
  return {
    kernel,
    functions,
    constants,
    confusable: layout.confusable,
    sizeBound,
    proof,
    stops,
    faults,
    coarsening,
  };
}

export function describeKernel(kernel: IrKernel): KernelFacts {
  const context: PassContext = { kernel, specialisation: null, capabilities: ANY_TARGET, removed: new Set() };
  const entry = runPasses(PASSES.slice(0, PASSES.indexOf(resolvePointers) + 1), kernel.entry, context);
  return factsOf(reachableFrom(entry), kernel.signature);
}
