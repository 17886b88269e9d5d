/** The types of OpenCL C, and their layout. */
import type { ScalarType } from '../../ir/ir';
import type { AddressSpace } from '../../signature';

/** Each element type's size, its rank among the arithmetic conversions, and how the IR holds it. */
export const elements = {
  bool: { size: 1, rank: 0, scalar: 'bool' },
  char: { size: 1, rank: 1, scalar: 'i8' },
  uchar: { size: 1, rank: 2, scalar: 'u8' },
  short: { size: 2, rank: 3, scalar: 'i16' },
  ushort: { size: 2, rank: 4, scalar: 'u16' },
  int: { size: 4, rank: 5, scalar: 'i32' },
  uint: { size: 4, rank: 6, scalar: 'u32' },
  long: { size: 8, rank: 7, scalar: 'i64' },
  ulong: { size: 8, rank: 8, scalar: 'u64' },
  // Held as its bits: see `halves.ts`.
  half: { size: 2, rank: 9, scalar: 'u16' },
  float: { size: 4, rank: 10, scalar: 'f32' },
  double: { size: 8, rank: 11, scalar: 'f64' },
} as const satisfies Record<string, { size: number; rank: number; scalar: ScalarType }>;

export type Element = keyof typeof elements;
export type Space = AddressSpace | 'generic';
export type Access = 'read_only' | 'write_only' | 'read_write';

export interface Qualifiers {
  readonly isConst?: boolean;
  readonly isVolatile?: boolean;
  readonly isRestrict?: boolean;
  readonly space?: Space;
}

interface Common extends Qualifiers {
  /** The typedef or enum by which the source names this type. */
  readonly alias?: string;
  /** Set by an `aligned` attribute on a typedef. */
  readonly align?: number;
}

/** A scalar has one lane. */
export interface NumberType extends Common {
  readonly kind: 'number';
  readonly element: Element;
  readonly lanes: number;
  /** For `size_t` and its kin, whose size the host cannot know. */
  readonly isAddressSized?: boolean;
}

export interface PointerType extends Common {
  readonly kind: 'pointer';
  /** Always has an address space. */
  readonly target: Type;
  readonly size: number;
  /** For a built-in's generic parameter that also stands for the overload with `constant`. */
  readonly takesConstant?: boolean;
}

/** Has the same qualifiers as its element. */
export interface ArrayType extends Common {
  readonly kind: 'array';
  readonly element: Type;
  readonly length: number | null;
}

export interface Field {
  /** Empty for an anonymous struct or union. */
  readonly name: string;
  readonly type: Type;
  readonly offset: number;
  readonly align: number;
}

export interface RecordLayout {
  readonly fields: readonly Field[];
  /** The field with this name, or the anonymous one that holds it. */
  readonly indexByName: ReadonlyMap<string, number>;
  readonly size: number;
  readonly align: number;
  readonly depth: number;
  /** Whether a field is `const`, at any depth, so that the whole cannot be assigned. */
  readonly hasConstField: boolean;
}

/** One struct or union, known by identity. It has no layout until it is defined. */
export interface RecordDeclaration {
  readonly keyword: 'struct' | 'union';
  readonly tag: string | null;
  layout: RecordLayout | null;
}

export interface RecordType extends Common {
  readonly kind: 'record';
  readonly record: RecordDeclaration;
}

export interface ImageType extends Common {
  readonly kind: 'image';
  readonly name: string;
  readonly access?: Access;
}

/** `sampler_t`, `event_t` and the atomic types, which hold bits that only built-ins may read. */
export interface OpaqueType extends Common {
  readonly kind: 'sampler' | 'event' | 'atomic';
  readonly name: string;
  readonly size: number;
}

export type Type =
  | NumberType
  | PointerType
  | ArrayType
  | RecordType
  | ImageType
  | OpaqueType
  | (Common & { readonly kind: 'void' });

export const numberType = (element: Element, lanes = 1): NumberType => ({ kind: 'number', element, lanes });
export const voidType: Type = { kind: 'void' };
export const boolType = numberType('bool');
export const intType = numberType('int');
export const uintType = numberType('uint');

export const isFloating = ({ element }: NumberType): boolean => elements[element].rank >= elements.half.rank;
export const isHalf = (type: Type): boolean => type.kind === 'number' && type.element === 'half';
export const isVector = (type: Type): boolean => type.kind === 'number' && type.lanes > 1;
export const isIntegerScalar = (type: Type): boolean =>
  type.kind === 'number' && type.lanes === 1 && !isFloating(type);
export const isAggregate = (type: Type): boolean => type.kind === 'array' || type.kind === 'record';
export const lanesOf = (type: Type): number => (type.kind === 'number' ? type.lanes : 1);

/** The number that an atomic type holds. Any other type holds itself. */
export function heldBy(type: Type): Type {
  if (type.kind !== 'atomic') return type;
  const suffix = type.name.slice('atomic_'.length);
  return suffix === 'flag' ? uintType : numberType(suffix as Element);
}

/** The lanes that a type takes up in memory, where a 3-vector is padded. */
export const storedLanesOf = (type: Type): number => (lanesOf(type) === 3 ? 4 : lanesOf(type));

/** How the IR holds each lane. An array or struct is held as its address. */
export function scalarOf(type: Type): ScalarType {
  if (type.kind === 'number') return elements[type.element].scalar;
  return type.kind === 'sampler' || type.kind === 'event' || type.kind === 'atomic' ? 'u32' : 'ptr';
}

export function isComplete(type: Type): boolean {
  if (type.kind === 'record') return type.record.layout !== null;
  return type.kind === 'array' ? type.length !== null : type.kind !== 'void';
}

export function sizeOfType(type: Type): number {
  switch (type.kind) {
    case 'number':
      return elements[type.element].size * storedLanesOf(type);
    case 'array':
      return (type.length ?? 0) * sizeOfType(type.element);
    case 'record':
      return type.record.layout!.size;
    case 'void':
      return 1;
    case 'image':
      return 4;
    default:
      return type.size;
  }
}

export function alignOfType(type: Type): number {
  if (type.align) return type.align;
  if (type.kind === 'array') return alignOfType(type.element);
  return type.kind === 'record' ? (type.record.layout?.align ?? 1) : sizeOfType(type);
}

/** How many types lie inside one another here. */
export function depthOf(type: Type): number {
  if (type.kind === 'array') return 1 + depthOf(type.element);
  if (type.kind === 'pointer') return 1 + depthOf(type.target);
  return type.kind === 'record' ? (type.record.layout?.depth ?? 0) : 0;
}

export function innermostElement(type: Type): Type {
  return type.kind === 'array' ? innermostElement(type.element) : type;
}

export function hasConstPart(type: Type): boolean {
  const element = innermostElement(type);
  return Boolean(element.isConst || (element.kind === 'record' && element.record.layout?.hasConstField));
}

export function qualify(type: Type, added: Qualifiers): Type {
  if (!added.isConst && !added.isVolatile && !added.isRestrict && !added.space) return type;
  const isConst = type.isConst || added.isConst;
  const isVolatile = type.isVolatile || added.isVolatile;
  const isRestrict = type.isRestrict || added.isRestrict;
  const space = added.space ?? type.space;
  if (isPlainNumber(type))
    return { kind: 'number', element: type.element, lanes: type.lanes, isConst, isVolatile, space };
  const qualified = { ...type, isConst, isVolatile, isRestrict, space };
  return qualified.kind === 'array'
    ? { ...qualified, element: qualify(qualified.element, added) }
    : qualified;
}

/** Nearly every operand has such a type, and building one anew is much faster than copying it. */
const isPlainNumber = (type: Type): type is NumberType & { readonly alias: undefined } =>
  type.kind === 'number' && !type.alias;

/** The type of a value read from an object of this type, which is no array. A value has its natural alignment. */
export function unqualified(type: Type): Type {
  if (!type.isConst && !type.isVolatile && !type.isRestrict && !type.space && !type.align) return type;
  if (isPlainNumber(type)) return numberType(type.element, type.lanes);
  return {
    ...type,
    isConst: false,
    isVolatile: false,
    isRestrict: false,
    space: undefined,
    align: undefined,
  };
}

export const accessOf = (image: ImageType): Access => image.access ?? 'read_only';

/** Ignores the outermost qualifiers. An array of unknown length matches any length. */
export function sameType(a: Type, b: Type): boolean {
  switch (a.kind) {
    case 'number':
      return b.kind === 'number' && a.element === b.element && a.lanes === b.lanes;
    case 'pointer':
      return b.kind === 'pointer' && sameQualifiers(a.target, b.target) && sameType(a.target, b.target);
    case 'array':
      if (b.kind !== 'array' || (a.length ?? b.length) !== (b.length ?? a.length)) return false;
      return sameType(a.element, b.element);
    case 'record':
      return b.kind === 'record' && a.record === b.record;
    case 'image':
      return b.kind === 'image' && a.name === b.name && accessOf(a) === accessOf(b);
    case 'void':
      return b.kind === 'void';
    default:
      return b.kind === a.kind && a.name === b.name;
  }
}

export const sameTypes = (a: readonly Type[], b: readonly Type[]): boolean =>
  a.length === b.length && a.every((type, index) => sameType(type, b[index]!));

export const sameQualifiers = (a: Qualifiers, b: Qualifiers): boolean =>
  a.space === b.space && !a.isConst === !b.isConst && !a.isVolatile === !b.isVolatile;

/** The fields that lead to `name`, through any anonymous structs and unions. */
export function pathToField(type: Type, name: string): { index: number; field: Field }[] | null {
  const layout = type.kind === 'record' ? type.record.layout : null;
  const index = layout?.indexByName.get(name);
  if (index === undefined) return null;
  const field = layout!.fields[index]!;
  return [{ index, field }, ...(field.name ? [] : pathToField(field.type, name)!)];
}
