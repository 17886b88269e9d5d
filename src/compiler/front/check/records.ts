/** Structs and unions: their tags, members and layout. */
import { roundUp } from '../../../common/size3';
import type { Location } from '../../diagnostics';
import { MAX_NESTING, MAX_OBJECT_SIZE } from '../parse/limits';
import type { Attribute, RecordSpecifier, SharedItem } from '../parse/syntax';
import { hasAttribute, requestedAlignment, reviewAttributes } from './attributes';
import type { Checker } from './checker';
import { checkSharedItem } from './declarations';
import { derive } from './declarators';
import { requirePlainSpecifiers, resolveSpecifiers } from './specifiers';
import { quote } from './spelling';
import {
  alignOfType,
  depthOf,
  type Field,
  hasConstPart,
  innermostElement,
  isComplete,
  type RecordDeclaration,
  type RecordLayout,
  type RecordType,
  sizeOfType,
  type Type,
} from './types';

interface Member {
  readonly name: string;
  readonly type: Type;
  readonly location: Location;
  readonly attributes: readonly Attribute[];
}

/** As in clang, `struct __attribute__((packed)) S;` counts for the definition that follows. */
const earlyAttributes = new WeakMap<RecordDeclaration, readonly Attribute[]>();

/** @param standsAlone For `struct S;`, which starts a new type whatever the scopes around it have. */
export function resolveRecord(checker: Checker, specifier: RecordSpecifier, standsAlone = false): Type {
  const { kind: keyword, tag, body, location } = specifier;
  const earlier =
    tag && (body || standsAlone ? checker.scope.tags.get(tag.text) : checker.lookUpTag(tag.text));
  if (earlier && (earlier.kind !== 'record' || earlier.record.keyword !== keyword)) {
    checker.reject(location, `use of '${tag.text}' with tag type that does not match previous declaration`);
  }
  const type: RecordType = earlier ?? {
    kind: 'record',
    record: { keyword, tag: tag?.text ?? null, layout: null },
  };
  if (tag && !earlier) checker.scope.tags.set(tag.text, type);
  if (!body) {
    if (specifier.attributes.length > 0) earlyAttributes.set(type.record, specifier.attributes);
    return type;
  }
  const attributes = specifier.attributes.concat(earlyAttributes.get(type.record) ?? []);
  reviewAttributes(checker, attributes);
  // A pragma among the fields counts from the next struct on.
  const packing = checker.packings.at(-1)!.align;
  const members = body.flatMap((item) => checker.attempt(() => resolveMembers(checker, item)) ?? []);
  if (type.record.layout) checker.reject(tag!.location, `redefinition of '${tag!.text}'`);
  type.record.layout = layOut(checker, { ...specifier, attributes }, members, packing);
  return type;
}

function resolveMembers(checker: Checker, item: SharedItem): Member[] {
  if (item.kind !== 'declaration') {
    checkSharedItem(checker, item);
    return [];
  }
  const { specifiers, items, location } = item;
  requirePlainSpecifiers(checker, specifiers, 'a field');
  const base = resolveSpecifiers(checker, specifiers);
  if (items.length === 0) {
    const isAnonymous = 'body' in specifiers.base && !specifiers.base.tag;
    return isAnonymous ? [{ name: '', type: base, location, attributes: specifiers.attributes }] : [];
  }
  return items.map(({ declarator }) => {
    const type = derive(checker, base, declarator.derivations);
    const { kind } = innermostElement(type);
    const at = declarator.location;
    if (type.space) checker.reject(at, 'field may not be qualified with an address space');
    if (!isComplete(type) && type.kind !== 'array')
      checker.reject(at, `field has incomplete type ${quote(type)}`);
    if (kind === 'image' || kind === 'sampler' || kind === 'event') {
      checker.reject(at, `the ${quote(type)} type cannot be used to declare a structure or union field`);
    }
    reviewAttributes(checker, declarator.attributes);
    const attributes = specifiers.attributes.concat(declarator.attributes);
    return { name: declarator.name!.text, type, location: at, attributes };
  });
}

function layOut(
  checker: Checker,
  specifier: RecordSpecifier,
  members: readonly Member[],
  packing: number,
): RecordLayout {
  const isPacked = hasAttribute(specifier.attributes, 'packed');
  const fields: Field[] = [];
  let [end, align, depth] = [0, requestedAlignment(checker, specifier.attributes) || 1, 1];
  for (const member of members) {
    const { name, type, attributes, location } = member;
    if (
      !isComplete(type) &&
      (member !== members.at(-1) || member === members[0] || specifier.kind === 'union')
    ) {
      checker.diagnostics.error(
        location,
        `flexible array member '${name}' must end a struct that has other fields`,
      );
    }
    const natural = isPacked || hasAttribute(attributes, 'packed') ? 1 : alignOfType(type);
    const fieldAlign = Math.min(Math.max(natural, requestedAlignment(checker, attributes)), packing);
    const offset = specifier.kind === 'union' ? 0 : roundUp(end, fieldAlign);
    fields.push({ name, type, offset, align: fieldAlign });
    end = Math.max(end, offset + sizeOfType(type));
    align = Math.max(align, fieldAlign);
    depth = Math.max(depth, 1 + depthOf(type));
  }
  if (depth > MAX_NESTING) checker.tooDeep(specifier.location);
  if (end > MAX_OBJECT_SIZE) {
    checker.reject(
      specifier.location,
      `${specifier.kind} is too large: the limit is ${MAX_OBJECT_SIZE} bytes`,
    );
  }
  return {
    fields,
    indexByName: indexMembers(checker, members),
    size: roundUp(end, align),
    align,
    depth,
    hasConstField: members.some(({ type }) => hasConstPart(type)),
  };
}

function indexMembers(checker: Checker, members: readonly Member[]): Map<string, number> {
  const indexByName = new Map<string, number>();
  members.forEach(({ name, type, location }, index) => {
    for (const key of name ? [name] : (type as RecordType).record.layout!.indexByName.keys()) {
      if (indexByName.has(key)) checker.diagnostics.error(location, `duplicate member '${key}'`);
      indexByName.set(key, index);
    }
  });
  return indexByName;
}
