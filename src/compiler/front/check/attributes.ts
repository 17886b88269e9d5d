import { ATTRIBUTES } from '../../lexical';
import type { Attribute } from '../parse/syntax';
import type { Checker } from './checker';
import { resolveTypeName } from './declarators';
import { vectorSizes } from './dialect';
import { checkIntegerConstant } from './expressions';
import { baseName, quote } from './spelling';
import type { KernelAttributes } from './tree';
import { alignOfType, type Type } from './types';

/** Ignoring these would change what the program does. */
const refused = new Set('vector_size mode cleanup address_space alias transparent_union'.split(' '));

/** That of `long16`, the most aligned built-in type. */
const LARGEST_NATURAL_ALIGNMENT = 128;
const MAX_ALIGNMENT = 4096;

export function reviewAttributes({ diagnostics }: Checker, attributes: readonly Attribute[]): void {
  for (const { name, location } of attributes) {
    if (refused.has(name)) diagnostics.error(location, `the '${name}' attribute is not supported`);
    else if (!ATTRIBUTES.has(name)) diagnostics.warning(location, `unknown attribute '${name}' ignored`);
  }
}

export const hasAttribute = (attributes: readonly Attribute[], name: string): boolean =>
  attributes.some((attribute) => attribute.name === name);

function positiveOperands(
  checker: Checker,
  { name, location, operands }: Attribute,
  count: number,
): number[] {
  if (operands.length !== count)
    checker.reject(location, `'${name}' attribute requires exactly ${count} argument(s)`);
  return operands.map((operand) => {
    const value = operand.kind === 'type' ? 0 : Number(checkIntegerConstant(checker, operand));
    if (value < 1)
      checker.reject(operand.location, `'${name}' attribute requires a positive integer constant`);
    if (value >= 2 ** 32) checker.reject(operand.location, `'${name}' attribute requires a value below 2^32`);
    return value;
  });
}

/** 0 if no alignment is asked for. */
export function requestedAlignment(checker: Checker, attributes: readonly Attribute[]): number {
  return attributes
    .filter(({ name }) => name === 'aligned')
    .reduce((largest, attribute) => Math.max(largest, alignmentOf(checker, attribute)), 0);
}

function alignmentOf(checker: Checker, attribute: Attribute): number {
  const [operand] = attribute.operands;
  if (!operand) return LARGEST_NATURAL_ALIGNMENT;
  if (operand.kind === 'type') return alignOfType(resolveTypeName(checker, operand));
  const [align] = positiveOperands(checker, attribute, 1) as [number];
  if (align > MAX_ALIGNMENT || align & (align - 1)) {
    checker.reject(operand.location, `requested alignment must be a power of 2 up to ${MAX_ALIGNMENT}`);
  }
  return align;
}

export function applyTypedefAttributes(checker: Checker, type: Type, attributes: readonly Attribute[]): Type {
  let result = type;
  for (const attribute of attributes) {
    if (attribute.name === 'packed') {
      checker.diagnostics.warning(
        attribute.location,
        "'packed' attribute ignored: put it after 'struct' or '}'",
      );
    }
    if (attribute.name !== 'ext_vector_type') continue;
    const [lanes] = positiveOperands(checker, attribute, 1) as [number];
    if (type.kind !== 'number' || type.lanes > 1 || type.element === 'bool' || !vectorSizes.includes(lanes)) {
      checker.reject(attribute.location, `there is no vector of ${lanes} elements of type ${quote(type)}`);
    }
    result = { ...type, lanes };
  }
  return { ...result, align: requestedAlignment(checker, attributes) || result.align };
}

/** Adds those of one declaration to what the earlier ones gave. */
export function kernelAttributes(
  checker: Checker,
  attributes: readonly Attribute[],
  earlier: KernelAttributes | null,
): KernelAttributes {
  const texts = new Map(earlier?.texts);
  let requiredGroupSize = earlier?.requiredGroupSize ?? null;
  let requiredSubGroupSize = earlier?.requiredSubGroupSize;
  for (const attribute of attributes) {
    const { name, operands, location } = attribute;
    if (name === 'reqd_work_group_size' || name === 'work_group_size_hint') {
      const size = positiveOperands(checker, attribute, 3) as [number, number, number];
      const text = `${name}(${size.join(',')})`;
      if (name === 'reqd_work_group_size') {
        if (requiredGroupSize && texts.get(name) !== text)
          checker.reject(location, `${text} conflicts with the earlier ${texts.get(name)}`);
        requiredGroupSize = size;
      }
      texts.set(name, text);
    } else if (name === 'intel_reqd_sub_group_size' && hasRequiredSizes(checker)) {
      const size = subGroupSizeIn(checker, attribute);
      if (requiredSubGroupSize && requiredSubGroupSize !== size)
        checker.reject(location, `${name}(${size}) conflicts with the earlier ${texts.get(name)}`);
      requiredSubGroupSize = size;
      texts.set(name, `${name}(${size})`);
    } else if (name === 'vec_type_hint') {
      if (operands[0]?.kind !== 'type') checker.reject(location, "'vec_type_hint' attribute requires a type");
      texts.set(name, `${name}(${baseName(resolveTypeName(checker, operands[0]))})`);
    }
  }
  return { texts, requiredGroupSize, requiredSubGroupSize };
}

const hasRequiredSizes = ({ dialect }: Checker): boolean =>
  dialect.target.extensions.includes('cl_intel_required_subgroup_size');

function subGroupSizeIn(checker: Checker, attribute: Attribute): number {
  const [size] = positiveOperands(checker, attribute, 1) as [number];
  const sizes = checker.dialect.target.subGroupSizes;
  if (sizes && !sizes.includes(size))
    checker.reject(
      attribute.location,
      `the device has no sub-groups of ${size}, only of ${sizes.join(', ')}`,
    );
  return size;
}

export function unrollCount(checker: Checker, attributes: readonly Attribute[]): number | undefined {
  const hint = attributes.findLast(({ name }) => name === 'opencl_unroll_hint');
  if (!hint) return undefined;
  return hint.operands.length === 0 ? Infinity : positiveOperands(checker, hint, 1)[0];
}
