/** The variables of one generated function, and the code of its expressions. */
import { constant, placeOf } from '../../ir/build';
import type { ArgumentRegion, Constant, Expr, Local, Op, ScalarType } from '../../ir/ir';
import { floatBits, isFloat, isLong } from '../../ir/scalar';
import { notLowered } from '../not-lowered';
import { bitcast, emitOperation, type Output } from './operations';
import { makesBits, movedOperands } from './raw-floats';
import type { Tables } from './tables';

/** Tells V8 the type of a value from elsewhere, so that it can keep the variables that get it in registers. */
export function asType(type: ScalarType, code: string): string {
  return type === 'bool' ? `!!${code}` : isFloat(type) ? `(+${code})` : `(${code} | 0)`;
}

function requireLowered(type: ScalarType): void {
  if (type === 'ptr' || isLong(type)) throw notLowered('JavaScript', `a value of type ${type}`);
}

/** Each operation gets a temporary. V8 sees through them, and no expression nests too deep for its parser. */
export class Scope implements Output {
  readonly lines: string[] = [];
  /** The cell of a typed array that each assignment to a local also writes. */
  readonly homes = new Map<Local, string>();
  private readonly locals = new Map<Local, string>();
  private temporaries = 0;
  private mostTemporaries = 0;
  private readonly computed = new Map<Expr, string>();

  constructor(readonly tables: Tables) {}

  /** Temporaries last for one statement. */
  startStatement(): void {
    this.temporaries = 0;
    this.computed.clear();
  }

  line(code: string): void {
    this.lines.push(code);
  }

  temporary(code: string): string {
    const name = `t${this.temporaries++}`;
    this.mostTemporaries = Math.max(this.mostTemporaries, this.temporaries);
    this.line(`${name} = ${code};`);
    return name;
  }

  variable(local: Local): string {
    requireLowered(local.type);
    if (!this.locals.has(local)) this.locals.set(local, `x${this.locals.size}`);
    return this.locals.get(local)!;
  }

  /** Declares all but the parameters. */
  declarations(parameters: readonly Local[]): string {
    const variables = [...this.locals]
      .filter(([local]) => !parameters.includes(local))
      .map(([{ type }, name]) => `${name} = ${type === 'bool' ? 'false' : '0'}`);
    const all = [...variables, ...Array.from({ length: this.mostTemporaries }, (_, at) => `t${at}`)];
    return all.length > 0 ? `var ${all.join(', ')};` : '';
  }

  /** The type that a local is held as: a raw float is held as an integer. */
  heldAs(local: Local): ScalarType {
    return this.tables.rawFloats.has(local) ? 'i32' : local.type;
  }

  /** The value of `expr`, held as `type`. */
  valueAs(type: ScalarType, expr: Expr): string {
    return expr.type === 'f32' && type !== 'f32' ? this.bits(expr) : this.value(expr);
  }

  /** @param heldAs The type that `code` gives. */
  assign(target: Local, code: string, heldAs = this.heldAs(target)): void {
    const name = this.variable(target);
    const value = heldAs === this.heldAs(target) ? code : bitcast(this.heldAs(target), heldAs, code, this);
    this.line(`${name} = ${value};`);
    this.saveHome(target);
  }

  saveHome(local: Local): void {
    const cell = this.homes.get(local);
    if (cell) this.storeCell(cell, local.type, this.variable(local));
  }

  /** Sets a local to a value whose type V8 cannot know. */
  retype(local: Local, code: string): void {
    this.line(`${this.variable(local)} = ${asType(this.heldAs(local), code)};`);
  }

  /** Writes a value to a cell of a typed array, from which `asType` reads it. */
  storeCell(cell: string, type: ScalarType, value: string): void {
    this.line(`${cell} = ${value}${type === 'bool' ? ' ? 1 : 0' : ''};`);
  }

  value(expr: Expr): string {
    requireLowered(expr.type);
    if (!this.computed.has(expr)) this.computed.set(expr, this.compute(expr));
    return this.computed.get(expr)!;
  }

  private compute(expr: Expr): string {
    switch (expr.kind) {
      case 'constant':
        return literal(expr);
      case 'op':
        return this.operation(expr);
      case 'local': {
        const name = this.variable(expr.local);
        return this.tables.rawFloats.has(expr.local) ? bitcast('f32', 'i32', name, this) : name;
      }
      case 'argument':
        return this.argument(expr, expr.type);
      case 'launch':
        return asType('u32', this.launchValue(expr));
      case 'address':
      case 'size':
        return this.tables.input({ kind: expr.kind, index: expr.index }, 'u32');
      case 'image': {
        const { index } = placeOf(expr.image).region as ArgumentRegion;
        return this.tables.input({ kind: 'image', index, property: expr.property }, 'u32');
      }
      case 'region':
        throw notLowered('JavaScript', 'a pointer');
    }
  }

  private operation({ op, type, operands }: Op): string {
    const last = operands.at(-1)!;
    if (op === 'bitcast' && last.type === 'f32') return this.bits(last);
    const values = operands.map((operand) => this.value(operand));
    return emitOperation(op, type, last.type, values, this);
  }

  private argument({ index, offset }: { index: number; offset: number }, type: ScalarType): string {
    return asType(type, this.tables.input({ kind: 'argument', index, offset }, type));
  }

  private launchValue({ value, dimension }: Extract<Expr, { kind: 'launch' }>): string {
    if (value === 'subGroupSize') throw notLowered('JavaScript', 'the size of a sub-group');
    if (value === 'globalId') return this.temporary(`firstId${dimension} + localId${dimension}`);
    if (value === 'localId' || value === 'groupId' || value === 'localSize') return `${value}${dimension}`;
    return this.tables.input({ kind: 'launch', value, dimension }, 'u32');
  }

  /** Whether a float's bits are at hand, and would not survive being held as a number. */
  isRaw(expr: Expr): boolean {
    if (expr.type !== 'f32') return false;
    if (expr.kind === 'local') return this.tables.rawFloats.has(expr.local);
    return makesBits(expr) || movedOperands(expr).some((operand) => this.isRaw(operand));
  }

  private bits(expr: Expr): string {
    if (expr.kind === 'constant') return literal(constant('i32', floatBits(expr.value as number)));
    if (!this.isRaw(expr)) return bitcast('i32', 'f32', this.value(expr), this);
    if (expr.kind === 'local') return this.variable(expr.local);
    if (expr.kind === 'argument') return this.argument(expr, 'i32');
    const [a, b, c] = (expr as Op).operands as [Expr, Expr, Expr];
    switch ((expr as Op).op) {
      case 'select':
        return this.temporary(`${this.value(a)} ? ${this.bits(b)} : ${this.bits(c)}`);
      case 'neg':
        return this.temporary(`${this.bits(a)} ^ -2147483648`);
      case 'abs':
        return this.temporary(`${this.bits(a)} & 2147483647`);
      default:
        return this.value(a);
    }
  }
}

function literal({ type, value }: Constant): string {
  const text = (number: number): string =>
    number < 0 || Object.is(number, -0) ? `(-${-number})` : String(number);
  if (type === 'bool') return value ? 'true' : 'false';
  return text(isFloat(type) ? Number(value) : Number(value) | 0);
}
