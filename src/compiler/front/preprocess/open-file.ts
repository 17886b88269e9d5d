/** One file while it is being read: its lexer, its open conditionals, and whether it has an include guard. */
import type { Diagnostics, SourceFile } from '../../diagnostics';
import type { FoundFile } from './includes';
import { Lexer, type PpToken } from './lexer';
import { DirectiveError } from './macro';

interface Conditional {
  readonly directive: PpToken;
  /** Whether the current branch is compiled. */
  active: boolean;
  /** Whether no later branch can be: an earlier one was, or the whole conditional is skipped. */
  decided: boolean;
  sawElse: boolean;
}

export class OpenFile {
  readonly lexer: Lexer;
  private readonly conditionals: Conditional[] = [];
  /** How many lines stood outside all conditionals. With an include guard, that is only its `#ifndef`. */
  private outerLines = 0;
  private guardName: string | null = null;

  constructor(
    source: SourceFile,
    readonly found: FoundFile | null,
    private readonly diagnostics: Diagnostics,
  ) {
    this.lexer = new Lexer(source, diagnostics);
  }

  get skipping(): boolean {
    return this.conditionals.at(-1)?.active === false;
  }

  /** Once the file has been read: the macro that, while it is defined, leaves nothing of the file. */
  get guard(): string | null {
    return this.outerLines === 1 ? this.guardName : null;
  }

  nextLine(): PpToken[] {
    const line = this.lexer.nextLine();
    if (line.length === 0) {
      for (const { directive } of this.conditionals.splice(0))
        this.diagnostics.error(directive.location, 'unterminated conditional directive');
    } else if (this.conditionals.length === 0) {
      this.outerLines++;
      this.guardName = line[1]?.text === 'ifndef' && line[0]!.text === '#' ? (line[2]?.text ?? null) : null;
    }
    return line;
  }

  startConditional(directive: PpToken, holds: () => boolean): void {
    const conditional = { directive, active: false, decided: this.skipping, sawElse: false };
    this.conditionals.push(conditional);
    enterBranch(conditional, holds);
  }

  nextBranch(directive: PpToken, holds: () => boolean): void {
    const conditional = this.conditionals.at(-1);
    if (!conditional) throw new DirectiveError(directive, `#${directive.text} without #if`);
    if (conditional.sawElse) throw new DirectiveError(directive, `#${directive.text} after #else`);
    if (this.conditionals.length === 1) this.guardName = null;
    conditional.sawElse = directive.text === 'else';
    enterBranch(conditional, holds);
  }

  endConditional(directive: PpToken): void {
    if (!this.conditionals.pop()) throw new DirectiveError(directive, '#endif without #if');
  }
}

function enterBranch(conditional: Conditional, holds: () => boolean): void {
  // Cleared first, because a faulty condition throws.
  conditional.active = false;
  if (!conditional.decided) conditional.active = conditional.decided = holds();
}
