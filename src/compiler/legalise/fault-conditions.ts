/** When an access is out of bounds, as an expression. */
import { type Extent, extentsOf, isClamped, Sampler } from '../image-axes';
import { apply, bitcast, compare, constant, convert, select, u32 } from '../ir/build';
import type { ArgumentRegion, Expr, ImageAccess, Notice, Region } from '../ir/ir';
import type { PassContext } from '../ir/pass';

const [FALSE, TRUE] = [constant('bool', 0), constant('bool', 1)];
const EXPONENT_BITS = 0x7f80_0000;

const all = (conditions: readonly Expr[]): Expr => conditions.reduce((a, b) => apply('and', a, b), TRUE);

/** @param bytes The offset. It is read several times. */
export function leavesRegion(region: Region, bytes: Expr, size: number, context: PassContext): Expr {
  if (region.kind === 'allocation') return exceeds(u32(region.size), bytes, size);
  if (region.kind !== 'argument') return region.kind === 'null' ? TRUE : FALSE;
  const { kind, layout } = context.kernel.signature.parameters[region.index]!;
  if (kind === 'value') return exceeds(u32(layout!.size), bytes, size);
  // Its coordinates are checked, and the library stays within the pixels.
  if (kind === 'image') return FALSE;
  const given = (of: 'size' | 'address', { index }: ArgumentRegion): Expr => ({
    kind: of,
    type: 'u32',
    index,
  });
  const inOthers = neighboursOf(region, context).map((other) => {
    const distance = apply('sub', given('address', region), given('address', other));
    return exceeds(given('size', other), apply('add', bytes, distance), size);
  });
  return all([exceeds(given('size', region), bytes, size), ...inOthers]);
}

/** Read as unsigned, a negative offset is beyond the end too. */
function exceeds(limit: Expr, bytes: Expr, size: number): Expr {
  const room = apply('sub', apply('max', limit, u32(size - 1)), u32(size - 1));
  return compare('le', room, bytes);
}

/** The other arguments that an access may be meant for: see `ResolvedKernel.confusable`. */
function neighboursOf(region: ArgumentRegion, { layout, specialisation }: PassContext): ArgumentRegion[] {
  if (!layout!.confusable.has(region)) return [];
  const bindingOf = ({ index }: ArgumentRegion) => specialisation?.placements?.[index]?.binding;
  return [...layout!.confusable].filter(
    (other): other is ArgumentRegion =>
      other !== region && other.kind === 'argument' && bindingOf(other) === bindingOf(region),
  );
}

/** Every addressing mode but CLK_ADDRESS_NONE gives a meaning to all finite coordinates. */
export function leavesImage(imageType: number, { name }: ImageAccess, operands: Notice['operands']): Expr {
  const [image, sampler, ...coordinates] = operands as [Expr, Expr, ...Expr[]];
  const has = (bits: number): Expr => compare('ne', apply('and', sampler, u32(bits)), u32(0));
  const isDefined = (extent: Extent, coordinate: Expr): Expr => {
    if (isClamped(extent, name)) return TRUE;
    const count: Expr = { kind: 'image', type: 'u32', property: extent, image };
    if (coordinate.type !== 'f32')
      return apply('or', has(Sampler.addressing), compare('lt', convert('u32', coordinate), count));
    const size = convert('f32', count);
    const texels = select(has(Sampler.normalised), apply('mul', coordinate, size), coordinate);
    const isInside = all([
      compare('le', constant('f32', 0), texels),
      // A linear filter treats both edges alike.
      select(has(Sampler.linear), compare('le', texels, size), compare('lt', texels, size)),
    ]);
    const exponent = apply('and', bitcast('u32', coordinate), u32(EXPONENT_BITS));
    return all([compare('ne', exponent, u32(EXPONENT_BITS)), apply('or', has(Sampler.addressing), isInside)]);
  };
  return apply('not', all(extentsOf(imageType).map((extent, axis) => isDefined(extent, coordinates[axis]!))));
}
