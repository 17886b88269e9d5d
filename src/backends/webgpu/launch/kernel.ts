import { CLError } from '../../../common/error';
import { volumeOf } from '../../../common/size3';
import { chooseSpills, spillSize } from '../../../compiler/back/wgsl/spills';
import type { KernelFacts } from '../../../compiler/specialisation';
import { subGroupSizeOf } from '../../../compiler/sub-group-size';
import type { KernelLimits } from '../../backend';
import type { KernelArgument, Launch } from '../../command';
import type { KernelSource } from '../../translating/executable';
import type { TranslatedKernel } from '../../translating/program';
import { type SubGroupInfo, subGroupInfoOf } from '../../translating/sub-groups';
import type { Gpu } from '../gpu';
import { GpuMemory } from '../memory';
import { type BindingPlan, planBindings } from './bindings';
import { LaunchEncoder, type LaunchPlan } from './encoder';
import { isSameRange, planRange, type RangePlan } from './range';
import { Tuner } from './tuner';
import type { Variant } from './variant';
import { NO_BINDING_LEFT, Variants } from './variants';

const NO_ADDRESSES: readonly number[] = [];
/** For the private variables of one dispatch. A GPU needs tens of thousands of work-items to be busy. */
const SPILL_BUFFER_SIZE = { software: 32 << 20, hardware: 512 << 20 };

/** Decides how each launch of a kernel runs. */
export class GpuKernel implements TranslatedKernel {
  readonly limits: KernelLimits;
  readonly subGroupInfo: SubGroupInfo;
  private readonly facts: KernelFacts;
  private readonly variants: Variants;
  private readonly tuner: Tuner;
  /** The bytes of each work-item's private variables that live in a buffer. */
  private readonly spillSize: number;
  /** How many storage bindings the arguments may take. */
  private maxBindings: number;
  private last: LaunchPlan | null = null;

  constructor(
    private readonly gpu: Gpu,
    private readonly kernel: KernelSource,
  ) {
    this.facts = kernel.facts;
    const spills = chooseSpills(this.facts.privateVariables, gpu.adapter.software);
    this.spillSize = spillSize(spills);
    this.variants = new Variants(gpu, kernel);
    this.tuner = new Tuner(gpu, kernel);
    this.maxBindings =
      gpu.adapter.maxStorageBindings - Number(this.facts.usesPrintf) - Number(spills.length > 0);
    this.limits = {
      maxGroupSize: gpu.adapter.maxGroupSize,
      preferredGroupMultiple: gpu.adapter.subgroupSize,
      localMemorySize: this.facts.localMemorySize,
      privateMemorySize: this.facts.privateMemorySize,
      maxGlobalSize: null,
    };
    const subGroupSize = subGroupSizeOf(kernel.signature, gpu.adapter.subGroupLanes);
    this.subGroupInfo = subGroupInfoOf(kernel.signature, subGroupSize, gpu.adapter.maxGroupSize);
  }

  /**
   * Reuses what it can of the last launch's plan: mostly only values have changed.
   * @param mayDefer If so, it throws `NotReady` rather than compile for long.
   */
  plan(launch: Launch, mayDefer: boolean): LaunchEncoder {
    const { last, facts, gpu } = this;
    const range = last && isSameRange(last.launch, launch) ? last.range : this.planRange(launch);
    const sameMemories =
      last !== null && launch.arguments.every((arg, i) => memoryOf(arg) === last.memories[i]);
    const memories = sameMemories ? last.memories : launch.arguments.map(memoryOf);
    const bindings = sameMemories
      ? last.bindings
      : planBindings(memories, facts.access, this.maxBindings, gpu.adapter.maxBindingSize);

    const variants = this.findVariants(launch, bindings, range, mayDefer);
    if (!variants) {
      this.maxBindings--;
      this.last = null;
      return this.plan(launch, mayDefer);
    }
    for (const { pipeline } of variants)
      if (pipeline.request) gpu.pipelines.requireCompiled(pipeline, this.kernel.signature.name, mayDefer);
    const tuned = this.tuner.find(launch, range, variants[0]!);
    const addresses = (tuned?.variants ?? variants).some((variant) => variant.usesAddresses)
      ? GpuMemory.addressesOf(memories, gpu.allocator)
      : NO_ADDRESSES;
    this.last = { launch, range, memories, bindings, addresses, variants };
    const plan = tuned ? { ...this.last, ...tuned } : this.last;
    return new LaunchEncoder(gpu, plan, this.kernel, tuned === undefined);
  }

  release(): void {}

  retire(): void {
    this.variants.retire();
    this.tuner.retire();
  }

  private planRange(launch: Launch): RangePlan {
    const { adapter } = this.gpu;
    const room = Math.min(
      SPILL_BUFFER_SIZE[adapter.software ? 'software' : 'hardware'],
      adapter.maxBindingSize,
    );
    const range = planRange(launch, this.facts.observesGroups, adapter, room / this.spillSize);
    const items = volumeOf(range.enqueuedLocalSize);
    if (items * this.spillSize <= adapter.maxBindingSize) return range;
    throw new CLError(
      'CL_OUT_OF_RESOURCES',
      `kernel "${this.kernel.signature.name}" has ${this.facts.privateMemorySize} bytes of private variables, and those ` +
        `of a group of ${items} work-items must fit a buffer of ${adapter.maxBindingSize}. Keep them in a global buffer.`,
    );
  }

  private findVariants(
    launch: Launch,
    bindings: BindingPlan,
    range: RangePlan,
    mayDefer: boolean,
  ): Variant[] | null {
    const variants: Variant[] = [];
    for (const { localSize } of range.dispatches) {
      const variant = this.variants.find(launch, bindings, range, localSize, mayDefer);
      if (variant === NO_BINDING_LEFT) return null;
      variants.push(variant);
    }
    return variants;
  }
}

function memoryOf(argument: KernelArgument): GpuMemory | null {
  return argument.kind === 'memory' ? (argument.memory as GpuMemory | null) : null;
}
