import { apply, compare, operation, read, select, u32 } from '../../ir/build';
import type {
  AtomicOperation,
  Dimension,
  Expr,
  ImageProperty,
  LaunchValue,
  Operation,
  SubGroupOperation,
} from '../../ir/ir';
import { advance, zeroOf } from '../check/lanes';
import type { Intrinsic } from '../check/tree';
import { alignOfType, lanesOf, type PointerType, qualify, sizeOfType } from '../check/types';
import type { Emitter } from './emitter';
import { lowerValue } from './expressions';
import { load, memoryAt, store } from './places';

export function lowerIntrinsic(emitter: Emitter, node: Intrinsic): readonly Expr[] {
  const { family, name } = node;
  const lanes = emitter.inOrder(node.operands, (operand) => lowerValue(emitter, operand)).flat();
  const [first, ...others] = lanes as [Expr, ...Expr[]];
  const location = emitter.locate(node.location);
  switch (family) {
    case 'op':
      return [apply(name as Operation, ...lanes)];
    case 'launch': {
      if (first && first.kind !== 'constant')
        throw new Error(`The dimension of __launch_${name} is no literal.`);
      const dimension = Number(first?.value ?? 0) as Dimension;
      return [{ kind: 'launch', type: 'u32', value: name as LaunchValue, dimension }];
    }
    case 'image':
      if (name === 'data') return [first];
      return [{ kind: 'image', type: 'u32', property: name as ImageProperty, image: first }];
    case 'sampler':
      return [first];
    case 'atomic': {
      const target = emitter.temporary(others[0]!.type);
      const op = name as AtomicOperation;
      emitter.emit({
        kind: 'atomic',
        op,
        target,
        pointer: first,
        operands: others,
        align: sizeOfType(node.type),
        location,
      });
      return [read(target)];
    }
    case 'subGroup': {
      const targets = node.type.kind === 'void' ? [] : [emitter.temporary('u32')];
      emitter.emit({ kind: 'subGroup', op: name as SubGroupOperation, operands: lanes, targets, location });
      return targets.map(read);
    }
    case 'barrier':
      emitter.emit({ kind: 'barrier', flags: first, location });
      return [];
    case 'fence':
      emitter.emit({ kind: 'fence', flags: first });
      return [];
    case 'space':
      return [lowerSpaceQuery(name, emitter.bound(first))];
    default:
      return lowerVectorAccess(emitter, node, lanes);
  }
}

/** What `spaceOf` gives for the memory that each function accepts. */
const spaceNumbers: Readonly<Record<string, number>> = { to_private: 0, to_local: 1, to_global: 2 };

function lowerSpaceQuery(name: string, pointer: Expr): Expr {
  const space = operation('spaceOf', 'u32', [pointer]);
  if (name === 'get_fence') return space;
  return select(compare('eq', space, u32(spaceNumbers[name]!)), pointer, zeroOf('ptr'));
}

/** `lanes` holds any data, then the offset and the pointer. The address is only aligned for one element. */
function lowerVectorAccess(
  emitter: Emitter,
  { family, type, operands, location }: Intrinsic,
  lanes: Expr[],
): Expr[] {
  const element = (operands.at(-1)!.type as PointerType).target;
  const vector = qualify(family === 'vload' ? type : operands[0]!.type, element);
  const pointer = advance(lanes.at(-1)!, lanes.at(-2)!, lanesOf(vector) * sizeOfType(element));
  const place = memoryAt(emitter.bound(pointer), alignOfType(element));
  if (family === 'vload') return load(emitter, place, vector, location);
  store(emitter, place, vector, lanes.slice(0, -2), location);
  return [];
}
