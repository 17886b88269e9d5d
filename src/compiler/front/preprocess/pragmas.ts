/** Obeys the pragmas that concern preprocessing, and turns those that concern the parser into tokens. */
import type { Location } from '../../diagnostics';
import { evaluateInteger } from './arithmetic';
import { expandAll, type PreprocessorState } from './expander';
import { makeToken, type PpToken } from './lexer';
import { DirectiveError, type Macro } from './macro';

const pragmaToken = (location: Location, words: readonly PpToken[]): PpToken =>
  makeToken('pragma', words.map(({ text }) => text).join(' '), location, true);

export class Pragmas {
  private readonly pushedMacros = new Map<string, (Macro | undefined)[]>();

  constructor(
    private readonly state: PreprocessorState,
    private readonly extensions: readonly string[],
  ) {}

  /** Unknown pragmas are ignored, as the specification asks. */
  obey(location: Location, words: readonly PpToken[]): PpToken | null {
    const [first, ...rest] = words;
    switch (first?.text) {
      case 'OPENCL':
        if (rest[0]?.text === 'EXTENSION') this.checkExtension(rest);
        return pragmaToken(location, words);
      case 'STDC':
        return pragmaToken(location, words);
      case 'unroll':
      case 'nounroll':
        return pragmaToken(location, [first, ...this.unrollCount(first, rest)]);
      case 'pack':
        return pragmaToken(location, [first, ...expandAll(rest, this.state)]);
      case 'message':
        this.state.diagnostics.warning(location, stringsOf(expandAll(rest, this.state)));
        return null;
      case 'push_macro':
        this.pushMacro(stringsOf(rest));
        return null;
      case 'pop_macro':
        this.popMacro(stringsOf(rest));
        return null;
      default:
        return null;
    }
  }

  /** Only a warning, as in clang: many kernels enable extensions that they never use. */
  private checkExtension([keyword, name, colon, behaviour]: readonly PpToken[]): void {
    const { diagnostics } = this.state;
    if (!name || colon?.text !== ':' || (behaviour?.text !== 'enable' && behaviour?.text !== 'disable'))
      diagnostics.warning(keyword!.location, "expected 'NAME : enable' or 'NAME : disable' - ignoring");
    else if (behaviour.text === 'enable' && name.text !== 'all' && !this.extensions.includes(name.text))
      diagnostics.warning(name.location, `unsupported OpenCL extension '${name.text}' - ignoring`);
  }

  /** The count as one number. It is only a hint, so one that needs the type checker is dropped. */
  private unrollCount(keyword: PpToken, operands: readonly PpToken[]): PpToken[] {
    const tokens = expandAll(operands, this.state);
    if (tokens.some(({ kind }) => kind === 'identifier')) return [];
    try {
      const count = evaluateInteger(keyword, tokens);
      return count < 0n ? [] : [makeToken('number', String(count), keyword.location)];
    } catch (error) {
      if (error instanceof DirectiveError) return [];
      throw error;
    }
  }

  private pushMacro(name: string): void {
    const stack = this.pushedMacros.get(name) ?? [];
    stack.push(this.state.macros.get(name));
    this.pushedMacros.set(name, stack);
  }

  private popMacro(name: string): void {
    const stack = this.pushedMacros.get(name);
    if (!stack?.length) return;
    const macro = stack.pop();
    if (macro) this.state.macros.set(name, macro);
    else this.state.macros.delete(name);
  }
}

function stringsOf(tokens: readonly PpToken[]): string {
  return tokens.map(({ kind, text }) => (kind === 'string' ? text.slice(1, -1) : '')).join('');
}
