/** The built-ins that the checker provides itself, and those that `library/builtin.ts` promises the library. */
import type { Location } from '../../diagnostics';
import { requireOperandCount } from './calls';
import type { Checker } from './checker';
import { coerce, convertAsIfAssigned } from './conversions';
import { fold } from './fold';
import { checkPrintf } from './printf';
import { requireSupported } from './specifiers';
import { quote } from './spelling';
import type { Expression, Intrinsic } from './tree';
import {
  type NumberType,
  numberType,
  type PointerType,
  qualify,
  sameType,
  sizeOfType,
  type Type,
  uintType,
  unqualified,
  voidType,
} from './types';

interface Call {
  readonly name: string;
  readonly operands: readonly Expression[];
  readonly location: Location;
}

/** Null if `name` is none of them. */
export function checkIntrinsic(
  checker: Checker,
  name: string,
  operands: readonly Expression[],
  location: Location,
): Expression | null {
  const call = { name, operands, location };
  if (name === 'printf') return checkPrintf(checker, operands, location);
  if (name.startsWith('as_')) return checkAsType(checker, call);
  const [, access, lanes] = /^(vload|vstore)(2|3|4|8|16)$/.exec(name) ?? [];
  if (access) return checkVectorAccess(checker, call, access as 'vload' | 'vstore', Number(lanes));
  return checker.inLibrary ? checkLibraryIntrinsic(checker, call) : null;
}

function requireCount(checker: Checker, { name, operands, location }: Call, expected: number): void {
  requireOperandCount(checker, name, expected, operands.length, location);
}

const isArithmetic = ({ dialect }: Checker, type: Type): type is NumberType =>
  type.kind === 'number' && type.element !== 'bool' && !dialect.isStorageOnly(type);

function checkAsType(checker: Checker, call: Call): Expression | null {
  const type = checker.dialect.types.get(call.name.slice('as_'.length));
  if (type?.kind !== 'number' || type.element === 'bool') return null;
  requireSupported(checker, type, call.location);
  requireCount(checker, call, 1);
  return reinterpret(checker, call.operands[0]!, type, call.location);
}

export function reinterpret(checker: Checker, value: Expression, type: Type, location: Location): Expression {
  const operand = value.type.kind === 'pointer' ? coerce(value, checker.dialect.sizeType) : value;
  const types = `${quote(operand.type)} as ${quote(type)}`;
  if (!isArithmetic(checker, operand.type) || !isArithmetic(checker, type))
    checker.reject(location, `cannot reinterpret ${types}`);
  if (sizeOfType(operand.type) !== sizeOfType(type)) {
    checker.reject(location, `cannot reinterpret ${types}: their sizes differ`);
  }
  return fold({ kind: 'reinterpret', type, location, operand });
}

/** `vloadN(offset, pointer)` and `vstoreN(data, offset, pointer)`. */
function checkVectorAccess(
  checker: Checker,
  call: Call,
  family: 'vload' | 'vstore',
  lanes: number,
): Expression {
  const { name, location } = call;
  requireCount(checker, call, family === 'vload' ? 2 : 3);
  const pointer = call.operands.at(-1)!;
  const target = pointer.type.kind === 'pointer' ? pointer.type.target : voidType;
  if (!isArithmetic(checker, target) || target.lanes > 1) {
    checker.reject(pointer.location, `'${name}' needs a pointer to scalars, not ${quote(pointer.type)}`);
  }
  const vector = numberType(target.element, lanes);
  const offset = convertAsIfAssigned(checker, call.operands.at(-2)!, checker.dialect.sizeType, 'pass');
  const node = { kind: 'intrinsic', location, family, name } as const;
  if (family === 'vload') return { ...node, type: vector, operands: [offset, pointer] };
  if (target.space === 'constant')
    checker.reject(pointer.location, `'${name}' cannot write to constant memory`);
  if (target.isConst) checker.diagnostics.warning(pointer.location, `'${name}' discards the const qualifier`);
  const data = convertAsIfAssigned(checker, call.operands[0]!, vector, 'pass');
  return { ...node, type: voidType, operands: [data, offset, pointer] };
}

function checkLibraryIntrinsic(checker: Checker, call: Call): Intrinsic | null {
  const [, prefix, name = ''] =
    /^__(op|launch|image|sampler|atomic|subGroup|barrier|fence)(?:_(\w+))?$/.exec(call.name) ?? [];
  if (!prefix || checker.library.overloads(call.name).length > 0) return null;
  const { operands, location } = call;
  const [first, ...others] = operands as [Expression, ...Expression[]];
  const node = {
    kind: 'intrinsic',
    location,
    family: prefix as Intrinsic['family'],
    name,
    operands,
  } as const;
  switch (node.family) {
    case 'op': {
      const { type } = first;
      if ((type as NumberType).lanes !== 1 || !others.every((other) => sameType(other.type, type))) {
        checker.reject(location, `the operands of '${call.name}' must be scalars of one type`);
      }
      return { ...node, type };
    }
    case 'atomic': {
      const type = unqualified((first.type as PointerType).target);
      return { ...node, type, operands: [first, ...others.map((other) => coerce(other, type))] };
    }
    case 'subGroup':
      return { ...node, type: name === 'ballot' || name === 'shuffle' ? uintType : voidType };
    case 'barrier':
    case 'fence':
      return { ...node, type: voidType, operands: [coerce(first, uintType)] };
    default: {
      const pixels = checker.dialect.pointerTo(qualify(numberType('uchar'), { space: 'global' }));
      return { ...node, type: call.name === '__image_data' ? pixels : uintType };
    }
  }
}
