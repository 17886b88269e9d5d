/**
 * Lowers C's `switch` to the IR's, whose cases are separate blocks.
 *
 * Cases that fall into one another become one case, which starts with a jump to the right label. If labels hide in
 * nested statements, as in Duff's device, the whole body is such a case. `removeGotos` does the rest.
 *
 *   case 0: a(); case 1: b(); break;   =>   case 0, 1: { if (x == 1) goto L; a(); L: b(); }
 */

import { apply, assign, compare, constant, read, u32 } from '../../ir/build';
import type * as ir from '../../ir/ir';
import { isLong } from '../../ir/scalar';
import type { CaseLabel, Statement, SwitchStatement } from '../check/tree';
import type { Emitter } from './emitter';
import { lowerScalar } from './expressions';
import { gotoMarker, isGoto, labelMarker } from './goto';
import { lowerBlock } from './statements';

/** The selector, and the value of it that leads to each label but `default`. */
interface Dispatch {
  readonly selector: ir.Expr;
  readonly values: ReadonlyMap<CaseLabel, number>;
}

interface Arm {
  readonly labels: readonly CaseLabel[];
  readonly body: ir.Block;
}

export function lowerSwitch(emitter: Emitter, statement: SwitchStatement): void {
  const dispatch = lowerSelector(emitter, statement);
  const location = emitter.locate(statement.selector.location);
  const sections = splitAtCases(statement);
  const labelCount = sections.reduce((count, { labels }) => count + labels.length, 0);
  if (statement.hasNamedLabels || labelCount < statement.cases.length) {
    const jumps = statement.cases.map((label) => ({
      labels: [label],
      body: [gotoMarker(emitter.numberOf(label))],
    }));
    const end = emitter.numberOf({ name: 'end' });
    const otherwise = [
      switchOver(dispatch, jumps),
      gotoMarker(end),
      ...lowerBlock(emitter, statement.body),
      labelMarker(end),
    ];
    emitter.emit({ kind: 'switch', selector: u32(0), cases: [], otherwise, location });
    return;
  }
  const runs: Arm[][] = [];
  let fallsThrough = false;
  for (const { labels, statements } of sections) {
    // What comes before the first label never runs, but may declare variables.
    const body = lowerBlock(emitter, statements);
    if (labels.length === 0) {
      emitter.emitAll(body.filter(({ kind }) => kind === 'declare'));
      continue;
    }
    if (!fallsThrough) runs.push([]);
    runs.at(-1)!.push({ labels, body });
    fallsThrough = !endsInJump(body);
  }
  const arms = runs.map((run) => join(emitter, dispatch, run));
  emitter.emit({ ...switchOver(dispatch, arms), location });
}

/** The IR has neither 64-bit selectors nor ranges, so for those the matching case is first looked up. */
function lowerSelector(emitter: Emitter, statement: SwitchStatement): Dispatch {
  const selector = emitter.share(lowerScalar(emitter, statement.selector));
  const cases = statement.cases.flatMap((label) => (label.range ? [{ label, range: label.range }] : []));
  if (!isLong(selector.type) && cases.every(({ range }) => range[0] === range[1])) {
    return { selector, values: new Map(cases.map(({ label, range }) => [label, Number(range[0])])) };
  }
  const match = emitter.temporary('u32');
  emitter.emit(assign(match, u32(cases.length)));
  cases.forEach(({ range }, at) => {
    const [lowest, highest] = [constant(selector.type, range[0]), constant(selector.type, range[1])];
    const condition = apply('and', compare('le', lowest, selector), compare('le', selector, highest));
    emitter.emit({ kind: 'if', condition, accept: [assign(match, u32(at))], reject: [] });
  });
  return { selector: read(match), values: new Map(cases.map(({ label }, at) => [label, at])) };
}

function splitAtCases({ body }: SwitchStatement): { labels: CaseLabel[]; statements: Statement[] }[] {
  const sections = [{ labels: [] as CaseLabel[], statements: [] as Statement[] }];
  for (const statement of body) {
    const label = statement.kind === 'label' && 'range' in statement.label && (statement.label as CaseLabel);
    if (label && sections.at(-1)!.statements.length > 0) sections.push({ labels: [], statements: [] });
    if (label) sections.at(-1)!.labels.push(label);
    else sections.at(-1)!.statements.push(statement);
  }
  return sections;
}

function endsInJump(block: ir.Block): boolean {
  const last = block.at(-1);
  if (!last) return false;
  if (last.kind === 'if') return endsInJump(last.accept) && endsInJump(last.reject);
  return last.kind === 'break' || last.kind === 'continue' || last.kind === 'return' || isGoto(last);
}

function join(emitter: Emitter, dispatch: Dispatch, run: readonly Arm[]): Arm {
  if (run.length === 1) return run[0]!;
  const numberOf = ({ labels }: Arm): number => emitter.numberOf(labels[0]!);
  const jumps = run.map((arm, at) => ({ ...arm, body: at === 0 ? [] : [gotoMarker(numberOf(arm))] }));
  const sequence = run.flatMap((arm, at) =>
    at === 0 ? arm.body : [labelMarker(numberOf(arm)), ...arm.body],
  );
  return { labels: run.flatMap((arm) => arm.labels), body: [switchOver(dispatch, jumps), ...sequence] };
}

function switchOver({ selector, values }: Dispatch, arms: readonly Arm[]): ir.Switch {
  const bodyOf = ({ body }: Arm): ir.Block => (body.at(-1)?.kind === 'break' ? body.slice(0, -1) : body);
  const fallback = arms.find(({ labels }) => labels.some((label) => !label.range));
  const cases = arms
    .filter((arm) => arm !== fallback)
    .map((arm) => ({ values: arm.labels.map((label) => values.get(label)!), body: bodyOf(arm) }));
  return { kind: 'switch', selector, cases, otherwise: fallback ? bodyOf(fallback) : [] };
}
