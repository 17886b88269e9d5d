// Runs what some passes left, through the WebAssembly emitter but without the rest of the pipeline.
import { runnable } from '../../support/run-wasm.mjs';
import { CHECKED, fromCompiler, run } from './run-pass.mjs';

const { writeModule } = fromCompiler('back/wasm');
const { insertChecks } = fromCompiler('legalise/insert-checks');
const { resolvedKernel } = fromCompiler('pipeline');

/** For a kernel that takes only buffers and has no barrier. Gives a function that runs one work-item on typed arrays. */
export function executable(...given) {
  const { entry, context } = run(...given);
  const checked = insertChecks.run(entry, { ...context, ...CHECKED });
  const launch = runnable(
    writeModule(resolvedKernel(checked, { layout: {}, ...context }), { rows: 'short' }),
  );
  return (...arrays) => {
    launch(...arrays);
    return [...arrays[0]];
  };
}
