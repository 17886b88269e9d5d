/** Prepares the user's options for a driver. Those that we do not know pass unchanged. */
import { CLError } from '../../../common/error';
import { macroDirective, splitWords, unquote } from '../../../compiler/options';
import { closeFolder, openFolder, pathFrom, workingFolder } from '../../../host/files';
import type { BuildJob } from '../../backend';
import type { Quirks } from '../quirks/quirks';

export const badOptionsError = {
  build: 'CL_INVALID_BUILD_OPTIONS',
  compile: 'CL_INVALID_COMPILER_OPTIONS',
  link: 'CL_INVALID_LINKER_OPTIONS',
} as const;

const ARGUMENT_INFO = '-cl-kernel-arg-info';
const TAKING_A_VALUE = ['-D', '-I', '-U'];

export class DriverOptions {
  readonly text: string;
  /** The lines that must precede the source, in place of options that the driver would garble. */
  readonly directives: string[] = [];
  /** Open include folders, by file descriptor. */
  private readonly folders = new Map<number, string>();

  constructor(job: BuildJob, quirks: Quirks, argumentInfo: boolean) {
    const { step, options } = job;
    const refuse = refusalFor(job);
    // PoCL splits at spaces only, so tabs and line ends between the words become spaces.
    let words = splitWords(options, refuse);
    if (TAKING_A_VALUE.includes(words.at(-1) ?? ''))
      refuse(`${words.at(-1)} at the end of the options lacks its value`);
    const folders: string[] = [];
    if (quirks.garblesQuotes && step !== 'link') words = this.takeValues(words, folders, refuse);
    if (quirks.cachesDespiteIncludes && mayInclude(job)) folders.push('.');
    const theirs = quirks
      .acceptableOptions(words, step, refuse)
      .filter((word) => word !== ARGUMENT_INFO || argumentInfo || step === 'link');
    const includes = folders.flatMap((folder) => this.include(folder, quirks));
    this.text = [...(argumentInfo ? [ARGUMENT_INFO] : []), ...theirs, ...includes].join(' ');
  }

  /** Gives the folders in a log the names that the user knows. */
  restoreFolders(log: string): string {
    return log.replace(/\/proc\/self\/fd\/(\d+)/g, (path, file) => this.folders.get(Number(file)) ?? path);
  }

  release(): void {
    for (const file of this.folders.keys()) closeFolder(file);
  }

  /** Reads `-D`, `-U` and `-I` as our own compiler does, and returns the other words. */
  private takeValues(words: readonly string[], folders: string[], refuse: (reason: string) => never) {
    const others: string[] = [];
    for (let at = 0; at < words.length; at++) {
      const word = words[at]!.replace(/^"(-.*)"$/s, '$1');
      const flag = word.slice(0, 2);
      const value = () => word.slice(2) || words[++at] || refuse(`${flag} lacks its value`);
      if (flag === '-I') folders.push(value().replaceAll('"', ''));
      else if (flag === '-D' || flag === '-U') this.define(macroDirective(flag, unquote(value()), refuse));
      else others.push(word);
    }
    return others;
  }

  /** The driver's own headers come first, and may have a macro of the same name. */
  private define(directive: string): void {
    const name = /^#define ([^ (]+)/.exec(directive)?.[1];
    if (name) this.directives.push(`#undef ${name}`);
    // The empty line ends a directive whose last character is a backslash.
    this.directives.push(`${directive}\n`);
  }

  private include(folder: string, quirks: Quirks): string[] {
    if (!/\s/.test(folder)) return [`-I${folder || '.'}`];
    if (!quirks.missesQuotedFolders) return [`-I"${folder}"`];
    const file = openFolder(folder);
    // A compiler skips a folder that it cannot open.
    if (file === null) return [];
    this.folders.set(file, folder);
    return [`-I/proc/self/fd/${file}`];
  }
}

/**
 * For a build that runs later, by when the working folder may be another. That folder, which drivers search first, and
 * the `-I` folders are named in full, ahead of the user's options.
 */
export function withFullIncludePaths(job: BuildJob): BuildJob {
  if (!mayInclude(job)) return job;
  const words = splitWords(job.options, refusalFor(job)).map((word) => word.replaceAll('"', ''));
  const named = words.flatMap((word, at) =>
    word.startsWith('-I') ? word.slice(2) || (words[at + 1] ?? []) : [],
  );
  const folders = ['.', ...named].map((folder) => pathFrom(workingFolder(), folder));
  // No option can name a folder that has a quote in its path.
  if (folders[0]!.includes('"')) return job;
  const includes = folders.map((folder) => (/\s/.test(folder) ? `-I"${folder}"` : `-I${folder}`));
  return { ...job, options: [...includes, job.options].join(' ') };
}

function refusalFor({ step }: BuildJob): (reason: string) => never {
  return (reason) => {
    throw new CLError(badOptionsError[step], reason);
  };
}

function mayInclude(job: BuildJob): boolean {
  return job.step !== 'link' && job.input.kind === 'source' && job.input.text.includes('include');
}

export function optionsRefused({ step, options }: BuildJob, log: string): CLError {
  return new CLError(badOptionsError[step], `The driver refused the options "${options}". ${log}`.trim());
}

export function hasVendorOptions(options: string): boolean {
  return /(^|\s)-(?![DIU]|cl-|(w|g|Werror)(\s|$))/.test(options);
}

export function allowsPartialGroups(options: string): boolean {
  return (
    /(^|\s)-cl-std=CL(\+\+|C\+\+|[2-9])/i.test(options) && !options.includes('-cl-uniform-work-group-size')
  );
}
