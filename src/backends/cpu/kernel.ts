import { MAX_GROUP_SIZE } from '../../compiler/back/js/interface';
import type { IrKernel, IrModule } from '../../compiler/ir/ir';
import { describeKernel } from '../../compiler/pipeline';
import type { KernelParameter } from '../../compiler/signature';
import { holdsFor, type Sizes } from '../../compiler/size-bound';
import type { ArgumentFacts } from '../../compiler/specialisation';
import { subGroupSizeOf } from '../../compiler/sub-group-size';
import type { KernelLimits } from '../backend';
import type { KernelArgument, Launch } from '../command';
import { LOCAL_MEMORY_SIZE } from '../in-memory/device';
import type { InMemorySampler } from '../in-memory/memory';
import type { InMemoryKernel } from '../in-memory/queue';
import { samplerBits } from '../translating/images';
import { MAX_GUESSES, sizesOf } from '../translating/launch-sizes';
import { type SubGroupInfo, subGroupInfoOf } from '../translating/sub-groups';
import type { ContextAddresses } from './addresses';
import type { Checks } from './checks';
import { CompiledVariant } from './compiled-variant';
import { hasCloseMemories, pointsIntoSvm } from './pointer-map';
import { NdRange } from './range';
import { storedMemoryOf } from './regions';

const MAX_VARIANTS = 64;

/** Translates on the first launch, and again for other image formats, samplers or null arguments, or for far larger sizes. */
export class CpuKernel implements InMemoryKernel {
  readonly limits: KernelLimits;
  readonly subGroupInfo: SubGroupInfo;
  private readonly observesGroups: boolean;
  private readonly variants = new Map<string, { compiled: CompiledVariant; guesses: number }>();

  constructor(
    private readonly kernel: IrKernel,
    private readonly module: IrModule,
    private readonly checks: Checks,
    private readonly addresses: ContextAddresses,
  ) {
    const { observesGroups, localMemorySize, privateMemorySize } = describeKernel(kernel);
    this.observesGroups = observesGroups;
    this.limits = {
      maxGroupSize: MAX_GROUP_SIZE,
      preferredGroupMultiple: 1,
      localMemorySize,
      privateMemorySize,
      maxGlobalSize: null,
    };
    this.subGroupInfo = subGroupInfoOf(kernel.signature, subGroupSizeOf(kernel.signature, 0), MAX_GROUP_SIZE);
  }

  run(launch: Launch, onStart: () => void): void {
    const { parameters } = this.kernel.signature;
    const facts = launch.arguments.map((argument, index) => factsOf(argument, parameters[index]!));
    const range = new NdRange(launch, this.observesGroups);
    const sizes = sizesOf(launch, range.local);
    let compiled = this.variant(facts, sizes, pointsIntoSvm(launch));
    if (compiled.usesAddresses && hasCloseMemories(launch)) compiled = this.variant(facts, sizes, true);
    compiled.run(range, this.addresses, onStart);
  }

  private variant(facts: readonly ArgumentFacts[], sizes: Sizes, located: boolean): CompiledVariant {
    const key = facts.reduce((text, each) => text + keyOf(each), located ? '+' : '');
    const last = this.variants.get(key);
    if (last && holdsFor(last.compiled.js.sizeBound, sizes)) return last.compiled;
    const guesses = last ? last.guesses + 1 : 0;
    const observed = this.checks.races || this.checks.uninit;
    const variant = {
      arguments: facts,
      localSize: null,
      sizes: guesses < MAX_GUESSES ? sizes : undefined,
      located,
      observed,
    };
    const compiled = new CompiledVariant(this.kernel, this.module, variant, this.checks);
    if (this.variants.size === MAX_VARIANTS) this.variants.delete(this.variants.keys().next().value!);
    this.variants.set(key, { compiled, guesses });
    return compiled;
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
