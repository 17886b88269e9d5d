/** The binary of a program that has no OpenCL C. docs/validation-only.md describes the format. */
import { CLError } from '../../common/error';
import { sha256 } from '../../host/digest';

const HEADER = 'strictcl null 1\n';
const DIGEST_LENGTH = 64;

/** What the program was made from, so that the format does not depend on how signatures are held. */
export interface Declarations {
  readonly binaryType: number;
  /** SPIR-V, in base 64. */
  readonly modules: readonly string[];
  /** The names of built-in kernels. */
  readonly builtIns: readonly string[];
}

export function writeDeclarations({ binaryType, modules, builtIns }: Declarations): Uint8Array {
  const json = JSON.stringify({ binaryType, modules, builtIns });
  return new TextEncoder().encode(HEADER + sha256(json) + json);
}

/** Null if the binary is of another kind. */
export function readDeclarations(bytes: Uint8Array): Declarations | null {
  const decoder = new TextDecoder();
  if (decoder.decode(bytes.subarray(0, HEADER.length)) !== HEADER) return null;
  const text = decoder.decode(bytes.subarray(HEADER.length));
  const json = text.slice(DIGEST_LENGTH);
  if (!text.startsWith(sha256(json))) throw new CLError('CL_INVALID_BINARY', 'the binary is damaged');
  return JSON.parse(json);
}
