/** Converts halves at run time, with the library's functions for `vload_half` and `vstore_half`. */
import { convert, read } from '../../ir/build';
import type { Expr, ScalarType } from '../../ir/ir';
import { type HalfCodec, onConstants } from '../check/halves';
import type { FunctionBody } from '../check/tree';
import { isVector, scalarOf } from '../check/types';
import type { Emitter } from './emitter';

export function halfCodec(emitter: Emitter, library: FunctionBody['library']): HalfCodec {
  function call(name: string, operand: Expr, result: ScalarType): Expr {
    const overload = library
      .overloads(name)
      .find(({ parameterTypes: [type] }) => !isVector(type!) && scalarOf(type!) === operand.type)!;
    const target = emitter.temporary(result);
    const callee = emitter.environment.functionFor(overload);
    emitter.emit({ kind: 'call', callee, operands: [operand], targets: [target], location: null });
    return read(target);
  }
  return {
    widen: (bits) =>
      bits.kind === 'constant' ? onConstants.widen(bits) : call('__from_half', convert('u32', bits), 'f32'),
    narrow: (value) =>
      value.kind === 'constant' ? onConstants.narrow(value) : convert('u16', call('__to_half', value, 'u32')),
  };
}
