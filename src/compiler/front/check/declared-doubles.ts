/** Tells a double that the program asked for from one that only a literal without its `f` has made. */
import type { Expression } from './tree';
import type { Type } from './types';

export const holdsDouble = (type: Type): boolean => type.kind === 'number' && type.element === 'double';

/** Whether the value would be a double even if literals were floats. */
export function isDeclaredDouble(value: Expression): boolean {
  const pending = [value];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!holdsDouble(next.type)) continue;
    const sources = precisionSources(next);
    if (!sources) return true;
    pending.push(...sources);
  }
  return false;
}

/** The operands from which an expression takes its precision, or null if it has one of its own. */
function precisionSources(value: Expression): readonly Expression[] | null {
  switch (value.kind) {
    case 'constant':
      return [];
    case 'convert':
      return value.isCast ? null : [value.left];
    case 'unary':
      return [value.operand];
    case 'binary':
      return [value.left, value.right];
    case 'conditional':
      return [value.accept, value.reject];
    case 'comma':
      return value.items.slice(-1);
    case 'call':
      return value.callee.kind === 'library' && !value.callee.name.startsWith('convert_')
        ? value.operands
        : null;
    default:
      return null;
  }
}
