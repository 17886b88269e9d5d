/** Finds the uses of macros in a stream of tokens, and rescans their replacements. */
import type { Diagnostics } from '../../diagnostics';
import { makeToken, type PpToken } from './lexer';
import { MAX_EXPANSION, MAX_NESTING } from './limits';
import type { Macro, MacroTable } from './macro';
import { substitute, withSpace } from './substitute';

/** What all parts of one run of the preprocessor share. */
export interface PreprocessorState {
  readonly macros: MacroTable;
  readonly diagnostics: Diagnostics;
  /** The work done so far, against MAX_EXPANSION. */
  expansionCost: number;
}

/** Gives null at the end, as often as it is asked. */
export type TokenSource = () => PpToken | null;

export function readFrom(tokens: readonly PpToken[]): TokenSource {
  let at = 0;
  return () => tokens[at++] ?? null;
}

interface Replacement {
  readonly name: string;
  readonly tokens: readonly PpToken[];
  at: number;
}

export class Expander {
  private readonly replacements: Replacement[] = [];
  private lookahead: PpToken | null = null;

  /** @param active The macros whose replacements are being read. An argument's expander shares its caller's. */
  constructor(
    private readonly source: TokenSource,
    private readonly state: PreprocessorState,
    private readonly active = new Set<string>(),
    private readonly depth = 0,
  ) {}

  next(): PpToken | null {
    let spaceBefore: boolean | undefined;
    for (;;) {
      const token = this.nextUnexpanded();
      if (!token) return null;
      const replacement = this.replacements.at(-1);
      // A replacement starts with the spacing of the name that it replaces.
      if (spaceBefore === undefined || replacement?.at !== 1) spaceBefore ||= token.spaceBefore;
      const macro =
        token.kind === 'identifier' && !token.frozen ? this.state.macros.get(token.text) : undefined;
      if (macro?.compute) return withSpace(macro.compute(token), spaceBefore);
      if (!macro || !this.replace(token, macro)) return withSpace(token, spaceBefore);
    }
  }

  nextUnexpanded(): PpToken | null {
    const token = this.lookahead ?? this.read();
    this.lookahead = null;
    if (token?.kind !== 'identifier' || this.active.size === 0 || !this.active.has(token.text)) return token;
    return makeToken(token.kind, token.text, token.location, token.spaceBefore, true);
  }

  rest(): PpToken[] {
    const tokens: PpToken[] = [];
    for (let token = this.next(); token; token = this.next()) tokens.push(token);
    return tokens;
  }

  private read(): PpToken | null {
    for (let top = this.replacements.at(-1); top; top = this.replacements.at(-1)) {
      if (top.at < top.tokens.length) return top.tokens[top.at++]!;
      this.active.delete(top.name);
      this.replacements.pop();
    }
    return this.source();
  }

  /** False for a function-like macro's name without a call. */
  private replace(name: PpToken, macro: Macro): boolean {
    let written: PpToken[][] | null = [];
    if (macro.parameters) {
      this.lookahead = this.read();
      if (this.lookahead?.text !== '(') return false;
      this.lookahead = null;
      written = this.readArguments(name, macro, macro.parameters.size);
      if (!written) return false;
    }
    const expanded: PpToken[][] = [];
    const tokens = substitute(
      {
        name,
        macro,
        arguments: written,
        expandedArgument: (index) => (expanded[index] ??= this.expandArgument(name, written[index]!)),
        spend: (amount) => this.spend(name, amount),
      },
      this.state.diagnostics,
    );
    this.replacements.push({ name: name.text, tokens, at: 0 });
    this.active.add(name.text);
    return true;
  }

  private readArguments(name: PpToken, macro: Macro, count: number): PpToken[][] | null {
    const { diagnostics } = this.state;
    const found: PpToken[][] = [[]];
    for (let depth = 0; ; ) {
      const token =
        this.nextUnexpanded() ??
        diagnostics.fatal(name.location, `unterminated invocation of function-like macro '${name.text}'`);
      this.spend(name, 1);
      if (token.text === '(') depth++;
      else if (token.text === ')' && depth-- === 0) break;
      if (token.text === ',' && depth === 0 && !(macro.variadic && found.length === count)) found.push([]);
      else found.at(-1)!.push(token);
    }
    if (count === 0 && found.length === 1 && found[0]!.length === 0) return [];
    if (macro.variadic && found.length === count - 1) found.push([]);
    if (found.length === count) return found;

    const fault = found.length > count ? 'many' : 'few';
    diagnostics.error(name.location, `too ${fault} arguments provided to function-like macro invocation`);
    if (macro.definedAt) diagnostics.note(macro.definedAt.location, `macro '${name.text}' defined here`);
    return null;
  }

  private expandArgument(name: PpToken, argument: readonly PpToken[]): PpToken[] {
    if (this.depth === MAX_NESTING)
      this.state.diagnostics.fatal(name.location, `macro calls nest deeper than the limit of ${MAX_NESTING}`);
    return new Expander(readFrom(argument), this.state, this.active, this.depth + 1).rest();
  }

  private spend(name: PpToken, amount: number): void {
    this.state.expansionCost += amount;
    if (this.state.expansionCost > MAX_EXPANSION)
      this.state.diagnostics.fatal(
        name.location,
        `macros expand to more than the limit of ${MAX_EXPANSION} tokens`,
      );
  }
}

export function expandAll(tokens: readonly PpToken[], state: PreprocessorState): PpToken[] {
  return new Expander(readFrom(tokens), state).rest();
}
