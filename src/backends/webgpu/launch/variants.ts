import { roundUp, type Size3 } from '../../../common/size3';
import type { ArgumentFacts } from '../../../compiler/specialisation';
import type { KernelArgument, Launch } from '../../command';
import type { KernelSource } from '../../translating/executable';
import { assumptionsAfter, guessedAgain, NO_GUESSES } from '../../translating/launch-sizes';
import type { Gpu } from '../gpu';
import type { GpuMemory, GpuSampler } from '../memory';
import type { BindingPlan } from './bindings';
import { checkBindings } from './check-bindings';
import type { RangePlan } from './range';
import { describePipeline, fitsSizes, isProved, suits, type Variant, variantOf } from './variant';

const MAX_VARIANTS = 64;
/** Past this many, the sizes of `local` arguments are rounded up, or a size that keeps changing would compile each time. */
const MAX_EXACT_VARIANTS = 4;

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
    if (last && suits(last, launch, range) && this.gpu.pipelines.markUsed(last.pipeline)) return last;
    const guesses = last
      ? guessedAgain(last.guesses, fitsSizes(last, launch, range), isProved(last, launch, range))
      : NO_GUESSES;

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
      storesLanes: this.gpu.adapter.storesLanes,
      subgroups: this.gpu.adapter.subgroups,
      subGroupLanes: this.gpu.adapter.subGroupLanes,
      immediateBytes: this.gpu.adapter.immediateBytes,
      localMemorySize: this.gpu.adapter.localMemorySize,
      ...this.gpu.checks,
    };
    const { sizes, numbers } = assumptionsAfter(guesses);
    const assumes = { sizes, numbers: numbers && this.gpu.checks !== null };
    const order = { emitter: 'wgsl', variant, assumes } as const;
    const wgsl = this.kernel.translate({ ...order, launch, localSize: range.enqueuedLocalSize }, mayDefer);
    checkBindings(wgsl, bindings, this.kernel.facts);
    const description = describePipeline(wgsl);
    const storageBindings = description.storage.length + Number(wgsl.constants?.uniform === false);
    if (storageBindings > this.gpu.adapter.maxStorageBindings) return NO_BINDING_LEFT;
    const pipeline = this.gpu.pipelines.get(description, true);
    return this.remember(variantOf(wgsl, pipeline, { order, guesses }));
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
