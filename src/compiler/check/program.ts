import { parseProgram } from '../parse';
import type { Token } from '../token';
import type { Checker } from './checker';
import { checkSharedItem } from './declarations';
import { defineFunction } from './functions';

export function checkProgram(checker: Checker, tokens: readonly Token[]): void {
  const { options, types, refusedTypes } = checker.dialect;
  const isPredeclaredType = (name: string): boolean => types.has(name) || refusedTypes.has(name);
  for (const item of parseProgram({ tokens, options }, isPredeclaredType, checker.diagnostics)) {
    if (item.kind !== 'definition') checkSharedItem(checker, item);
    else if (checker.attempt(() => defineFunction(checker, item)) === null) {
      checker.markBroken(item.declarator.name!.text, item.location);
    }
  }
}
