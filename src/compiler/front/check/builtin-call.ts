import type { Location } from '../../diagnostics';
import { dereference } from './access';
import { checkAssignment } from './assignments';
import { requireOperandCount } from './calls';
import type { Checker } from './checker';
import { coerce, convertAsIfAssigned } from './conversions';
import { fold } from './fold';
import { newVariable, toValue } from './objects';
import { quote } from './spelling';
import type { Callee, Computed, Expression, Statement } from './tree';
import { type PointerType, qualify, sameType, sizeOfType, type Type, unqualified } from './types';

/** One call of a `__builtin_` function: checks of its operands, and the parts that its meaning is put together from. */
export class BuiltinCall {
  constructor(
    readonly checker: Checker,
    readonly name: string,
    readonly operands: readonly Expression[],
    readonly location: Location,
  ) {}

  requireCount(least: number, most = least): void {
    const { length } = this.operands;
    requireOperandCount(
      this.checker,
      this.name,
      length < least ? least : Math.min(length, most),
      length,
      this.location,
    );
  }

  refuse(at: number, wanted: string): never {
    const { type, location } = this.operands[at]!;
    return this.checker.reject(
      location,
      `argument ${at + 1} of '${this.name}' must be ${wanted}, not ${quote(type)}`,
    );
  }

  passed(at: number, type: Type): Expression {
    return convertAsIfAssigned(this.checker, this.operands[at]!, type, 'pass');
  }

  /** The type of an operand that may point into any address space. */
  pointerAt(at: number): PointerType {
    const { type } = this.operands[at]!;
    return type.kind === 'pointer' ? type : this.refuse(at, 'a pointer');
  }

  /** An operand that points to `target`, in whichever space it has. */
  passedPointer(at: number, target: Type): Expression {
    const { space } = this.pointerAt(at).target;
    if (space === 'constant') this.refuse(at, 'a pointer to memory that can be written');
    return this.passed(at, this.checker.dialect.pointerTo(qualify(unqualified(target), { space })));
  }

  computed(type: Type, operands: readonly Expression[], compute: Computed['compute']): Expression {
    return fold({ kind: 'computed', type, location: this.location, operands, compute });
  }

  /** The library's `name` whose first parameters have these types, whatever the program calls by that name. */
  overload(name: string, leading: readonly Type[]): Callee {
    const callee = this.checker.library
      .overloads(name)
      .find(({ parameterTypes }) => leading.every((type, at) => sameType(type, parameterTypes[at]!)));
    return callee ?? this.checker.reject(this.location, `'${this.name}' does not take ${quote(leading[0]!)}`);
  }

  library(name: string, leading: readonly Type[], values: readonly Expression[]): Expression {
    const callee = this.overload(name, leading);
    const operands = values.map((value, at) => coerce(value, callee.parameterTypes[at]!));
    return { kind: 'call', type: callee.result, location: this.location, callee, operands };
  }

  /** Evaluates each value once and in order, so that `use` may name it any number of times. */
  keeping(values: readonly Expression[], use: (...kept: Expression[]) => Expression): Expression {
    const { checker, location } = this;
    const statements: Statement[] = [];
    const kept = values.map((value) => {
      if (value.kind === 'constant') return value;
      const variable = newVariable('kept', unqualified(value.type), location);
      variable.pieces = [{ offset: 0, size: sizeOfType(value.type), value }];
      statements.push({ kind: 'declare', variable });
      return toValue(checker, { kind: 'variable', type: variable.type, location, variable });
    });
    const result = use(...kept);
    return { kind: 'statements', type: result.type, location, statements, result };
  }

  store(pointer: Expression, value: Expression): Expression {
    const { checker, location } = this;
    return checkAssignment(checker, '=', dereference(checker, pointer, location), value, location);
  }

  sequence(...items: Expression[]): Expression {
    return { kind: 'comma', type: items.at(-1)!.type, location: this.location, items };
  }
}
