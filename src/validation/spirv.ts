/** As much of SPIR-V as the API's checks need: the framing of a module, and its specialisation constants. */

import { instructionsOf, Op } from '../backends/formats/spirv';
import { CLError } from '../common/error';

const SPEC_ID_DECORATION = 1;

/** Checks the framing. @returns The byte size of each specialisation constant, by its SpecId. */
export function validateSpirv(il: Uint8Array): Map<number, number> {
  const sizesByResult = new Map<number, number>();
  const resultsBySpecId = new Map<number, number>();
  for (const { op, operands } of instructionsOf(il)) {
    const [first = 0, second = 0, third = 0] = operands;
    if (op === Op.Decorate && second === SPEC_ID_DECORATION) resultsBySpecId.set(third, first);
    else if (op === Op.TypeBool) sizesByResult.set(first, 1);
    else if (op === Op.TypeInt || op === Op.TypeFloat) sizesByResult.set(first, second / 8);
    else if (op >= Op.SpecConstantTrue && op <= Op.SpecConstant)
      sizesByResult.set(second, sizesByResult.get(first) ?? 0);
  }
  return new Map([...resultsBySpecId].map(([id, result]) => [id, sizesByResult.get(result) ?? 0]));
}

export function validateSpecialisation(il: Uint8Array, id: number, size: number): void {
  const expected = validateSpirv(il).get(id);
  if (!expected) throw new CLError('CL_INVALID_SPEC_ID', `the module has no specialisation constant ${id}`);
  if (size === expected) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `specialisation constant ${id} takes ${expected} bytes, but value has ${size}`,
  );
}
