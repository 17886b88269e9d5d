/** WebAssembly code as a tree of bytes. Variables and labels stay objects until `encode.ts` numbers them. */
import { opcodeOf } from './opcodes';

export type ValueType = 'i32' | 'i64' | 'f32' | 'f64' | 'v128';

/** As code, it reads itself. It holds any value until it is first set. */
export class Variable {
  readonly kind = 'get';

  constructor(readonly type: ValueType) {}
}

/** A branch goes to the start of its `loop`, or to the end of its `block`. */
export class Label {}

export type Marker =
  | Variable
  | { readonly kind: 'set' | 'keep'; readonly variable: Variable }
  | { readonly kind: 'open'; readonly opcode: number; readonly label: Label | null }
  | { readonly kind: 'end' }
  | { readonly kind: 'depth'; readonly label: Label };

export type Code = number | Marker | readonly Code[];

export const LOOP = 0x03;
const END: Marker = { kind: 'end' };

export function unsigned(value: number): number[] {
  const bytes = [];
  for (; value >= 128; value >>>= 7) bytes.push((value & 127) | 128);
  bytes.push(value);
  return bytes;
}

export function i32(value: number): Code {
  const bytes = [0x41];
  for (value |= 0; value >= 64 || value < -64; value >>= 7) bytes.push((value & 127) | 128);
  bytes.push(value & 127);
  return bytes;
}

export function i64(given: bigint): Code {
  const bytes = [0x42];
  let value = BigInt.asIntN(64, given);
  for (; value >= 64n || value < -64n; value >>= 7n) bytes.push(Number(value & 127n) | 128);
  bytes.push(Number(value & 127n));
  return bytes;
}

export const op = (name: string, ...operands: Code[]): Code => [operands, opcodeOf(name)];
export const set = (variable: Variable, value: Code): Code => [value, { kind: 'set', variable }];
/** No instruction. The variable keeps its value up to here, though nothing seems to read it. */
export const keep = (variable: Variable): Code => ({ kind: 'keep', variable });
export const call = (index: number, ...operands: Code[]): Code => [operands, 0x10, unsigned(index)];
export const choose = (condition: Code, accept: Code, reject: Code): Code =>
  op('select', accept, reject, condition);

/** `offset` bytes past `address`, without wrapping. */
export interface Address {
  readonly address: Code;
  readonly offset: number;
}

export const absolute = (offset: number): Address => ({ address: i32(0), offset });
export const past = ({ address, offset }: Address, bytes: number): Address => ({
  address,
  offset: offset + bytes,
});

/** A load or a store, which promises no alignment. */
export const memory = (name: string, { address, offset }: Address, ...operands: Code[]): Code => [
  op(name, address, operands),
  0,
  unsigned(offset),
];

/** Unlike the others, it must name its natural alignment. */
export const atomic = (name: string, { address, offset }: Address, ...operands: Code[]): Code => [
  op(name, address, operands),
  name.startsWith('i64') ? 3 : 2,
  unsigned(offset),
];

export const block = (label: Label, body: Code): Code => [{ kind: 'open', opcode: 0x02, label }, body, END];
export const loop = (label: Label, body: Code): Code => [{ kind: 'open', opcode: LOOP, label }, body, END];
export const branch = (label: Label): Code => [0x0c, { kind: 'depth', label }];
export const branchIf = (label: Label, condition: Code): Code => [condition, 0x0d, { kind: 'depth', label }];

/** The last label takes every index past the others. */
export const branchTable = (index: Code, labels: readonly Label[]): Code => [
  index,
  0x0e,
  unsigned(labels.length - 1),
  labels.map((label): Marker => ({ kind: 'depth', label })),
];

export const when = (condition: Code, accept: Code, reject?: Code): Code => [
  condition,
  { kind: 'open', opcode: 0x04, label: null },
  accept,
  reject === undefined ? [] : [0x05, reject],
  END,
];

/** Collects the statements of a function. */
export class Output {
  private statements: Code[] = [];

  emit(code: Code): void {
    this.statements.push(code);
  }

  /** Computes a value now, so that it can be used more than once. */
  pin(type: ValueType, code: Code): Code {
    return code instanceof Variable ? code : this.copy(type, code);
  }

  /** The same, in a variable of its own. */
  copy(type: ValueType, code: Code): Variable {
    const variable = new Variable(type);
    this.emit(set(variable, code));
    return variable;
  }

  /** Gives what `write` emits, to be put somewhere else. */
  nested(write: () => void): Code {
    const outer = this.statements;
    const inner: Code[] = [];
    this.statements = inner;
    write();
    this.statements = outer;
    return inner;
  }
}
