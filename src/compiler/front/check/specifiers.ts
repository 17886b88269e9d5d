/** The type that a declaration's leading words name. */

import type { Location } from '../../diagnostics';
import type { BaseType, Qualifier, Specifiers } from '../parse/syntax';
import { needOfFeature } from './absences';
import { GENERIC_POINTERS } from './address-spaces';
import { reviewAttributes } from './attributes';
import type { Checker } from './checker';
import { describeOperand } from './declarators';
import { resolveEnum } from './enums';
import { resolveRecord } from './records';
import { quote } from './spelling';
import { type Element, numberType, qualify, type Type, voidType } from './types';

export function resolveSpecifiers(checker: Checker, specifiers: Specifiers): Type {
  const { base, qualifiers, attributes, location } = specifiers;
  reviewAttributes(checker, attributes);
  const type = resolveBase(checker, base);
  requireSupported(checker, type, base.location);
  return applyQualifiers(checker, type, qualifiers, location);
}

/** For places that declare neither a variable nor a function. */
export function requirePlainSpecifiers(checker: Checker, specifiers: Specifiers, place: string): void {
  const { storage, isKernel, isInline, location } = specifiers;
  const word = storage ?? (isKernel ? 'kernel' : isInline && 'inline');
  if (word) checker.reject(location, `'${word}' is not allowed in ${place}`);
}

export function requireSupported(checker: Checker, type: Type, location: Location): void {
  const { hasDouble, target } = checker.dialect;
  if (type.kind === 'number' && type.element === 'double' && !hasDouble) {
    const reason = 'requires cl_khr_fp64, which this device lacks';
    checker.reject(location, `use of type ${quote(type)} ${reason}`);
  }
  if (type.kind === 'image' && !target.imageSupport) {
    checker.reject(location, `use of type '${type.name}' requires image support, which this device lacks`);
  }
}

function resolveBase(checker: Checker, base: BaseType): Type {
  switch (base.kind) {
    case 'words':
      return resolveWords(checker, base.words, base.location);
    case 'named':
      return resolveName(checker, base.name, base.location);
    case 'typeof':
      return describeOperand(checker, base.operand).type;
    case 'auto':
      return checker.reject(base.location, "'__auto_type' can only declare a variable");
    case 'enum':
      return resolveEnum(checker, base);
    default:
      return resolveRecord(checker, base);
  }
}

/** By the sorted words, without `signed` and `unsigned`. `long long` is taken for `long`. */
const integerSpellings: Readonly<Record<string, Element>> = {
  '': 'int',
  char: 'char',
  short: 'short',
  'int short': 'short',
  int: 'int',
  long: 'long',
  'int long': 'long',
  'long long': 'long',
  'int long long': 'long',
};

function resolveWords(checker: Checker, words: readonly string[], location: Location): Type {
  if (words.length === 1) {
    if (words[0] === 'void') return voidType;
    const type = checker.dialect.types.get(words[0] === '_Bool' ? 'bool' : words[0]!);
    if (type) return type;
  }
  if ([...words].sort().join(' ') === 'double long') return numberType('double');
  const sizeWords = words.filter((word) => !word.endsWith('signed'));
  const element = integerSpellings[sizeWords.sort().join(' ')];
  if (!element || words.length - sizeWords.length > 1)
    checker.reject(location, `'${words.join(' ')}' is not a type`);
  return numberType(words.includes('unsigned') ? (`u${element}` as Element) : element);
}

function resolveName(checker: Checker, name: string, location: Location): Type {
  const binding = checker.lookUp(name);
  if (binding?.kind === 'typedef') return binding.type;
  if (binding?.kind === 'functionType')
    checker.reject(location, `'${name}' is a function type, which can only declare a function in OpenCL`);
  if (binding?.kind === 'broken') checker.abandon();
  const reason = checker.dialect.refusedTypes.get(name);
  if (reason) checker.reject(location, `use of type '${name}': ${reason}`);
  return checker.dialect.types.get(name) ?? checker.reject(location, `unknown type name '${name}'`);
}

export function applyQualifiers(
  checker: Checker,
  base: Type,
  qualifiers: readonly Qualifier[],
  location: Location,
): Type {
  return qualifiers.reduce((type, qualifier) => applyQualifier(checker, type, qualifier, location), base);
}

const READ_WRITE_IMAGES = '__opencl_c_read_write_images';

function applyQualifier(checker: Checker, type: Type, qualifier: Qualifier, location: Location): Type {
  switch (qualifier) {
    case 'const':
      return qualify(type, { isConst: true });
    case 'volatile':
      return qualify(type, { isVolatile: true });
    case 'restrict':
      if (type.kind !== 'pointer')
        checker.reject(location, `restrict requires a pointer (${quote(type)} is invalid)`);
      return qualify(type, { isRestrict: true });
    case 'read_only':
    case 'write_only':
    case 'read_write':
      if (type.kind !== 'image') checker.reject(location, `'${qualifier}' can only qualify an image type`);
      if (type.access && type.access !== qualifier) checker.reject(location, 'multiple access qualifiers');
      if (qualifier === 'read_write' && !checker.dialect.has(READ_WRITE_IMAGES)) {
        checker.reject(location, `a 'read_write' image ${needOfFeature(checker.dialect, READ_WRITE_IMAGES)}`);
      }
      return { ...type, access: qualifier };
    default:
      if (qualifier === 'generic' && !checker.dialect.has(GENERIC_POINTERS)) {
        checker.reject(
          location,
          `the generic address space ${needOfFeature(checker.dialect, GENERIC_POINTERS)}`,
        );
      }
      if (type.space && type.space !== qualifier)
        checker.reject(location, 'multiple address spaces specified for type');
      return qualify(type, { space: qualifier });
  }
}
