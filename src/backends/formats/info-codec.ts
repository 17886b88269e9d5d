/** Info values to and from the bytes that C sees, on a 64-bit little-endian host. */
import { CL } from '../../spec/constants';
import type { InfoValues, NameVersion } from '../../spec/info-types';

interface Codec<Value> {
  encode(value: Value): Uint8Array;
  decode(bytes: Uint8Array): Value;
}

interface FixedCodec<Value> extends Codec<Value> {
  readonly size: number;
}

const MAX_UINT64 = 2n ** 64n - 1n;

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

function fixed<Value>(
  size: number,
  write: (view: DataView, value: Value) => void,
  read: (view: DataView) => Value,
): FixedCodec<Value> {
  return {
    size,
    encode(value) {
      const bytes = new Uint8Array(size);
      write(viewOf(bytes), value);
      return bytes;
    },
    decode(bytes) {
      // Drivers sometimes answer with a narrower type than the specification's.
      const whole = new Uint8Array(size);
      whole.set(bytes.subarray(0, size));
      return read(viewOf(whole));
    },
  };
}

function listOf<Value>(item: FixedCodec<Value>): Codec<readonly Value[]> {
  return {
    encode(values) {
      const bytes = new Uint8Array(values.length * item.size);
      for (const [index, value] of values.entries()) bytes.set(item.encode(value), index * item.size);
      return bytes;
    },
    decode: (bytes) =>
      Array.from({ length: Math.floor(bytes.length / item.size) }, (_, index) =>
        item.decode(bytes.subarray(index * item.size)),
      ),
  };
}

const string: Codec<string> = {
  encode: (text) => new TextEncoder().encode(`${text}\0`),
  decode(bytes) {
    const end = bytes.indexOf(0);
    return new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
  },
};

const uint = fixed<number>(
  4,
  (view, value) => view.setUint32(0, value, true),
  (view) => view.getUint32(0, true),
);

const bool = fixed<boolean>(
  4,
  (view, value) => view.setUint32(0, value ? CL.TRUE : CL.FALSE, true),
  (view) => view.getUint32(0, true) !== CL.FALSE,
);

const uint64 = fixed<number>(
  8,
  // The largest value rounds up to 2^64 as a number, which must not wrap to 0.
  (view, value) => view.setBigUint64(0, value >= 2 ** 64 ? MAX_UINT64 : BigInt(value), true),
  (view) => Number(view.getBigUint64(0, true)),
);

const int64 = fixed<number>(
  8,
  (view, value) => view.setBigInt64(0, BigInt(value), true),
  (view) => Number(view.getBigInt64(0, true)),
);

const nameVersion = fixed<NameVersion>(
  4 + CL.NAME_VERSION_MAX_NAME_SIZE,
  (view, { name, version }) => {
    view.setUint32(0, version, true);
    new TextEncoder().encodeInto(name, new Uint8Array(view.buffer, 4, CL.NAME_VERSION_MAX_NAME_SIZE - 1));
  },
  (view) => ({ name: string.decode(new Uint8Array(view.buffer, 4)), version: view.getUint32(0, true) }),
);

const codecs: { readonly [Type in keyof InfoValues]: Codec<InfoValues[Type]> } = {
  bool,
  uint,
  size: uint64,
  ulong: uint64,
  bitfield: uint64,
  string,
  'size[]': listOf(uint64),
  'intptr[]': listOf(int64),
  'nameVersion[]': listOf(nameVersion),
};

export function encodeInfo<Type extends keyof InfoValues>(type: Type, value: InfoValues[Type]): Uint8Array {
  return codecs[type].encode(value);
}

/** No bytes at all give the type's empty value: 0, false, '' or []. */
export function decodeInfo<Type extends keyof InfoValues>(type: Type, bytes: Uint8Array): InfoValues[Type] {
  return codecs[type].decode(bytes);
}
