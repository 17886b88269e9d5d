/** Folds each node as it is made, so a constant expression is simply one of kind `constant`. */
import type { Location } from '../../diagnostics';
import { constant, select, u32 } from '../../ir/build';
import type { Constant, ConstantValue, Expr } from '../../ir/ir';
import { addressIn } from './addresses';
import { binaryValue, convertValue, onConstants, unaryValue } from './halves';
import { convertLane, isChosen, reinterpretLane, zeroOf } from './lanes';
import type { Binary, ConstantExpression, Expression } from './tree';
import {
  isIntegerScalar,
  isVector,
  lanesOf,
  type PointerType,
  scalarOf,
  sizeOfType,
  type Type,
} from './types';

export function constantOf(type: Type, value: ConstantValue, location: Location): ConstantExpression {
  return { kind: 'constant', type, location, lanes: [constant(scalarOf(type), value)] };
}

/** Null unless the expression is an integer constant. */
export function integerValue(expression: Expression): bigint | null {
  const isInteger = expression.kind === 'constant' && isIntegerScalar(expression.type);
  return isInteger ? BigInt(expression.lanes[0]!.value) : null;
}

export function fold(expression: Expression): Expression {
  if (expression.kind === 'conditional' && !isVector(expression.condition.type)) {
    const choice = integerValue(expression.condition);
    return choice === null ? expression : choice ? expression.accept : expression.reject;
  }
  const lanes = evaluate(expression);
  if (!lanes?.every((lane) => lane.kind === 'constant')) return expression;
  return { kind: 'constant', type: expression.type, location: expression.location, lanes };
}

const known = (expression: Expression): readonly Constant[] | undefined =>
  expression.kind === 'constant' ? expression.lanes : undefined;

/** `(size_t)&((T *)0)->field` is how many headers spell `offsetof`. */
function evaluateAddress(pointer: Expression, type: Type): Expr[] | undefined {
  const address = isIntegerScalar(type) ? addressIn(pointer) : null;
  if (!address || address.target) return undefined;
  return [convertLane(u32(address.offset), scalarOf(type))];
}

function evaluateDistance({ left, right, type }: Binary, { target }: PointerType): Expr[] | undefined {
  const [to, from, stride] = [addressIn(left), addressIn(right), sizeOfType(target)];
  if (!to || !from || to.target !== from.target || stride === 0) return undefined;
  return [constant(scalarOf(type), Math.trunc((to.offset - from.offset) / stride))];
}

function evaluate(expression: Expression): readonly Expr[] | undefined {
  const { type } = expression;
  switch (expression.kind) {
    case 'convert':
      if (type.kind === 'void') return undefined;
      if (expression.left.type.kind === 'pointer') return evaluateAddress(expression.left, type);
      return known(expression.left)?.map((lane) =>
        convertValue(onConstants, lane, expression.left.type, type),
      );
    case 'unary':
      return known(expression.operand)?.map((lane) => unaryValue(onConstants, expression, lane));
    case 'binary': {
      if (expression.operator === '-' && expression.right.type.kind === 'pointer')
        return evaluateDistance(expression, expression.right.type);
      const [left, right] = [known(expression.left), known(expression.right)];
      if (left && right)
        return left.map((lane, at) => binaryValue(onConstants, expression, lane, right[at]!));
      const isDecided = left?.length === 1 && expression.operator === (left[0]!.value ? '||' : '&&');
      return isDecided ? [convertLane(left[0]!, 'i32')] : undefined;
    }
    case 'conditional': {
      const [accept, reject] = [known(expression.accept), known(expression.reject)];
      if (!accept || !reject) return undefined;
      return known(expression.condition)?.map((lane, at) => select(isChosen(lane), accept[at]!, reject[at]!));
    }
    case 'swizzle': {
      const base = known(expression.base);
      return base && expression.lanes.map((lane) => base[lane] ?? zeroOf(scalarOf(type)));
    }
    case 'vector':
      return expression.items.every(known) ? expression.items.flatMap((item) => known(item)!) : undefined;
    case 'computed': {
      const { operands, compute } = expression;
      if (!operands.every(known)) return undefined;
      return compute(
        operands.flatMap((operand) => known(operand)!),
        (lane) => lane,
      );
    }
    case 'reinterpret': {
      const lanes = known(expression.operand);
      return (
        lanes && Array.from({ length: lanesOf(type) }, (_, at) => reinterpretLane(lanes, scalarOf(type), at))
      );
    }
    default:
      return undefined;
  }
}
