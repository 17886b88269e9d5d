/**
 * Parses OpenCL C.
 *
 * Needs:   preprocessed tokens, and the names of the predeclared types.
 * Leaves:  a syntax tree within `MAX_NESTING`, but for the left side of binary operators. A statement with a
 *          syntax error becomes an `invalid` item, and parsing goes on.
 * Refuses: bit-fields, variadic functions, blocks, pipes and inline assembly.
 */
import type { Diagnostics } from '../../diagnostics';
import type { PreprocessedUnit } from '../../token';
import { parseProgramItem } from './declarations';
import { Parser } from './parser';
import type { ProgramItem } from './syntax';

/** Items come one at a time, so that the diagnostics of parser and checker follow the source. */
export function* parseProgram(
  { tokens, options }: PreprocessedUnit,
  isPredeclaredType: (name: string) => boolean,
  diagnostics: Diagnostics,
): Generator<ProgramItem> {
  const parser = new Parser(tokens, options.version, isPredeclaredType, diagnostics);
  for (;;) {
    yield* parser.takePragmas();
    if (parser.atEnd) return;
    if (parser.at('}')) diagnostics.error(parser.next().location, "extraneous closing brace ('}')");
    else if (!parser.accept(';')) yield parser.recovering(() => parseProgramItem(parser));
  }
}
