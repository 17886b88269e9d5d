/** The compiler: text in, the intermediate form and kernel signatures out. It reads no files and throws for no source. */
import { CLError } from '../common/error';
import { CompilationStopped, type Diagnostic, Diagnostics } from './diagnostics';
import { type CheckedUnit, checkUnit, signaturesOf } from './front/check';
import { lowerProgram } from './front/lower';
import { preprocess, type Source } from './front/preprocess';
import type { IrModule } from './ir/ir';
import { filterDiagnostics, renderLog } from './log';
import { type CompileOptions, parseCompileOptions, type WarningPolicy } from './options';
import type { KernelSignature } from './signature';
import { acceptedVersions, type Target } from './target';
import type { LanguageOptions, PreprocessedUnit } from './token';
import { ignoredOptionWarnings } from './vendor-options';

export type { Source };

export interface Compilation<Result> {
  /** Null if there were errors. */
  readonly result: Result | null;
  readonly log: string;
  /** What the log says. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface LinkedProgram {
  /** What a binary stores. */
  readonly units: readonly PreprocessedUnit[];
  readonly module: IrModule;
}

export interface CheckedSource {
  readonly unit: PreprocessedUnit;
  readonly checked: CheckedUnit;
}

/** The typed tree of one source. */
export function checkedSource(
  source: Source,
  options: CompileOptions,
  target: Target,
): Compilation<CheckedSource> {
  return run(options, (diagnostics) => checkSource(source, options, target, diagnostics));
}

/** Checks one source, for linking later. */
export function compile(
  source: Source,
  options: CompileOptions,
  target: Target,
): Compilation<PreprocessedUnit> {
  return run(options, (diagnostics) => checkSource(source, options, target, diagnostics).unit);
}

/** Compiles and links one source. */
export function build(source: Source, options: CompileOptions, target: Target): Compilation<LinkedProgram> {
  return run(options, (diagnostics) => {
    const { unit, checked } = checkSource(source, options, target, diagnostics);
    return { units: [unit], module: lowerProgram([checked], target, diagnostics) };
  });
}

/** The units are checked again, as they may come from binaries. Their warnings were given when they were compiled. */
export function link(units: readonly PreprocessedUnit[], target: Target): Compilation<LinkedProgram> {
  return run('hide', (diagnostics) => {
    for (const { options } of units) requireSupport(options, target, diagnostics);
    const checked = units.map((unit) => checkUnit(unit, target, diagnostics));
    diagnostics.stopOnErrors();
    return { units, module: lowerProgram(checked, target, diagnostics) };
  });
}

/** The kernels of a unit that `compile` gave. */
export function signaturesIn(unit: PreprocessedUnit, target: Target): KernelSignature[] {
  return signaturesOf(checkUnit(unit, target, new Diagnostics()));
}

/** The kernels of a source that a native driver builds, or null if we cannot read it or its options. */
export function readSignatures(
  source: string | Source,
  options: string,
  target: Target,
): KernelSignature[] | null {
  let parsed: CompileOptions;
  try {
    parsed = parseCompileOptions(options, 'foreign');
  } catch (error) {
    if (error instanceof CLError) return null;
    throw error;
  }
  const input = typeof source === 'string' ? { text: source } : source;
  return run('hide', (diagnostics) => signaturesOf(checkSource(input, parsed, target, diagnostics).checked))
    .result;
}

/** The log of recursion in the sources that a native driver has linked, or null if we find none or cannot read them. */
export function findRecursion(
  sources: readonly { source: Source; options: string }[],
  target: Target,
): string | null {
  const { log } = run('hide', (diagnostics) => {
    const checked = sources.map(
      ({ source, options }) =>
        checkSource(source, parseCompileOptions(options, 'foreign'), target, diagnostics).checked,
    );
    // A unit's own check finds the cycles within it.
    if (checked.length > 1) lowerProgram(checked, target, diagnostics);
  });
  return log.includes('error: recursion is not allowed') ? log : null;
}

function checkSource(
  source: Source,
  options: CompileOptions,
  target: Target,
  diagnostics: Diagnostics,
): CheckedSource {
  const language = target.extensions.includes('cl_khr_fp64')
    ? options.language
    : { ...options.language, singlePrecisionConstants: true };
  requireSupport(language, target, diagnostics);
  const unit = preprocess(source, { ...options, language }, target, diagnostics);
  diagnostics.stopOnErrors();
  const checked = checkUnit(unit, target, diagnostics);
  diagnostics.stopOnErrors();
  return { unit, checked };
}

function requireSupport(options: LanguageOptions, target: Target, diagnostics: Diagnostics): void {
  const nameOf = (version: number) => `CL${(version / 100).toFixed(1)}`;
  const { version } = options;
  if (!acceptedVersions(target).includes(version)) {
    const supported = acceptedVersions(target).map(nameOf).join(', ');
    diagnostics.fatal(null, `the device does not support -cl-std=${nameOf(version)}, only ${supported}`);
  }
  if (options.correctlyRoundedDivide && !target.correctlyRoundedDivide)
    diagnostics.fatal(null, 'the device does not support -cl-fp32-correctly-rounded-divide-sqrt');
}

function run<Result>(
  policy: 'hide' | CompileOptions,
  work: (diagnostics: Diagnostics) => Result,
): Compilation<Result> {
  const diagnostics = new Diagnostics();
  let result: Result | null = null;
  try {
    result = work(diagnostics);
  } catch (error) {
    if (!(error instanceof CompilationStopped))
      diagnostics.list.push({ severity: 'error', message: describeCrash(error), location: null });
  }
  const { warnings, ignored } = policy === 'hide' ? { warnings: policy, ignored: [] } : policy;
  const reported = [
    ...ignoredOptionWarnings(warnings === 'hide' ? [] : ignored),
    ...applyPolicy(warnings, diagnostics.list),
  ];
  const failed = reported.some(({ severity }) => severity === 'error');
  return { result: failed ? null : result, log: renderLog(reported), diagnostics: reported };
}

function describeCrash(error: unknown): string {
  if (error instanceof RangeError && error.message.includes('call stack'))
    return 'the program nests too deeply for the compiler; split its longest expression or chain of calls';
  return `internal compiler error, which is a fault in strictcl: ${error instanceof Error ? error.stack : error}`;
}

function applyPolicy(policy: WarningPolicy, diagnostics: readonly Diagnostic[]): readonly Diagnostic[] {
  if (policy === 'show') return diagnostics;
  if (policy === 'hide') return filterDiagnostics(diagnostics, ({ severity }) => severity === 'error');
  return diagnostics.map((diagnostic) =>
    diagnostic.severity === 'warning'
      ? { ...diagnostic, severity: 'error', message: `${diagnostic.message} [-Werror]` }
      : diagnostic,
  );
}
