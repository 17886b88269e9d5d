/** `to_global`, `to_local`, `to_private` and `get_fence`, which ask where a generic pointer leads. */
import type { Location } from '../../diagnostics';
import { requireOperandCount } from './calls';
import type { Checker } from './checker';
import { convertAsIfAssigned } from './conversions';
import { quote } from './spelling';
import type { Expression } from './tree';
import { qualify, type Space, uintType } from './types';

export const GENERIC_POINTERS = '__opencl_c_generic_address_space';

/** Null if `name` is none of them. */
export function checkSpaceQuery(
  checker: Checker,
  name: string,
  operands: readonly Expression[],
  location: Location,
): Expression | null {
  const { dialect } = checker;
  if (!/^(to_(global|local|private)|get_fence)$/.test(name) || !dialect.has(GENERIC_POINTERS)) return null;
  requireOperandCount(checker, name, 1, operands.length, location);
  const { type } = operands[0]!;
  if (type.kind !== 'pointer') checker.reject(location, `'${name}' needs a pointer, not ${quote(type)}`);
  const into = (space: Space) => dialect.pointerTo(qualify(type.target, { space }));
  const pointer = convertAsIfAssigned(checker, operands[0]!, into('generic'), 'pass');
  const result = name === 'get_fence' ? uintType : into(name.slice('to_'.length) as Space);
  return { kind: 'intrinsic', family: 'space', name, type: result, location, operands: [pointer] };
}
