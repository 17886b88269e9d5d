import type { CLError } from '../../../common/error';
import { roundUp, volumeOf } from '../../../common/size3';
import { BINDING_GRANULE } from '../../../compiler/back/wgsl/interface';
import { PRINTF_BUFFER_SIZE, printedBytes } from '../../../compiler/printf';
import { writeStandardOutput } from '../../../host/standard-output';
import type { Command } from '../../command';
import type { KernelSource } from '../../translating/executable';
import { whenWhole } from '../downloads';
import type { Gpu } from '../gpu';
import type { CommandEncoder, Span } from '../operations';
import { amendDispatch } from './amend';
import { reportFault } from './fault-report';
import { type BackendValues, writeParameters } from './parameters';
import type { Variant } from './variant';

/** A launch with everything decided and compiled. */
export interface LaunchPlan extends BackendValues {
  /** One for each of the range's dispatches. */
  readonly variants: readonly Variant[];
}

/** Turns a planned launch into operations. */
export class LaunchEncoder implements CommandEncoder {
  private readonly prints: boolean;
  private readonly spills: boolean;
  readonly mayFault: boolean;
  private fault: CLError | null = null;

  constructor(
    private readonly gpu: Gpu,
    private readonly plan: LaunchPlan,
    private readonly kernel: KernelSource,
    readonly isProvisional: boolean,
  ) {
    this.prints = plan.variants.some((variant) => variant.usesPrintf);
    this.spills = plan.variants.some((variant) => variant.spillSize > 0);
    this.mayFault = plan.variants.some((variant) => variant.faults !== null);
  }

  encode(): void {
    this.encodePacks(this.plan.bindings.direct);
  }

  amend(command: Command, records: Uint8Array, end: number): boolean {
    return command.kind === 'launch' && amendDispatch(this.plan, command, records, end);
  }

  awaitFault(): CLError | null {
    this.checkDispatches(this.plan.variants.at(-1)!);
    return this.fault;
  }

  /** Waits for the dispatches so far, which have that variant, unless it cannot have a fault. */
  private checkDispatches({ faults }: Variant): void {
    if (!faults || this.fault) return;
    const logged = this.gpu.faultLog.take();
    this.fault = logged && reportFault(logged, faults, this.kernel, this.plan);
  }

  conclude(serial: number): void {
    // What a kernel prints appears even if nobody waits for it.
    if (this.prints) void this.gpu.timeline.settled(serial);
  }

  /** Adds a scratch buffer to `bound` for each pack that has none yet. */
  private encodePacks(bound: readonly Span[]): void {
    const { operations, allocator } = this.gpu;
    const { packs, direct } = this.plan.bindings;
    if (bound.length === direct.length + packs.length) {
      if (this.prints) this.encodePrinting(bound);
      else this.encodeDispatches(bound, null);
      return;
    }
    const { size, members } = packs[bound.length - direct.length]!;
    allocator.scratch.lend(size, ({ buffer }) => {
      for (const { cover, offset } of members) operations.copy(cover, buffer, offset);
      this.encodePacks([...bound, { buffer, offset: 0, size }]);
      for (const { cover, offset } of members) {
        if (cover.written) operations.copy({ buffer, offset, size: cover.size }, cover.buffer, cover.offset);
      }
    });
  }

  private encodePrinting(bound: readonly Span[]): void {
    const { operations, allocator, downloads } = this.gpu;
    const print = (bytes: Uint8Array): void => {
      const text = printedBytes(this.kernel.printing, bytes);
      if (text.length > 0) writeStandardOutput(text);
    };
    allocator.scratch.lend(PRINTF_BUFFER_SIZE, ({ buffer }) => {
      const output = { buffer, offset: 0, size: PRINTF_BUFFER_SIZE };
      operations.clear(output);
      this.encodeDispatches(bound, output);
      downloads.readLater(output, whenWhole(output.size, print));
    });
  }

  private encodeDispatches(bound: readonly Span[], printfOutput: Span | null, spilled?: Span): void {
    const { plan } = this;
    const { operations, allocator } = this.gpu;
    const { dispatches } = plan.range;
    if (this.spills && !spilled) {
      const needed = dispatches.reduce(
        (most, { groups, localSize }, at) =>
          Math.max(most, volumeOf(groups) * volumeOf(localSize) * plan.variants[at]!.spillSize),
        0,
      );
      const size = roundUp(needed, BINDING_GRANULE);
      allocator.scratch.lend(size, ({ buffer }) =>
        this.encodeDispatches(bound, printfOutput, { buffer, offset: 0, size }),
      );
      return;
    }
    for (let index = 0; index < dispatches.length; index++) {
      const dispatch = dispatches[index]!;
      const { pipeline, parameters, usesPrintf, spillSize, faults } = plan.variants[index]!;
      // Each variant numbers the sites of its faults in its own way.
      if (index > 0 && plan.variants[index - 1] !== plan.variants[index])
        this.checkDispatches(plan.variants[index - 1]!);
      if (this.fault) return;
      let bindings = usesPrintf ? [...bound, printfOutput!] : bound;
      if (spillSize > 0) bindings = [...bindings, spilled!];
      if (faults) bindings = [...bindings, this.gpu.faultLog.span];
      const at = operations.dispatch(pipeline.id, dispatch.groups, bindings, parameters.size / 4);
      writeParameters(operations.ring, at, parameters, plan, dispatch);
    }
  }
}
