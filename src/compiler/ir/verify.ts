/** Checks the rules that `ir.ts` states, so that a pass which breaks one is named before any code runs. */
import type {
  Block,
  Expr,
  IrFunction,
  MemoryStatement,
  Op,
  Operation,
  ScalarType,
  Statement,
  SubGroupOperation,
} from './ir';
import { printStatement } from './print';
import { isFloat, isInteger, isLong, isWord, normalise, sizeOf } from './scalar';
import { blocksOf, isMemoryStatement, operandsOf, targetsOf } from './walk';

/** What a pass can remove for good, so that no later pass or emitter has to handle it. */
export type Construct = 'pointers' | 'doubles' | 'longs' | 'byte accesses';

/** @param pass The pass that made the function, to be blamed. */
export function verifyFunction(fn: IrFunction, removed: ReadonlySet<Construct>, pass: string): void {
  const verifier = new Verifier(fn, removed);
  try {
    verifier.function();
  } catch (error) {
    if (!(error instanceof Violation)) throw error;
    const where = verifier.current ? `, at: ${printStatement(verifier.current)}` : '';
    throw new Error(
      `Pass '${pass}' left an invalid intermediate form in '${fn.name}': ${error.message}${where}`,
    );
  }
}

class Violation extends Error {}

function expectThat(holds: boolean, rule: string): asserts holds {
  if (!holds) throw new Violation(rule);
}

const isNumber = (type: ScalarType): boolean => isInteger(type) || isFloat(type);
const haveTypes = (values: readonly { type: ScalarType }[], types: readonly ScalarType[]): boolean =>
  values.length === types.length && values.every(({ type }, at) => type === types[at]);
const typesOf = (values: readonly { type: ScalarType }[]): ScalarType[] => values.map(({ type }) => type);

/** The types that an operation's operands must have, or null if it cannot have its own. */
type Rule = (type: ScalarType, first: ScalarType) => readonly ScalarType[] | null;

const uniform =
  (count: number, allows: (type: ScalarType) => boolean): Rule =>
  (type) =>
    allows(type) ? new Array(count).fill(type) : null;
const logical = (count: number): Rule => uniform(count, (type) => isInteger(type) || type === 'bool');
const onWords = (count: number): Rule => uniform(count, (type) => type === 'u32');
const [arithmetic, ofOneFloat] = [uniform(2, isNumber), uniform(1, isFloat)];
const shift: Rule = (type) => (isInteger(type) ? [type, 'u32'] : null);
const comparison: Rule = (type, first) => (type === 'bool' ? [first, first] : null);

const rules: Record<Operation, Rule> = {
  add: arithmetic,
  sub: arithmetic,
  mul: arithmetic,
  div: arithmetic,
  neg: uniform(1, isNumber),
  min: arithmetic,
  max: arithmetic,
  rem: uniform(2, isInteger),
  and: logical(2),
  or: logical(2),
  xor: logical(2),
  not: logical(1),
  shl: shift,
  shr: shift,
  mulHi: onWords(2),
  clz: onWords(1),
  ctz: onWords(1),
  popcount: onWords(1),
  widenHalf: onWords(1),
  narrowHalf: onWords(1),
  mad: uniform(3, isFloat),
  fma: uniform(3, isFloat),
  abs: ofOneFloat,
  floor: ofOneFloat,
  ceil: ofOneFloat,
  trunc: ofOneFloat,
  rint: ofOneFloat,
  sqrt: ofOneFloat,
  rsqrt: ofOneFloat,
  nativeDiv: uniform(2, isFloat),
  nativeSin: ofOneFloat,
  nativeCos: ofOneFloat,
  nativeExp2: ofOneFloat,
  nativeLog2: ofOneFloat,
  eq: comparison,
  ne: comparison,
  lt: comparison,
  le: comparison,
  select: (type) => ['bool', type, type],
  convert: (type, first) =>
    type === 'bool' ? null : type === 'ptr' ? ['u32'] : first !== 'ptr' || type === 'u32' ? [first] : null,
  bitcast: (type, first) =>
    isNumber(type) && isNumber(first) && sizeOf(type) === sizeOf(first) ? [first] : null,
  index: (type) => (type === 'u32' ? ['i64', 'u32'] : null),
  spaceOf: (type) => (type === 'u32' ? ['ptr'] : null),
  offset: (type) => (type === 'ptr' ? ['ptr', 'u32'] : null),
};

const subGroupTypes: Record<SubGroupOperation, [operands: ScalarType[], targets: ScalarType[]]> = {
  ballot: [['bool'], ['u32']],
  shuffle: [['u32', 'u32'], ['u32']],
  expectAll: [[], []],
  barrier: [['u32'], []],
};

/** The jumps that have somewhere to go. */
type Jumps = Readonly<Record<'break' | 'continue' | 'return', boolean>>;

class Verifier {
  current: Statement | null = null;

  constructor(
    private readonly fn: IrFunction,
    private readonly removed: ReadonlySet<Construct>,
  ) {}

  function(): void {
    const { parameters, results, body } = this.fn;
    expectThat(new Set(parameters).size === parameters.length, 'a parameter is listed twice');
    for (const type of [...typesOf(parameters), ...results]) this.type(type);
    this.block(body, { break: false, continue: false, return: true });
  }

  private block(block: Block, jumps: Jumps): void {
    for (const statement of block) {
      this.current = statement;
      for (const { type } of targetsOf(statement)) this.type(type);
      if (isMemoryStatement(statement)) this.access(statement);
      else {
        for (const operand of operandsOf(statement)) {
          const mayPoint = ['builtIn', 'notice', 'check'].includes(statement.kind);
          if (mayPoint && operand.type === 'ptr') this.pointer(operand);
          else this.expr(operand);
        }
        this.statement(statement, jumps);
      }
      if (statement.kind === 'loop') {
        this.block(statement.body, { ...jumps, break: true, continue: true });
        this.block(statement.continuing, { break: false, continue: false, return: false });
      } else {
        const inner = statement.kind === 'switch' ? { ...jumps, break: true } : jumps;
        for (const nested of blocksOf(statement)) this.block(nested, inner);
      }
    }
  }

  private statement(statement: Exclude<Statement, MemoryStatement>, jumps: Jumps): void {
    const { kind } = statement;
    if (kind === 'assign') {
      expectThat(
        statement.value.type === statement.target.type,
        'the value has another type than its target',
      );
    } else if (kind === 'call' || kind === 'builtIn') {
      const { callee, operands, targets } = statement;
      expectThat(haveTypes(operands, typesOf(callee.parameters)), 'the operands do not fit the callee');
      expectThat(haveTypes(targets, callee.results), 'the targets do not fit the callee');
    } else if (kind === 'notice') {
      const results = statement.subject.kind === 'copyStart' ? (['u32'] as const) : [];
      expectThat(haveTypes(statement.targets, results), 'the targets do not fit the subject');
    } else if (kind === 'subGroup') {
      const [operands, targets] = subGroupTypes[statement.op];
      expectThat(
        haveTypes(statement.operands, operands) && haveTypes(statement.targets, targets),
        'the operands or targets do not fit the operation',
      );
    } else if (kind === 'if' || kind === 'loop') {
      expectThat(
        operandsOf(statement).every(({ type }) => type === 'bool'),
        'the condition is no bool',
      );
    } else if (kind === 'switch') {
      const values = statement.cases.flatMap((each) => each.values.map((value) => value | 0));
      expectThat(isWord(statement.selector.type), 'the selector is no 32-bit integer');
      expectThat(new Set(values).size === values.length, 'two cases have one value');
    } else if (kind === 'return') {
      const { values } = statement;
      expectThat(jumps.return, 'a jump leaves a continuing block');
      expectThat(
        values.length === 0 || haveTypes(values, this.fn.results),
        'the values do not fit the results',
      );
    } else if (kind === 'check') {
      expectThat(statement.pointer.type === 'ptr', 'the address is no pointer');
    } else if (kind === 'declare') {
      expectThat(statement.allocation.space === 'private', 'only private variables are declared');
    } else if (kind === 'barrier' || kind === 'fence') {
      expectThat(statement.flags.type === 'u32', 'the flags are no u32');
    } else {
      expectThat(jumps[kind], 'the jump has nowhere to go');
    }
  }

  private access(statement: MemoryStatement): void {
    const { align } = statement;
    expectThat(align >= 1 && (align & (align - 1)) === 0, 'the alignment is no power of two');
    const operands = operandsOf(statement);
    const pointerCount = statement.kind === 'copy' ? 2 : 1;
    for (const pointer of operands.slice(0, pointerCount)) this.pointer(pointer);
    const values = operands.slice(pointerCount);
    for (const value of values) this.expr(value);

    const inWords = this.removed.has('byte accesses');
    if (statement.kind === 'copy' || statement.kind === 'clear') {
      expectThat(!inWords, 'copies have been lowered');
      return;
    }
    const [type, ...others] = typesOf([...targetsOf(statement), ...values]);
    expectThat(type !== undefined && type !== 'bool', 'the access has no lanes, or bools');
    expectThat(
      others.every((other) => other === type),
      'the lanes differ in type',
    );
    if (statement.kind === 'atomic') {
      expectThat(isInteger(type) && sizeOf(type) >= 4, 'an atomic takes a word or a long');
      expectThat(
        values.length === (statement.op === 'compareExchange' ? 2 : 1),
        'the atomic has too many or few operands',
      );
    } else if (inWords) {
      const isPartOfWord =
        statement.kind === 'store' && others.length === 0 && (type === 'u8' || type === 'u16');
      expectThat(isPartOfWord || (sizeOf(type) === 4 && align >= 4), 'the access is not in aligned words');
    }
  }

  private pointer(pointer: Expr): void {
    expectThat(pointer.type === 'ptr', 'the address is no pointer');
    if (!this.removed.has('pointers')) {
      this.expr(pointer);
      return;
    }
    const [region, bytes] = pointer.kind === 'op' && pointer.op === 'offset' ? pointer.operands : [pointer];
    expectThat(region?.kind === 'region', 'the pointer is not a region and an offset');
    if (!bytes) return;
    expectThat(bytes.type === 'u32', 'the offset is no u32');
    this.expr(bytes);
  }

  private expr(expr: Expr): void {
    this.type(expr.type);
    if (expr.kind === 'op') this.operation(expr);
    else if (expr.kind === 'image') this.pointer(expr.image);
    else if (expr.kind === 'local')
      expectThat(expr.type === expr.local.type, `'${expr.local.name}' is read as another type`);
    else if (expr.kind === 'constant') {
      const { type, value } = expr;
      expectThat(type !== 'ptr' && Object.is(value, normalise(type, value)), `${value} is no ${type}`);
    }
  }

  private operation({ op, type, operands, noWrap }: Op): void {
    const expected = operands[0] && rules[op](type, operands[0].type);
    expectThat(
      Boolean(expected && haveTypes(operands, expected)),
      `${op} cannot make a ${type} of (${typesOf(operands).join(', ')})`,
    );
    expectThat(
      !noWrap || (isWord(type) && (op === 'add' || op === 'sub' || op === 'mul')),
      `${op} of ${type} has no noWrap form`,
    );
    for (const operand of operands) this.expr(operand);
  }

  private type(type: ScalarType): void {
    expectThat(type !== 'ptr' || !this.removed.has('pointers'), 'pointers have been resolved');
    expectThat(type !== 'f64' || !this.removed.has('doubles'), 'doubles have been lowered');
    expectThat(!isLong(type) || !this.removed.has('longs'), '64-bit integers have been lowered');
  }
}
