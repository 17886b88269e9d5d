/** Copies, fills and comparisons of bytes, in any address space. */

import { MAX_OBJECT_SIZE } from '../parse/limits';
import { dereference } from './access';
import type { BuiltinCall } from './builtin-call';
import { coerce } from './conversions';
import { constantOf, integerValue } from './fold';
import { toValue } from './objects';
import { checkPrintf, stringOf } from './printf';
import type { Expression } from './tree';
import { intType, qualify, voidType } from './types';

export function checkMemory(call: BuiltinCall, operation: string): Expression {
  const { checker, operands, location } = call;
  const { sizeType } = checker.dialect;
  switch (operation) {
    case 'printf':
      return checkPrintf(checker, operands, location);
    case 'nontemporal_load':
      call.requireCount(1);
      return toValue(checker, dereference(checker, source(call, 0), location));
    case 'nontemporal_store':
      call.requireCount(2);
      return coerce(call.store(source(call, 1), operands[0]!), voidType);
    case 'strlen': {
      call.requireCount(1);
      const text = stringOf(source(call, 0));
      if (text !== undefined) return constantOf(sizeType, text.length, location);
      return call.library('__strlen', [], operands);
    }
    case 'strcmp':
      call.requireCount(2);
      return call.library('__strcmp', [], [source(call, 0), source(call, 1)]);
    case 'memcmp':
      call.requireCount(3);
      return call.library('__memcmp', [], [source(call, 0), source(call, 1), call.passed(2, sizeType)]);
    default: {
      const written = checkWrite(call, operation.replace('_inline', ''));
      return operation.endsWith('_inline') ? coerce(written, voidType) : written;
    }
  }
}

function source(call: BuiltinCall, at: number): Expression {
  call.pointerAt(at);
  return call.operands[at]!;
}

/** `memcpy`, `memmove` and `memset`, which give their first operand as a pointer to `void` in the same space. */
function checkWrite(call: BuiltinCall, operation: string): Expression {
  const { checker, location, name } = call;
  call.requireCount(3);
  const { space, isConst } = call.pointerAt(0).target;
  const pointer = call.operands[0]!;
  if (space === 'constant') checker.reject(pointer.location, `'${name}' cannot write to constant memory`);
  if (isConst) checker.diagnostics.warning(pointer.location, `'${name}' discards the const qualifier`);
  const type = checker.dialect.pointerTo(qualify(voidType, { space }));
  const from = operation === 'memset' ? call.passed(1, intType) : source(call, 1);
  const count = call.passed(2, checker.dialect.sizeType);
  const size = Number(integerValue(count) ?? Infinity);
  if (size <= MAX_OBJECT_SIZE) {
    const block = { kind: 'block', type, location, pointer, size } as const;
    if (operation === 'memcpy') return { ...block, source: from };
    if (operation === 'memset' && integerValue(from) === 0n) return { ...block, source: null };
  }
  return call.keeping([pointer], (kept) =>
    call.sequence(call.library(`__${operation}`, [], [kept, from, count]), coerce(kept, type)),
  );
}
