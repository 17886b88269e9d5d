/** Runs the passes that both emitters share: simplify for the launch, resolve pointers, and simplify what that gave. */
import { roundUp } from '../../common/size3';
import { argumentRegion, nullRegion, placeOf, pointerTo, printfRegion, u32 } from '../ir/build';
import type { Allocation, Expr, IrFunction, IrKernel, LaunchValue, Region } from '../ir/ir';
import { forEachExpr, forEachStatement, isMemoryStatement, operandsOf, reachableFrom } from '../ir/walk';
import { mergeConstants } from '../legalise/merge-constants';
import { resolvePointers } from '../legalise/resolve-pointers';
import type { KernelFacts, ResolvedKernel, Specialisation } from '../specialisation';
import { inlineKernel, type OptimiseOptions, optimise } from '../transform/optimise';

export interface ResolveOptions extends Omit<OptimiseOptions, 'substitute'> {
  /** Whether a read need not be known to stay within its own constant. */
  readonly mergeConstants?: boolean;
}

/** @param specialisation Null assumes nothing of the arguments. */
export function resolveKernel(
  kernel: IrKernel,
  specialisation: Specialisation | null,
  { keepLoads = false, unroll = false, mergeConstants: merges = false }: ResolveOptions = {},
): ResolvedKernel {
  const options = {
    keepLoads,
    substitute: (leaf: Expr) => (specialisation && knownValue(leaf, specialisation)) ?? leaf,
  };
  const simplified = optimise(inlineKernel(kernel.entry), options);
  const { entry, addresses, confusable } = resolvePointers(
    merges ? mergeConstants(simplified) : simplified,
    kernel.signature,
    specialisation,
  );
  const functions = reachableFrom(optimise(entry, { ...options, unroll }));
  const regions = accessedRegions(functions);
  const constants = new Map(
    allocationsIn(regions, 'constant').map((table) => [table, addresses.bytesOf(table)]),
  );
  return { kernel, functions, regions, constants, confusable };
}

function knownValue(leaf: Expr, { arguments: facts, localSize }: Specialisation): Expr | undefined {
  if (leaf.kind === 'launch' && localSize) {
    if (leaf.value === 'localSize') return u32(localSize[leaf.dimension]);
    return leaf.value === 'localId' && localSize[leaf.dimension] === 1 ? u32(0) : undefined;
  }
  if (leaf.kind === 'region' && leaf.region.kind === 'argument') {
    return facts[leaf.region.index]!.kind === 'null' ? pointerTo(nullRegion) : undefined;
  }
  if (leaf.kind === 'argument') {
    const sampler = facts[leaf.index]!;
    return sampler.kind === 'sampler' ? u32(sampler.bits) : undefined;
  }
  if (leaf.kind === 'image' && leaf.image.kind === 'region' && leaf.image.region.kind === 'argument') {
    const image = facts[leaf.image.region.index]!;
    const isFormat = leaf.property === 'channelOrder' || leaf.property === 'channelType';
    return image.kind === 'image' && isFormat ? u32(image[leaf.property]) : undefined;
  }
  return undefined;
}

function accessedRegions(functions: readonly IrFunction[]): Map<Region, { written: boolean }> {
  const regions = new Map<Region, { written: boolean }>();
  const note = (pointer: Expr, written: boolean): void => {
    const { region } = placeOf(pointer);
    regions.set(region, { written: written || (regions.get(region)?.written ?? false) });
  };
  for (const fn of functions) {
    forEachStatement(fn.body, (statement) => {
      if (isMemoryStatement(statement)) note(statement.pointer, statement.kind !== 'load');
      if (statement.kind === 'copy') note(statement.source, false);
    });
  }
  return regions;
}

function allocationsIn(regions: ResolvedKernel['regions'], space: Allocation['space']): Allocation[] {
  return [...regions.keys()].filter(
    (region): region is Allocation => region.kind === 'allocation' && region.space === space,
  );
}

const groupValues = new Set<LaunchValue>([
  'localId',
  'groupId',
  'localSize',
  'enqueuedLocalSize',
  'numGroups',
]);

export function describeKernel(kernel: IrKernel): KernelFacts {
  const { functions, regions } = resolveKernel(kernel, null, { keepLoads: true, mergeConstants: true });
  const { parameters } = kernel.signature;
  const sizeOf = (space: Allocation['space']): number =>
    allocationsIn(regions, space).reduce((sum, { size, align }) => roundUp(sum, align) + roundUp(size, 4), 0);

  let observesGroups = sizeOf('local') > 0 || parameters.some(({ kind }) => kind === 'local');
  for (const fn of functions) {
    forEachStatement(fn.body, (statement) => {
      observesGroups ||= statement.kind === 'barrier';
      for (const operand of operandsOf(statement)) {
        forEachExpr(operand, (expr) => {
          observesGroups ||= expr.kind === 'launch' && groupValues.has(expr.value);
        });
      }
    });
  }
  return {
    access: parameters.map((_, index) => {
      const use = regions.get(argumentRegion(index));
      return !use ? 'none' : use.written ? 'write' : 'read';
    }),
    observesGroups,
    usesPrintf: regions.has(printfRegion),
    localMemorySize: sizeOf('local'),
    privateMemorySize: sizeOf('private'),
    privateVariables: allocationsIn(regions, 'private'),
  };
}
