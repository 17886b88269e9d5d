/** As much of SPIR-V as the API's checks need: the framing of a module, and its specialisation constants. */
import { CLError } from '../common/error';

const MAGIC = 0x07230203;
const HEADER_WORDS = 5;
const SPEC_ID_DECORATION = 1;
const Op = {
  typeBool: 20,
  typeInt: 21,
  typeFloat: 22,
  firstSpecConstant: 48,
  lastSpecConstant: 50,
  decorate: 71,
};

/** Each instruction as its opcode and its first three operands. */
function* instructionsOf(il: Uint8Array): Generator<number[]> {
  const malformed = (why: string) => new CLError('CL_INVALID_VALUE', `il is not a SPIR-V module: ${why}`);
  const length = il.length / 4;
  if (!Number.isInteger(length) || length < HEADER_WORDS) throw malformed(`it has ${il.length} bytes`);
  const view = new DataView(il.buffer, il.byteOffset, il.length);
  const littleEndian = view.getUint32(0, true) === MAGIC;
  const word = (at: number) => view.getUint32(4 * at, littleEndian);
  if (word(0) !== MAGIC) throw malformed('it does not start with the magic number');
  for (let at = HEADER_WORDS; at < length; at += word(at) >>> 16) {
    const size = word(at) >>> 16;
    if (size === 0 || at + size > length) throw malformed(`the instruction at word ${at} has a wrong length`);
    yield [word(at) & 0xffff, ...Array.from({ length: Math.min(size - 1, 3) }, (_, k) => word(at + 1 + k))];
  }
}

/** Checks the framing. @returns The byte size of each specialisation constant, by its SpecId. */
export function validateSpirv(il: Uint8Array): Map<number, number> {
  const sizes = new Map<number | undefined, number | undefined>();
  const targets = new Map<number | undefined, number | undefined>();
  for (const [opcode, first, second, third] of instructionsOf(il)) {
    if (opcode === Op.decorate && second === SPEC_ID_DECORATION) targets.set(third, first);
    else if (opcode === Op.typeBool) sizes.set(first, 1);
    else if (opcode === Op.typeInt || opcode === Op.typeFloat) sizes.set(first, second! / 8);
    else if (opcode! >= Op.firstSpecConstant && opcode! <= Op.lastSpecConstant)
      sizes.set(second, sizes.get(first));
  }
  const known = [...targets].filter(([, target]) => sizes.get(target));
  return new Map(known.map(([id, target]) => [id!, sizes.get(target)!]));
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
