/** Strings that `printf` only finds at run time, whose bytes it copies into its record. */
import type { Location } from '../../diagnostics';
import {
  apply,
  assign,
  breakIf,
  compare,
  convert,
  nullRegion,
  offset,
  pointerTo,
  read,
  select,
  u32,
} from '../../ir/build';
import type { Expr } from '../../ir/ir';
import { NULL_LENGTH } from '../../printf';
import { numberType } from '../check/types';
import type { Emitter } from './emitter';
import { load, memoryAt } from './places';

export interface Text {
  readonly pointer: Expr;
  readonly length: Expr;
  readonly recordedLength: Expr;
  /** The length, padded to whole words. */
  readonly size: Expr;
  readonly location: Location;
}

/** Runs `lowerBody` for each index below `end`, and gives the index at which it stopped. */
function forEachIndex(emitter: Emitter, end: Expr, lowerBody: (index: Expr) => void): Expr {
  const index = emitter.temporary('u32');
  emitter.emit(assign(index, u32(0)));
  const body = emitter.blockOf(() => {
    emitter.emit(breakIf(compare('le', end, read(index))));
    lowerBody(read(index));
  });
  const continuing = [assign(index, apply('add', read(index), u32(1)))];
  emitter.emit({ kind: 'loop', body, continuing, exitIf: null, unroll: 1, remark: 'a string for printf' });
  return read(index);
}

function byteAt(emitter: Emitter, pointer: Expr, index: Expr, location: Location): Expr {
  return convert(
    'u32',
    load(emitter, memoryAt(offset(pointer, index), 1), numberType('uchar'), location)[0]!,
  );
}

export function measureText(emitter: Emitter, start: Expr, maxLength: number, location: Location): Text {
  const pointer = emitter.pin(start);
  const isNull = emitter.pin(compare('eq', pointer, pointerTo(nullRegion)));
  const length = forEachIndex(emitter, select(isNull, u32(0), u32(maxLength)), (index) =>
    emitter.emit(breakIf(compare('eq', byteAt(emitter, pointer, index, location), u32(0)))),
  );
  const size = apply('and', apply('add', length, u32(3)), u32(~3));
  return { pointer, length, recordedLength: select(isNull, u32(NULL_LENGTH), length), size, location };
}

/** The buffer only takes whole words, so each is stored again as it gains a byte. */
export function copyText(emitter: Emitter, { pointer, length, location }: Text, to: Expr): void {
  const word = emitter.temporary('u32');
  emitter.emit(assign(word, u32(0)));
  forEachIndex(emitter, length, (index) => {
    const lane = apply('and', index, u32(3));
    const byte = apply('shl', byteAt(emitter, pointer, index, location), apply('mul', lane, u32(8)));
    emitter.emit(assign(word, apply('or', select(compare('eq', lane, u32(0)), u32(0), read(word)), byte)));
    const place = offset(to, apply('and', index, u32(~3)));
    emitter.emit({
      kind: 'store',
      pointer: place,
      values: [read(word)],
      volatile: false,
      align: 4,
      location: null,
    });
  });
}
