/** Writes a call of `printf` as one record in the buffer that `compiler/printf.ts` reads. */

import {
  apply,
  bitcast,
  compare,
  constant,
  convert,
  offset,
  pointerTo,
  printfRegion,
  read,
  select,
  u32,
} from '../../ir/build';
import type { AtomicOperation, Expr, Local, PrintfSite, Statement } from '../../ir/ir';
import { isFloat, sizeOf } from '../../ir/scalar';
import { PRINTF_BUFFER_SIZE } from '../../printf';
import type { Printf } from '../check/tree';
import type { Emitter } from './emitter';
import { lowerEffect, lowerValue } from './expressions';
import { copyText, measureText, type Text } from './printf-text';

export interface PrintfTable {
  readonly sites: PrintfSite[];
  readonly strings: string[];
}

const WORD = 4;

export function lowerPrintf(emitter: Emitter, node: Printf): Expr {
  const { sites, strings } = emitter.environment.printf;
  const values = emitter.inOrder(node.operands, (operand) => {
    const lanes = lowerValue(emitter, operand.value);
    if (!operand.strings) return lanes;
    const first = strings.push(...operand.strings) - operand.strings.length;
    return [apply('add', convert('u32', lanes[0]!), u32(first))];
  });
  const texts: Text[] = [];
  const operands: PrintfSite['operands'][number][] = [];
  const lanes = values.flatMap((value, at) => {
    const { maxLength } = node.operands[at]!;
    if (maxLength === undefined) {
      operands.push({ type: value[0]!.type, lanes: value.length });
      return value;
    }
    const text = measureText(emitter, value[0]!, maxLength, node.operands[at]!.value.location);
    texts.push(text);
    operands.push({ type: 'u32', lanes: 1, isText: true });
    return [text.recordedLength];
  });
  const [words] = emitter.after(
    lanes.flatMap((lane) => wordsOf(emitter, lane)),
    () => {
      for (const operand of node.unused ?? []) lowerEffect(emitter, operand);
    },
  );
  const fits = writeRecord(emitter, [u32(sites.push({ format: node.format, operands })), ...words], texts);
  return select(fits, constant('i32', 0), constant('i32', -1));
}

function wordsOf(emitter: Emitter, lane: Expr): Expr[] {
  if (sizeOf(lane.type) <= WORD) return [isFloat(lane.type) ? bitcast('u32', lane) : convert('u32', lane)];
  const bits = emitter.share(bitcast('u64', lane));
  return [convert('u32', bits), convert('u32', apply('shr', bits, u32(32)))];
}

/** Returns whether there was room. */
function writeRecord(emitter: Emitter, words: readonly Expr[], texts: readonly Text[]): Expr {
  const ends = [u32(WORD * words.length) as Expr];
  for (const text of texts) ends.push(emitter.share(apply('add', ends.at(-1)!, text.size)));
  const size = ends.at(-1)!;
  const claimed = emitter.temporary('u32');
  const buffer = pointerTo(printfRegion);
  const access = { align: WORD, location: null };
  const onCount = (op: AtomicOperation, target: Local, operand: Expr): Statement => ({
    kind: 'atomic',
    op,
    target,
    pointer: buffer,
    operands: [operand],
    ...access,
  });
  emitter.emit(onCount('add', claimed, size));
  const room = u32(PRINTF_BUFFER_SIZE - WORD);
  const hasRoom = compare('le', read(claimed), apply('sub', room, size));
  const fits = texts.length === 0 ? hasRoom : apply('and', compare('le', size, room), hasRoom);
  const accept = words.map((word, at): Statement => {
    const pointer = offset(buffer, apply('add', read(claimed), u32(WORD * (at + 1))));
    return { kind: 'store', pointer, values: [word], volatile: false, ...access };
  });
  texts.forEach((text, at) => {
    const start = offset(buffer, apply('add', read(claimed), apply('add', ends[at]!, u32(WORD))));
    accept.push(...emitter.blockOf(() => copyText(emitter, text, start)));
  });
  // Dropped records would otherwise wrap the count, and then overwrite those that were kept.
  const cap = onCount('min', emitter.temporary('u32'), u32(PRINTF_BUFFER_SIZE));
  emitter.emit({ kind: 'if', condition: fits, accept, reject: [cap] });
  return fits;
}
