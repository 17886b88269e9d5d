/** What `check` and `translate` share: build options on the command line, and kernel files. */
import { existsSync } from 'node:fs';
import { type ParseArgsConfig, parseArgs } from 'node:util';
import { readSourceFile } from '../backends/shared/source-file';
import type { Source } from '../compiler';
import { type CompileOptions, macroDirective, parseCompileOptions } from '../compiler/options';
import { UsageError } from './exit-status';

/** parseArgs would read these as groups of one-letter options. */
const isBuildFlag = (word: string): boolean => /^-(cl-|W|[wg]$)/.test(word);

const valueOptions = {
  define: { type: 'string', short: 'D' },
  undefine: { type: 'string', short: 'U' },
  include: { type: 'string', short: 'I' },
} as const;

type OwnOptions = NonNullable<ParseArgsConfig['options']>;
type Values<Own extends OwnOptions> = {
  [Name in keyof Own]?: Own[Name]['type'] extends 'string' ? string : boolean;
};

/** The shell has already split the words, so values do not pass through the quoting rules of an option string. */
export function parseCompilerCommand<const Own extends OwnOptions>(
  words: string[],
  own: Own,
): { values: Values<Own>; paths: string[]; options: CompileOptions } {
  const { values, positionals, tokens } = parseArgs<ParseArgsConfig & { tokens: true }>({
    args: words.filter((word) => !isBuildFlag(word)),
    options: { ...valueOptions, ...own },
    allowPositionals: true,
    tokens: true,
  });
  const flagged = parseCompileOptions(words.filter(isBuildFlag).join(' '), 'build');
  const definitions = [...flagged.definitions];
  const includeFolders: string[] = [];
  for (const token of tokens) {
    if (token.kind !== 'option' || token.value === undefined) continue;
    if (token.name === 'define') definitions.push(macroDirective('-D', token.value, refuse));
    if (token.name === 'undefine') definitions.push(macroDirective('-U', token.value, refuse));
    if (token.name === 'include') includeFolders.push(token.value);
  }
  if (positionals.length === 0) refuse('a kernel file is missing');
  const options = { ...flagged, definitions, includeFolders };
  return { values: values as Values<Own>, paths: positionals, options };
}

function refuse(reason: string): never {
  throw new UsageError(reason);
}

/** Reports a file that cannot be read, and returns null for it. */
export function openSource(path: string): Source | null {
  let problem: string;
  try {
    const text = readSourceFile(path);
    if (text !== undefined) return { text, path, readFile: readSourceFile };
    problem = existsSync(path) ? 'it is not a plain file' : 'there is no such file';
  } catch (error) {
    problem = (error as Error).message;
  }
  console.error(`${path}: error: cannot be read: ${problem}`);
  return null;
}

export function printLog(log: string): void {
  if (log.trim() !== '') console.error(log.trimEnd());
}
