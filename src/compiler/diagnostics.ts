export interface SourceFile {
  readonly name: string;
  readonly text: string;
  readonly includedAt?: Location;
  /** After `#line`: the file as it was read, and what to add to its line numbers. */
  readonly renumbered?: { readonly original: SourceFile; readonly lineShift: number };
}

export interface Location {
  readonly file: SourceFile;
  /** An index into `file.text`. Inside a macro expansion, this is where the macro was used. */
  readonly offset: number;
}

export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'remark' | 'note';
  readonly message: string;
  readonly location: Location | null;
}

/** Reports a fault in the caller's own way. */
export type Refuse = (reason: string) => never;

/** Thrown when compiling cannot go on. The reason is already among the diagnostics. */
export class CompilationStopped extends Error {}

const MAX_ERRORS = 20;

export class Diagnostics {
  readonly list: Diagnostic[] = [];
  errorCount = 0;

  error(location: Location | null, message: string): void {
    this.list.push({ severity: 'error', message, location });
    if (++this.errorCount === MAX_ERRORS) this.fatal(null, 'too many errors emitted, stopping now');
  }

  fatal(location: Location | null, message: string): never {
    this.list.push({ severity: 'error', message, location });
    this.errorCount++;
    throw new CompilationStopped(message);
  }

  stopOnErrors(): void {
    if (this.errorCount > 0) throw new CompilationStopped();
  }

  warning(location: Location | null, message: string): void {
    this.list.push({ severity: 'warning', message, location });
  }

  /** Tells of a cost. Unlike a warning it passes `-Werror`, as the same source must build on every device. */
  remark(location: Location, message: string): void {
    this.list.push({ severity: 'remark', message, location });
  }

  note(location: Location | null, message: string): void {
    this.list.push({ severity: 'note', message, location });
  }
}
