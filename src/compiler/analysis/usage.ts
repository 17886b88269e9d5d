/** What a kernel with resolved pointers uses: memory, and the ids and barriers of its group. */
import { roundUp } from '../../common/size3';
import { argumentRegion, placeOf, printfRegion } from '../ir/build';
import type { Allocation, Expr, IrFunction, LaunchValue, Region } from '../ir/ir';
import { forEachExpr, forEachStatement, isConvergent, isMemoryStatement, operandsOf } from '../ir/walk';
import type { KernelSignature } from '../signature';
import type { KernelFacts, Specialisation } from '../specialisation';

type Regions = ReadonlyMap<Region, { readonly written: boolean }>;

export function accessedRegions(functions: readonly IrFunction[]): Regions {
  const regions = new Map<Region, { written: boolean }>();
  const note = (pointer: Expr, written: boolean): void => {
    const { region } = placeOf(pointer);
    regions.set(region, { written: written || (regions.get(region)?.written ?? false) });
  };
  for (const fn of functions) {
    forEachStatement(fn.body, (statement) => {
      if (isMemoryStatement(statement)) note(statement.pointer, statement.kind !== 'load');
      if (statement.kind === 'copy') note(statement.source, false);
      if (statement.kind !== 'builtIn') return;
      for (const [at, operand] of statement.operands.entries())
        if (operand.type === 'ptr') note(operand, at === 0 && statement.writes);
    });
  }
  return regions;
}

/** Tells whether nothing in the kernel writes a region. */
export function unchangingRegionsIn(
  functions: readonly IrFunction[],
  specialisation: Specialisation | null,
): (region: Region) => boolean {
  // Without placements, any two arguments may share bytes.
  const memoryOf = (region: Region): Region | number =>
    region.kind === 'argument' ? (specialisation?.placements?.[region.index]?.binding ?? -1) : region;
  const written = new Set(
    [...accessedRegions(functions)].flatMap(([region, use]) => (use.written ? [memoryOf(region)] : [])),
  );
  return (region) => !written.has(memoryOf(region));
}

export function allocationsIn(regions: Regions, space: Allocation['space']): Allocation[] {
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

export function factsOf(functions: readonly IrFunction[], { parameters }: KernelSignature): KernelFacts {
  const regions = accessedRegions(functions);
  const sizeOf = (space: Allocation['space']): number =>
    allocationsIn(regions, space).reduce((sum, { size, align }) => roundUp(sum, align) + roundUp(size, 4), 0);

  let observesGroups = sizeOf('local') > 0 || parameters.some(({ kind }) => kind === 'local');
  for (const fn of functions) {
    forEachStatement(fn.body, (statement) => {
      observesGroups ||= isConvergent(statement);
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
