/** The `param_value_size` rules, which all queries share. */
import type { ImageFormat } from '../../backends/backend';
import { encodeInfo } from '../../backends/formats/info-codec';
import { CLError } from '../../common/error';
import {
  decodeHostData,
  decodeSize,
  type HostData,
  isNull,
  type Nullable,
  type Size,
} from '../../frontend/decode/values';
import { type Info, InfoReceiver } from '../../objects/info/table';
import { type InfoValues, POINTER_SIZE } from '../../spec/info-types';
import { type NumberOut, requireListOut, requireNumberOut, sized, storeItems, storeNumber } from './pointers';
import { cImageFormat } from './structs';

/** Host data receives C's bytes. A plain array receives JavaScript values, and is the only way to receive handles. */
export type ParamValue = Nullable<HostData | unknown[]>;
export type QueryTail = [paramValueSize: Size, paramValue: ParamValue, paramValueSizeRet?: NumberOut];

export function storeInfo(info: Info, ...[capacity, out, sizeRet]: QueryTail): void {
  requireNumberOut(sizeRet, 'param_value_size_ret');
  const bytes = bytesOf(info);
  const size = bytes?.length ?? itemsOf(info).length * POINTER_SIZE;
  if (!isNull(out)) {
    const room = decodeSize(capacity, 'param_value_size');
    if (room < size)
      throw new CLError('CL_INVALID_VALUE', `param_value_size is ${room}, but the value takes ${size} bytes`);
    if (out instanceof InfoReceiver) out.info = info;
    else if (Array.isArray(out)) storeValues(info, out);
    else if (bytes) sized(room, out, 'param_value').set(bytes);
    else
      throw new CLError(
        'CL_INVALID_VALUE',
        'this query gives handles or pointers, so param_value must be a plain array',
      );
  }
  storeNumber(sizeRet, size);
}

/** Null for a value with handles or pointers, which have no bytes. */
export function bytesOf({ type, value }: Info): Uint8Array | null {
  switch (type) {
    case 'handle':
    case 'handle[]':
    case 'pointer':
    case 'binaries':
      return null;
    case 'properties': {
      const items = value as readonly number[];
      return items.every((item) => typeof item === 'number') ? encodeInfo('intptr[]', items) : null;
    }
    case 'bytes':
      return value as Uint8Array;
    case 'int':
      return encodeInfo('uint', value as number);
    case 'imageFormat': {
      const { channelOrder, channelType } = value as ImageFormat;
      return new Uint8Array(Uint32Array.of(channelOrder, channelType).buffer);
    }
    default:
      return encodeInfo(type, value as InfoValues[typeof type]);
  }
}

function itemsOf({ type, value }: Info): readonly unknown[] {
  if (type === 'imageFormat') return [cImageFormat(value as ImageFormat)];
  if (type === 'bytes') return [Uint8Array.from(value as Uint8Array)];
  if (type === 'bool') return [Number(value)];
  return Array.isArray(value) ? value : [value];
}

function storeValues(info: Info, out: unknown[]): void {
  if (info.type === 'binaries') storeBinaries(info.value as readonly Uint8Array[], out);
  else {
    requireListOut(out, 'param_value');
    storeItems(out, itemsOf(info));
  }
}

/** The caller brings the memory for each device's binary, and NULL skips one. */
function storeBinaries(binaries: readonly Uint8Array[], targets: readonly unknown[]): void {
  const copies = binaries.flatMap((binary, at) => {
    if (isNull(targets[at])) return [];
    const target = decodeHostData(targets[at], `param_value[${at}]`);
    if (target.length >= binary.length) return [{ binary, target }];
    const reason = `param_value[${at}] holds ${target.length} bytes, but its binary has ${binary.length}`;
    throw new CLError('CL_INVALID_VALUE', reason);
  });
  for (const { binary, target } of copies) target.set(binary);
}
