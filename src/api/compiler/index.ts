/** `strictcl/compiler`: OpenCL C to standard WGSL, and launches on any `GPUDevice`. Nothing that it imports may use Node. */
export type { NDRange, Range } from '../compute/range';
export type { Argument, BufferRange, Image } from './launch/arguments';
export type { Kernel } from './launch/kernel';
export type { Launch } from './launch/launch';
export { createProgram, type Program } from './launch/program';
export type { ImageFormat, Sampler } from './specialisation';
export { type Source, type TranslateOptions, translate } from './translate';
export type { Binding, Diagnostic, Parameter, Signature, TranslatedKernel, Translation } from './translation';
