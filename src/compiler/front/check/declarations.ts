/** Declarations of types and variables, in a function or at program scope. */

import type { Location } from '../../diagnostics';
import { MAX_CONSTANT_SIZE } from '../parse/limits';
import type * as syntax from '../parse/syntax';
import { needOfFeature } from './absences';
import { applyTypedefAttributes, requestedAlignment, reviewAttributes } from './attributes';
import type { Checker } from './checker';
import { derive } from './declarators';
import { deduce } from './deduction';
import { checkIntegerConstant } from './expressions';
import { declareFunction, resolveFunctionType } from './functions';
import { initialise, initialiseWith } from './initialisers';
import { newVariable } from './objects';
import { applyPragma } from './pragmas';
import { resolveRecord } from './records';
import { resolveSpecifiers } from './specifiers';
import { quote } from './spelling';
import type { Expression, FunctionType, Statement, Variable } from './tree';
import {
  innermostElement,
  isComplete,
  qualify,
  sameQualifiers,
  sameType,
  sameTypes,
  sizeOfType,
  type Type,
  unqualified,
} from './types';
import { warnIfUnsequenced } from './warnings/sequencing';

type Item = syntax.Declaration['items'][number];

/** Returns what must run where the item stands. */
export function checkSharedItem(checker: Checker, item: syntax.SharedItem): Statement[] {
  const { location } = item;
  if (item.kind === 'declaration') return checkDeclaration(checker, item);
  if (item.kind === 'pragma') applyPragma(checker, item.text, location);
  else if (item.kind === 'invalid') {
    for (const name of item.names) {
      if (!checker.lookUp(name) && !checker.dialect.types.has(name)) checker.markBroken(name, location);
    }
  } else if (checker.attempt(() => checkIntegerConstant(checker, item.condition)) === 0n) {
    const message = item.message?.kind === 'string' ? `: ${item.message.pieces.join(' ')}` : '';
    checker.diagnostics.error(location, `static assertion failed${message}`);
  }
  return [];
}

function checkDeclaration(checker: Checker, { specifiers, items }: syntax.Declaration): Statement[] {
  const { base: named } = specifiers;
  if (items.length === 0 && 'body' in named && !named.body) {
    checker.attempt(() => resolveRecord(checker, named, true));
    return [];
  }
  const check = checker.attempt(() => itemCheckFor(checker, specifiers));
  return items.flatMap((item) => {
    const statements = check && checker.attempt(() => check(item));
    if (!statements) checker.markBroken(item.declarator.name!.text, item.declarator.location);
    return statements ?? [];
  });
}

/** Resolves the specifiers once, where they name one type for all the items. */
function itemCheckFor(checker: Checker, specifiers: syntax.Specifiers): (item: Item) => Statement[] {
  const { base: named } = specifiers;
  const binding = named.kind === 'named' ? checker.lookUp(named.name) : undefined;
  if (binding?.kind === 'functionType') {
    return (item) => {
      if (item.declarator.derivations.length > 0)
        checker.reject(item.declarator.location, 'pointers to functions are not allowed in OpenCL');
      return checkFunctionItem(checker, specifiers, binding, item);
    };
  }
  if (named.kind === 'auto') {
    reviewAttributes(checker, specifiers.attributes);
    return (item) => {
      const { base, value } = deduce(checker, specifiers, item);
      return checkItem(checker, specifiers, base, item, value);
    };
  }
  const base = resolveSpecifiers(checker, specifiers);
  return (item) =>
    item.declarator.derivations.at(-1)?.kind === 'function'
      ? checkFunctionItem(checker, specifiers, resolveFunctionType(checker, base, item.declarator), item)
      : checkItem(checker, specifiers, base, item);
}

const ILLEGAL_INITIALISER = 'illegal initializer (only variables can be initialized)';

function checkFunctionItem(
  checker: Checker,
  specifiers: syntax.Specifiers,
  type: FunctionType,
  { declarator, initialiser }: Item,
): Statement[] {
  const { name, location } = declarator;
  if (initialiser) checker.reject(location, ILLEGAL_INITIALISER);
  if (specifiers.storage !== 'typedef') declareFunction(checker, specifiers, type, declarator);
  else {
    const earlier = checker.scope.names.get(name!.text);
    if (earlier?.kind !== 'functionType' || !sameTypes(typesIn(earlier), typesIn(type)))
      checker.declare(name!.text, { ...type, kind: 'functionType', location });
  }
  return [];
}

const typesIn = ({ result, parameters }: FunctionType): Type[] => [
  result,
  ...parameters.map(({ type }) => type),
];

/** @param value That of the initialiser, if it has been checked already. */
function checkItem(
  checker: Checker,
  specifiers: syntax.Specifiers,
  base: Type,
  item: Item,
  value?: Expression,
): Statement[] {
  const { declarator, initialiser } = item;
  const { location, derivations } = declarator;
  const isTypedef = specifiers.storage === 'typedef';
  if (initialiser && isTypedef) checker.reject(location, ILLEGAL_INITIALISER);
  if (specifiers.isKernel || specifiers.isInline) {
    checker.reject(location, `'${specifiers.isKernel ? 'kernel' : 'inline'}' can only appear on functions`);
  }
  reviewAttributes(checker, declarator.attributes);
  const name = declarator.name!.text;
  const attributes = specifiers.attributes.concat(declarator.attributes);
  const type = derive(checker, base, derivations);
  if (isTypedef) {
    declareTypedef(checker, name, applyTypedefAttributes(checker, type, attributes), location);
    return [];
  }
  const variable = declareVariable(checker, name, type, specifiers.storage, item);
  variable.align = Math.max(variable.align, requestedAlignment(checker, attributes));
  if (value) initialiseWith(checker, variable, value);
  else if (initialiser) initialise(checker, variable, initialiser);
  if (initialiser && initialiser.kind !== 'list') warnIfUnsequenced(checker, initialiser);
  return variable.type.space === 'private' ? [{ kind: 'declare', variable }] : [];
}

function declareTypedef(checker: Checker, name: string, type: Type, location: Location): void {
  const earlier = checker.scope.names.get(name);
  const isRepeat =
    earlier?.kind === 'typedef' && sameType(earlier.type, type) && sameQualifiers(earlier.type, type);
  if (isRepeat && isComplete(earlier.type) === isComplete(type)) return;
  checker.declare(name, { kind: 'typedef', type: { ...type, alias: name }, location });
}

function declareVariable(
  checker: Checker,
  name: string,
  declared: Type,
  storage: syntax.Specifiers['storage'],
  { declarator: { location }, initialiser }: Item,
): Variable {
  const isExtern = storage === 'extern' && !initialiser;
  if (storage === 'extern' && initialiser && checker.function)
    checker.reject(location, "'extern' variable cannot have an initializer");
  requireStorable(checker, declared, location);
  if (!isComplete(declared) && !isExtern && !(declared.kind === 'array' && initialiser)) {
    checker.reject(location, `variable has incomplete type ${quote(declared)}`);
  }
  const isLasting = !checker.function || storage !== null;
  const type = isLasting
    ? placeLasting(checker, declared, location)
    : placeAutomatic(checker, declared, location);
  if (type.space === 'local' && initialiser)
    checker.reject(location, "'__local' variable cannot have an initializer");
  if ((type.space === 'constant' || type.kind === 'sampler') && !initialiser && !isExtern) {
    checker.reject(location, `variable of type ${quote(type)} must be initialized`);
  }
  if (
    type.space === 'global' &&
    isComplete(type) &&
    sizeOfType(type) > MAX_CONSTANT_SIZE &&
    !checker.dialect.target.checksOnly
  ) {
    const limit = `the limit for a global variable is ${MAX_CONSTANT_SIZE}`;
    checker.reject(location, `'${name}' takes ${sizeOfType(type)} bytes, but ${limit}`);
  }
  const fresh = newVariable(name, type, location);
  const isLinked = !checker.function || isExtern;
  const variable = isLinked ? link(checker, { ...fresh, isExternal: storage !== 'static' }, isExtern) : fresh;
  checker.declare(name, variable);
  return variable;
}

function requireStorable(checker: Checker, type: Type, location: Location): void {
  const element = innermostElement(type);
  if (element.kind === 'image') {
    checker.reject(location, `type ${quote(type)} can only be used as a function parameter in OpenCL`);
  }
  if (checker.dialect.isStorageOnly(element) && !checker.inLibrary) {
    checker.reject(location, `declaring variable of type ${quote(unqualified(type))} requires cl_khr_fp16`);
  }
  if (element.kind === 'sampler' && (type.space === 'global' || type.space === 'local')) {
    checker.reject(location, `sampler type cannot be used with the __${type.space} address space`);
  }
  if (element.kind === 'event' && type.space && type.space !== 'private') {
    checker.reject(location, 'the event_t type can only be used with the __private address space');
  }
}

const GLOBAL_VARIABLES = '__opencl_c_program_scope_global_variables';

/** For variables at program scope, and `static` and `extern` ones. */
function placeLasting(checker: Checker, type: Type, location: Location): Type {
  if (type.space === 'constant' || type.kind === 'sampler') return qualify(type, { space: 'constant' });
  const isGlobal = !type.space || type.space === 'global';
  if (isGlobal && checker.dialect.has(GLOBAL_VARIABLES)) {
    return qualify(type, { space: 'global' });
  }
  const what = checker.function ? 'static or extern variable' : 'program scope variable';
  if (checker.dialect.has(GLOBAL_VARIABLES))
    checker.reject(location, `${what} must reside in global or constant address space`);
  const other = isGlobal ? `; a global one ${needOfFeature(checker.dialect, GLOBAL_VARIABLES)}` : '';
  return checker.reject(
    location,
    `${what} must reside in constant address space: declare it '__constant'${other}`,
  );
}

function placeAutomatic(checker: Checker, type: Type, location: Location): Type {
  const { space } = type;
  if (!space || space === 'private' || checker.inLibrary || type.kind === 'sampler') return type;
  if (space === 'global' || space === 'generic') {
    checker.reject(location, `function scope variable cannot be declared in ${space} address space`);
  }
  if (!checker.function!.symbol.kernel) {
    checker.reject(location, `non-kernel function variable cannot be declared in ${space} address space`);
  }
  if (checker.scopeDepth > 1) {
    const rule = 'can only be declared in the outermost scope of a kernel function';
    checker.reject(location, `variables in the ${space} address space ${rule}`);
  }
  return type;
}

/** All declarations of one name in a unit are one variable. */
function link(checker: Checker, fresh: Variable, isExtern: boolean): Variable {
  const { name, location } = fresh;
  const variable = checker.linked.get(name) ?? fresh;
  if (variable.kind !== 'variable' || !sameType(variable.type, fresh.type)) {
    checker.conflict(location, `redeclaration of '${name}' with a different type`, variable.location);
  }
  if (variable.isExternal && !fresh.isExternal)
    checker.conflict(
      location,
      `static declaration of '${name}' follows non-static declaration`,
      variable.location,
    );
  checker.linked.set(name, variable);
  if (isExtern) return variable;
  if (variable.pieces) checker.conflict(location, `redefinition of '${name}'`, variable.location);
  if (isComplete(fresh.type)) variable.type = fresh.type;
  // A global variable may have tentative definitions, as in C.
  if (variable.isExternal && (variable === fresh || !checker.exports.includes(variable)))
    checker.exports.push(variable);
  return variable;
}
