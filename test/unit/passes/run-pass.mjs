// Lowers a little OpenCL C and runs chosen passes on it, with the verifier on.
import { createRequire } from 'node:module';
import { expect } from 'vitest';
import { build, withDouble } from '../../support/language-compiler.mjs';

const require = createRequire(import.meta.url);
export const fromCompiler = (path) => require(`../../../dist/compiler/${path}`);

const { PASSES } = fromCompiler('pipeline');
const { runFunctionPass, runPasses } = fromCompiler('ir/pass');
const { printKernel } = fromCompiler('ir/print');
const { reachableFrom, rewriteFunctions } = fromCompiler('ir/walk');
const { typicalVariant } = fromCompiler('back/wgsl/typical-variant');
const { capabilitiesOf } = fromCompiler('back/wgsl');
const { CAPABILITIES } = fromCompiler('back/wasm');

// Snapshots show the printed form without quotes.
expect.addSnapshotSerializer({ test: (value) => typeof value === 'string', serialize: (text) => text });

export const FUNCTION_PASSES = [
  fromCompiler('transform/propagate').propagate,
  fromCompiler('transform/specialise-calls').specialiseCalls((copy) => copy),
  fromCompiler('transform/inline').inlineCalls,
  fromCompiler('transform/unroll-loops').unrollLoops,
  fromCompiler('transform/dead-code').removeDeadCode,
  fromCompiler('transform/merge-temporaries').mergeTemporaries,
];

const onEachFunction = (pass) => ({
  name: pass.name,
  run: (entry, context) => rewriteFunctions(entry, (fn) => runFunctionPass(pass, fn, context).body),
});
// Of two with one name, the earlier.
const byName = new Map(
  [...PASSES.toReversed(), ...FUNCTION_PASSES.map(onEachFunction)].map((pass) => [pass.name, pass]),
);

export function kernelOf(
  source,
  options = '',
  features = withDouble.features,
  extensions = withDouble.extensions,
) {
  const { result, log } = build(source, options, { ...withDouble, features, extensions });
  if (!result) throw new Error(log);
  return result.module.kernels[0];
}

/**
 * @param passes Their names, or passes of the test's own.
 * @param settings What differs from the WGSL emitter's `capabilities` and from a typical `launch`, which may be null.
 *   `options`, `features` and `extensions` are for the build.
 */
export function run(source, passes, { capabilities, launch, options, features, extensions } = {}) {
  const lowered = kernelOf(source, options, features, extensions);
  const context = {
    kernel: lowered,
    capabilities: { ...capabilitiesOf({}), ...capabilities },
    specialisation: launch === null ? null : { ...typicalVariant(lowered), ...launch },
    removed: new Set(),
  };
  const chosen = passes.map((pass) => (typeof pass === 'string' ? byName.get(pass) : pass));
  return { entry: runPasses(chosen, lowered.entry, context), context };
}

export const printed = (...given) => printKernel(run(...given).entry);

/** Prints one function alone, for a snapshot without the code that calls it. */
export function printedFunction(name, ...given) {
  return printed(...given)
    .split('\n\n')
    .find((part) => part.startsWith(`fn ${name}(`));
}

/** The functions that are left, callees first. */
export const functionsAfter = (...given) => reachableFrom(run(...given).entry);

/** The passes that leave plain offsets and no idle assignments, which the later passes expect. */
export const RESOLVED = ['enter-kernel', 'simplify', 'resolve-pointers', 'trust-reads', 'simplify'];
/** Settings for the WebAssembly emitter's capabilities. */
export const CHECKED = { capabilities: CAPABILITIES };

/** A kernel around some statements, with the parameters that most cases need. */
export const kernel = (statements) => `kernel void k(global int *p, int a, int b) { ${statements} }`;
/** Prints the function of such a kernel. */
export const printedBody = (statements, ...given) => printedFunction('k', kernel(statements), ...given);
export const repeated = (count, make, separator = ' ') =>
  Array.from({ length: count }, (_, at) => make(at)).join(separator);
