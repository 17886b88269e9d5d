import type { IrKernel, IrModule } from '../../../compiler/ir/ir';
import { describeKernel } from '../../../compiler/passes';
import { PRINTF_BUFFER_SIZE, printedBytes } from '../../../compiler/printf';
import type { KernelFacts } from '../../../compiler/specialisation';
import type { BackendKernel, KernelLimits } from '../../backend';
import type { KernelArgument, Launch } from '../../command';
import { whenWhole } from '../downloads';
import type { Gpu } from '../gpu';
import type { GpuMemory } from '../memory';
import type { Span } from '../operations';
import { type BindingPlan, flatAddresses, planBindings } from './bindings';
import { type ParameterValues, writeParameters } from './parameters';
import { isSameRange, planRange, type RangePlan } from './range';
import { NO_BINDING_LEFT, type Variant, Variants } from './variants';

const NO_ADDRESSES: readonly number[] = [];

/** A launch with everything decided and compiled. */
export interface LaunchPlan extends ParameterValues {
  /** One for each of the range's dispatches. */
  readonly variants: readonly Variant[];
}

export class GpuKernel implements BackendKernel {
  readonly limits: KernelLimits;
  readonly prints: boolean;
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
    this.prints = this.facts.usesPrintf;
    this.variants = new Variants(gpu, kernel);
    this.maxBindings = gpu.adapter.maxStorageBindings - Number(this.prints);
    this.limits = {
      maxGroupSize: gpu.adapter.maxGroupSize,
      preferredGroupMultiple: gpu.adapter.subgroupSize,
      localMemorySize: this.facts.localMemorySize,
      privateMemorySize: this.facts.privateMemorySize,
      maxGlobalSize: null,
    };
  }

  /** Reuses what it can of the last launch's plan: mostly only values have changed. */
  plan(launch: Launch): LaunchPlan {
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
    return this.last;
  }

  run(plan: LaunchPlan): void {
    this.runPacked(plan, plan.bindings.direct);
  }

  release(): void {}

  private findVariants(launch: Launch, bindings: BindingPlan, range: RangePlan): Variant[] | null {
    const variants: Variant[] = [];
    for (const { localSize } of range.dispatches) {
      const variant = this.variants.find(launch.arguments, bindings, range, localSize);
      if (variant === NO_BINDING_LEFT) return null;
      variants.push(variant);
    }
    return variants;
  }

  /** Adds a scratch buffer to `bound` for each pack that has none yet. */
  private runPacked(plan: LaunchPlan, bound: readonly Span[]): void {
    const { operations, allocator } = this.gpu;
    const pack = plan.bindings.packs[bound.length - plan.bindings.direct.length];
    if (!pack) {
      if (this.prints) this.runPrinting(plan, bound);
      else this.dispatch(plan, bound, null);
      return;
    }
    allocator.withScratch(pack.size, ({ buffer }) => {
      for (const { cover, offset } of pack.members) operations.copy(cover, buffer, offset);
      this.runPacked(plan, [...bound, { buffer, offset: 0, size: pack.size }]);
      for (const { cover, offset } of pack.members) {
        if (cover.written) operations.copy({ buffer, offset, size: cover.size }, cover.buffer, cover.offset);
      }
    });
  }

  private runPrinting(plan: LaunchPlan, bound: readonly Span[]): void {
    const { operations, allocator, downloads } = this.gpu;
    const { module } = this;
    allocator.withScratch(PRINTF_BUFFER_SIZE, ({ buffer }) => {
      const output = { buffer, offset: 0, size: PRINTF_BUFFER_SIZE };
      operations.clear(output);
      this.dispatch(plan, bound, output);
      downloads.readLater(
        output,
        whenWhole(output.size, (bytes) => print(printedBytes(module, bytes))),
      );
    });
  }

  private dispatch(plan: LaunchPlan, bound: readonly Span[], printfOutput: Span | null): void {
    const { operations } = this.gpu;
    const { dispatches } = plan.range;
    for (let index = 0; index < dispatches.length; index++) {
      const dispatch = dispatches[index]!;
      const { pipeline, parameters, usesPrintf } = plan.variants[index]!;
      const bindings = usesPrintf ? [...bound, printfOutput!] : bound;
      const at = operations.dispatch(pipeline.id, dispatch.groups, bindings, parameters.size / 4);
      writeParameters(operations.ring, at, parameters, plan, dispatch);
    }
  }
}

function memoryOf(argument: KernelArgument): GpuMemory | null {
  return argument.kind === 'memory' ? (argument.memory as GpuMemory | null) : null;
}

function print(text: Uint8Array): void {
  if (text.length > 0) process.stdout.write(text);
}
