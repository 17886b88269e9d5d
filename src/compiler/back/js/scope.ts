/** The variables of one generated function, and the code of its expressions. */
import { constant, placeOf } from '../../ir/build';
import type { ArgumentRegion, Constant, Expr, Local, Op, ScalarType } from '../../ir/ir';
import { floatBits, isFloat, isLong } from '../../ir/scalar';
import { bitcast, emitOperation, type Output, type Words } from './operations';
import { makesBits, movedOperands } from './raw-floats';
import type { Tables } from './tables';

export const wordsNamed = (name: string, type: ScalarType): Words =>
  isLong(type) ? [name, `${name}h`] : [name];

/** Tells V8 the type of a word from elsewhere, so that it can keep the variables that get it in registers. */
export function asType(type: ScalarType, word: string): string {
  return type === 'bool' ? `!!${word}` : isFloat(type) ? `(+${word})` : `(${word} | 0)`;
}

/** Each operation gets a temporary. V8 sees through them, and no expression nests too deep for its parser. */
export class Scope implements Output {
  readonly lines: string[] = [];
  /** The cells of typed arrays that each assignment to a local also writes. */
  readonly homes = new Map<Local, Words>();
  private readonly locals = new Map<Local, Words>();
  private temporaries = 0;
  private mostTemporaries = 0;
  private readonly computed = new Map<Expr, Words>();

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

  variable(local: Local): Words {
    if (!this.locals.has(local)) this.locals.set(local, wordsNamed(`x${this.locals.size}`, local.type));
    return this.locals.get(local)!;
  }

  /** Declares all but the parameters. */
  declarations(parameters: readonly Local[]): string {
    const variables = [...this.locals]
      .filter(([local]) => !parameters.includes(local))
      .flatMap(([{ type }, words]) => words.map((word) => `${word} = ${type === 'bool' ? 'false' : '0'}`));
    const all = [...variables, ...Array.from({ length: this.mostTemporaries }, (_, at) => `t${at}`)];
    return all.length > 0 ? `var ${all.join(', ')};` : '';
  }

  /** The type whose words hold a local: a raw float is held as an integer. */
  heldAs(local: Local): ScalarType {
    return this.tables.rawFloats.has(local) ? 'i32' : local.type;
  }

  /** The words of `expr`, held as `type`. */
  valueAs(type: ScalarType, expr: Expr): Words {
    return expr.type === 'f32' && type !== 'f32' ? [this.bits(expr)] : this.value(expr);
  }

  /** @param heldAs How `words` hold the value. */
  assign(target: Local, words: Words, heldAs = this.heldAs(target)): void {
    const names = this.variable(target);
    const value = heldAs === this.heldAs(target) ? words : bitcast(this.heldAs(target), heldAs, words, this);
    for (const [at, name] of names.entries()) this.line(`${name} = ${value[at]};`);
    this.saveHome(target);
  }

  saveHome(local: Local): void {
    const cells = this.homes.get(local);
    if (cells) this.storeCells(cells, local.type, this.variable(local));
  }

  /** Sets a local to words whose type V8 cannot know. */
  retype(local: Local, words: Words): void {
    for (const [at, name] of this.variable(local).entries()) {
      this.line(`${name} = ${asType(this.heldAs(local), words[at]!)};`);
    }
  }

  /** Writes a value to cells of typed arrays, from which `asType` reads it. */
  storeCells(cells: readonly string[], type: ScalarType, words: Words): void {
    for (const [at, cell] of cells.entries())
      this.line(`${cell} = ${words[at]}${type === 'bool' ? ' ? 1 : 0' : ''};`);
  }

  word(expr: Expr): string {
    return this.value(expr)[0]!;
  }

  value(expr: Expr): Words {
    if (!this.computed.has(expr)) this.computed.set(expr, this.compute(expr));
    return this.computed.get(expr)!;
  }

  private compute(expr: Expr): Words {
    switch (expr.kind) {
      case 'constant':
        return literal(expr);
      case 'op':
        return this.operation(expr);
      case 'local': {
        const words = this.variable(expr.local);
        return this.tables.rawFloats.has(expr.local) ? bitcast('f32', 'i32', words, this) : words;
      }
      case 'argument':
        return this.argument(expr, expr.type);
      case 'launch':
        return [asType('u32', this.launchValue(expr))];
      case 'address':
      case 'size':
        return [this.tables.input({ kind: expr.kind, index: expr.index }, 'u32')];
      case 'image': {
        const { index } = placeOf(expr.image).region as ArgumentRegion;
        return [this.tables.input({ kind: 'image', index, property: expr.property }, 'u32')];
      }
      case 'region':
        throw new Error('The pointer has not been resolved.');
    }
  }

  private operation({ op, type, operands }: Op): Words {
    const last = operands.at(-1)!;
    if (op === 'bitcast' && last.type === 'f32') return [this.bits(last)];
    const values = operands.map((operand) => this.value(operand));
    return emitOperation(op, type, last.type, values, this);
  }

  private argument({ index, offset }: { index: number; offset: number }, type: ScalarType): Words {
    const name = this.tables.input({ kind: 'argument', index, offset }, type);
    return wordsNamed(name, type).map((word) => asType(type, word));
  }

  private launchValue({ value, dimension }: Extract<Expr, { kind: 'launch' }>): string {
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
    if (expr.kind === 'constant') return literal(constant('i32', floatBits(expr.value as number)))[0]!;
    if (!this.isRaw(expr)) return bitcast('i32', 'f32', this.value(expr), this)[0]!;
    if (expr.kind === 'local') return this.variable(expr.local)[0]!;
    if (expr.kind === 'argument') return this.argument(expr, 'i32')[0]!;
    const [a, b, c] = (expr as Op).operands as [Expr, Expr, Expr];
    switch ((expr as Op).op) {
      case 'select':
        return this.temporary(`${this.word(a)} ? ${this.bits(b)} : ${this.bits(c)}`);
      case 'neg':
        return this.temporary(`${this.bits(a)} ^ -2147483648`);
      case 'abs':
        return this.temporary(`${this.bits(a)} & 2147483647`);
      default:
        return this.word(a);
    }
  }
}

function literal({ type, value }: Constant): Words {
  const text = (number: number): string =>
    number < 0 || Object.is(number, -0) ? `(-${-number})` : String(number);
  if (type === 'bool') return [value ? 'true' : 'false'];
  if (isFloat(type)) return [text(Number(value))];
  if (!isLong(type)) return [text(Number(value) | 0)];
  return [0n, 32n].map((shift) => text(Number(BigInt.asIntN(32, BigInt(value) >> shift))));
}
