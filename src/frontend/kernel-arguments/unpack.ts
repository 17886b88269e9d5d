import { halfToFloat } from '../../common/half';
import type { ValueLayout } from '../../compiler/signature';

const readers: Readonly<Record<string, (view: DataView, at: number) => number | bigint>> = {
  char: (view, at) => view.getInt8(at),
  uchar: (view, at) => view.getUint8(at),
  short: (view, at) => view.getInt16(at, true),
  ushort: (view, at) => view.getUint16(at, true),
  int: (view, at) => view.getInt32(at, true),
  uint: (view, at) => view.getUint32(at, true),
  long: (view, at) => view.getBigInt64(at, true),
  ulong: (view, at) => view.getBigUint64(at, true),
  half: (view, at) => halfToFloat(view.getUint16(at, true)),
  float: (view, at) => view.getFloat32(at, true),
  double: (view, at) => view.getFloat64(at, true),
};

/** The reverse of `packValue`. A type that JavaScript has no value for stays bytes. */
export function unpackValue(layout: ValueLayout, bytes: Uint8Array): unknown {
  return unpack(layout, new DataView(bytes.buffer, bytes.byteOffset, bytes.length), 0);
}

function unpack(layout: ValueLayout, view: DataView, start: number): unknown {
  if (layout.kind === 'record') {
    return Object.fromEntries(
      layout.fields.map((field) => [field.name, unpack(field.layout, view, start + field.offset)]),
    );
  }
  if (layout.kind === 'array') {
    const { element, length } = layout;
    return Array.from({ length }, (_, at) => unpack(element, view, start + at * element.size));
  }
  const read = readers[layout.name];
  if (!read) return new Uint8Array(view.buffer, view.byteOffset + start, layout.size).slice();
  if (layout.lanes === 1) return read(view, start);
  const stride = layout.size / (layout.lanes === 3 ? 4 : layout.lanes);
  return Array.from({ length: layout.lanes }, (_, at) => read(view, start + at * stride));
}
