import { assign, bitcast, constant, offset, placeOf, pointerTo, u32 } from '../ir/build';
import type { Block, ConstantContents, Expr, Load, ScalarType } from '../ir/ir';
import { isOp } from '../ir/reduce';
import { isFloat, readScalar, sizeOf } from '../ir/scalar';

/** A load from a fixed place in a program-scope constant, as assignments. */
export function loadConstant({ pointer, targets }: Load): Block | undefined {
  if ((isOp(pointer, 'offset') ? pointer.operands[0]! : pointer).kind !== 'region') return undefined;
  const { region, bytes } = placeOf(pointer);
  const contents = region.kind === 'allocation' && region.contents;
  if (!contents || bytes.kind !== 'constant') return undefined;
  const values = targets.map(({ type }, lane) =>
    valueAt(contents, Number(bytes.value) + lane * sizeOf(type), type),
  );
  return values.includes(undefined)
    ? undefined
    : targets.map((target, lane) => assign(target, values[lane]!));
}

function valueAt(contents: ConstantContents, at: number, type: ScalarType): Expr | undefined {
  const end = at + sizeOf(type);
  if (end > contents.bytes.length) return undefined;
  const stored = contents.pointers.find((pointer) => pointer.at < end && at < pointer.at + 4);
  if (type === 'ptr')
    return stored?.at === at ? offset(pointerTo(stored.target), u32(stored.offset)) : undefined;
  if (stored) return undefined;
  // Floats go through their bits, which keeps a NaN's payload.
  const held = !isFloat(type) ? type : type === 'f32' ? 'u32' : 'u64';
  return bitcast(type, constant(held, readScalar(contents.bytes, at, held)));
}
