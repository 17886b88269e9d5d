/** `strictcl/compute`: typed command groups and graphs. A `Context` makes everything else. */
export type { WaitOptions } from '../../frontend/decode/signal';
export { createSandbox } from '../sandbox';
export type { RecordedCall, RecordedLaunch, Sandbox, SandboxOptions } from '../sandbox/types';
export type { AccessMode, Accessor, LocalAccessor, Source, Target } from './accessor';
export type { BuildOptions, Define, Defines } from './build-options';
export type { CommandGroup, Dependency, FillValue } from './command-group';
export { Context, type ContextOptions, type QueueOptions } from './context';
export type { ArrayType, ElementOf, HostArray, PlainArray, TypedArray } from './elements';
export { ComputeError } from './errors';
export type { Graph, GraphNode } from './graph';
export type { ChannelArrays, ImageOptions } from './images';
export type { DeviceBuffer, DeviceImage, Place, Region } from './memory';
export type { Parameter } from './parameter';
export type { Kernel, KernelArgument, KernelCall, Program } from './program';
export type { Queue } from './queue';
export type { NDRange, Range } from './range';
export type { GraphRecorder } from './recorder';
export type { Reduction } from './reduce';
export type { Feature, Limits, Requirement } from './requirements';
export type { Sequence } from './sequence';
export { defineStruct, type Struct, type StructField, type StructType } from './structs';
export type { ProfilingTimes, Submission } from './submission';
export type { Submitter } from './submitter';
export type { Advice } from './transfers';
export type {
  ConstPointer,
  Integer,
  Pointer,
  ReadImage,
  Sampler,
  TypedSource,
  Value,
  WriteImage,
} from './typed-source';
