/** The calling convention that node-opencl and its descendants share, and the points on which they differ. */

import type { ImageFormat } from '../../backends/backend';
import type { CLError } from '../../common/error';
import { type AnyFunction, nameInC, publicCalls } from '../../frontend/public-call';
import { objectOfHandle } from '../../objects/handle';
import { Info } from '../../objects/info/table';
import { extensionLookups } from '../extension-functions';
import { type ErrorWording, toOpenCLError } from './errors';

export interface Dialect {
  /** What a call returns in place of CL_SUCCESS. */
  status(entryPoint: string): 0 | undefined;
  ulong(value: number | bigint): unknown;
  imageFormat(format: { channel_order: number; channel_data_type: number }): unknown;
  /** Words of its own for a refusal, such as an `ArgumentTypeError`. */
  wording(error: CLError, entryPoint: string, args: readonly unknown[]): ErrorWording | undefined;
}

/** Makes public functions of entry points, or of adapters around them. */
export function dropInCalls(entryPoints: Record<string, AnyFunction>, dialect: Dialect) {
  const lookups = extensionLookups((wanted) =>
    Object.values(calls).find(({ name }) => nameInC(name) === wanted),
  );
  const calls: Record<string, AnyFunction> = publicCalls(
    { ...entryPoints, ...lookups },
    {
      language: 'js',
      result(value, entryPoint) {
        if (value === undefined) return dialect.status(entryPoint);
        return value instanceof Info ? encodeInfo(value, dialect) : value;
      },
      refusal(error, entryPoint, args) {
        throw toOpenCLError(error, entryPoint, dialect.wording(error, entryPoint, args));
      },
    },
  );
  return calls;
}

function encodeInfo({ type, value }: Info, dialect: Dialect): unknown {
  switch (type) {
    case 'ulong':
      return dialect.ulong(value as number | bigint);
    case 'imageFormat': {
      const { channelOrder, channelType } = value as ImageFormat;
      return dialect.imageFormat({ channel_order: channelOrder, channel_data_type: channelType });
    }
    case 'handle':
      objectOfHandle(value)?.lendReference();
      return value;
    case 'pointer':
      return value && hostPointer(value as Uint8Array);
    case 'bytes':
      return Buffer.from(value as Uint8Array);
    case 'binaries':
      return (value as Uint8Array[]).map(programBinary);
    default:
      return value;
  }
}

/** The user's own ArrayBuffer, or a view where the memory is only a part of one. */
function hostPointer(view: Uint8Array): ArrayBufferLike | Uint8Array {
  return view.byteOffset === 0 ? view.buffer : view.subarray();
}

/** One binding gives an ArrayBuffer, and the other an object with a Buffer in `buffer`. This is both. */
function programBinary(bytes: Uint8Array): ArrayBuffer {
  const { buffer } = new Uint8Array(bytes);
  return Object.defineProperty(buffer, 'buffer', { value: Buffer.from(buffer) });
}
