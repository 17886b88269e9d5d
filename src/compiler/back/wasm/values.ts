/**
 * The variables of one generated function, and the code of its expressions. A value whose shape is exact is held as
 * that of lane 0, and any other as a vector.
 */
import { isUniform } from '../../analysis/shapes';
import type { Location } from '../../diagnostics';
import { placeOf } from '../../ir/build';
import type { ArgumentRegion, Expr, Local, Op, ScalarType } from '../../ir/ir';
import { sizeOf } from '../../ir/scalar';
import { notLowered } from '../not-lowered';
import { type Address, type Code, i32, memory, Output, op, set, type ValueType, Variable } from './code';
import { Header, type InputSource, ROUNDS_PER_POLL } from './interface';
import { blend, EACH_LANE, inEachPart, isWide, repeated, splat, type Vector, words } from './lanes';
import { scalarAccess, scalarConstant, scalarOperation, valueTypeOf } from './scalar-operations';
import type { ContextName, Tables } from './tables';
import { type Operands, vectorOperation } from './vector-operations';

export class Values extends Output implements Operands {
  /** The lanes that are active, or null if all are. No access is made, and no loop entered, while none is. */
  mask: Variable | null = null;
  readonly roundsUntilPoll = new Variable('i32');
  /** Loads what does not change during a call. */
  readonly prologue: Code[] = [set(this.roundsUntilPoll, i32(ROUNDS_PER_POLL))];
  readonly context = new Map<ContextName, Variable>();
  private readonly locals = new Map<Local, readonly Variable[]>();
  private readonly loaded = new Map<string, Variable>();

  constructor(readonly tables: Tables) {
    super();
  }

  get activeLanes(): Code {
    return this.mask ?? repeated(this, 'bool', 1);
  }

  constant(bytes: Uint8Array): Code {
    return this.tables.vector(bytes);
  }

  contextValue(name: ContextName): Variable {
    if (!this.context.has(name)) this.context.set(name, new Variable('i32'));
    return this.context.get(name)!;
  }

  /** The library has no locations of its own, and uses the one that its caller passed. */
  at(location: Location | null): Code {
    return location ? i32(this.tables.locations.numberOf(location)) : this.contextValue('at');
  }

  input(source: InputSource, type: ScalarType = 'u32'): Code {
    return this.once(type, this.tables.input(source));
  }

  inHeader(offset: number): Address {
    return { address: this.contextValue('scratch'), offset };
  }

  private once(type: ScalarType, place: Address): Code {
    const key = `${type} ${place.offset}`;
    if (!this.loaded.has(key)) {
      const variable = new Variable(valueTypeOf(type));
      const value = memory(scalarAccess('load', type), place);
      this.prologue.push(set(variable, type === 'bool' ? op('i32.ne', value, i32(0)) : value));
      this.loaded.set(key, variable);
    }
    return this.loaded.get(key)!;
  }

  isScalar(local: Local): boolean {
    return this.tables.divergence.shapeOfLocal(local).isExact;
  }

  isUniform(expr: Expr): boolean {
    return isUniform(this.tables.divergence.shapeOf(expr));
  }

  typesOf(local: Local): ValueType[] {
    return this.isScalar(local)
      ? [valueTypeOf(local.type)]
      : isWide(local.type)
        ? ['v128', 'v128']
        : ['v128'];
  }

  variablesOf(local: Local): readonly Variable[] {
    if (!this.locals.has(local))
      this.locals.set(
        local,
        this.typesOf(local).map((type) => new Variable(type)),
      );
    return this.locals.get(local)!;
  }

  /** The value as `local` holds it. */
  valueFor(local: Local, expr: Expr): readonly Code[] {
    return this.isScalar(local) ? [this.scalar(expr)] : this.vector(expr);
  }

  /** @param merges Whether the lanes that are not active keep what they have. */
  assign(local: Local, value: readonly Code[], merges: boolean): void {
    const variables = this.variablesOf(local);
    // A statement with several targets may merge for some only. One that is a scalar has no lanes to keep.
    const parts =
      merges && this.mask && !this.isScalar(local) ? blend(this, this.mask, value, variables) : value;
    // The second part may be computed from the first.
    const [first, ...rest] = parts.length > 1 ? [this.copy('v128', parts[0]!), parts[1]!] : parts;
    for (const part of rest) this.emit(set(variables[1]!, part));
    this.emit(set(variables[0]!, first!));
  }

  /** Assigns a value that is the same in every lane. */
  assignUniform(local: Local, scalar: Code, merges: boolean): void {
    this.assign(local, this.isScalar(local) ? [scalar] : splat(this, local.type, scalar), merges);
  }

  /** The value of lane 0, for an expression whose shape is exact. */
  scalar(expr: Expr): Code {
    switch (expr.kind) {
      case 'constant':
        return scalarConstant(expr.type, expr.value);
      case 'local':
        return this.variablesOf(expr.local)[0]!;
      case 'op':
        return this.operation(expr);
      case 'launch':
        return this.launchValue(expr);
      default:
        return this.input(sourceOf(expr), expr.type);
    }
  }

  private operation({ op: name, type, operands }: Op): Code {
    const values = operands.map((operand) => this.scalar(operand));
    return scalarOperation(name, type, operands[0]!.type, values, this);
  }

  launchValue({ value, dimension }: Pick<Expr & { kind: 'launch' }, 'value' | 'dimension'>): Code {
    const ofGroup = (row: number): Code => this.once('u32', this.inHeader(row + 4 * dimension));
    switch (value) {
      case 'subGroupSize':
        throw notLowered('WebAssembly', 'the size of a sub-group');
      case 'localId':
        return this.contextValue(`localId${dimension}`);
      case 'globalId':
        return op('i32.add', ofGroup(Header.firstId), this.contextValue(`localId${dimension}`));
      case 'groupId':
      case 'localSize':
        return ofGroup(Header[value]);
      default:
        return this.input({ kind: 'launch', value, dimension });
    }
  }

  vector(expr: Expr): Vector {
    const { type } = expr;
    if (expr.kind === 'constant') return inEachPart(this, type, repeated(this, type, expr.value));
    if (expr.kind === 'argument' && sizeOf(type) >= 4) {
      const load = memory(`v128.load${8 * sizeOf(type)}_splat`, this.tables.input(sourceOf(expr)));
      return inEachPart(this, type, load);
    }
    const { stride, isExact } = this.tables.divergence.shapeOf(expr);
    if (!isExact)
      return expr.kind === 'local' ? this.variablesOf(expr.local) : vectorOperation(expr as Op, this);
    return stride === 0 ? splat(this, type, this.scalar(expr)) : [this.series(this.scalar(expr), stride!)];
  }

  /** The words from `first` on, `stride` apart. */
  series(first: Code, stride: number): Code {
    const steps = EACH_LANE.map((lane) => Math.imul(lane, stride));
    return op('i32x4.add', op('i32x4.splat', first), words(this, steps));
  }
}

function sourceOf(expr: Exclude<Expr, { kind: 'constant' | 'local' | 'op' | 'launch' }>): InputSource {
  switch (expr.kind) {
    case 'argument':
      return { kind: 'argument', index: expr.index, offset: expr.offset };
    case 'image': {
      const { index } = placeOf(expr.image).region as ArgumentRegion;
      return { kind: 'image', index, property: expr.property };
    }
    case 'region':
      throw notLowered('WebAssembly', 'a pointer');
    default:
      return { kind: expr.kind, index: expr.index };
  }
}
