// Runs the compiler alone, with no device, on the first kernel of a source.
const { build } = require('../dist/compiler');
const { parseCompileOptions } = require('../dist/compiler/options');
const { emitWgsl } = require('../dist/compiler/back/wgsl');
const { typicalVariant } = require('../dist/compiler/back/wgsl/typical-variant');
const { targets } = require('../dist/cli/targets');

function kernelOf(text, options = '') {
  const { result, log } = build({ text }, parseCompileOptions(options, 'build'), targets.webgpu);
  if (!result) throw new Error(log);
  return result.module.kernels[0];
}

function wgslOf(text, options, changes) {
  const kernel = kernelOf(text, options);
  return emitWgsl(kernel, { ...typicalVariant(kernel), ...changes }).code;
}

module.exports = { kernelOf, wgslOf };
