/** Lists the preprocessor's directives in a file, without obeying any. */
import type { Diagnostics } from '../../compiler/diagnostics';
import type { FoundFile } from '../../compiler/front/preprocess/includes';
import { isHash, Lexer, type PpToken, spell } from '../../compiler/front/preprocess/lexer';
import { positionOf } from '../../compiler/position';

export interface Directive {
  /** Such as `include`. It is `once` for `#pragma once` or its `_Pragma`, and `line` also for `# 12 "file"`. */
  readonly name: string;
  readonly operands: string;
  readonly token: PpToken;
  /** From the `#` to the end of the logical line. */
  readonly start: number;
  readonly end: number;
  readonly nextLine: number;
}

/** An include guard, with its `#ifndef` and `#endif`. */
interface Guard {
  readonly macro: string;
  readonly ends: readonly Directive[];
}

export interface ScannedFile {
  /** Its lines end in `\n`, however it was saved. */
  readonly found: FoundFile;
  readonly directives: readonly Directive[];
  readonly guard: Guard | null;
}

export function readDirectives(given: FoundFile, diagnostics: Diagnostics): ScannedFile {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: DOS editors end a file with it
  const found = { ...given, text: given.text.replace(/\r\n?/g, '\n').replace(/\x1a\s*$/, '') };
  const lexer = new Lexer(found, diagnostics);
  const directives: Directive[] = [];
  const conditionals: PpToken[] = [];
  /** Lines outside all conditionals, and the later branches of the outermost ones. A guard has only its `#ifndef`. */
  let outerLines = 0;
  for (let line = lexer.nextLine(); line.length > 0; line = lexer.nextLine()) {
    if (conditionals.length === 0) outerLines++;
    const isOperator =
      line[0]!.text === '_Pragma' && line.map(({ text }) => text).join('') === '_Pragma("once")';
    if (!isOperator && (!isHash(line[0]!) || line.length === 1)) continue;
    const token = line[1]!;
    const isLineMark = token.kind === 'number';
    const operands = spell(line.slice(isLineMark ? 1 : 2));
    const isOnce = isOperator || (token.text === 'pragma' && operands === 'once');
    const name = isLineMark ? 'line' : isOnce ? 'once' : token.text;
    const { location } = lexer;
    const [start, end] = [line[0]!.location.offset, location.offset];
    directives.push({ name, operands, token, start, end, nextLine: positionOf(location).line + 1 });
    if (isOnce && conditionals.length === 0) outerLines--;
    if (name.startsWith('if')) conditionals.push(token);
    if (!/^(el|endif)/.test(name)) continue;
    if (conditionals.length === 0) diagnostics.fatal(token.location, `#${name} without #if`);
    if (name === 'endif') conditionals.pop();
    else if (conditionals.length === 1) outerLines++;
  }
  if (conditionals[0]) diagnostics.fatal(conditionals[0].location, 'unterminated conditional directive');
  return { found, directives, guard: outerLines === 1 ? guardOf(directives) : null };
}

function guardOf(directives: readonly Directive[]): Guard | null {
  const [test, definition, ...others] = directives.filter(({ name }) => name !== 'once');
  if (!test || definition?.name !== 'define') return null;
  const [, macro] =
    /^(?:ifndef |if ! ?defined ?\(? ?)(\w+) ?\)?$/.exec(`${test.name} ${test.operands}`) ?? [];
  return macro && definition.operands.split(' ')[0] === macro
    ? { macro, ends: [test, others.at(-1)!] }
    : null;
}
