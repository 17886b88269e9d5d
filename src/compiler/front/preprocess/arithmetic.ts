/** Evaluates the integer expression of a `#if`, in which every value is a 64-bit `long` or `ulong`. */
import type { Refuse } from '../../diagnostics';
import { characterValue, PRECEDENCE, readInteger, readQuoted, wideCharacterValue } from '../../lexical';
import type { PpToken } from './lexer';
import { MAX_NESTING } from './limits';
import { DirectiveError } from './macro';

interface Value {
  readonly number: bigint;
  readonly unsigned: boolean;
}

const wrap = (number: bigint, unsigned: boolean): Value => ({
  number: unsigned ? BigInt.asUintN(64, number) : BigInt.asIntN(64, number),
  unsigned,
});
const truth = (holds: boolean): Value => wrap(holds ? 1n : 0n, false);

const shiftCount = (count: bigint): bigint => (count < 0n || count > 64n ? 64n : count);

const BINARY: Record<string, (a: bigint, b: bigint) => bigint | boolean> = {
  '||': (a, b) => a !== 0n || b !== 0n,
  '&&': (a, b) => a !== 0n && b !== 0n,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << shiftCount(b),
  '>>': (a, b) => a >> shiftCount(b),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0n ? 0n : a / b),
  '%': (a, b) => (b === 0n ? 0n : a % b),
};

function applyBinary(operator: string, left: Value, right: Value): Value {
  const unsigned = left.unsigned || (right.unsigned && operator !== '<<' && operator !== '>>');
  const result = BINARY[operator]!(wrap(left.number, unsigned).number, wrap(right.number, unsigned).number);
  return typeof result === 'boolean' ? truth(result) : wrap(result, unsigned);
}

function literalValue(token: PpToken, isWide = false): Value {
  const refuse: Refuse = (reason) => {
    throw new DirectiveError(token, reason);
  };
  if (isWide) return wrap(BigInt(wideCharacterValue(token.text, refuse)), false);
  if (token.kind === 'character')
    return wrap(BigInt(characterValue(readQuoted(token.text, refuse), refuse)), false);
  const { value, suffix } =
    readInteger(token.text, refuse) ??
    refuse(`'${token.text}' in a preprocessor expression is not an integer`);
  return wrap(value, suffix.includes('u') || value >> 63n !== 0n);
}

/** `live` is false in an operand that C does not evaluate, where dividing by zero is no fault. */
class Evaluator {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly directive: PpToken,
    private readonly tokens: readonly PpToken[],
  ) {}

  whole(): bigint {
    const { number } = this.comma(true);
    const extra = this.tokens[this.at];
    if (extra)
      throw new DirectiveError(
        extra,
        `'${extra.text}' is not a binary operator in a preprocessor expression`,
      );
    return number;
  }

  /** conditional {, conditional} */
  private comma(live: boolean): Value {
    let value = this.conditional(live);
    while (this.accept(',')) value = this.conditional(live);
    return value;
  }

  /** binary [? comma : conditional] */
  private conditional(live: boolean): Value {
    const condition = this.binary(1, live);
    if (!this.accept('?')) return condition;
    const holds = condition.number !== 0n;
    const accepted = this.nested(() => this.comma(live && holds));
    this.expect(':');
    const rejected = this.nested(() => this.conditional(live && !holds));
    return wrap((holds ? accepted : rejected).number, accepted.unsigned || rejected.unsigned);
  }

  /** unary {operator unary} */
  private binary(minimumRank: number, live: boolean): Value {
    let left = this.unary(live);
    for (;;) {
      const operator = this.tokens[this.at];
      const rank = PRECEDENCE.get(operator?.text ?? '');
      if (!operator || rank === undefined || rank < minimumRank) return left;
      this.at++;
      const decided = operator.text === (left.number === 0n ? '&&' : '||');
      const right = this.binary(rank + 1, live && !decided);
      if (live && right.number === 0n && (operator.text === '/' || operator.text === '%'))
        throw new DirectiveError(operator, 'division by zero in preprocessor expression');
      left = applyBinary(operator.text, left, right);
    }
  }

  /** (+ | - | ~ | !) unary, ( comma ), a literal, or a name that is no macro */
  private unary(live: boolean): Value {
    const token = this.tokens[this.at++];
    if (!token)
      throw new DirectiveError(this.tokens.at(-1) ?? this.directive, 'expected value in expression');
    if (token.kind === 'number' || token.kind === 'character') return literalValue(token);
    if (token.text === 'L' && this.tokens[this.at]?.kind === 'character')
      return literalValue(this.tokens[this.at++]!, true);
    if (token.kind === 'identifier') {
      if (this.accept('('))
        throw new DirectiveError(token, `function-like macro '${token.text}' is not defined`);
      return truth(token.text === 'true');
    }
    if (token.text === '(') {
      const value = this.nested(() => this.comma(live));
      this.expect(')');
      return value;
    }
    if (!['+', '-', '~', '!'].includes(token.text))
      throw new DirectiveError(token, 'invalid token at start of a preprocessor expression');
    const { number, unsigned } = this.nested(() => this.unary(live));
    if (token.text === '!') return truth(number === 0n);
    return wrap(token.text === '-' ? -number : token.text === '~' ? ~number : number, unsigned);
  }

  private nested(read: () => Value): Value {
    if (++this.depth > MAX_NESTING)
      throw new DirectiveError(
        this.directive,
        `the expression nests deeper than the limit of ${MAX_NESTING}`,
      );
    const value = read();
    this.depth--;
    return value;
  }

  private accept(text: string): boolean {
    if (this.tokens[this.at]?.text !== text) return false;
    this.at++;
    return true;
  }

  private expect(text: string): void {
    if (this.accept(text)) return;
    const found = this.tokens[this.at] ?? this.tokens.at(-1)!;
    throw new DirectiveError(found, `expected '${text}' in preprocessor expression`);
  }
}

/** @param tokens With macros and `defined` already replaced. */
export function evaluateInteger(directive: PpToken, tokens: readonly PpToken[]): bigint {
  return new Evaluator(directive, tokens).whole();
}
