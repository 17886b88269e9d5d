/** A user's expression over named operands, as an OpenCL C function of the index. */
import { keywords } from '../../compiler/front/parse/keywords';
import { isRecord } from '../../frontend/decode/is-record';
import type { KernelArgument } from '../compute';
import { mismatch, requireFloatRange, requireRecord } from '../compute/checks';
import { refusal } from '../compute/errors';
import { Parameter } from '../compute/parameter';
import { coincide, type Elements, isSpan, type Job, requireLength, type Span } from './job';

export type Scalar = number | bigint | Parameter<number> | Parameter<bigint>;

/** From the one that C's arithmetic prefers. Narrower integers are promoted to `int`. */
const scalarTypes = ['double', 'float', 'ulong', 'long', 'uint', 'int'] as const;
type ScalarType = (typeof scalarTypes)[number];

/** A span gives its element at each index, or its only one everywhere. A scalar may name its type: `{ float: 2 }`. */
export type Operand = Span | Scalar | { [Type in ScalarType]: Record<Type, Scalar> }[ScalarType];
export type Operands = Readonly<Record<string, Operand>>;

export interface Expression {
  readonly length: number;
  readonly inputs: readonly Elements[];
  /** The user's text, in parentheses. */
  readonly text: string;
  /** The function that `at` calls. */
  define(type: string, result?: string): string;
  /** A kernel's last parameters, each after a comma, and their arguments. */
  readonly parameters: string;
  readonly args: readonly KernelArgument[];
  at(index: string): string;
}

/** On lines of its own, so that a comment ends and a build log shows it alone. */
export function enclose(text: unknown, name: string): string {
  if (typeof text !== 'string' || text.trim() === '') throw mismatch(name, 'an expression in OpenCL C', text);
  return `(\n${text}\n)`;
}

/**
 * @param target Counts towards the type of plain numbers.
 * @param leader Gives the length. By default, the operands do.
 * @param inPlace The kernel's pointer to the target, through which an operand of the same elements is read.
 */
export function expressionOf(
  job: Job,
  given: string,
  operands: Operands,
  { target, leader, inPlace }: { target?: Elements; leader?: Elements; inPlace?: string } = {},
): Expression {
  const text = enclose(given, 'the expression');
  requireRecord(operands, 'the operands');
  const spans = new Map<string, Elements>();
  for (const [name, operand] of Object.entries(operands)) {
    if (!/^[A-Za-z_]\w*$/.test(name) || keywords.has(name) || name === 'i')
      throw refusal(`an operand is called "${name}", but needs a name that C allows, other than the index i`);
    if (isSpan(operand)) spans.set(name, job.use('read', operand, `the operand ${name}`));
  }
  const inputs = [...spans.values()];
  const lead = leader ?? inputs.find(({ length }) => length !== 1) ?? inputs[0];
  if (!lead) throw refusal('the operands must include a buffer or a range, which gives the length');
  for (const input of inputs) {
    if (input.length !== 1) requireLength(input, lead.length, `, as ${lead.name} does, or 1`);
  }
  const common =
    scalarTypes.find((type) => [target, ...inputs].some((each) => each?.scalar === type)) ?? 'int';

  const args: KernelArgument[] = [];
  const reads: ((index: string) => string)[] = [];
  let [formals, parameters] = ['', ''];
  for (const [name, operand] of Object.entries(operands)) {
    const span = spans.get(name);
    if (span && inPlace && coincide(span, target!)) {
      formals += `, ${span.scalar} ${name}`;
      reads.push((index) => `, as_${span.scalar}(${inPlace}[${index}])`);
    } else if (span) {
      const isRepeated = span.length !== lead.length;
      formals += `, ${span.scalar} ${name}`;
      parameters += `, global const ${span.scalar} *${name}_buffer, uint ${name}_start`;
      args.push(...span.args);
      reads.push((index) => `, (${name}_buffer + ${name}_start)[${isRepeated ? 0 : index}]`);
    } else {
      const [type, value] = typedScalar(operand, name, common);
      if (type === 'float' && typeof value === 'number') requireFloatRange(value, `the operand ${name}`);
      formals += `, ${type} ${name}`;
      parameters += `, ${type} ${name}_value`;
      args.push(value);
      reads.push(() => `, ${name}_value`);
    }
  }
  return {
    length: lead.length,
    inputs,
    text,
    define: (type, result = text) => `${type} evaluate(int i${formals}) { return ${result}; }\n`,
    parameters,
    args,
    at: (index) => `evaluate(${index}${reads.map((read) => read(index)).join('')})`,
  };
}

const isScalar = (value: unknown): value is Scalar =>
  typeof value === 'number' || typeof value === 'bigint' || value instanceof Parameter;

function typedScalar(operand: unknown, name: string, common: ScalarType): [string, Scalar] {
  if (isScalar(operand)) return [common, operand];
  const [[type, value] = [], ...others] = isRecord(operand) ? Object.entries(operand) : [];
  if (others.length === 0 && scalarTypes.includes(type as ScalarType) && isScalar(value))
    return [type!, value];
  throw mismatch(
    `the operand ${name}`,
    'a buffer, a range, a number, or one with a type such as { float: 2 }',
    operand,
  );
}
