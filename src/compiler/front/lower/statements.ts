import { apply, assign, constant, read } from '../../ir/build';
import type * as ir from '../../ir/ir';
import type { Expression, IfStatement, LoopStatement, Statement } from '../check/tree';
import { sizeOfType } from '../check/types';
import type { Emitter } from './emitter';
import { lowerEffect, lowerScalar, lowerValue } from './expressions';
import { gotoMarker, labelMarker } from './goto';
import { declare, lowerMemory } from './objects';
import { copy } from './places';
import { lowerSwitch } from './switch';

/** Each `else if` nests one deeper in the IR, so a longer chain is cut into runs of this many. */
const MAX_ARMS = 16;

export function lowerStatements(emitter: Emitter, statements: readonly Statement[]): void {
  for (const statement of statements) lowerStatement(emitter, statement);
}

export const lowerBlock = (emitter: Emitter, statements: readonly Statement[]): ir.Statement[] =>
  emitter.blockOf(() => lowerStatements(emitter, statements));

function lowerStatement(emitter: Emitter, statement: Statement): void {
  switch (statement.kind) {
    case 'expression':
      lowerEffect(emitter, statement.expression);
      break;
    case 'declare':
      declare(emitter, statement.variable);
      break;
    case 'if':
      lowerIf(emitter, statement);
      break;
    case 'for':
    case 'do':
      lowerLoop(emitter, statement);
      break;
    case 'switch':
      lowerSwitch(emitter, statement);
      break;
    case 'label':
      emitter.emit(labelMarker(emitter.numberOf(statement.label)));
      break;
    case 'goto':
      emitter.emit(gotoMarker(emitter.numberOf(statement.label)));
      break;
    case 'return':
      emitter.emit({ kind: 'return', values: statement.value ? lowerResult(emitter, statement.value) : [] });
      break;
    default:
      emitter.emit({ kind: statement.kind });
  }
}

function lowerResult(emitter: Emitter, value: Expression): readonly ir.Expr[] {
  if (!emitter.resultPlace) return lowerValue(emitter, value);
  copy(emitter, emitter.resultPlace, lowerMemory(emitter, value), sizeOfType(value.type), value.location);
  return [];
}

function lowerIf(emitter: Emitter, { arms, otherwise }: IfStatement): void {
  if (arms.length <= MAX_ARMS) {
    lowerArms(emitter, arms, [], () => lowerStatements(emitter, otherwise));
    return;
  }
  // Each arm sets the flag at its end, so that it also holds after a `goto` into the arm.
  const goesOn: ir.Local = { name: 'undecided', type: 'bool' };
  const mark = (value: number): ir.Statement => assign(goesOn, constant('bool', value));
  const ifUndecided = (accept: ir.Block) =>
    emitter.emit({ kind: 'if', condition: read(goesOn), accept, reject: [] });
  emitter.emit(mark(1));
  for (let start = 0; start < arms.length; start += MAX_ARMS) {
    const run = arms.slice(start, start + MAX_ARMS);
    ifUndecided(emitter.blockOf(() => lowerArms(emitter, run, [mark(0)], () => emitter.emit(mark(1)))));
  }
  ifUndecided(lowerBlock(emitter, otherwise));
}

function lowerArms(
  emitter: Emitter,
  [arm, ...rest]: IfStatement['arms'],
  ending: ir.Block,
  lowerLast: () => void,
): void {
  if (!arm) {
    lowerLast();
    return;
  }
  const condition = lowerScalar(emitter, arm.condition);
  const accept = lowerBlock(emitter, arm.body).concat(ending);
  const reject = emitter.blockOf(() => lowerArms(emitter, rest, ending, lowerLast));
  emitter.emit({ kind: 'if', condition, accept, reject });
}

function lowerLoop(
  emitter: Emitter,
  { kind, condition, step, body: statements, unroll, location }: LoopStatement,
): void {
  const lowerExit = (): ir.Expr | null => {
    const exit = condition && apply('not', lowerScalar(emitter, condition));
    return exit?.kind === 'constant' && !exit.value ? null : exit;
  };
  const body = emitter.blockOf(() => {
    const exit = kind === 'for' && lowerExit();
    if (exit) emitter.emit({ kind: 'if', condition: exit, accept: [{ kind: 'break' }], reject: [] });
    lowerStatements(emitter, statements);
  });
  const [continuing, exitIf] = emitter.capture(() => {
    if (step) lowerEffect(emitter, step);
    return kind === 'do' ? lowerExit() : null;
  });
  emitter.emit({
    kind: 'loop',
    body,
    continuing,
    exitIf,
    location: emitter.locate(location),
    ...(unroll === undefined ? {} : { unroll }),
  });
}
