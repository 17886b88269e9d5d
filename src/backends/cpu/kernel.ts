import type { WasmVariant } from '../../compiler/back/wasm/interface';
import type { KernelParameter } from '../../compiler/signature';
import { holdsFor } from '../../compiler/size-bound';
import { type ArgumentFacts, MAX_GROUP_SIZE } from '../../compiler/specialisation';
import { subGroupSizeOf } from '../../compiler/sub-group-size';
import type { BackendKernel, KernelLimits } from '../backend';
import type { KernelArgument, Launch } from '../command';
import { LOCAL_MEMORY_SIZE, PREFERRED_GROUP_MULTIPLE } from '../in-memory/device';
import type { InMemorySampler } from '../in-memory/memory';
import type { Checks } from '../translating/check-settings';
import type { KernelSource } from '../translating/executable';
import { samplerBits } from '../translating/images';
import {
  assumptionsAfter,
  type Guesses,
  guessedAgain,
  NO_GUESSES,
  sizesOf,
} from '../translating/launch-sizes';
import { type SubGroupInfo, subGroupInfoOf } from '../translating/sub-groups';
import { CompiledVariant, type PreparedLaunch } from './compiled-variant';
import type { ContextAddresses } from './memory/addresses';
import { CAPACITY, footprintOf } from './memory/arena';
import { PointerMap, storagesOf } from './memory/pointer-map';
import { storedMemoryOf } from './memory/regions';
import { isWorthCopying } from './memory/stand-ins';
import { NdRange } from './range';

const MAX_VARIANTS = 64;
/** A kernel is compiled for this many local sizes. Further ones share code that reads the size as it runs. */
const MAX_LOCAL_SIZES = 3;

/** The code for one kind of launch. */
interface Compiled {
  variant: CompiledVariant | null;
  guesses: Guesses;
}

/** Translates on the first launch, and again for other image formats, samplers, null arguments or sizes. */
export class CpuKernel implements BackendKernel {
  readonly limits: KernelLimits;
  readonly subGroupInfo: SubGroupInfo;
  private readonly observesGroups: boolean;
  /** Whether an optional check applies. Only for images does `bounds` add to the standing ones. */
  private readonly isMonitored: boolean;
  private readonly variants = new Map<string, Compiled>();
  private readonly localSizes = new Set<string>();

  constructor(
    private readonly kernel: KernelSource,
    private readonly checks: Checks,
    private readonly addresses: ContextAddresses,
  ) {
    const { observesGroups, localMemorySize, privateMemorySize } = kernel.facts;
    this.observesGroups = observesGroups;
    const hasImages = kernel.signature.parameters.some(({ kind }) => kind === 'image');
    const { races, uninit, async, images, bounds } = checks;
    this.isMonitored = races || uninit || async || images || (bounds && hasImages);
    this.limits = {
      maxGroupSize: MAX_GROUP_SIZE,
      preferredGroupMultiple: PREFERRED_GROUP_MULTIPLE,
      localMemorySize,
      privateMemorySize,
      maxGlobalSize: null,
    };
    this.subGroupInfo = subGroupInfoOf(kernel.signature, subGroupSizeOf(kernel.signature, 0), MAX_GROUP_SIZE);
  }

  prepare(launch: Launch, mayDefer: boolean): PreparedLaunch {
    const range = new NdRange(launch, this.observesGroups, this.isMonitored);
    if (this.isMonitored) return this.withVariant(range, 'all', mayDefer);
    const storages = storagesOf(launch);
    if (footprintOf(storages) <= CAPACITY && !PointerMap.isNeededFor(launch, false)) {
      const direct = this.withVariant(range, undefined, mayDefer);
      const { variant } = direct;
      const isDirect =
        isWorthCopying(storages, variant.expectedWork(direct)) &&
        !PointerMap.isNeededFor(launch, variant.usesAddresses);
      if (isDirect) return direct;
    }
    return this.withVariant(range, 'host', mayDefer);
  }

  private withVariant(
    range: NdRange,
    monitored: WasmVariant['monitored'],
    mayDefer: boolean,
  ): PreparedLaunch {
    const { launch, local, rows } = range;
    const { parameters } = this.kernel.signature;
    const facts = launch.arguments.map((argument, index) => factsOf(argument, parameters[index]!));
    const shape = monitored ? '' : this.fixedShapeOf(range);
    const key = facts.reduce((text, each) => text + keyOf(each), monitored ?? `${shape} ${rows}`);
    const sizes = sizesOf(launch, local);
    const compiled = this.variants.get(key) ?? { variant: null, guesses: NO_GUESSES };
    for (;;) {
      const { variant } = compiled;
      if (variant) {
        const work = variant.workFor(range);
        const fits = holdsFor(variant.wasm.sizeBound, sizes);
        if (fits && work !== null)
          return { variant, range, addresses: this.addresses, access: this.kernel.facts.access, work };
        compiled.guesses = guessedAgain(compiled.guesses, fits, !fits || work !== null);
      }
      compiled.variant = null;
      if (this.variants.size === MAX_VARIANTS) this.variants.delete(this.variants.keys().next().value!);
      this.variants.set(key, compiled);
      const { async, uninit, images, bounds, strayReadsGiveZero } = this.checks;
      // `uninit` must know an async copy from a read, as it may move what is unset.
      const notices = { async: async || uninit, images: images || bounds };
      const wanted = {
        arguments: facts,
        localSize: shape ? local : null,
        rows,
        monitored,
        notices,
        strayReadsGiveZero,
      };
      const assumes = assumptionsAfter(compiled.guesses);
      const wasm = this.kernel.translate(
        { emitter: 'wasm', variant: wanted, assumes, launch, localSize: local },
        mayDefer,
      );
      compiled.variant = new CompiledVariant(this.kernel, wasm, monitored, this.checks);
    }
  }

  /** Empty if the local size is not to be built into the code. */
  private fixedShapeOf({ local, isUniform }: NdRange): string {
    if (!this.observesGroups || !isUniform) return '';
    const shape = local.join();
    if (this.localSizes.size < MAX_LOCAL_SIZES) this.localSizes.add(shape);
    return this.localSizes.has(shape) ? shape : '';
  }

  release(): void {}
}

function factsOf(argument: KernelArgument, parameter: KernelParameter): ArgumentFacts {
  switch (argument.kind) {
    case 'local':
      // The size here only sets the distance between addresses, so the largest will do. Accesses are checked against
      // the real size.
      return { kind: 'local', size: LOCAL_MEMORY_SIZE };
    case 'sampler':
      return { kind: 'sampler', bits: samplerBits((argument.sampler as InMemorySampler).description) };
    case 'memory':
    case 'svm': {
      const stored = storedMemoryOf(argument);
      if (stored?.image && parameter.kind === 'image') return { kind: 'image', ...stored.image.format };
      return { kind: stored ? 'buffer' : 'null' };
    }
    default:
      return { kind: 'value' };
  }
}

function keyOf(facts: ArgumentFacts): string {
  if (facts.kind === 'image') return `i${facts.channelOrder},${facts.channelType}`;
  return facts.kind === 'sampler' ? `s${facts.bits}` : facts.kind[0]!;
}
