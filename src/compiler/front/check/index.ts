/**
 * Parses and type-checks one unit.
 *
 * Needs:   preprocessed tokens.
 * Leaves:  the tree of `tree.ts`, which is whole only if no error was reported.
 * Refuses: what OpenCL C forbids or the target lacks, with one error for each faulty statement or declarator.
 */
import type { Diagnostics } from '../../diagnostics';
import type { KernelSignature } from '../../signature';
import type { Target } from '../../target';
import type { PreprocessedUnit } from '../../token';
import { orderCalls } from './call-graph';
import { Checker } from './checker';
import { libraryFor } from './library';
import { checkProgram } from './program';
import { signatureOf } from './signatures';
import type { CheckedUnit } from './tree';

export type { CheckedUnit };

export function checkUnit(unit: PreprocessedUnit, target: Target, diagnostics: Diagnostics): CheckedUnit {
  const library = libraryFor(target, unit.options);
  const { errorCount, list } = diagnostics;
  const reported = list.length;
  let checker = new Checker(library.dialect, library, diagnostics, false);
  checkProgram(checker, unit.tokens);
  if (checker.earlyEnums.size > 0) {
    // Types never change once made, so those that took an enum for a `uint` must be made again.
    list.length = reported;
    diagnostics.errorCount = errorCount;
    checker = new Checker(library.dialect, library, diagnostics, false, checker.earlyEnums);
    checkProgram(checker, unit.tokens);
  }
  orderCalls(checker.definitions, (callee) => (callee.body ? callee : null), diagnostics);
  return { options: unit.options, functions: checker.definitions, exports: checker.exports };
}

export function signaturesOf({ functions, options }: CheckedUnit): KernelSignature[] {
  return functions.filter(({ kernel }) => kernel).map((kernel) => signatureOf(kernel, options));
}
