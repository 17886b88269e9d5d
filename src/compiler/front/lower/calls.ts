/**
 * The calling convention. Each lane is a parameter or a result. A struct is passed as a pointer to memory that stays
 * unchanged during the call, and is returned through a pointer that comes before the parameters.
 */

import { read } from '../../ir/build';
import type { BuiltInFamily, Expr, IrFunction, Local, ScalarType } from '../../ir/ir';
import { rootOf } from '../check/objects';
import { spell } from '../check/spelling';
import type { CallExpression, Callee, Expression, FunctionBody, Variable } from '../check/tree';
import {
  alignOfType,
  isAggregate,
  lanesOf,
  scalarOf,
  sizeOfType,
  type Type,
  unqualified,
} from '../check/types';
import { Emitter, type Environment } from './emitter';
import { lowerValue } from './expressions';
import { removeGotos } from './goto';
import { copyOut, lowerMemory } from './objects';
import { copy, localsFor, memoryAt, newMemory, store } from './places';
import { lowerStatements } from './statements';

function resultsOf(type: Type): ScalarType[] {
  return type.kind === 'void' || isAggregate(type) ? [] : new Array(lanesOf(type)).fill(scalarOf(type));
}

function familyOf(name: string): BuiltInFamily | null {
  if (/^(read|write)_image/.test(name)) return 'image';
  return /^(async_work_group|wait_group_events|work_group_(?!barrier))/.test(name) ? 'collective' : null;
}

const pointeeSizeOf = (type: Type | undefined): number =>
  type?.kind === 'pointer' ? sizeOfType(type.target) : 0;

export function lowerCall(emitter: Emitter, { callee, operands, type, location }: CallExpression): Expr[] {
  const lanes = emitter.inOrder(operands, (operand) => lowerOperand(emitter, operand)).flat();
  const hidden = isAggregate(type) ? [newMemory(emitter, 'result', type, alignOfType(type)).pointer] : [];
  const targets = resultsOf(type).map((result) => emitter.temporary(result));
  const call = {
    callee: emitter.environment.functionFor(callee),
    operands: [...hidden, ...lanes],
    targets,
    location: emitter.locate(location),
  };
  const family = callee.kind === 'library' && !emitter.inLibrary && familyOf(callee.name);
  emitter.emit(
    family
      ? {
          kind: 'builtIn',
          family,
          name: callee.name,
          writes: /^(write|async)_/.test(callee.name),
          elementSize: pointeeSizeOf(callee.parameterTypes[0]),
          parameterTypes: callee.parameterTypes.map((each) => spell(each)),
          ...call,
        }
      : { kind: 'call', ...call },
  );
  return [...hidden, ...targets.map(read)];
}

function lowerOperand(emitter: Emitter, operand: Expression): readonly Expr[] {
  if (!isAggregate(operand.type) || isOutOfReach(operand)) return lowerValue(emitter, operand);
  return [copyOut(emitter, lowerMemory(emitter, operand), operand).pointer];
}

/** Whether no pointer that the callee may hold can change this struct. */
function isOutOfReach(value: Expression): boolean {
  const root = value.kind === 'load' ? rootOf(value.object) : value;
  if (root.kind === 'call' || root.kind === 'conditional' || root.type.space === 'constant') return true;
  const isVariable = root.kind === 'variable' || root.kind === 'literal';
  return isVariable && root.type.space === 'private' && !root.variable.isAddressTaken;
}

export function lowerFunction(callee: Callee, body: FunctionBody, environment: Environment): IrFunction {
  const { name, result } = callee;
  const emitter = new Emitter(environment, callee.kind === 'library', body.library);
  const hidden: Local[] = isAggregate(result) ? [{ name: 'result', type: 'ptr' }] : [];
  if (hidden[0]) emitter.resultPlace = memoryAt(read(hidden[0]), alignOfType(result));
  const [statements, parameters] = emitter.capture(() => {
    const locals = body.parameters.flatMap((parameter) => receive(emitter, parameter));
    lowerStatements(emitter, body.statements);
    return [...hidden, ...locals];
  });
  return {
    name,
    parameters,
    results: resultsOf(result),
    body: emitter.hasLabels ? removeGotos(statements) : statements,
  };
}

function receive(emitter: Emitter, parameter: Variable): Local[] {
  const { name, type, align, location, isAddressTaken, isAssigned } = parameter;
  const locals = localsFor(name, type);
  const passed = isAggregate(type) ? memoryAt(read(locals[0]!), alignOfType(unqualified(type))) : null;
  if (!isAddressTaken && !(passed && isAssigned)) {
    emitter.places.set(parameter, passed ?? { kind: 'locals', locals });
    return locals;
  }
  const own = newMemory(emitter, name, type, align);
  if (passed) copy(emitter, own, passed, sizeOfType(type), location);
  else store(emitter, own, type, locals.map(read), location);
  emitter.places.set(parameter, own);
  return locals;
}
