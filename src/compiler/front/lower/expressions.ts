/** Lowers an expression to statements for its effects, and a pure IR expression for each lane of its value. */

import { apply, assign, read, select } from '../../ir/build';
import type { Expr } from '../../ir/ir';
import { binaryValue, convertValue, unaryValue } from '../check/halves';
import { binaryLane, convertLane, isChosen, reinterpretLane, zeroOf } from '../check/lanes';
import type { Binary, Conditional, Conversion, Expression, Update } from '../check/tree';
import { alignOfType, isAggregate, isVector, lanesOf, scalarOf, sizeOfType, type Type } from '../check/types';
import { lowerBlockWrite } from './blocks';
import { lowerCall } from './calls';
import type { Emitter } from './emitter';
import { lowerIntrinsic } from './intrinsics';
import { copyOut, lowerMemory, lowerPlace } from './objects';
import { copy, load, type MemoryPlace, newMemory, type Place, store } from './places';
import { lowerPrintf } from './printf';
import { lowerStatements } from './statements';

type Lanes = readonly Expr[];

export const lowerScalar = (emitter: Emitter, expression: Expression): Expr =>
  lowerValue(emitter, expression)[0]!;

/** A struct's one lane is its address, which is aligned for its type. Void has none. */
export function lowerValue(emitter: Emitter, expression: Expression): Lanes {
  return lowerNode(emitter, expression).map((lane) => emitter.bound(lane));
}

export function lowerEffect(emitter: Emitter, expression: Expression): void {
  if (expression.kind === 'assign') lowerAssignment(emitter, expression, false);
  else if (expression.kind === 'update') lowerUpdate(emitter, expression, false);
  else if (expression.kind === 'comma') for (const item of expression.items) lowerEffect(emitter, item);
  else lowerNode(emitter, expression);
}

function lowerNode(emitter: Emitter, node: Expression): Lanes {
  const { type, location } = node;
  switch (node.kind) {
    case 'constant':
      return node.lanes;
    case 'load': {
      const place = lowerPlace(emitter, node.object);
      if (!isAggregate(type)) return load(emitter, place, node.object.type, location);
      return [aligned(emitter, place as MemoryPlace, node)];
    }
    case 'address':
      return [lowerMemory(emitter, node.object).pointer];
    case 'binary':
    case 'convert':
      return lowerChain(emitter, node);
    case 'unary':
      return lowerValue(emitter, node.operand).map((lane) => unaryValue(emitter.halves, node, lane));
    case 'swizzle': {
      const isRepeated = (lane: number): boolean => node.lanes.indexOf(lane) !== node.lanes.lastIndexOf(lane);
      const base = lowerValue(emitter, node.base).map((value, lane) =>
        isRepeated(lane) ? emitter.share(value) : value,
      );
      return node.lanes.map((lane) => base[lane] ?? zeroOf(scalarOf(type)));
    }
    case 'vector':
      return emitter.inOrder(node.items, (item) => lowerValue(emitter, item)).flat();
    case 'reinterpret': {
      const source = lowerValue(emitter, node.operand);
      const lanes = lanesOf(type) > source.length ? source.map((lane) => emitter.share(lane)) : source;
      return Array.from({ length: lanesOf(type) }, (_, at) => reinterpretLane(lanes, scalarOf(type), at));
    }
    case 'conditional':
      return lowerConditional(emitter, node);
    case 'comma':
      for (const item of node.items.slice(0, -1)) lowerEffect(emitter, item);
      return lowerValue(emitter, node.items.at(-1)!);
    case 'assign':
      return lowerAssignment(emitter, node, true);
    case 'update':
      return lowerUpdate(emitter, node, true);
    case 'call':
      return lowerCall(emitter, node);
    case 'intrinsic':
      return lowerIntrinsic(emitter, node);
    case 'computed': {
      const share = (lane: Expr): Expr => emitter.share(lane);
      const lanes = emitter.inOrder(node.operands, (operand) => lowerValue(emitter, operand));
      return node.compute(lanes.flat().map(share), share);
    }
    case 'block':
      return [lowerBlockWrite(emitter, node)];
    case 'printf':
      return [lowerPrintf(emitter, node)];
    case 'statements':
      lowerStatements(emitter, node.statements);
      return node.result ? lowerValue(emitter, node.result) : [];
    default:
      throw new Error(`An object of kind ${node.kind} was used as a value without being loaded.`);
  }
}

/** A struct inside a packed one is copied out. */
function aligned(emitter: Emitter, place: MemoryPlace, node: Expression): Expr {
  return (place.align < alignOfType(node.type) ? copyOut(emitter, place, node) : place).pointer;
}

function lowerChain(emitter: Emitter, last: Binary | Conversion): Lanes {
  const links: (Binary | Conversion)[] = [];
  let first: Expression = last;
  for (; first.kind === 'binary' || first.kind === 'convert'; first = first.left) links.push(first);
  return links.reduceRight(
    (left, link) => {
      const lanes =
        link.kind === 'binary'
          ? lowerBinary(emitter, link, left)
          : convertAll(emitter, left, link.left, link.type);
      return lanes.map((lane) => emitter.bound(lane));
    },
    lowerValue(emitter, first),
  );
}

function convertAll(emitter: Emitter, lanes: Lanes, source: Expression, to: Type): Lanes {
  if (to.kind === 'void') return [];
  return lanes.map((lane) =>
    convertValue(emitter.halves, narrowed(emitter, lane, source, to), source.type, to),
  );
}

function narrowed(emitter: Emitter, lane: Expr, source: Expression, to: Type): Expr {
  const { narrowing } = emitter.environment;
  if (!narrowing || (lane.type === 'f64') === (scalarOf(to) === 'f64')) return lane;
  // A long operand would push the operation on it into a local of its own, where narrowing cannot see it.
  if (lane.type !== 'f64') return lane.type === 'f32' ? emitter.share(lane) : lane;
  if (scalarOf(to) === 'f32') return narrowing.toFloat(lane, source);
  narrowing.remarkOn(source);
  return lane;
}

function lowerBinary(emitter: Emitter, node: Binary, earlier: Lanes): Lanes {
  const { operator, type } = node;
  if ((operator !== '&&' && operator !== '||') || isVector(type)) {
    const [left, right] = emitter.after(earlier, () => lowerValue(emitter, node.right));
    const { narrowing } = emitter.environment;
    const comparesDoubles = narrowing && left[0]!.type === 'f64' && scalarOf(type) !== 'f64';
    return left.map((lane, at) => {
      const [a, b] = comparesDoubles ? narrowing.compared(node, lane, right[at]!) : [lane, right[at]!];
      return binaryValue(emitter.halves, node, a, b);
    });
  }
  const [block, right] = emitter.capture(() => lowerScalar(emitter, node.right));
  if (block.length === 0) return [binaryLane(node, earlier[0]!, right)];
  const result = emitter.temporary('bool');
  const condition = operator === '&&' ? read(result) : apply('not', read(result));
  emitter.emit(assign(result, earlier[0]!));
  emitter.emit({ kind: 'if', condition, accept: [...block, assign(result, right)], reject: [] });
  return [convertLane(read(result), scalarOf(type))];
}

function lowerConditional(emitter: Emitter, node: Conditional): Lanes {
  if (isVector(node.condition.type)) {
    const sides = [node.condition, node.accept, node.reject];
    const [mask, accept, reject] = emitter.inOrder(sides, (side) => lowerValue(emitter, side)) as [
      Lanes,
      Lanes,
      Lanes,
    ];
    return mask.map((lane, at) => select(isChosen(lane), accept[at]!, reject[at]!));
  }
  const condition = lowerScalar(emitter, node.condition);
  if (isAggregate(node.type)) return [chooseStruct(emitter, condition, node)];
  const [accept, ifTrue] = emitter.capture(() => lowerValue(emitter, node.accept));
  const [reject, ifFalse] = emitter.capture(() => lowerValue(emitter, node.reject));
  if (accept.length + reject.length === 0) {
    const choice = ifTrue.length > 1 ? emitter.share(condition) : condition;
    return ifTrue.map((lane, at) => select(choice, lane, ifFalse[at]!));
  }
  const results = ifTrue.map((lane) => emitter.temporary(lane.type));
  results.forEach((result, at) => {
    accept.push(assign(result, ifTrue[at]!));
    reject.push(assign(result, ifFalse[at]!));
  });
  emitter.emit({ kind: 'if', condition, accept, reject });
  return results.map(read);
}

/** Copies the chosen struct, which spares the passes a pointer that is chosen at run time. */
function chooseStruct(emitter: Emitter, condition: Expr, { type, accept, reject }: Conditional): Expr {
  const result = newMemory(emitter, 'chosen', type, alignOfType(type));
  const take = (side: Expression) =>
    emitter.blockOf(() => copy(emitter, result, lowerMemory(emitter, side), sizeOfType(type), side.location));
  emitter.emit({ kind: 'if', condition, accept: take(accept), reject: take(reject) });
  return result.pointer;
}

function lowerAssignment(emitter: Emitter, node: Expression & { kind: 'assign' }, isUsed: boolean): Lanes {
  const { target, type } = node;
  if (isAggregate(type)) {
    const source = lowerMemory(emitter, node.value);
    const [[pointer], place] = emitter.after([source.pointer], () => lowerMemory(emitter, target));
    copy(emitter, place, { ...source, pointer: pointer! }, sizeOfType(type), target.location);
    return isUsed ? [aligned(emitter, place, node)] : [];
  }
  const [value, place] = emitter.after(lowerValue(emitter, node.value), () => lowerPlace(emitter, target));
  const lanes = isUsed ? value.map((lane) => emitter.pin(lane)) : value;
  store(emitter, place, target.type, lanes, target.location);
  return lanes;
}

/** The old value is read last, as a call on the right may change it. */
function lowerUpdate(emitter: Emitter, { target, step, yields }: Update, isUsed: boolean): Lanes {
  const [right, place]: [Lanes, Place] = emitter.after(lowerValue(emitter, step.right), () =>
    lowerPlace(emitter, target),
  );
  const keep = (lanes: Lanes, which: Update['yields']): Lanes =>
    isUsed && which === yields ? lanes.map((lane) => emitter.pin(lane)) : lanes;
  const old = keep(load(emitter, place, target.type, target.location), 'old');
  const stepped = convertAll(emitter, old, target, step.left.type).map((lane, at) =>
    binaryValue(emitter.halves, step, lane, right[at]!),
  );
  const updated = keep(convertAll(emitter, stepped, step, target.type), 'new');
  store(emitter, place, target.type, updated, target.location);
  return yields === 'old' ? old : updated;
}
