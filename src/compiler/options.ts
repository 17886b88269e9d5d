/** Reads the option strings of `buildProgram`, `compileProgram` and `linkProgram`. */
import { CLError } from '../common/error';
import type { Refuse } from './diagnostics';
import type { LanguageOptions } from './token';
import { vendorOption } from './vendor-options';

export type WarningPolicy = 'show' | 'hide' | 'fail';

export interface CompileOptions {
  /** A `#define` or `#undef` line for each `-D` and `-U`, in order. */
  readonly definitions: readonly string[];
  readonly includeFolders: readonly string[];
  readonly language: LanguageOptions;
  readonly warnings: WarningPolicy;
  /** The vendors' options among them, which have no effect. */
  readonly ignored: readonly string[];
}

export interface LinkOptions {
  readonly createLibrary: boolean;
  readonly ignored: readonly string[];
}

const MATH_FLAGS = [
  '-cl-denorms-are-zero',
  '-cl-no-signed-zeros',
  '-cl-unsafe-math-optimizations',
  '-cl-finite-math-only',
  '-cl-fast-relaxed-math',
  '-cl-no-subgroup-ifp',
] as const;

const COMPILE_FLAGS = [
  ...MATH_FLAGS,
  '-cl-single-precision-constant',
  '-cl-fp32-correctly-rounded-divide-sqrt',
  '-cl-opt-disable',
  '-cl-strict-aliasing',
  '-cl-uniform-work-group-size',
  '-cl-mad-enable',
  '-cl-kernel-arg-info',
  '-w',
  '-Werror',
  '-g',
] as const;

const LINK_FLAGS: readonly string[] = [...MATH_FLAGS, '-create-library', '-enable-link-options'];

const VERSIONS = new Map(
  ['1.0', '1.1', '1.2', '2.0', '3.0'].map((name) => [`CL${name}`, Math.round(+name * 100)]),
);
const DEFAULT_VERSION = 120;

/** `foreign` options are meant for a native driver, which knows more of them than we do. */
export type CompileStep = 'build' | 'compile' | 'foreign';

/** Splits at white space outside double quotes, which stay in the words. */
export function splitWords(text: string, refuse: Refuse): string[] {
  const words: string[] = [];
  let word = '';
  let quoted = false;
  let isFolder = false;
  for (const [piece] of `${text} `.matchAll(/\\"|'"'|[\s\S]/g)) {
    // In a folder, a backslash escapes nothing: Windows paths may end in one.
    if (piece === '"' || (isFolder && piece === '\\"')) quoted = !quoted;
    if (quoted || !/[\s\0]/.test(piece)) {
      word += piece;
      isFolder ||= word === '-I' || word === '"-I';
    } else if (word !== '') {
      words.push(word);
      isFolder = word === '-I';
      word = '';
    }
  }
  if (quoted) refuse(`the option ${word.trimEnd()} lacks its closing quote`);
  return words;
}

/** Removes the quotes that group, as a shell does: `\"` stands for a quote that stays. */
export const unquote = (word: string): string =>
  word.replace(/'"'|\\?"/g, (found) => (found === '"' ? '' : found.replace('\\', '')));

/** The directive that a `-D` or `-U` with this unquoted value stands for. */
export function macroDirective(flag: '-D' | '-U', value: string, refuse: Refuse): string {
  const line = value.split(/[\r\n]/, 1)[0]!;
  if (!/^[\p{XID_Start}_$][\p{XID_Continue}$]*(?:$|[=(])/u.test(line))
    refuse(`${flag} needs the name of a macro, but got '${line}'`);
  if (flag === '-U') return `#undef ${line}`;
  return `#define ${line.includes('=') ? line.replace('=', ' ') : `${line} 1`}`;
}

export function parseCompileOptions(text: string, step: CompileStep): CompileOptions {
  const refuse: Refuse = (reason) => {
    throw new CLError(
      step === 'compile' ? 'CL_INVALID_COMPILER_OPTIONS' : 'CL_INVALID_BUILD_OPTIONS',
      reason,
    );
  };
  const flags = new Set<(typeof COMPILE_FLAGS)[number]>();
  const definitions: string[] = [];
  const includeFolders: string[] = [];
  const ignored: string[] = [];
  let version = DEFAULT_VERSION;

  const words = splitWords(text, refuse);
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!.replace(/^"(-.*)"$/s, (_, inner: string) => inner);
    const prefix = word.slice(0, 2);
    const flag = COMPILE_FLAGS.find((known) => known === word);
    const vendors = vendorOption(word, words[at + 1]);
    if (flag) flags.add(flag);
    else if (vendors.length > 0) {
      ignored.push(vendors.join(' '));
      at += vendors.length - 1;
    } else if (prefix === '-D' || prefix === '-U' || prefix === '-I') {
      const value =
        word.slice(2) || words[++at] || refuse(`${prefix} at the end of the options lacks its value`);
      if (prefix === '-I') includeFolders.push(value.replaceAll('"', ''));
      else definitions.push(macroDirective(prefix, unquote(value), refuse));
    } else if (word.startsWith('-cl-std=')) {
      version =
        VERSIONS.get(word.slice('-cl-std='.length).toUpperCase()) ??
        refuse(`${word} names no version of OpenCL C; those are ${[...VERSIONS.keys()].join(', ')}`);
    } else if (step !== 'foreign') refuse(describeUnknown(word));
  }

  const relaxed = flags.has('-cl-fast-relaxed-math');
  return {
    definitions: relaxed ? ['#define __FAST_RELAXED_MATH__ 1', ...definitions] : definitions,
    includeFolders,
    language: {
      version,
      singlePrecisionConstants: flags.has('-cl-single-precision-constant'),
      finiteMath: relaxed || flags.has('-cl-finite-math-only'),
      unsafeMath: relaxed || flags.has('-cl-unsafe-math-optimizations'),
      correctlyRoundedDivide: step !== 'foreign' && flags.has('-cl-fp32-correctly-rounded-divide-sqrt'),
      uniformWorkGroups: version < 200 || flags.has('-cl-uniform-work-group-size'),
      unoptimised: flags.has('-cl-opt-disable'),
    },
    warnings: flags.has('-w') ? 'hide' : flags.has('-Werror') ? 'fail' : 'show',
    ignored,
  };
}

function describeUnknown(word: string): string {
  if (LINK_FLAGS.includes(word)) return `${word} is an option of linkProgram only`;
  if (!word.startsWith('-'))
    return `'${word}' is not an option; put double quotes around a value that holds spaces`;
  return `unknown option '${word}'; the options are -D, -U, -I, -cl-std=, ${COMPILE_FLAGS.join(', ')}`;
}

/** The math options are permissions, which the specification lets a linker leave unused. */
export function parseLinkOptions(text: string): LinkOptions {
  const refuse: Refuse = (reason) => {
    throw new CLError('CL_INVALID_LINKER_OPTIONS', reason);
  };
  const words = splitWords(text, refuse);
  const ignored: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    if (LINK_FLAGS.includes(word)) continue;
    const vendors = vendorOption(word, words[at + 1]);
    if (vendors.length === 0)
      refuse(`unknown link option '${word}'; the options are ${LINK_FLAGS.join(', ')}`);
    ignored.push(vendors.join(' '));
    at += vendors.length - 1;
  }
  const createLibrary = words.includes('-create-library');
  if (!createLibrary && words.includes('-enable-link-options'))
    refuse('-enable-link-options needs -create-library');
  return { createLibrary, ignored };
}
