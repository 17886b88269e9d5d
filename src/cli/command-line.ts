import { type ParseArgsConfig, parseArgs } from 'node:util';
import { CLError } from '../common/error';
import { UsageError } from './exit-status';

export type Options = NonNullable<ParseArgsConfig['options']>;

type CommandLine<Known extends Options> = ReturnType<
  typeof parseArgs<{ options: Known; allowPositionals: true; tokens: true }>
>;

/** `parseArgs`, with a refusal that names the valid options. */
export function parseCommandLine<const Known extends Options>(
  args: string[],
  options: Known,
): CommandLine<Known> {
  try {
    return parseArgs({ args, options, allowPositionals: true, tokens: true });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ERR_PARSE_ARGS_UNKNOWN_OPTION') throw new UsageError(message);
    const names = Object.entries(options).map(([name, { short }]) => (short ? `-${short}` : `--${name}`));
    throw new UsageError(`${message.split('. ', 1)[0]}; the options are ${names.join(', ')}`);
  }
}

/** Runs one of the library's parsers on words of the command line. */
export function asUsage<Parsed>(parse: () => Parsed): Parsed {
  try {
    return parse();
  } catch (error) {
    throw error instanceof CLError ? new UsageError(error.reason) : error;
  }
}

/** The words before the program's name or `--`, and those from the name on. */
export function splitAtProgram(words: string[]): [own: string[], command: string[]] {
  const at = words.findIndex((word) => word === '--' || !word.startsWith('-'));
  if (at < 0) return [words, []];
  return [words.slice(0, at), words.slice(words[at] === '--' ? at + 1 : at)];
}
