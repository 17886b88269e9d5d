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
  const [words] = emitter.after(
    values.flat().flatMap((lane) => wordsOf(emitter, lane)),
    () => {
      for (const operand of node.unused ?? []) lowerEffect(emitter, operand);
    },
  );
  const operands = values.map((lanes) => ({ type: lanes[0]!.type, lanes: lanes.length }));
  const fits = writeRecord(emitter, [u32(sites.push({ format: node.format, operands })), ...words]);
  return select(fits, constant('i32', 0), constant('i32', -1));
}

function wordsOf(emitter: Emitter, lane: Expr): Expr[] {
  if (sizeOf(lane.type) <= WORD) return [isFloat(lane.type) ? bitcast('u32', lane) : convert('u32', lane)];
  const bits = emitter.share(bitcast('u64', lane));
  return [convert('u32', bits), convert('u32', apply('shr', bits, u32(32)))];
}

/** Returns whether there was room. */
function writeRecord(emitter: Emitter, words: readonly Expr[]): Expr {
  const size = WORD * words.length;
  const claimed = emitter.temporary('u32');
  const buffer = pointerTo(printfRegion);
  const access = { align: WORD, location: null };
  const onCount = (op: AtomicOperation, target: Local, operand: number): Statement => ({
    kind: 'atomic',
    op,
    target,
    pointer: buffer,
    operands: [u32(operand)],
    ...access,
  });
  emitter.emit(onCount('add', claimed, size));
  const fits = compare('le', read(claimed), u32(PRINTF_BUFFER_SIZE - WORD - size));
  const accept = words.map((word, at): Statement => {
    const pointer = offset(buffer, apply('add', read(claimed), u32(WORD * (at + 1))));
    return { kind: 'store', pointer, values: [word], volatile: false, ...access };
  });
  // Dropped records would otherwise wrap the count, and then overwrite those that were kept.
  const cap = onCount('min', emitter.temporary('u32'), PRINTF_BUFFER_SIZE);
  emitter.emit({ kind: 'if', condition: fits, accept, reject: [cap] });
  return fits;
}
