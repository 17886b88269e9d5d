import { CompilationStopped, Diagnostics } from '../../compiler/diagnostics';
import { DirectiveError } from '../../compiler/front/preprocess/macro';
import { renderLog } from '../../compiler/log';
import type { CompileOptions } from '../../compiler/options';
import { printLog } from '../compiler-input';
import { inlineIncludes } from './inline-includes';

/** A kernel file with its headers and macros, as one text. Prints diagnostics, and gives null after errors. */
export function selfContained(
  main: Parameters<typeof inlineIncludes>[0],
  options: CompileOptions,
): string | null {
  const diagnostics = new Diagnostics();
  try {
    return inlineIncludes(main, options, diagnostics);
  } catch (error) {
    if (error instanceof DirectiveError) diagnostics.error(error.token.location, error.message);
    else if (!(error instanceof CompilationStopped)) throw error;
    printLog(renderLog(diagnostics.list));
    return null;
  }
}
