/**
 * The C99 preprocessor.
 *
 * Needs:   source text, and a way to read the files that it includes.
 * Leaves:  tokens with no directives, macros or digraphs, each with its place in a file. Strings are not yet joined.
 * Refuses: faulty directives, stray characters, and whatever passes a limit of `limits.ts`.
 */
import type { Diagnostics } from '../../diagnostics';
import { type Files, NO_FILES } from '../../files';
import type { CompileOptions } from '../../options';
import { hasSubGroups, type Target } from '../../target';
import type { PreprocessedUnit, Token } from '../../token';
import { Expander } from './expander';
import { IncludePath } from './includes';
import { lexFragment, type PpToken } from './lexer';
import { MAX_TOKENS } from './limits';
import { predefinedMacros } from './predefined';
import { Reader } from './reader';

export interface Source {
  readonly text: string;
  /** Where the text was read from, if from a file. Diagnostics show it, and `#include "..."` looks beside it. */
  readonly path?: string;
  /** Source text by include name. */
  readonly headers?: ReadonlyMap<string, string>;
  /** Without it, only `headers` can be included, by their exact names. */
  readonly files?: Files;
}

const DIGRAPHS = new Map([
  ['<:', '['],
  [':>', ']'],
  ['<%', '{'],
  ['%>', '}'],
]);

export function preprocess(
  source: Source,
  options: CompileOptions,
  target: Target,
  diagnostics: Diagnostics,
): PreprocessedUnit {
  const { text, path, headers = new Map(), files = NO_FILES } = source;
  const file = { name: path ?? '<source>', text };
  const state = { macros: predefinedMacros(target, options.language), diagnostics, expansionCost: 0 };
  const reader = new Reader(
    state,
    new IncludePath(options.includeFolders, headers, files),
    // Kernels enable this for the functions, also where they come from the core feature.
    hasSubGroups(target) ? [...target.extensions, 'cl_khr_subgroups'] : target.extensions,
  );
  for (const definition of options.definitions) {
    reader.open({ name: '<command line>', text: definition }, null);
    reader.next();
  }
  reader.open(file, path === undefined ? null : { ...file, embedded: false });

  const expander = new Expander(() => reader.next(), state);
  const tokens: Token[] = [];
  for (let next = expander.next(); next; next = expander.next()) {
    const token = next.text === '_Pragma' ? pragmaOperator(next, expander, reader, diagnostics) : next;
    if (!token) continue;
    if (isLanguageToken(token)) tokens.push(finish(token, diagnostics));
    else diagnostics.error(token.location, describeStray(token.text));
    if (tokens.length > MAX_TOKENS)
      diagnostics.fatal(token.location, `the program has more than the limit of ${MAX_TOKENS} tokens`);
  }
  tokens.push({ kind: 'end', text: '', location: { file, offset: text.trimEnd().length } });
  return { tokens, options: options.language };
}

const isLanguageToken = (token: PpToken): token is PpToken & Token => token.kind !== 'other';

function finish(token: Token, diagnostics: Diagnostics): Token {
  if (token.kind === 'string' && token.text.includes('\ufffd'))
    diagnostics.warning(token.location, 'the string holds bytes that are not UTF-8; save the file as UTF-8');
  const meaning = token.kind === 'punctuator' && token.text.length === 2 && DIGRAPHS.get(token.text);
  return meaning ? { ...token, text: meaning } : token;
}

function describeStray(text: string): string {
  if (text[0] === '"' || text[0] === "'") return `missing terminating ${text[0]} character`;
  if (text === '\ufffd') return 'bytes that are not UTF-8; save the file as UTF-8';
  const code = text.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
  return `unexpected character '${text}' (U+${code})`;
}

/** _Pragma ( string ) */
function pragmaOperator(
  keyword: PpToken,
  expander: Expander,
  reader: Reader,
  diagnostics: Diagnostics,
): PpToken | null {
  const [open, literal, close] = [expander.next(), expander.next(), expander.next()];
  if (open?.text !== '(' || literal?.kind !== 'string' || close?.text !== ')')
    diagnostics.fatal(keyword.location, '_Pragma takes a parenthesized string literal');
  const text = literal.text.slice(1, -1).replace(/\\(["\\])/g, '$1');
  return reader.pragma(keyword.location, lexFragment(text, keyword.location, diagnostics));
}
