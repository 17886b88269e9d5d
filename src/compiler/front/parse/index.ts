/**
 * Parses OpenCL C.
 *
 * Needs:   preprocessed tokens, and the names of the predeclared types.
 * Leaves:  a syntax tree within `MAX_NESTING`, but for the left side of binary operators. A statement with a
 *          syntax error becomes an `invalid` item, and parsing goes on.
 * Refuses: bit-fields, variadic functions, blocks, pipes and inline assembly.
 */
import type { Diagnostics } from '../../diagnostics';
import type { PreprocessedUnit, Token } from '../../token';
import { parseProgramItem } from './declarations';
import { attributeWords, keywords, specifierWords } from './keywords';
import { Parser, type Predeclared } from './parser';
import type { ProgramItem } from './syntax';

/** Items come one at a time, so that the diagnostics of parser and checker follow the source. */
export function* parseProgram(
  { tokens, options }: PreprocessedUnit,
  predeclared: Predeclared,
  diagnostics: Diagnostics,
): Generator<ProgramItem> {
  const hasGeneric = options.version >= 200 && !options.privatePointers;
  const parser = new Parser(
    hasGeneric ? tokens.map(spellGeneric) : tokens,
    options.version,
    predeclared,
    diagnostics,
  );
  for (;;) {
    yield* parser.takePragmas();
    if (parser.atEnd) return;
    if (parser.at('}')) diagnostics.error(parser.next().location, "extraneous closing brace ('}')");
    else if (!parser.accept(';')) yield parser.recovering(() => parseProgramItem(parser));
  }
}

/** `generic` is a keyword only where a name could not stand, since programs also call their variables that. */
function spellGeneric(token: Token, at: number, tokens: readonly Token[]): Token {
  if (token.text !== 'generic') return token;
  const [before, after] = [tokens[at - 1], tokens[at + 1]!];
  const followsType =
    before?.kind === 'identifier' && (specifierWords.has(before.text) || !keywords.has(before.text));
  const leadsType = after.kind === 'identifier' && !attributeWords.has(after.text);
  return leadsType || (followsType && after.text === '*') ? { ...token, text: '__generic' } : token;
}
