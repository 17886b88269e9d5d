/** Finds `a[i] = i++` and its kin, on whose order compilers differ. */
import type * as syntax from '../../parse/syntax';
import type { Reporter } from './reporter';
import { isLogical, withoutParentheses } from './written';

function operandsOf(node: syntax.Expression): readonly syntax.Expression[] {
  switch (node.kind) {
    case 'group':
      return [node.inner];
    case 'comma':
      return node.items;
    case 'prefix':
      return node.operator === '&' && node.operand.kind === 'name' ? [] : [node.operand];
    case 'cast':
    case 'reinterpret':
      return [node.operand];
    case 'postfix':
    case 'member':
      return [node.base];
    case 'subscript':
      return [node.base, node.index];
    case 'binary':
      return [node.left, node.right];
    case 'assign':
      return [node.target, node.value];
    case 'conditional':
      return node.accept ? [node.condition, node.accept, node.reject] : [node.condition, node.reject];
    case 'call':
      return node.operands;
    default:
      return [];
  }
}

/** The variable that this operator changes, if it changes a whole one. */
function changedBy(node: syntax.Expression): string | null {
  const changes = node.kind === 'assign' || ('operator' in node && /^(\+\+|--)$/.test(node.operator));
  const target = changes ? withoutParentheses(operandsOf(node)[0]!) : null;
  return target?.kind === 'name' ? target.text : null;
}

const ordersOperands = (node: syntax.Expression): boolean =>
  node.kind === 'comma' ||
  node.kind === 'conditional' ||
  (node.kind === 'binary' && isLogical(node.operator));

/** Whether a change of the variable may still be under way when the value is ready: no sequence point follows it. */
function isPendingIn(value: syntax.Expression, name: string): boolean {
  const nodes = [value];
  for (const node of nodes) {
    if (changedBy(node) === name) return true;
    if (node.kind !== 'call' && !ordersOperands(node)) nodes.push(...operandsOf(node));
  }
  return false;
}

/** What an expression does to one variable. */
const Use = { named: 1, changed: 2 } as const;
type Uses = Map<string, number>;

export function warnIfUnsequenced(reporter: Reporter, root: syntax.Expression): void {
  if (reporter.inLibrary) return;
  // Parents before their operands. A chain of operators is too deep for recursion.
  const nodes = [root];
  for (const node of nodes) for (const operand of operandsOf(node)) nodes.push(operand);
  const changed = new Set(nodes.slice(1).map(changedBy));
  changed.delete(null);
  if (changed.size === 0) return;

  const usesIn = new Map<syntax.Expression, Uses>();
  for (const node of nodes.reverse()) {
    const uses = usesOf(
      node,
      operandsOf(node).map((operand) => usesIn.get(operand)!),
      changed,
    );
    if (typeof uses === 'string') {
      reporter.warnIfReachable(node.location, `unsequenced modification and access to '${uses}'`);
      return;
    }
    usesIn.set(node, uses);
  }
}

/** Takes over the maps of the operands. Returns a variable's name if they clash over it. */
function usesOf(
  node: syntax.Expression,
  operands: readonly Uses[],
  watched: ReadonlySet<string | null>,
): Uses | string {
  if (node.kind === 'name') return new Map(watched.has(node.text) ? [[node.text, Use.named]] : []);
  const target = changedBy(node);
  if (target && node.kind === 'assign') {
    if ((operands[1]!.get(target) ?? 0) & Use.changed && isPendingIn(node.value, target)) return target;
    operands[0]!.clear();
  }
  const [uses = new Map<string, number>(), ...others] = operands;
  const isOrdered = ordersOperands(node);
  for (const other of others) {
    for (const [name, use] of other) {
      const earlier = uses.get(name) ?? 0;
      if (earlier && !isOrdered && (earlier | use) & Use.changed) return name;
      uses.set(name, earlier | use);
    }
  }
  if (target) uses.set(target, Use.named | Use.changed);
  return uses;
}
