/**
 * Brings a resolved kernel into the form that the writers take.
 *
 * Leaves: only the accesses that `word-accesses.ts` allows, small loops widened, what the variant fixes folded in, and
 *         nothing nested deeper than WGSL takes.
 */
import type { Region } from '../ir/ir';
import { reachableFrom, rewriteFunctions } from '../ir/walk';
import { optimise } from '../passes/optimise';
import type { ResolvedKernel } from '../specialisation';
import type { WgslVariant } from './interface';
import { knownForVariant } from './launch-values';
import { limitNesting } from './nesting';
import { widenLoops } from './widen-loops';
import { toWordAccesses } from './word-accesses';

export function legalise(resolved: ResolvedKernel, variant: WgslVariant): ResolvedKernel {
  // A pointer that was stored may seem to reach anything, constants included.
  const isWritable = (region: Region): boolean =>
    region.kind === 'argument'
      ? variant.arguments[region.index]!.kind !== 'value'
      : region.kind !== 'allocation' || region.space !== 'constant';
  // Arguments that share a binding may share bytes.
  const memoryOf = (region: Region): Region | number =>
    region.kind === 'argument' ? (variant.placements[region.index]?.binding ?? region) : region;
  const written = new Set(
    [...resolved.regions].flatMap(([region, use]) => (use.written ? [memoryOf(region)] : [])),
  );
  const isUnchanging = (region: Region): boolean => !written.has(memoryOf(region));

  const inWords = toWordAccesses(resolved.functions.at(-1)!, isWritable);
  const widened = rewriteFunctions(inWords, (fn) => widenLoops(fn.body, isUnchanging));
  const simplified = optimise(widened, { substitute: (leaf) => knownForVariant(leaf, variant) });
  const shallow = rewriteFunctions(simplified, (fn) => limitNesting(fn.body));
  return { ...resolved, functions: reachableFrom(shallow) };
}
