/**
 * Brings a resolved kernel into the form that the writers take.
 *
 * Leaves: only the accesses that `word-accesses.ts` allows, small loops widened, what the variant fixes folded in, no
 *         more to inline than a driver can bear, and nothing nested deeper than WGSL takes.
 */
import type { Region } from '../../ir/ir';
import { reachableFrom, rewriteFunctions } from '../../ir/walk';
import { limitNesting } from '../../legalise/nesting';
import { saturateOffsets } from '../../legalise/saturate';
import { shareCalls } from '../../legalise/share-calls';
import { toWordAccesses } from '../../legalise/word-accesses';
import type { ResolvedKernel } from '../../specialisation';
import { optimise } from '../../transform/optimise';
import { widenLoops } from '../../transform/widen-loops';
import type { WgslVariant } from './interface';
import { knownForVariant } from './launch-values';

/** In statements and operations, with all calls inlined. SwiftShader takes minutes over more, and a GPU's driver too. */
export const inliningBudget = ({ software }: WgslVariant): number => (software ? 40_000 : 200_000);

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
  const shared = shareCalls(saturateOffsets(simplified), inliningBudget(variant));
  const shallow = rewriteFunctions(shared, (fn) => limitNesting(fn.body, resolved.kernel.signature.name));
  return { ...resolved, functions: reachableFrom(shallow) };
}
