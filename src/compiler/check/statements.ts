import type { Location } from '../diagnostics';
import type * as syntax from '../parse/syntax';
import { unrollCount } from './attributes';
import type { Checker } from './checker';
import { coerce, convertAsIfAssigned, promote, toCondition } from './conversions';
import { checkSharedItem } from './declarations';
import { checkEffect, checkIntegerConstant, checkValue } from './expressions';
import { constantOf, integerValue } from './fold';
import type { SwitchContext } from './function-context';
import { quote } from './spelling';
import type { CaseLabel, Expression, Statement } from './tree';
import { boolType, intType, isIntegerScalar, numberType, voidType } from './types';

/** An error drops the statement that it is in, and checking goes on. */
export function checkStatements(checker: Checker, nodes: readonly syntax.Statement[]): Statement[] {
  return nodes.flatMap((node) => checker.attempt(() => checkStatement(checker, node)) ?? []);
}

const checkBody = (checker: Checker, node: syntax.Statement): Statement[] => checkStatements(checker, [node]);

function checkStatement(checker: Checker, node: syntax.Statement): Statement | Statement[] {
  const context = checker.function!;
  const { location } = node;
  switch (node.kind) {
    case 'expression':
      return { kind: 'expression', expression: checkEffect(checker, node.expression) };
    case 'block':
      return checker.scoped(() => checkStatements(checker, node.statements));
    case 'if': {
      const arms = node.arms.map((arm) => ({
        condition: checkCondition(checker, arm.condition),
        body: checkBody(checker, arm.body),
      }));
      return { kind: 'if', arms, otherwise: node.otherwise ? checkBody(checker, node.otherwise) : [] };
    }
    case 'for':
    case 'do':
      return checker.scoped(() => checkLoop(checker, node));
    case 'switch':
      return checkSwitch(checker, node.selector, node.body);
    case 'case':
      return { kind: 'label', label: checkCase(checker, node) };
    case 'label':
      return { kind: 'label', label: context.placeLabel(node.name, location) };
    case 'goto':
      return { kind: 'goto', label: context.jumpTo(node.name, location) };
    case 'break':
      if (!context.surroundings.canBreak)
        checker.reject(location, "'break' statement not in loop or switch statement");
      return { kind: 'break' };
    case 'continue':
      if (!context.surroundings.canContinue)
        checker.reject(location, "'continue' statement not in loop statement");
      return { kind: 'continue' };
    case 'return':
      context.hasReturn = true;
      return checkReturn(checker, node.value, location);
    default:
      return checkSharedItem(checker, node);
  }
}

/** A faulty condition gets a stand-in, so that what it guards is still checked. */
function checkCondition(checker: Checker, node: syntax.Expression): Expression {
  const condition = checker.attempt(() => toCondition(checker, checkValue(checker, node)));
  return condition ?? constantOf(boolType, 0, node.location);
}

function checkLoop(checker: Checker, node: syntax.Loop): Statement[] {
  const context = checker.function!;
  const start = node.start ? checkBody(checker, node.start) : [];
  const checkHeader = () =>
    context.within({ inLoopHeader: true }, () => ({
      condition: node.condition && checkCondition(checker, node.condition),
      step: node.step && checker.attempt(() => checkEffect(checker, node.step!)),
    }));
  const leadingHeader = node.kind === 'for' ? checkHeader() : null;
  const body = context.within({ canBreak: true, canContinue: true }, () => checkBody(checker, node.body));
  const unroll = unrollCount(checker, node.attributes);
  return [
    ...start,
    { kind: node.kind, ...(leadingHeader ?? checkHeader()), body, unroll, location: node.location },
  ];
}

function checkSwitch(checker: Checker, node: syntax.Expression, bodyNode: syntax.Statement): Statement {
  const context = checker.function!;
  const selector =
    checker.attempt(() => {
      const value = checkValue(checker, node);
      if (isIntegerScalar(value.type)) return promote(value);
      return checker.reject(node.location, `switch requires an integer (${quote(value.type)} invalid)`);
    }) ?? constantOf(intType, 0, node.location);
  const found: SwitchContext = { type: selector.type, cases: [] };
  const { labelCount } = context;
  const body = context.within({ canBreak: true, switch: found }, () => checkBody(checker, bodyNode));
  reportDuplicates(checker, found);
  const cases = found.cases.map(({ label }) => label);
  return { kind: 'switch', selector, cases, hasNamedLabels: context.labelCount > labelCount, body };
}

function checkCase(checker: Checker, { first, last, location }: syntax.Case): CaseLabel {
  const name = first ? 'case' : 'default';
  const enclosing = checker.function!.surroundings.switch;
  if (!enclosing) checker.reject(location, `'${name}' statement not in switch statement`);
  const valueOfNode = (node: syntax.Expression): bigint => {
    const exact = constantOf(numberType('long'), checkIntegerConstant(checker, node), location);
    return integerValue(coerce(exact, enclosing.type))!;
  };
  const lowest = first && valueOfNode(first);
  const label: CaseLabel = {
    name,
    range: lowest === null ? null : [lowest, last ? valueOfNode(last) : lowest],
  };
  if (label.range && label.range[1] < label.range[0]) checker.reject(location, 'empty case range specified');
  enclosing.cases.push({ label, location });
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
