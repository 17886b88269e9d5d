/** `strictcl/compute`: typed command groups and graphs. A `Context` makes everything else. */
export type { AccessMode, Accessor, LocalAccessor, Source, Target } from './accessor';
export type { BuildOptions, Define, Defines } from './build-options';
export type { CommandGroup, Dependency, FillValue } from './command-group';
export { Context, type QueueOptions } from './context';
export type { ArrayType, ElementOf, PlainArray, TypedArray } from './elements';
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
export type { ProfilingTimes, Submission } from './submission';
export type { Submitter } from './submitter';
export type { Advice } from './transfers';
