/** The names in a source that another compiler will build, whose own macros may choose any branch of an `#if`. */
import { CompilationStopped, Diagnostics } from '../../diagnostics';
import { isHash, isPaste, Lexer } from './lexer';

/**
 * Every identifier that can reach the parser, from all branches and all macros' bodies. Null if the text could make
 * further ones, by including a file or by pasting tokens, or cannot be read.
 */
export function possibleNames(text: string): Set<string> | null {
  const lexer = new Lexer({ name: '<source>', text }, new Diagnostics());
  const names = new Set<string>();
  try {
    for (let line = lexer.nextLine(); line.length > 0; line = lexer.nextLine()) {
      const includes =
        isHash(line[0]!) && ['include', 'include_next', 'import'].includes(line[1]?.text ?? '');
      if (includes || line.some(isPaste)) return null;
      for (const token of line) if (token.kind === 'identifier') names.add(token.text);
    }
  } catch (error) {
    if (error instanceof CompilationStopped) return null;
    throw error;
  }
  return names;
}
