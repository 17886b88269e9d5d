// Runs the compiler alone, with no device, on the first kernel of a source.
const { build } = require('../../dist/compiler');
const { parseCompileOptions } = require('../../dist/compiler/options');
const { emitWgsl } = require('../../dist/compiler/wgsl');

const target = {
  addressBits: 32,
  extensions: [],
  features: [],
  deviceVersion: 300,
  languageVersions: [120],
  imageSupport: true,
  fusedFma: true,
};

function kernelOf(text, options = '') {
  const { result, log } = build({ text }, parseCompileOptions(options, 'build'), target);
  if (!result) throw new Error(log);
  return result.module.kernels[0];
}

function wgslOf(text, options) {
  const kernel = kernelOf(text, options);
  const { parameters } = kernel.signature;
  return emitWgsl(kernel, {
    arguments: parameters.map(({ kind }) => ({ kind })),
    placements: parameters.map(({ kind }, binding) =>
      kind === 'buffer' ? { binding, offset: false } : null,
    ),
    localSize: [64, 1, 1],
    padded: false,
    partial: false,
    folded: false,
    software: false,
    subgroups: false,
    immediateBytes: 0,
  }).code;
}

module.exports = { kernelOf, wgslOf };
