/** Prepares the user's options for a driver. Those that we do not know pass unchanged. */
import { CLError } from '../../common/error';
import type { BuildJob } from '../backend';
import type { Quirks } from './quirks/quirks';

export const badOptionsError = {
  build: 'CL_INVALID_BUILD_OPTIONS',
  compile: 'CL_INVALID_COMPILER_OPTIONS',
  link: 'CL_INVALID_LINKER_OPTIONS',
} as const;

const ARGUMENT_INFO = '-cl-kernel-arg-info';
const TAKING_A_VALUE = ['-D', '-I', '-U'];

export function driverOptions({ step, options }: BuildJob, quirks: Quirks, argumentInfo: boolean): string {
  // PoCL splits at spaces only, so tabs and line ends between the words become spaces.
  const words: string[] = options.replace(/^\uFEFF/, '').match(/(?:\\"|"[^"]*"|[^\s\0])+/g) ?? [];
  if (TAKING_A_VALUE.includes(words.at(-1) ?? ''))
    throw new CLError(badOptionsError[step], `${words.at(-1)} at the end of the options lacks its value`);
  const unclosed = words.find((word) => word.replace(/\\"|'"'|"[^"]*"/g, '').includes('"'));
  if (unclosed) throw new CLError(badOptionsError[step], `the option ${unclosed} lacks its closing quote`);
  const theirs = quirks.acceptableOptions(words, step);
  if (argumentInfo) return [ARGUMENT_INFO, ...theirs].join(' ');
  return theirs.filter((word) => word !== ARGUMENT_INFO || step === 'link').join(' ');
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
