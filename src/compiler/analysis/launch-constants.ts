import { nullRegion, pointerTo, u32 } from '../ir/build';
import type { Expr } from '../ir/ir';
import type { Specialisation } from '../specialisation';

/** The value that a specialisation gives an expression without operands, or else the expression. */
export function knownValue(leaf: Expr, specialisation: Specialisation | null): Expr {
  if (!specialisation) return leaf;
  const facts = specialisation.arguments;
  if (leaf.kind === 'launch') {
    const value = launchConstant(leaf, specialisation);
    return value === undefined ? leaf : u32(value);
  }
  if (leaf.kind === 'region' && leaf.region.kind === 'argument')
    return facts[leaf.region.index]!.kind === 'null' ? pointerTo(nullRegion) : leaf;
  if (leaf.kind === 'argument') {
    const sampler = facts[leaf.index]!;
    return sampler.kind === 'sampler' ? u32(sampler.bits) : leaf;
  }
  if (leaf.kind === 'image' && leaf.image.kind === 'region' && leaf.image.region.kind === 'argument') {
    const image = facts[leaf.image.region.index]!;
    const isFormat = leaf.property === 'channelOrder' || leaf.property === 'channelType';
    return image.kind === 'image' && isFormat ? u32(image[leaf.property]) : leaf;
  }
  return leaf;
}

function launchConstant(
  { value, dimension }: Expr & { kind: 'launch' },
  { localSize, partial = true, folded = false }: Specialisation,
): number | undefined {
  const size = localSize?.[dimension];
  if (value === 'localSize') return size;
  if (value === 'localId') return size === 1 ? 0 : undefined;
  if (partial) return undefined;
  if (value === 'enqueuedLocalSize') return size;
  const isBeyondLine = folded && dimension > 0 && (value === 'globalId' || value === 'groupId');
  return value === 'globalOffset' || isBeyondLine ? 0 : undefined;
}
