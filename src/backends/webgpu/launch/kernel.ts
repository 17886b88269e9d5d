import type { IrKernel, IrModule } from '../../../compiler/ir/ir';
import { describeKernel } from '../../../compiler/passes';
import type { KernelFacts } from '../../../compiler/specialisation';
import type { KernelLimits } from '../../backend';
import type { KernelArgument, Launch } from '../../command';
import type { TranslatedKernel } from '../../shared/program';
import type { Gpu } from '../gpu';
import type { GpuMemory } from '../memory';
import { type BindingPlan, flatAddresses, planBindings } from './bindings';
import { LaunchEncoder, type LaunchPlan } from './encoder';
import { isSameRange, planRange, type RangePlan } from './range';
import { NO_BINDING_LEFT, type Variant, Variants } from './variants';

const NO_ADDRESSES: readonly number[] = [];

/** Decides how each launch of a kernel runs. */
export class GpuKernel implements TranslatedKernel {
  readonly limits: KernelLimits;
  private readonly facts: KernelFacts;
  private readonly variants: Variants;
  /** How many storage bindings the arguments may take. */
  private maxBindings: number;
  private last: LaunchPlan | null = null;

  constructor(
    private readonly gpu: Gpu,
    kernel: IrKernel,
    private readonly module: IrModule,
  ) {
    this.facts = describeKernel(kernel);
    this.variants = new Variants(gpu, kernel, this.facts);
    this.maxBindings = gpu.adapter.maxStorageBindings - Number(this.facts.usesPrintf);
    this.limits = {
      maxGroupSize: gpu.adapter.maxGroupSize,
      preferredGroupMultiple: gpu.adapter.subgroupSize,
      localMemorySize: this.facts.localMemorySize,
      privateMemorySize: this.facts.privateMemorySize,
      maxGlobalSize: null,
    };
  }

  /** Reuses what it can of the last launch's plan: mostly only values have changed. */
  plan(launch: Launch): LaunchEncoder {
    const { last, facts, gpu } = this;
    const range =
      last && isSameRange(last.launch, launch)
        ? last.range
        : planRange(launch, facts.observesGroups, gpu.adapter);
    const sameMemories =
      last !== null && launch.arguments.every((arg, i) => memoryOf(arg) === last.memories[i]);
    const memories = sameMemories ? last.memories : launch.arguments.map(memoryOf);
    const bindings = sameMemories
      ? last.bindings
      : planBindings(memories, facts.access, this.maxBindings, gpu.adapter.maxBufferSize);

    const variants = this.findVariants(launch, bindings, range);
    if (!variants) {
      this.maxBindings--;
      this.last = null;
      return this.plan(launch);
    }
    const addresses = variants.some((variant) => variant.usesAddresses)
      ? flatAddresses(memories)
      : NO_ADDRESSES;
    this.last = { launch, range, memories, bindings, addresses, variants };
    return new LaunchEncoder(gpu, this.last, this.module);
  }

  release(): void {}

  retire(): void {
    this.variants.retire();
  }

  private findVariants(launch: Launch, bindings: BindingPlan, range: RangePlan): Variant[] | null {
    const variants: Variant[] = [];
    for (const { localSize } of range.dispatches) {
      const variant = this.variants.find(launch.arguments, bindings, range, localSize);
      if (variant === NO_BINDING_LEFT) return null;
      variants.push(variant);
    }
    return variants;
  }
}

function memoryOf(argument: KernelArgument): GpuMemory | null {
  return argument.kind === 'memory' ? (argument.memory as GpuMemory | null) : null;
}
