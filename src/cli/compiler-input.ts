/** What `check`, `translate` and `types` share: build options on the command line, and kernel files. */
import { existsSync } from 'node:fs';
import { sourceFiles } from '../backends/translating/source-file';
import type { Source } from '../compiler';
import { type CompileOptions, macroDirective, parseCompileOptions } from '../compiler/options';
import { vendorOption } from '../compiler/vendor-options';
import { asUsage, type Options, parseCommandLine } from './command-line';
import { UsageError } from './exit-status';

/** parseArgs would read these as groups of one-letter options. A vendor's may have its value in the next word. */
const isBuildFlag = (word: string, at: number, words: readonly string[]): boolean =>
  /^-(cl-|W|[wg]$)/.test(word) ||
  vendorOption(word).length > 0 ||
  vendorOption(words[at - 1] ?? '', word).length === 2;

const valueOptions = {
  D: { type: 'string', short: 'D' },
  U: { type: 'string', short: 'U' },
  I: { type: 'string', short: 'I' },
} as const;

type Values<Own extends Options> = {
  [Name in keyof Own]?: Own[Name]['type'] extends 'string'
    ? Own[Name]['multiple'] extends true
      ? string[]
      : string
    : boolean;
};

/** The shell has already split the words, so values do not pass through the quoting rules of an option string. */
export function parseCompilerCommand<const Own extends Options>(
  words: string[],
  own: Own,
): { values: Values<Own>; paths: string[]; options: CompileOptions; flags: string[] } {
  const others = words.filter((word, at) => !isBuildFlag(word, at, words));
  const { values, positionals, tokens } = parseCommandLine<Options>(others, { ...own, ...valueOptions });
  const flags = words.filter(isBuildFlag);
  const flagged = asUsage(() => parseCompileOptions(flags.join(' '), 'build'));
  const definitions = [...flagged.definitions];
  const includeFolders: string[] = [];
  for (const token of tokens) {
    if (token.kind !== 'option' || token.value === undefined) continue;
    if (token.name === 'D' || token.name === 'U')
      definitions.push(macroDirective(`-${token.name}`, token.value, refuse));
    if (token.name === 'I') includeFolders.push(token.value);
  }
  if (positionals.length === 0) refuse('a kernel file is missing');
  const options = { ...flagged, definitions, includeFolders };
  return { values: values as Values<Own>, paths: positionals, options, flags };
}

function refuse(reason: string): never {
  throw new UsageError(reason);
}

/** Reports a file that cannot be read, and returns null for it. */
export function openSource(path: string, files = sourceFiles): Source | null {
  let problem: string;
  try {
    const text = files.read(path);
    if (text !== undefined) return { text, path, files };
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
