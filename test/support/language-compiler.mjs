// Drives the compiler directly, for a target like the webgpu device's.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const compiler = require('../../dist/compiler');
const { decodeBinary, encodeBinary } = require('../../dist/backends/translating/binary');
const { parseCompileOptions } = require('../../dist/compiler/options');

export const target = {
  addressBits: 64,
  checksOnly: false,
  accurateNativeMath: false,
  verify: true,
  extensions: [],
  features: ['__opencl_c_images', '__opencl_c_int64'],
  deviceVersion: 300,
  languageVersions: [100, 110, 120, 300],
  embeddedProfile: false,
  imageSupport: true,
  fusedFma: true,
  floatDenormals: false,
};
export const withDouble = { ...target, extensions: ['cl_khr_fp64'], accurateNativeMath: true };

export const build = (text, options = '', on = target) =>
  compiler.build({ text }, parseCompileOptions(options, 'build'), on);
export const signatures = (text, on = target) => compiler.readSignatures(text, '', on);

export const compile = (text, options = '', on = target) =>
  compiler.compile({ text }, parseCompileOptions(options, 'compile'), on).result;
export const link = (units, on = target) => compiler.link(units, on);
/** The unit after a trip through a program binary. */
export const stored = (unit) => decodeBinary(encodeBinary({ kind: 'object', units: [unit] })).units[0];

/** The log's diagnostics, each as `line:column: severity: message`. */
export const diagnosticsOf = ({ log }) => log.match(/(\d+:\d+: )?(error|warning): .*/g) ?? [];

/** Every statement and expression in a block, without those of callees. */
export function nodesOf(value, found = []) {
  if (value === null || typeof value !== 'object' || ArrayBuffer.isView(value)) return found;
  if (value.kind) found.push(value);
  for (const [key, inner] of Object.entries(value))
    if (key !== 'callee' && key !== 'region') nodesOf(inner, found);
  return found;
}

/** The body of the first kernel's own function. */
export const kernelBody = ({ result }) => result.module.kernels[0].entry.body[0].callee.body;
