/** The framing of a SPIR-V module, and the opcodes that its readers look for. */
import { CLError } from '../../common/error';

const MAGIC = 0x0723_0203;
const HEADER_WORDS = 5;

export const Op = {
  Name: 5,
  EntryPoint: 15,
  ExecutionMode: 16,
  TypeBool: 20,
  TypeInt: 21,
  TypeFloat: 22,
  TypeVector: 23,
  TypeImage: 25,
  TypeSampler: 26,
  TypePointer: 32,
  TypeQueue: 37,
  TypePipe: 38,
  SpecConstantTrue: 48,
  SpecConstant: 50,
  Function: 54,
  FunctionParameter: 55,
  Decorate: 71,
};

export interface Instruction {
  readonly op: number;
  readonly operands: readonly number[];
}

/** Reads either byte order. Throws CL_INVALID_VALUE where the bytes turn out to be no module. */
export function* instructionsOf(il: Uint8Array): Generator<Instruction> {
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
    yield { op: word(at) & 0xffff, operands: Array.from({ length: size - 1 }, (_, k) => word(at + 1 + k)) };
  }
}
