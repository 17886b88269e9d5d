/** Declarations and definitions of functions. */
import type { Location } from '../../diagnostics';
import type * as syntax from '../parse/syntax';
import { hasAttribute, kernelAttributes, reviewAttributes } from './attributes';
import type { Checker } from './checker';
import { declaredPointer, derive, resolveTypeName } from './declarators';
import { FunctionContext } from './function-context';
import { requireKernelSignature } from './kernel-rules';
import { newVariable } from './objects';
import { applyQualifiers, resolveSpecifiers } from './specifiers';
import { quote } from './spelling';
import { checkStatements } from './statements';
import type { FunctionType, Parameter, UserFunction, Variable } from './tree';
import { isComplete, sameType, sameTypes, type Type, unqualified } from './types';

export function resolveFunctionType(
  checker: Checker,
  base: Type,
  { derivations, location }: syntax.Declarator,
): FunctionType {
  const result = derive(checker, base, derivations.slice(0, -1));
  requireResult(checker, result, location);
  const parameters = resolveParameters(
    checker,
    derivations.at(-1) as syntax.Derivation & { kind: 'function' },
  );
  return { result, parameters };
}

export function declareFunction(
  checker: Checker,
  specifiers: syntax.Specifiers,
  { result, parameters }: FunctionType,
  { name: token, location, attributes: trailing }: syntax.Declarator,
): UserFunction {
  reviewAttributes(checker, trailing);
  const attributes = specifiers.attributes.concat(trailing);
  const parameterTypes = parameters.map((parameter) => unqualified(parameter.type));
  const builtins =
    checker.inLibrary || token!.text.startsWith('__') ? [] : checker.library.overloads(token!.text);
  const fresh: UserFunction = {
    kind: 'user',
    name: token!.text,
    location,
    result: unqualified(result),
    parameterTypes,
    builtin: builtins.find(
      (each) => sameType(each.result, result) && sameTypes(each.parameterTypes, parameterTypes),
    ),
    isOverloadable: hasAttribute(attributes, 'overloadable'),
    linkage: specifiers.storage === 'static' ? 'internal' : 'inline',
    kernel: null,
    body: null,
  };
  if (checker.function && specifiers.storage === 'static')
    checker.reject(location, "function declared in block scope cannot have 'static' storage class");
  const symbol = merge(checker, fresh);
  const isInlineOnly = specifiers.isInline && specifiers.storage !== 'extern' && !specifiers.isKernel;
  if (symbol.linkage === 'inline' && !isInlineOnly) symbol.linkage = 'external';
  if (specifiers.isKernel || symbol.kernel) {
    symbol.kernel = kernelAttributes(checker, attributes, symbol.kernel);
    checker.attempt(() => requireKernelSignature(checker, fresh, parameters));
  } else if (hasAttribute(attributes, 'reqd_work_group_size')) {
    checker.diagnostics.error(
      location,
      "attribute 'reqd_work_group_size' can only be applied to a kernel function",
    );
  }
  return symbol;
}

function requireResult(checker: Checker, type: Type, location: Location): void {
  if (['array', 'image', 'sampler'].includes(type.kind) || checker.dialect.isStorageOnly(type)) {
    checker.reject(location, `function cannot return type ${quote(type)}`);
  }
  if (type.space && type.space !== 'private') {
    checker.reject(location, 'return value cannot be qualified with address space');
  }
}

function resolveParameters(checker: Checker, list: { parameters: readonly syntax.TypeName[] }): Parameter[] {
  // A parameter's type may name those before it. Tags outlive the list, as the body may use them.
  const parameters = checker.scoped(
    () => list.parameters.map((node) => checker.attempt(() => resolveParameter(checker, node))),
    checker.scope.tags,
  );
  if (!parameters.every((parameter) => parameter !== null)) return checker.abandon();
  const empty = parameters.find(({ type }) => type.kind === 'void');
  if (empty && (empty.name || parameters.length > 1))
    checker.reject(empty.location, "argument may not have 'void' type");
  return empty ? [] : parameters;
}

function resolveParameter(checker: Checker, node: syntax.TypeName): Parameter {
  const { name, location, derivations, attributes } = node.declarator;
  reviewAttributes(checker, attributes);
  let type = resolveTypeName(checker, node);
  const looksLikeArray = type.kind === 'array';
  if (type.kind === 'array') {
    const outermost = derivations.at(-1);
    const qualifiers = outermost?.kind === 'array' ? outermost.qualifiers : [];
    type = applyQualifiers(checker, declaredPointer(checker, type.element, location), qualifiers, location);
  }
  if (type.space && type.space !== 'private') {
    checker.reject(location, 'parameter may not be qualified with an address space');
  }
  if (checker.dialect.isStorageOnly(type)) {
    checker.reject(location, `declaring function parameter of type ${quote(type)} requires cl_khr_fp16`);
  }
  if (name) checker.declare(name.text, newVariable(name.text, type, location));
  return { name: name?.text ?? '', location, type, looksLikeArray };
}

/** The function that an earlier declaration already made, or else the fresh one. */
function merge(checker: Checker, fresh: UserFunction): UserFunction {
  const { name, location } = fresh;
  const binding = checker.linked.get(name) ?? { kind: 'functions', overloads: [], location };
  if (binding.kind !== 'functions') {
    checker.conflict(location, `redefinition of '${name}' as different kind of symbol`, binding.location);
  }
  checker.declare(name, binding);
  checker.linked.set(name, binding);
  const earlier =
    binding.overloads.find((other) => sameTypes(other.parameterTypes, fresh.parameterTypes)) ??
    binding.overloads.find((other) => !other.isOverloadable && !fresh.isOverloadable);
  if (!earlier) {
    binding.overloads.push(fresh);
    return fresh;
  }
  if (!sameType(earlier.result, fresh.result) || !sameTypes(earlier.parameterTypes, fresh.parameterTypes)) {
    checker.conflict(location, `conflicting types for '${name}'`, earlier.location);
  }
  if (fresh.linkage === 'internal' && earlier.linkage !== 'internal') {
    checker.conflict(
      location,
      `static declaration of '${name}' follows non-static declaration`,
      earlier.location,
    );
  }
  return earlier;
}

export function defineFunction(checker: Checker, node: syntax.FunctionDefinition): void {
  const { specifiers, declarator, location } = node;
  if (specifiers.storage === 'typedef') checker.reject(location, "function definition declared 'typedef'");
  const type = resolveFunctionType(checker, resolveSpecifiers(checker, specifiers), declarator);
  const symbol = declareFunction(checker, specifiers, type, declarator);
  if (symbol.body) checker.conflict(location, `redefinition of '${symbol.name}'`, symbol.location);
  if (symbol.result.kind !== 'void' && !isComplete(symbol.result)) {
    checker.reject(location, `incomplete result type ${quote(symbol.result)} in function definition`);
  }
  symbol.location = location;
  const context = new FunctionContext(symbol, checker.diagnostics);
  checker.function = context;
  symbol.body = checker.attempt(() =>
    checker.scoped(() => ({
      parameters: type.parameters.map((parameter) => declareParameter(checker, parameter)),
      statements: checkStatements(checker, node.body.statements),
      calls: context.calls,
      library: checker.library,
    })),
  );
  checker.function = null;
  context.checkJumps();
  if (symbol.result.kind !== 'void' && checker.diagnostics.errorCount === 0) {
    const paths = context.hasReturn ? ' in all control paths' : '';
    checker.warnIfReachable(location, `non-void function '${symbol.name}' does not return a value${paths}`);
  }
  checker.flow.isReachable = true;
  if (symbol.body) checker.definitions.push(symbol);
}

function declareParameter(checker: Checker, { name, type, location, looksLikeArray }: Parameter): Variable {
  if (!isComplete(type)) checker.reject(location, `variable has incomplete type ${quote(type)}`);
  const variable = newVariable(name, type, location);
  if (looksLikeArray) variable.looksLikeArray = true;
  if (name) checker.declare(name, variable);
  return variable;
}
