/** Reads a source and what it includes, obeys the directives, and hands on all other tokens unexpanded. */
import type { Location, SourceFile } from '../../diagnostics';
import { positionOf } from '../../position';
import { evaluateCondition, isDefined } from './condition';
import { expandAll, type PreprocessorState } from './expander';
import { type FoundFile, type IncludePath, readHeaderName } from './includes';
import { isHash, type PpToken, spell } from './lexer';
import { MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_SOURCE_SIZE } from './limits';
import { DirectiveError, defineMacro, macroName } from './macro';
import { OpenFile } from './open-file';
import { Pragmas } from './pragmas';

/** What UTF-16 looks like when it is decoded as UTF-8 or Latin-1. */
const MISREAD_UTF16 = /^(?:\ufffd\ufffd|\xff\xfe|\xfe\xff)?\0?(?:[^\0]\0){3}/;

export class Reader {
  private readonly files: OpenFile[] = [];
  private readonly pragmas: Pragmas;
  private readonly includedOnce = new Set<string>();
  private readonly guards = new Map<FoundFile, string>();
  private line: readonly PpToken[] = [];
  private at = 0;
  private sourceSize = 0;
  private includeCount = 0;

  constructor(
    private readonly state: PreprocessorState,
    private readonly includePath: IncludePath,
    extensions: readonly string[],
  ) {
    this.pragmas = new Pragmas(state, extensions);
  }

  /** The file is read next, before the rest of those that are open. */
  open(source: SourceFile, found: FoundFile | null): void {
    const { diagnostics } = this.state;
    const blame = source.includedAt ?? null;
    this.sourceSize += source.text.length;
    if (this.sourceSize > MAX_SOURCE_SIZE)
      diagnostics.fatal(
        blame,
        `the source, with all it includes, is over the limit of ${MAX_SOURCE_SIZE} characters`,
      );
    if (MISREAD_UTF16.test(source.text))
      diagnostics.fatal(blame, `${source.name} looks like UTF-16 that was read as UTF-8; save it as UTF-8`);
    this.files.push(new OpenFile(source, found, diagnostics));
  }

  next(): PpToken | null {
    while (this.at === this.line.length) {
      const file = this.files.at(-1);
      if (!file) return null;
      const line = file.nextLine();
      this.at = 0;
      this.line = [];
      if (line.length === 0) this.close(file);
      else if (isHash(line[0]!)) this.reportingFaults(() => this.directive(file, line));
      else if (!file.skipping) this.line = line;
    }
    return this.line[this.at++]!;
  }

  /** Obeys a `#pragma` or `_Pragma`. Gives a token if the pragma is for the parser. */
  pragma(location: Location, words: readonly PpToken[]): PpToken | null {
    if (words[0]?.text !== 'once') return this.pragmas.obey(location, words);
    const found = this.files.at(-1)?.found;
    if (found) this.includedOnce.add(this.includePath.identityOf(found));
    return null;
  }

  private close({ found, guard }: OpenFile): void {
    if (found && guard) this.guards.set(found, guard);
    this.files.pop();
  }

  private reportingFaults(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof DirectiveError)) throw error;
      this.state.diagnostics.error(error.token.location, error.message);
    }
  }

  private directive(file: OpenFile, line: readonly PpToken[]): void {
    const directive = line[1];
    const operands = line.slice(2);
    if (!directive || this.conditional(file, directive, operands) || file.skipping) return;
    const { macros, diagnostics } = this.state;
    switch (directive.text) {
      case 'define':
        defineMacro(directive, operands, macros, diagnostics);
        break;
      case 'undef':
        macros.delete(macroName(directive, operands).text);
        break;
      case 'include':
        this.include(file, directive, operands);
        break;
      case 'line':
        renumber(file, directive, expandAll(operands, this.state));
        break;
      case 'error':
      case 'warning':
        diagnostics[directive.text](directive.location, spell(operands) || `#${directive.text}`);
        break;
      case 'ident':
        break;
      case 'pragma': {
        const token = this.pragma(line[0]!.location, operands);
        if (token) this.line = [token];
        break;
      }
      default:
        // Other preprocessors write `# 12 "file"` for `#line`.
        if (directive.kind !== 'number')
          throw new DirectiveError(directive, `invalid preprocessing directive '#${directive.text}'`);
        renumber(file, directive, line.slice(1));
    }
  }

  /** False if the directive is of another kind. */
  private conditional(file: OpenFile, directive: PpToken, operands: readonly PpToken[]): boolean {
    const name = directive.text;
    const holds = (): boolean => {
      if (name === 'else') return true;
      if (name.endsWith('def'))
        return isDefined(macroName(directive, operands).text, this.state) !== name.endsWith('ndef');
      return evaluateCondition(
        directive,
        operands,
        this.state,
        (header) => !!this.includePath.find(header, file.found),
      );
    };
    if (/^if(n?def)?$/.test(name)) file.startConditional(directive, holds);
    else if (/^(elif(n?def)?|else)$/.test(name)) file.nextBranch(directive, holds);
    else if (name === 'endif') file.endConditional(directive);
    else return false;
    return true;
  }

  private include(includer: OpenFile, directive: PpToken, operands: readonly PpToken[]): void {
    const { diagnostics, macros } = this.state;
    const header = readHeaderName(directive, operands, this.state);
    const { location } = header.token;
    const found =
      this.includePath.find(header, includer.found) ??
      diagnostics.fatal(
        location,
        `'${header.name}' file not found (searched ${this.includePath.folders.join(', ')})`,
      );
    if (macros.has(this.guards.get(found) ?? '') || this.includedOnce.has(this.includePath.identityOf(found)))
      return;
    if (this.files.length > MAX_INCLUDE_DEPTH)
      diagnostics.fatal(location, `#include nests deeper than the limit of ${MAX_INCLUDE_DEPTH}`);
    if (++this.includeCount > MAX_INCLUDES)
      diagnostics.fatal(location, `files are included more often than the limit of ${MAX_INCLUDES} times`);
    this.open({ name: found.name, text: found.text, includedAt: location }, found);
  }
}

/** #line number ["name"] */
function renumber({ lexer }: OpenFile, directive: PpToken, [number, name]: readonly PpToken[]): void {
  if (!number || !/^\d+$/.test(number.text) || Number(number.text) >= 2 ** 31)
    throw new DirectiveError(number ?? directive, '#line directive requires a number from 0 to 2147483647');
  if (name && name.kind !== 'string') throw new DirectiveError(name, 'invalid filename for #line directive');
  const original = lexer.file.renumbered?.original ?? lexer.file;
  const nextLine = positionOf({ file: original, offset: lexer.location.offset }).line + 1;
  lexer.file = {
    ...lexer.file,
    name: name ? name.text.slice(1, -1).replace(/\\(["\\])/g, '$1') : lexer.file.name,
    renumbered: { original, lineShift: Number(number.text) - nextLine },
  };
}
