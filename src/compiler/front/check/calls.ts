import type { Location } from '../../diagnostics';
import type * as syntax from '../parse/syntax';
import { checkSpaceQuery } from './address-spaces';
import type { Checker } from './checker';
import { convertAsIfAssigned } from './conversions';
import { checkValue } from './expressions';
import { checkIntrinsic } from './intrinsics';
import { libraryFor } from './library';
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
    checker.reject(location, `call to undeclared function '${name}'${explainAbsence(checker, name)}`);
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

/** The built-ins that we have no code for, by the extension or feature that they belong to. */
const absentFeatures: readonly (readonly [RegExp, string])[] = [
  [
    /^atomic_(load|store|exchange|compare_exchange_(strong|weak)|fetch_(add|sub|or|xor|and|min|max)|flag_(test_and_set|clear))$/,
    '__opencl_c_atomic_order_seq_cst',
  ],
  [/^(read|write)_pipe$|^get_pipe_|(reserve|commit)_(read|write)_pipe$/, '__opencl_c_pipes'],
  [/^(enqueue_(kernel|marker)|get_default_queue|ndrange_[123]D)$/, '__opencl_c_device_enqueue'],
];

const optionalFeatures: readonly (readonly [RegExp, string])[] = [
  [
    /^sub_group_(barrier|all|any|broadcast$|reduce_|scan_)|^get_\w*sub_group(s|_size|_id|_local_id)$/,
    '__opencl_c_subgroups',
  ],
  [/^work_group_(all|any|broadcast|reduce_|scan_)/, '__opencl_c_work_group_collective_functions'],
  [/^(to_(global|local|private)|get_fence)$/, '__opencl_c_generic_address_space'],
];

function explainAbsence({ dialect: { target, options } }: Checker, name: string): string {
  const feature = absentFeatures.find(([names]) => names.test(name))?.[1];
  if (feature) return `: it belongs to ${feature}, which this compiler lacks`;
  const optional = optionalFeatures.find(([names]) => names.test(name))?.[1];
  if (optional && !target.features.includes(optional))
    return `: it belongs to ${optional}, which the device lacks`;
  const isLater =
    optional ||
    (!name.startsWith('__') && libraryFor(target, { ...options, version: 300 }).overloads(name).length > 0);
  return isLater && options.version < 200 ? ': it needs -cl-std=CL3.0' : '';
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
