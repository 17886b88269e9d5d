/** `strictcl check`: each file is a program of its own. */

import { formatSignature } from '../api/compiler/signatures';
import { build, type Compilation, compile, type Source, signaturesIn } from '../compiler';
import type { CompileOptions } from '../compiler/options';
import type { KernelSignature } from '../compiler/signature';
import type { Target } from '../compiler/target';
import { openSource, parseCompilerCommand, printLog } from './compiler-input';
import { ExitStatus } from './exit-status';
import { targetNamed } from './targets';

export function check(words: string[]): ExitStatus {
  const { values, paths, options } = parseCompilerCommand(words, {
    for: { type: 'string' },
    'compile-only': { type: 'boolean', short: 'c' },
    quiet: { type: 'boolean', short: 'q' },
  });
  const target = targetNamed(values.for ?? 'cpu');
  const kernelsOf = values['compile-only'] ? compiledKernels : builtKernels;

  function checkFile(path: string): boolean {
    const source = openSource(path);
    if (!source) return false;
    const { result, log } = kernelsOf(source, options, target);
    printLog(log);
    if (!result || values.quiet) return result !== null;
    for (const signature of result) console.log(`${path}: ${formatSignature(signature)}`);
    if (result.length === 0) console.log(`${path}: no kernels`);
    return true;
  }
  return paths.map(checkFile).includes(false) ? ExitStatus.failure : ExitStatus.success;
}

function builtKernels(
  source: Source,
  options: CompileOptions,
  target: Target,
): Compilation<KernelSignature[]> {
  const { result, ...messages } = build(source, options, target);
  return { result: result ? result.module.kernels.map(({ signature }) => signature) : null, ...messages };
}

function compiledKernels(
  source: Source,
  options: CompileOptions,
  target: Target,
): Compilation<KernelSignature[]> {
  const { result, ...messages } = compile(source, options, target);
  return { result: result && signaturesIn(result, target), ...messages };
}
