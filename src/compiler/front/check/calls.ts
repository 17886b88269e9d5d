import type { Location } from '../../diagnostics';
import type * as syntax from '../parse/syntax';
import { explainUndeclared } from './absences';
import { checkSpaceQuery } from './address-spaces';
import type { Checker } from './checker';
import { convertAsIfAssigned } from './conversions';
import { checkValue } from './expressions';
import { checkIntrinsic } from './intrinsics';
import { resolveOverload } from './overloads';
import type { Callee, Expression } from './tree';
import { sameTypes } from './types';

export function checkCall(checker: Checker, node: syntax.CallExpression): Expression {
  const { location } = node;
  const name = calledName(checker, node.callee);
  const binding = checker.lookUp(name);
  if (binding?.kind === 'broken') checker.abandon();
  if (binding && binding.kind !== 'functions')
    checker.reject(location, `called object '${name}' is not a function`);
  const values = node.operands.map((operand) => checkValue(checker, operand));
  // A library function is checked alone, and must see itself only among its sibling overloads.
  const declared = binding && !checker.inLibrary ? binding.overloads : [];
  const intrinsic =
    declared.length === 0 &&
    (checkSpaceQuery(checker, name, values, location) ?? checkIntrinsic(checker, name, values, location));
  if (intrinsic) return intrinsic;

  const callee = chooseCallee(checker, name, declared, values, location);
  const operands = values.map((value, at) =>
    convertAsIfAssigned(checker, value, callee.parameterTypes[at]!, 'pass'),
  );
  if (callee.kind === 'user') checker.function?.calls.push({ callee, location });
  if (callee.result.kind === 'record' && !callee.result.record.layout) {
    checker.reject(location, `calling '${name}' with an incomplete return type`);
  }
  return { kind: 'call', type: callee.result, location, callee, operands };
}

function calledName(checker: Checker, callee: syntax.Expression): string {
  if (callee.kind === 'group') return calledName(checker, callee.inner);
  return callee.kind === 'name'
    ? callee.text
    : checker.reject(callee.location, 'called object is not a function');
}

const EXTENSION_NAME = /^dot_|sub_group/;

/** A user's function joins the built-ins of its name, and replaces one with the same parameters. */
function chooseCallee(
  checker: Checker,
  name: string,
  declared: readonly Callee[],
  values: readonly Expression[],
  location: Location,
): Callee {
  // An extension's names are not reserved, so a program's own function of such a name stands alone.
  const isOwn = name.startsWith('__') ? !checker.inLibrary : declared.length > 0 && EXTENSION_NAME.test(name);
  const builtins = isOwn ? [] : checker.library.overloads(name);
  if (declared.length + builtins.length === 0) {
    checker.reject(
      location,
      `call to undeclared function '${name}'${explainUndeclared(checker.dialect, name)}`,
    );
  }
  if (declared.length + builtins.length === 1) {
    return requireCount(checker, declared[0] ?? builtins[0]!, values.length, location);
  }
  if (declared.length === 0) return resolveOverload(checker, builtins, values, location);
  const isReplaced = (builtin: Callee): boolean =>
    declared.some((own) => sameTypes(own.parameterTypes, builtin.parameterTypes));
  return resolveOverload(
    checker,
    [...declared, ...builtins.filter((each) => !isReplaced(each))],
    values,
    location,
  );
}

function requireCount(checker: Checker, callee: Callee, count: number, location: Location): Callee {
  requireOperandCount(checker, callee.name, callee.parameterTypes.length, count, location);
  return callee;
}

export function requireOperandCount(
  checker: Checker,
  name: string,
  expected: number,
  count: number,
  location: Location,
): void {
  if (count === expected) return;
  const amount = count < expected ? 'few' : 'many';
  checker.reject(
    location,
    `too ${amount} arguments to function '${name}', expected ${expected}, have ${count}`,
  );
}
