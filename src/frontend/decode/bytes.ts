import { CLError } from '../../common/error';
import type { ErrorName } from '../../spec/errors';

/** A view of fixed length over the user's bytes. */
export function bytesOf(
  value: ArrayBufferView | ArrayBufferLike,
  name: string,
  status: ErrorName,
): Uint8Array {
  try {
    if (!ArrayBuffer.isView(value)) return new Uint8Array(value, 0, value.byteLength);
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  } catch {
    throw new CLError(status, `the memory of ${name} has been detached or shrunk`);
  }
}
