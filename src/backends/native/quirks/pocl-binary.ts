/** Finds the damage to a PoCL binary that shows without loading it. */
import { CLError } from '../../../common/error';

const MAGIC = 'poclbin\0';
const BITCODE_MAGIC = 'BC\xc0\xde';
const SPIRV_MAGIC = '\x03\x02\x23\x07';

/** Byte offsets in the header. */
const FORMAT_AT = 16;
const KERNEL_COUNT_AT = 20;
const FILE_COUNT_AT = 32;
const SHORTEST_HEADER = 77;
/** By format: those of PoCL 3.1 and 6.0. */
const HEADER_SIZES = new Map([
  [9, SHORTEST_HEADER],
  [11, 85],
]);

export function checkPoclBinary(binary: Buffer): void {
  const start = binary.toString('latin1', 0, MAGIC.length);
  if (![MAGIC, BITCODE_MAGIC, SPIRV_MAGIC].some((magic) => start.startsWith(magic)))
    throw new CLError('CL_INVALID_BINARY', 'The bytes are not a binary of PoCL, LLVM bitcode or SPIR-V.');
  if (start === MAGIC && !recordsFit(binary))
    throw new CLError(
      'CL_INVALID_BINARY',
      'The binary is cut short or damaged: its records do not match its length.',
    );
}

/** After the header come the program's files and then the kernels, each record starting with its size. */
function recordsFit(binary: Buffer): boolean {
  if (binary.length < SHORTEST_HEADER) return false;
  let at = HEADER_SIZES.get(binary.readUInt32LE(FORMAT_AT));
  if (at === undefined) return true;
  const kernels = binary.readUInt32LE(KERNEL_COUNT_AT);
  const files = binary.readUInt32LE(FILE_COUNT_AT);
  for (let record = 0; record < files + kernels; record++) {
    if (at + 8 > binary.length) return false;
    // A kernel's size counts its own 8 bytes, and a file's does not.
    const size = Number(binary.readBigUInt64LE(at)) + (record < files ? 8 : 0);
    if (size < 8) return false;
    at += size;
  }
  return at <= binary.length;
}
