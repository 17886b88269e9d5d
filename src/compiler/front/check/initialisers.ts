/** Flattens an initialiser, with its designators and omitted braces, into pieces at byte offsets. */
import type { Location } from '../../diagnostics';
import type * as syntax from '../parse/syntax';
import type { Checker } from './checker';
import { fixAtBuildTime } from './constant-data';
import { convertAsIfAssigned } from './conversions';
import { arrayOf } from './declarators';
import { checkExpression, checkIntegerConstant, checkValue, composeVector } from './expressions';
import { integerValue } from './fold';
import { newVariable, toValue } from './objects';
import { withoutRanges } from './ranges';
import { quote } from './spelling';
import type { Expression, Piece, Variable } from './tree';
import {
  heldBy,
  isAggregate,
  isComplete,
  type NumberType,
  numberType,
  pathToField,
  qualify,
  type RecordDeclaration,
  sameType,
  sizeOfType,
  type Type,
  unqualified,
} from './types';

interface Slot {
  readonly type: Type;
  readonly offset: number;
}

/** An array, struct or union, and which of its members comes next. */
interface Cursor extends Slot {
  index: number;
}

export function initialise(checker: Checker, variable: Variable, initialiser: syntax.Initialiser): void {
  const { type, location } = variable;
  const flattener = new Flattener(checker);
  const length = flattener.fill({ type, offset: 0 }, initialiser);
  if (type.kind === 'array' && type.length === null)
    variable.type = arrayOf(checker, type.element, length, location);
  variable.pieces = flattener.pieces;
  fixAtBuildTime(checker, variable);
}

export function initialiseWith(checker: Checker, variable: Variable, value: Expression): void {
  const { type } = variable;
  variable.pieces = [
    { offset: 0, size: sizeOfType(type), value: convertAsIfAssigned(checker, value, type, 'initialise') },
  ];
  fixAtBuildTime(checker, variable);
}

export function checkCompoundLiteral(checker: Checker, type: Type, list: syntax.InitialiserList): Expression {
  const { location } = list;
  if (!isComplete(type) && type.kind !== 'array')
    checker.reject(location, `literal has incomplete type ${quote(type)}`);
  if (checker.function && type.space && type.space !== 'private') {
    checker.reject(location, 'compound literal in function scope may not be qualified with an address space');
  }
  const variable = newVariable(
    'literal',
    checker.function ? type : qualify(type, { space: 'constant' }),
    location,
  );
  initialise(checker, variable, list);
  return { kind: 'literal', type: variable.type, location, variable };
}

function memberCount(type: Type): number {
  if (type.kind === 'array') return type.length ?? Infinity;
  return type.kind === 'record' ? type.record.layout!.fields.length : 0;
}

function takesString(type: Type, node: syntax.Initialiser): boolean {
  if (node.kind === 'group') return takesString(type, node.inner);
  if (node.kind !== 'string' || type.kind !== 'array') return false;
  if (node.isWide) return sameType(type.element, numberType('int'));
  return sameType(type.element, numberType('char')) || sameType(type.element, numberType('uchar'));
}

class Flattener {
  readonly pieces: Piece[] = [];
  private end = 0;
  /** For each union type, by offset, the member that was last initialised. */
  private readonly activeMembers = new Map<RecordDeclaration, Map<number, number>>();

  constructor(private readonly checker: Checker) {}

  /** Returns how many elements an array was given. */
  fill(slot: Slot, node: syntax.Initialiser): number {
    const { checker } = this;
    const { type } = slot;
    if (node.kind !== 'list') {
      if (takesString(type, node)) return this.fillString(slot, checkExpression(checker, node));
      if (type.kind === 'array')
        checker.reject(node.location, 'array initializer must be an initializer list');
      this.put(slot, checkValue(checker, node));
      return 1;
    }
    this.reset(slot);
    const [first, second] = node.items;
    if (!first) return 0;
    if (isAggregate(type) && (first.designators.length > 0 || !takesString(type, first.value))) {
      return this.fillAggregate(slot, node);
    }
    if (node.items.some((item) => item.designators.length > 0)) {
      checker.reject(
        node.location,
        `designator in initializer for non-aggregate type ${quote(unqualified(type))}`,
      );
    }
    if (type.kind === 'number' && type.lanes > 1) return this.fillVector(slot, type, node);
    if (second) this.warnOfExcess(second.value.location);
    return this.fill(slot, first.value);
  }

  private add(piece: Piece): void {
    this.pieces.push(piece);
    this.end = Math.max(this.end, piece.offset + piece.size);
  }

  private put({ type, offset }: Slot, value: Expression): void {
    if (this.checker.dialect.isStorageOnly(type)) {
      this.checker.reject(value.location, `initializing ${quote(unqualified(type))} requires cl_khr_fp16`);
    }
    this.add({
      offset,
      size: sizeOfType(type),
      value: convertAsIfAssigned(this.checker, value, heldBy(type), 'initialise'),
    });
  }

  /** Undoes what earlier designators put there. */
  private reset({ type, offset }: Slot): void {
    if (offset < this.end) this.add({ offset, size: sizeOfType(type), value: null });
  }

  private warnOfExcess(location: Location): void {
    this.checker.diagnostics.warning(location, 'excess elements in initializer');
  }

  private fillString(slot: Slot, string: Expression): number {
    const { type, location } = string;
    const [length, room] = [memberCount(type), memberCount(slot.type)];
    if (length - 1 > room)
      this.checker.diagnostics.warning(location, 'initializer-string for char array is too long');
    this.reset(slot);
    const value = { kind: 'load', type, location, object: string } as const;
    this.add({ offset: slot.offset, size: Math.min(length, room) * (sizeOfType(type) / length), value });
    return length;
  }

  private fillVector(slot: Slot, type: NumberType, { items, location }: syntax.InitialiserList): number {
    const { checker } = this;
    const parts = items.map(({ value }) =>
      value.kind === 'list'
        ? checker.reject(value.location, 'too many braces around vector elements')
        : checkValue(checker, value),
    );
    const isZero = parts.length === 1 && integerValue(parts[0]!) === 0n;
    this.put(
      slot,
      isZero ? parts[0]! : composeVector(checker, numberType(type.element, type.lanes), parts, location),
    );
    return 1;
  }

  private fillAggregate(slot: Slot, list: syntax.InitialiserList): number {
    const root: Cursor = { ...slot, index: 0 };
    const path = [root];
    let length = 0;
    for (const { designators, value } of withoutRanges(this.checker, list.items)) {
      if (designators.length > 0) this.designate(path, designators);
      else if (root.index >= memberCount(root.type)) {
        this.warnOfExcess(value.location);
        continue;
      }
      length = Math.max(length, root.index + 1);
      const member = this.enter(path.at(-1)!, value.location);
      if (value.kind === 'list') this.fill(member, value);
      else this.fillFirstLeaf(path, member, value);
      advance(path);
    }
    return length;
  }

  /** Without braces, a value goes to the first member that can take it. */
  private fillFirstLeaf(path: Cursor[], outermost: Slot, node: syntax.Expression): void {
    const object = checkExpression(this.checker, node);
    let slot = outermost;
    while (isAggregate(slot.type) && !(object.type.kind === 'record' && sameType(slot.type, object.type))) {
      if (takesString(slot.type, node)) {
        this.fillString(slot, object);
        return;
      }
      path.push({ ...slot, index: 0 });
      slot = this.enter(path.at(-1)!, node.location);
    }
    this.put(slot, toValue(this.checker, object));
  }

  private designate(path: Cursor[], designators: readonly syntax.Designator[]): void {
    path.length = 1;
    let isFirst = true;
    const step = (location: Location): Cursor => {
      if (!isFirst) path.push({ ...this.enter(path.at(-1)!, location), index: 0 });
      isFirst = false;
      return path.at(-1)!;
    };
    for (const designator of designators) {
      const cursor = step(designator.location);
      const [index, ...inner] = this.indexesOf(cursor.type, designator);
      cursor.index = index!;
      for (const next of inner) step(designator.location).index = next;
    }
  }

  private indexesOf(type: Type, designator: syntax.Designator): number[] {
    const checker: Checker = this.checker;
    const { location } = designator;
    if (designator.kind === 'field') {
      const fields = pathToField(type, designator.name);
      if (!fields)
        checker.reject(location, `no field named '${designator.name}' in ${quote(unqualified(type))}`);
      return fields.map(({ index }) => index);
    }
    if (type.kind !== 'array')
      checker.reject(location, `array designator cannot initialize ${quote(unqualified(type))}`);
    const index = Number(checkIntegerConstant(checker, designator.index));
    if (index < 0 || index >= memberCount(type))
      checker.reject(location, `array designator ${index} is out of bounds`);
    return [index];
  }

  /** The member that the cursor is at. */
  private enter(cursor: Cursor, location: Location): Slot {
    const checker: Checker = this.checker;
    const { type, offset, index } = cursor;
    if (index >= memberCount(type))
      checker.reject(location, `there is nothing to initialize in ${quote(type)}`);
    if (type.kind === 'array')
      return { type: type.element, offset: offset + index * sizeOfType(type.element) };
    const { record } = type as Type & { kind: 'record' };
    const field = record.layout!.fields[index]!;
    if (!isComplete(field.type))
      checker.reject(location, 'initialization of flexible array member is not allowed');
    if (record.keyword === 'union') {
      const active = this.activeMembers.get(record) ?? new Map<number, number>();
      if ((active.get(offset) ?? index) !== index) this.reset(cursor);
      this.activeMembers.set(record, active.set(offset, index));
    }
    return { type: field.type, offset: offset + field.offset };
  }
}

/** Moves to the next member, out of all that is full. A union is full after one. */
function advance(path: Cursor[]): void {
  for (;;) {
    const cursor = path.at(-1)!;
    const { type } = cursor;
    cursor.index = type.kind === 'record' && type.record.keyword === 'union' ? Infinity : cursor.index + 1;
    if (cursor.index < memberCount(type) || path.length === 1) return;
    path.pop();
  }
}
