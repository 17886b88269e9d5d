/** Prepares the user's options for a driver. Those that we do not know pass unchanged. */
import { CLError } from '../../common/error';
import type { BuildJob } from '../backend';
import type { NativePlatform } from './platform';

export const badOptionsError = {
  build: 'CL_INVALID_BUILD_OPTIONS',
  compile: 'CL_INVALID_COMPILER_OPTIONS',
  link: 'CL_INVALID_LINKER_OPTIONS',
} as const;

const ARGUMENT_INFO = '-cl-kernel-arg-info';
const TAKING_A_VALUE = ['-D', '-I', '-U'];

/** Valid options that PoCL refuses. They only permit optimisations, so leaving them out changes no promise. */
const UNKNOWN_TO_POCL = ['-cl-no-subgroup-ifp'];
const UNKNOWN_TO_POCL_LINKER = [
  ...UNKNOWN_TO_POCL,
  '-cl-denorms-are-zero',
  '-cl-no-signed-zeros',
  '-cl-unsafe-math-optimizations',
  '-cl-finite-math-only',
  '-cl-fast-relaxed-math',
];

/** A function like `void name()`, which may be a kernel. */
const WITHOUT_PARAMETERS = /\bvoid\b[^;{}()]{1,300}\(\s*(void\s*)?\)/;

/**
 * Whether to ask for argument info, in each attempt at a job. With it, NVIDIA's driver cannot build a kernel that has no
 * parameters. A compile only shows that at its link, too late for a second attempt, so there the source decides.
 */
export function argumentInfoAttempts(job: BuildJob, { isPocl, isNvidia }: NativePlatform): boolean[] {
  // Without the option on its link too, PoCL hides the info.
  if (job.step === 'link') return [isPocl];
  if (!isNvidia || job.input.kind !== 'source') return [true];
  if (job.step === 'build') return [true, false];
  return [![job.input.text, ...job.headers.values()].some((text) => WITHOUT_PARAMETERS.test(text))];
}

export function driverOptions({ step, options }: BuildJob, isPocl: boolean, argumentInfo: boolean): string {
  // PoCL splits at spaces only, so tabs and line ends between the words become spaces.
  const words: string[] = options.replace(/^\uFEFF/, '').match(/(?:\\"|"[^"]*"|[^\s\0])+/g) ?? [];
  if (TAKING_A_VALUE.includes(words.at(-1) ?? ''))
    throw new CLError(badOptionsError[step], `${words.at(-1)} at the end of the options lacks its value`);
  const unclosed = words.find((word) => word.replace(/\\"|'"'|"[^"]*"/g, '').includes('"'));
  if (unclosed) throw new CLError(badOptionsError[step], `the option ${unclosed} lacks its closing quote`);
  const theirs = isPocl ? acceptableToPocl(words, step === 'link') : words;
  if (argumentInfo) return [ARGUMENT_INFO, ...theirs].join(' ');
  return theirs.filter((word) => word !== ARGUMENT_INFO || step === 'link').join(' ');
}

export function allowsPartialGroups(options: string): boolean {
  return (
    /(^|\s)-cl-std=CL(\+\+|C\+\+|[2-9])/i.test(options) && !options.includes('-cl-uniform-work-group-size')
  );
}

function acceptableToPocl(words: readonly string[], linking: boolean): string[] {
  const unknown = linking ? UNKNOWN_TO_POCL_LINKER : UNKNOWN_TO_POCL;
  // PoCL expands these in a buffer of fixed size, and aborts when repeats overflow it.
  const expands = (word: string) => word.startsWith('-g') || word === '-cl-denorms-are-zero';
  const first = (word: string) =>
    words.findIndex((other) => other.startsWith(word.startsWith('-g') ? '-g' : word));
  return words.filter((word, at) => !unknown.includes(word) && (!expands(word) || first(word) === at));
}
