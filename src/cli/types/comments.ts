/** Finds the comment that stands right above each declaration. The compiler keeps none. */
import { Diagnostics, type Location } from '../../compiler/diagnostics';
import { Lexer } from '../../compiler/front/preprocess/lexer';
import type { Token } from '../../compiler/token';

/** @param tokens Of `text`, which includes no file. @returns The lines of the comment for a declared name's location. */
export function commentFinder(text: string, tokens: readonly Token[]): (name: Location) => string[] {
  const starts = new Map<Location, number>();
  let start: number | null = null;
  for (const { kind, text, location } of tokens) {
    start ??= location.offset;
    if (!starts.has(location)) starts.set(location, start);
    if (kind === 'pragma' || text === ';' || text === '}') start = null;
  }

  // Between two logical lines there are only spaces and comments.
  const gaps = new Map<number | undefined, string>();
  const lexer = new Lexer({ name: '', text }, new Diagnostics());
  for (let end = 0, line = lexer.nextLine(); line[0]; end = lexer.location.offset, line = lexer.nextLine()) {
    const gap = text.slice(end, line[0].location.offset);
    for (const token of line) {
      if (token.text === ';' || token.text === '}' || token.text === '{') break;
      gaps.set(token.location.offset, gap);
    }
  }
  return (name) => lastCommentIn(gaps.get(starts.get(name)) ?? '');
}

/** An empty line parts a comment from what follows it. */
function lastCommentIn(gap: string): string[] {
  let lines: string[] = [];
  for (const [piece] of gap.matchAll(/\/\/.*|\/\*[\s\S]*?\*\/|\n[ \t]*\n/g)) {
    if (piece.startsWith('\n')) lines = [];
    else if (piece.startsWith('//')) lines.push(piece.replace(/^\/+!? ?/, ''));
    else for (const line of piece.slice(2, -2).split('\n')) lines.push(line.replace(/^\s*[*!]* ?/, ''));
  }
  const text = lines.join('\n').trim();
  return text ? text.split('\n') : [];
}
