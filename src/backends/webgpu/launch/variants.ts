import { roundUp, type Size3 } from '../../../common/size3';
import type { WgslKernel } from '../../../compiler/back/wgsl/interface';
import { ProofCheck } from '../../../compiler/proof';
import { holdsFor, type SizeBound } from '../../../compiler/size-bound';
import type { ArgumentFacts } from '../../../compiler/specialisation';
import type { KernelArgument, Launch } from '../../command';
import type { KernelSource } from '../../translating/executable';
import { MAX_GUESSES, numbersOf, sizesOf } from '../../translating/launch-sizes';
import type { Gpu } from '../gpu';
import type { GpuMemory, GpuSampler } from '../memory';
import type { Pipeline } from '../pipelines';
import type { PipelineDescription } from '../protocol';
import type { BindingPlan } from './bindings';
import { checkBindings } from './check-bindings';
import type { RangePlan } from './range';

const MAX_VARIANTS = 64;
/** Past this many, the sizes of `local` arguments are rounded up, or a size that keeps changing would compile each time. */
const MAX_EXACT_VARIANTS = 4;

/** A kernel compiled for one shape of launch. */
export interface Variant {
  readonly pipeline: Pipeline;
  readonly parameters: WgslKernel['parameters'];
  readonly usesAddresses: boolean;
  readonly usesPrintf: boolean;
  /** The bytes of a scratch buffer that each work-item needs for its private variables. */
  readonly spillSize: number;
  readonly sizeBound: SizeBound;
  /** How many earlier variants of this shape were for launches that turned out too small. */
  readonly guesses: number;
  /** Under STRICTCL_CHECK=bounds: what stands for the checks that were removed, and how many earlier proofs have failed. */
  readonly proof: ProofCheck | null;
  readonly proofGuesses: number;
  readonly faults: WgslKernel['faults'];
}

/** A kernel's constants turned out to need a storage binding, and the arguments had taken them all. */
export const NO_BINDING_LEFT = Symbol('no binding left');

/** The variants of one kernel. Each launch's shape is written as numbers, to be compared with the last one's first. */
export class Variants {
  private readonly byShape = new Map<string, Variant>();
  private readonly shape: Uint32Array;
  private shapeChanged = true;
  private last: Variant | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly kernel: KernelSource,
  ) {
    // The local size and the range's flags, then the facts and the binding of each argument.
    this.shape = new Uint32Array(4 + 2 * kernel.signature.parameters.length);
  }

  /** Blocks while a new one is translated, unless it `mayDefer`. The driver may still be compiling it. */
  find(
    launch: Launch,
    bindings: BindingPlan,
    range: RangePlan,
    localSize: Size3,
    mayDefer: boolean,
  ): Variant | typeof NO_BINDING_LEFT {
    const args = launch.arguments;
    const isCoarse = this.byShape.size >= MAX_EXACT_VARIANTS && this.hasRoomToRound(args);
    this.noteShape(args, bindings, range, localSize, isCoarse);
    if (this.shapeChanged) this.last = this.byShape.get(this.shape.join());
    this.shapeChanged = false;
    const { last } = this;
    const sizes = sizesOf(launch, range.enqueuedLocalSize);
    const fits = last && holdsFor(last.sizeBound, sizes);
    const isProved = last?.proof?.workUnder(numbersOf(launch, range.enqueuedLocalSize)) !== null;
    if (fits && isProved && this.gpu.pipelines.markUsed(last.pipeline)) return last;
    const guesses = last ? last.guesses + Number(!fits) : 0;
    const proofGuesses = last ? last.proofGuesses + Number(!isProved) : 0;

    const variant = {
      arguments: args.map((argument) => factsOf(argument, isCoarse)),
      localSize,
      placements: bindings.places.map((place) => place && { ...place, offset: place.offset > 0 }),
      padded: range.padded,
      partial: range.partial,
      folded: range.folded,
      software: this.gpu.adapter.software,
      swiftShader: this.gpu.adapter.name.includes('swiftshader'),
      dropsStrayWrites: this.gpu.adapter.dropsStrayWrites,
      subgroups: this.gpu.adapter.subgroups,
      subGroupLanes: this.gpu.adapter.subGroupLanes,
      immediateBytes: this.gpu.adapter.immediateBytes,
      localMemorySize: this.gpu.adapter.localMemorySize,
      ...this.gpu.checks,
    };
    const assumes = {
      sizes: guesses < MAX_GUESSES,
      numbers: this.gpu.checks !== null && proofGuesses < MAX_GUESSES,
    };
    const order = { emitter: 'wgsl', variant, assumes, launch, localSize: range.enqueuedLocalSize } as const;
    const wgsl = this.kernel.translate(order, mayDefer);
    checkBindings(wgsl, bindings, this.kernel.facts);
    const description = describePipeline(wgsl);
    const storageBindings = description.storage.length + Number(wgsl.constants?.uniform === false);
    if (storageBindings > this.gpu.adapter.maxStorageBindings) return NO_BINDING_LEFT;
    return this.remember({
      pipeline: this.gpu.pipelines.get(description, true),
      parameters: wgsl.parameters,
      usesAddresses: wgsl.parameters.fields.some(({ source }) => source.kind === 'address'),
      usesPrintf: wgsl.printf !== null,
      spillSize: wgsl.spills?.itemSize ?? 0,
      sizeBound: wgsl.sizeBound,
      guesses,
      proof: wgsl.proof && new ProofCheck(wgsl.proof),
      proofGuesses,
      faults: wgsl.faults,
    });
  }

  retire(): void {
    for (const { pipeline } of this.byShape.values()) this.gpu.pipelines.retire(pipeline);
  }

  private hasRoomToRound(args: readonly KernelArgument[]): boolean {
    let bytes = this.kernel.facts.localMemorySize;
    for (const argument of args) if (argument.kind === 'local') bytes += localBytes(argument.size, true);
    // The rest is left for the padding between variables.
    return bytes <= 0.75 * this.gpu.adapter.localMemorySize;
  }

  private remember(variant: Variant): Variant {
    if (this.byShape.size >= MAX_VARIANTS) this.byShape.delete(this.byShape.keys().next().value!);
    this.byShape.set(this.shape.join(), variant);
    this.last = variant;
    return variant;
  }

  private noteShape(
    args: readonly KernelArgument[],
    bindings: BindingPlan,
    range: RangePlan,
    localSize: Size3,
    isCoarse: boolean,
  ): void {
    for (let d = 0; d < 3; d++) this.note(d, localSize[d]!);
    this.note(3, (range.padded ? 1 : 0) + (range.partial ? 2 : 0) + (range.folded ? 4 : 0));
    for (let index = 0; index < args.length; index++) {
      const place = bindings.places[index];
      this.note(4 + 2 * index, factsAsNumber(args[index]!, isCoarse));
      this.note(
        5 + 2 * index,
        place
          ? 6 * place.binding + (place.split ? 3 : 0) + (place.offset > 0 ? 3 : place.bounded ? 2 : 1)
          : 0,
      );
    }
  }

  private note(index: number, value: number): void {
    if (this.shape[index] === value) return;
    this.shape[index] = value;
    this.shapeChanged = true;
  }
}

/** A coarse size has three significant bits, so it is less than a quarter larger. */
function localBytes(size: number, isCoarse: boolean): number {
  return isCoarse ? roundUp(size, Math.max(16, 2 ** (29 - Math.clz32(size)))) : size;
}

function factsOf(argument: KernelArgument, isCoarse: boolean): ArgumentFacts {
  if (argument.kind === 'local') return { kind: 'local', size: localBytes(argument.size, isCoarse) };
  if (argument.kind === 'sampler') return { kind: 'sampler', bits: (argument.sampler as GpuSampler).bits };
  if (argument.kind !== 'memory') return { kind: 'value' };
  if (!argument.memory) return { kind: 'null' };
  const { image } = argument.memory as GpuMemory;
  return image ? { kind: 'image', ...image.format } : { kind: 'buffer' };
}

/** Tells apart all the facts that one parameter can have. */
function factsAsNumber(argument: KernelArgument, isCoarse: boolean): number {
  if (argument.kind === 'local') return localBytes(argument.size, isCoarse);
  if (argument.kind === 'sampler') return (argument.sampler as GpuSampler).bits;
  if (argument.kind !== 'memory' || !argument.memory) return 0;
  const { image } = argument.memory as GpuMemory;
  return image ? image.format.channelOrder * 0x10000 + image.format.channelType : 1;
}

function describePipeline(wgsl: WgslKernel): PipelineDescription {
  const { code, storage, parameters, constants, printf, spills, faults } = wgsl;
  const scratch = [printf, spills?.binding ?? null, faults?.binding ?? null].filter(
    (binding) => binding !== null,
  );
  return {
    code,
    storage: [
      ...storage.map(({ writable }, binding) => ({ binding, writable })),
      ...scratch.map((binding) => ({ binding, writable: true })),
    ],
    parameters: { binding: parameters.binding, size: parameters.size },
    constants,
  };
}
