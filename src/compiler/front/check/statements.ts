import type { Location } from '../../diagnostics';
import type * as syntax from '../parse/syntax';
import { unrollCount } from './attributes';
import type { Checker } from './checker';
import { coerce, convertAsIfAssigned, promote, toCondition } from './conversions';
import { checkSharedItem } from './declarations';
import { checkEffect, checkIntegerConstant, checkValue } from './expressions';
import { type Exits, maySelect, outcomeOf } from './flow';
import { constantOf, integerValue } from './fold';
import type { SwitchContext } from './function-context';
import { variableOf } from './objects';
import { quote } from './spelling';
import type { CaseLabel, Expression, Statement } from './tree';
import { boolType, intType, isIntegerScalar, numberType, voidType } from './types';
import { warnOfCondition } from './warnings/precedence';
import { warnIfUnsequenced } from './warnings/sequencing';
import { warnIfUnused } from './warnings/unused-values';

/** An error drops the statement that it is in, and checking goes on. */
export function checkStatements(checker: Checker, nodes: readonly syntax.Statement[]): Statement[] {
  return nodes.flatMap((node) => checker.attempt(() => checkStatement(checker, node)) ?? []);
}

const checkBody = (checker: Checker, node: syntax.Statement): Statement[] => checkStatements(checker, [node]);

function checkStatement(checker: Checker, node: syntax.Statement): Statement | Statement[] {
  const context = checker.function!;
  const { flow } = checker;
  const { location } = node;
  switch (node.kind) {
    case 'expression':
      return { kind: 'expression', expression: checkFullEffect(checker, node.expression) };
    case 'block':
      return checker.scoped(() => checkStatements(checker, node.statements));
    case 'if':
      return checkIf(checker, node);
    case 'for':
    case 'do':
      return checker.scoped(() => checkLoop(checker, node));
    case 'switch':
      return checkSwitch(checker, node.selector, node.body);
    case 'case':
      return { kind: 'label', label: checkCase(checker, node) };
    case 'label':
      flow.isReachable = true;
      return { kind: 'label', label: context.placeLabel(node.name, location) };
    case 'goto':
      flow.isReachable = false;
      return { kind: 'goto', label: context.jumpTo(node.name, location) };
    case 'break': {
      const { breakable } = context.surroundings;
      if (!breakable) checker.reject(location, "'break' statement not in loop or switch statement");
      breakable.breaks ||= flow.isReachable;
      flow.isReachable = false;
      return { kind: 'break' };
    }
    case 'continue': {
      const { loop } = context.surroundings;
      if (!loop) checker.reject(location, "'continue' statement not in loop statement");
      loop.continues ||= flow.isReachable;
      flow.isReachable = false;
      return { kind: 'continue' };
    }
    case 'return': {
      context.hasReturn = true;
      const statements = checkReturn(checker, node.value, location);
      flow.isReachable = false;
      return statements;
    }
    default:
      return checkSharedItem(checker, node);
  }
}

function checkFullEffect(checker: Checker, node: syntax.Expression): Expression {
  const expression = checkEffect(checker, node);
  warnIfUnused(checker, node, expression);
  warnIfUnsequenced(checker, node);
  return expression;
}

/** A faulty condition gets a stand-in, so that what it guards is still checked. */
function checkCondition(checker: Checker, node: syntax.Expression): Expression {
  const condition = checker.attempt(() => {
    const value = checkValue(checker, node);
    warnOfCondition(checker, node);
    warnIfUnsequenced(checker, node);
    return toCondition(checker, value);
  });
  return condition ?? constantOf(boolType, 0, node.location);
}

function checkIf(checker: Checker, node: syntax.If): Statement {
  const { flow } = checker;
  let armsEnd = false;
  const arms = node.arms.map((arm) => {
    const condition = checkCondition(checker, arm.condition);
    const [outcome, isTested] = [outcomeOf(condition), flow.isReachable];
    flow.isReachable &&= outcome !== false;
    const body = checkBody(checker, arm.body);
    armsEnd ||= flow.isReachable;
    flow.isReachable = isTested && outcome !== true;
    return { condition, body };
  });
  const otherwise = node.otherwise ? checkBody(checker, node.otherwise) : [];
  flow.isReachable ||= armsEnd;
  return { kind: 'if', arms, otherwise };
}

function checkLoop(checker: Checker, node: syntax.Loop): Statement[] {
  const context = checker.function!;
  const { flow } = checker;
  const start = node.start ? checkBody(checker, node.start) : [];
  const checkHeader = () =>
    context.within({ inLoopHeader: true }, () => ({
      condition: node.condition && checkCondition(checker, node.condition),
      step: node.step && checker.attempt(() => checkFullEffect(checker, node.step!)),
    }));
  const leadingHeader = node.kind === 'for' ? checkHeader() : null;
  const testsFirst = leadingHeader !== null && flow.isReachable;
  if (leadingHeader?.condition) flow.isReachable &&= outcomeOf(leadingHeader.condition) !== false;
  const exits: Exits = { breaks: false, continues: false };
  const body = context.within({ breakable: exits, loop: exits }, () => checkBody(checker, node.body));
  flow.isReachable ||= exits.continues || testsFirst;
  const header = leadingHeader ?? checkHeader();
  const mayEnd = header.condition !== null && outcomeOf(header.condition) !== true;
  flow.isReachable = (flow.isReachable && mayEnd) || exits.breaks;
  const unroll = unrollCount(checker, node.attributes);
  return [...start, { kind: node.kind, ...header, body, unroll, location: node.location }];
}

function checkSwitch(checker: Checker, node: syntax.Expression, bodyNode: syntax.Statement): Statement {
  const context = checker.function!;
  const selector =
    checker.attempt(() => {
      const value = checkValue(checker, node);
      if (isIntegerScalar(value.type)) return promote(value);
      return checker.reject(node.location, `switch requires an integer (${quote(value.type)} invalid)`);
    }) ?? constantOf(intType, 0, node.location);
  const { flow } = checker;
  const found: SwitchContext = { selector, isReachable: flow.isReachable, hasPlainCase: false, cases: [] };
  const exits: Exits = { breaks: false, continues: false };
  const { labelCount } = context;
  flow.isReachable = false;
  const body = context.within({ breakable: exits, switch: found }, () => checkBody(checker, bodyNode));
  reportDuplicates(checker, found);
  const cases = found.cases.map(({ label }) => label);
  const takesACase =
    (cases.length > 0 && !found.hasPlainCase) ||
    cases.some(({ range }) => !range || (selector.kind === 'constant' && maySelect(selector, range)));
  flow.isReachable ||= exits.breaks || (found.isReachable && !takesACase);
  return { kind: 'switch', selector, cases, hasNamedLabels: context.labelCount > labelCount, body };
}

function checkCase(checker: Checker, { first, last, location }: syntax.Case): CaseLabel {
  const name = first ? 'case' : 'default';
  const enclosing = checker.function!.surroundings.switch;
  if (!enclosing) checker.reject(location, `'${name}' statement not in switch statement`);
  const valueOfNode = (node: syntax.Expression): bigint => {
    const exact = constantOf(numberType('long'), checkIntegerConstant(checker, node), location);
    return integerValue(coerce(exact, enclosing.selector.type))!;
  };
  const lowest = first && valueOfNode(first);
  const label: CaseLabel = {
    name,
    range: lowest === null ? null : [lowest, last ? valueOfNode(last) : lowest],
  };
  if (label.range && label.range[1] < label.range[0]) checker.reject(location, 'empty case range specified');
  enclosing.cases.push({ label, location });
  enclosing.hasPlainCase ||= first?.kind !== 'name' || checker.lookUp(first.text)?.kind !== 'enumerator';
  checker.flow.isReachable ||= enclosing.isReachable && maySelect(enclosing.selector, label.range);
  return label;
}

function reportDuplicates({ diagnostics }: Checker, { cases }: SwitchContext): void {
  for (const { location } of cases.filter(({ label }) => !label.range).slice(1)) {
    diagnostics.error(location, 'multiple default labels in one switch');
  }
  const ranges = cases.flatMap(({ label: { range }, location }) => (range ? [{ range, location }] : []));
  ranges.sort((a, b) => Number(a.range[0] - b.range[0]));
  ranges.forEach(({ range, location }, at) => {
    if (at > 0 && range[0] <= ranges[at - 1]!.range[1])
      diagnostics.error(location, `duplicate case value '${range[0]}'`);
  });
}

function checkReturn(checker: Checker, node: syntax.Expression | null, location: Location): Statement[] {
  const { symbol, surroundings } = checker.function!;
  const { name, result } = symbol;
  if (!surroundings.canReturn)
    checker.reject(location, "'return' in the condition or step of a loop is not supported");
  const value = node && checkValue(checker, node);
  if (result.kind !== 'void') {
    if (!value) checker.reject(location, `non-void function '${name}' should return a value`);
    warnIfUnsequenced(checker, node!);
    const own = result.kind === 'pointer' && value.kind === 'address' ? variableOf(value.object) : null;
    if (own?.type.space === 'private')
      checker.diagnostics.warning(value.location, `address of the local variable '${own.name}' is returned`);
    return [{ kind: 'return', value: convertAsIfAssigned(checker, value, result, 'return') }];
  }
  if (value && value.type.kind !== 'void')
    checker.reject(location, `void function '${name}' should not return a value`);
  const exit = { kind: 'return', value: null } as const;
  return value ? [{ kind: 'expression', expression: value }, exit] : [exit];
}

/** GNU's `({ ...; value; })`. */
export function checkStatementExpression(checker: Checker, block: syntax.Block): Expression {
  const { location } = block;
  if (!checker.function) checker.reject(location, 'statement expression not allowed at program scope');
  const last = block.statements.findLast(({ kind }) => kind !== 'pragma');
  const resultNode = last?.kind === 'expression' ? last.expression : null;
  return checker.function.withinStatementExpression(() =>
    checker.scoped(() => {
      const statements = checkStatements(
        checker,
        resultNode ? block.statements.filter((node) => node !== last) : block.statements,
      );
      const result = resultNode && checkEffect(checker, resultNode);
      return { kind: 'statements', type: result?.type ?? voidType, location, statements, result };
    }),
  );
}
