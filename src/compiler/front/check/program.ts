import type { Diagnostic } from '../../diagnostics';
import type { Token } from '../../token';
import { parseProgram } from '../parse';
import { explainUndeclared } from './absences';
import type { Checker } from './checker';
import { checkSharedItem } from './declarations';
import { defineFunction } from './functions';

export function checkProgram(checker: Checker, tokens: readonly Token[]): void {
  const { options, types, refusedTypes } = checker.dialect;
  const predeclared = {
    isType: (name: string) => types.has(name) || refusedTypes.has(name),
    explainUndeclared: (name: string) => explainUndeclared(checker.dialect, name),
  };
  const { list } = checker.diagnostics;
  let ordered = list.length;
  for (const item of parseProgram({ tokens, options }, predeclared, checker.diagnostics)) {
    if (item.kind !== 'definition') checkSharedItem(checker, item);
    else if (checker.attempt(() => defineFunction(checker, item)) === null) {
      checker.markBroken(item.declarator.name!.text, item.location);
    }
    for (const diagnostic of inSourceOrder(list.splice(ordered))) list.push(diagnostic);
    ordered = list.length;
  }
}

/** A function is parsed whole before it is checked, so its syntax errors would otherwise all come first. */
function inSourceOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const groups: Diagnostic[][] = [];
  for (const diagnostic of diagnostics) {
    if (diagnostic.severity === 'note') groups.at(-1)?.push(diagnostic);
    else groups.push([diagnostic]);
  }
  const startOf = ([first]: readonly Diagnostic[]) => first!.location;
  if (groups.some((group) => startOf(group)?.file !== startOf(groups[0]!)?.file)) return groups.flat();
  return groups.sort((a, b) => (startOf(a)?.offset ?? 0) - (startOf(b)?.offset ?? 0)).flat();
}
