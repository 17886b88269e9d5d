/** What every algorithm does: check and declare its buffers, get its kernels, and launch them over chunks. */
import type { CommandGroup, Kernel, KernelArgument, Sequence, TypedArray } from '../compute';
import type { Access } from '../compute/access';
import { mismatch, requireNoMore } from '../compute/checks';
import { type ArrayType, scalarOf } from '../compute/elements';
import { refusal } from '../compute/errors';
import { DeviceBuffer, Region } from '../compute/memory';
import { isStruct } from '../compute/structs';
import { Submitter } from '../compute/submitter';
import { chunksOf, type Layout, layoutOf, layoutSource } from './layout';

/** A buffer, or a range of one that may start anywhere. */
export type Span<T extends TypedArray = TypedArray> = DeviceBuffer<T> | Region<T>;

/** A checked span. */
export interface Elements {
  readonly name: string;
  readonly type: ArrayType;
  /** The type in OpenCL C. */
  readonly scalar: string;
  readonly length: number;
  /** For a kernel: the whole buffer, and the span's start in it. */
  readonly args: readonly [DeviceBuffer, number];
  readonly bytes: Access;
}

/** Kernels index with 32 bits, since WebGPU has no more. */
const MOST_ELEMENTS = 2 ** 31 - 1;

export const isSpan = (value: unknown): value is Span =>
  value instanceof DeviceBuffer || value instanceof Region;

export function elementsOf(span: unknown, name: string): Elements {
  if (!isSpan(span)) throw mismatch(name, 'a buffer or a range of one', span);
  const region = span instanceof Region ? span : span.whole;
  const { memory, length, shape, origin } = region;
  if (shape !== 'range') throw refusal(`${name} must be a buffer or a range of one, but is a rectangle`);
  if (memory.isDisposed) throw refusal(`${name} has been disposed`, 'CL_INVALID_MEM_OBJECT');
  if (origin[0] + length > MOST_ELEMENTS)
    throw refusal(`${name} ends at element ${origin[0] + length}, but the limit is ${MOST_ELEMENTS}`);
  const { type } = memory;
  if (isStruct(type)) throw refusal(`${name} must hold numbers, but holds ${type.name} structs`);
  const args = [memory as DeviceBuffer, origin[0]] as const;
  return { name, type, scalar: scalarOf(type), length, args, bytes: region.access('read') };
}

export class Job {
  readonly layout: Layout;

  constructor(
    private readonly group: CommandGroup,
    private readonly sequence: Sequence,
  ) {
    this.layout = layoutOf(sequence);
  }

  use(mode: 'read' | 'write' | 'readWrite', span: unknown, name: string): Elements {
    const elements = elementsOf(span, name);
    this.group[mode](span as Span);
    return elements;
  }

  scratch(type: ArrayType, length: number): DeviceBuffer {
    return this.sequence.scratch(type, length);
  }

  /** @param functions Those that hold a user's text. They come first, where none of our names can capture theirs. */
  kernels<Names extends string>(functions: string, kernels: string) {
    return this.sequence.kernels<Names>(`#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
${functions}${layoutSource(this.layout)}${kernels}`);
  }

  groupsFor(length: number): number {
    return chunksOf(this.layout, length).groups;
  }

  /** @param chunking By default, the one that suits the length. */
  launch(
    kernel: Kernel,
    length: number,
    args: KernelArgument[],
    chunking = chunksOf(this.layout, length),
  ): void {
    const local = this.layout.group;
    this.sequence.parallelFor(
      { global: chunking.groups * local, local },
      kernel(length, chunking.chunk, ...args),
    );
  }
}

/** @param usage Such as `dot(queue, a, b, target)`. */
export function submit<Submitted>(
  queue: Submitter<Submitted>,
  usage: string,
  surplus: [],
  describe: (job: Job) => void,
): Submitted {
  if (!(queue instanceof Submitter))
    throw mismatch(`the first argument of ${usage}`, 'a queue or a graph recorder', queue);
  requireNoMore(surplus, usage);
  return queue.submit((group) => group.sequence((sequence) => describe(new Job(group, sequence))));
}

export function requireLength({ name, length }: Elements, wanted: number, why = ''): void {
  if (length !== wanted) throw refusal(`${name} has ${length} elements, but must have ${wanted}${why}`);
}

export function requireType({ name, type, scalar }: Elements, wanted: ArrayType): void {
  if (scalar !== scalarOf(wanted))
    throw refusal(`${name} must hold the elements of ${wanted.name}, but holds those of ${type.name}`);
}

export function coincide({ bytes: a, type }: Elements, { bytes: b, type: other }: Elements): boolean {
  const isSameSize = type.BYTES_PER_ELEMENT === other.BYTES_PER_ELEMENT;
  return isSameSize && a.allocation === b.allocation && a.start === b.start && a.end === b.end;
}

/** Work-items would race for memory that one reads and another writes. */
export function requireApart(one: Elements, other: Elements, { mayCoincide = false } = {}): void {
  const [a, b] = [one.bytes, other.bytes];
  if (a.allocation !== b.allocation || Math.max(a.start, b.start) >= Math.min(a.end, b.end)) return;
  if (mayCoincide && coincide(one, other)) return;
  const rule = mayCoincide ? 'be the same elements or lie apart' : 'lie apart';
  throw refusal(`${one.name} and ${other.name} overlap, but must ${rule}`, 'CL_MEM_COPY_OVERLAP');
}
