import type { CommandBufferHandle, QueueHandle } from '../../objects/handle';
import { CL } from '../../spec/constants';
import { type Access, combined } from './access';
import { cl } from './core';
import { refusal } from './errors';
import { currentOf, type Plan } from './plan';
import type { ContextState, Retainable, Run, Step } from './step';

const properties = [
  CL.COMMAND_BUFFER_FLAGS_KHR,
  CL.COMMAND_BUFFER_MUTABLE_KHR | CL.COMMAND_BUFFER_SIMULTANEOUS_USE_KHR,
];

/**
 * What a graph holds: command buffers, and between them the steps that none can hold. They run in the order of their
 * recording, which respects every dependency. The graph and each graph that nests it have a reference.
 */
export class GraphBody implements Retainable {
  private readonly steps: Step[] = [];
  private readonly commandBuffers: CommandBufferHandle[] = [];
  private readonly kept: Retainable[] = [];
  /** In the order of the recording. */
  private readonly accesses: Plan['accesses'] = [];
  /** Those of them that change with parameters. */
  private readonly changing: Plan['accesses'] = [];
  /** One access for each allocation, with the changing ones that it was made from. */
  private summary: { readonly accesses: readonly Access[]; readonly changing: readonly Access[] } | null =
    null;
  private open: CommandBufferHandle | null = null;
  private isFinalized = false;
  private references = 1;

  constructor(readonly contextState: ContextState) {}

  add(plan: Plan, queue: QueueHandle): void {
    for (const step of plan.steps) {
      if (step.record) step.record(this.open ?? this.openCommandBuffer(queue));
      else this.keep(step);
    }
    for (const access of plan.accesses) {
      this.accesses.push(access);
      if (typeof access === 'function') this.changing.push(access);
    }
  }

  finalize(): void {
    for (const commandBuffer of this.commandBuffers) cl.finalizeCommandBufferKHR(commandBuffer);
    this.isFinalized = true;
  }

  requireFinalized(): void {
    if (this.isFinalized && this.references > 0) return;
    const state = this.references > 0 ? 'has not been finalized' : 'has been disposed';
    throw refusal(`the parameter's graph ${state}`, 'CL_INVALID_OPERATION');
  }

  /** With the parameters as they are now. */
  currentAccesses(): readonly Access[] {
    const changing = currentOf(this.changing);
    const known = this.summary?.changing;
    if (known?.length !== changing.length || known.some((access, at) => access !== changing[at]))
      this.summary = { accesses: combined(currentOf(this.accesses)), changing };
    return this.summary!.accesses;
  }

  run(run: Run): void {
    for (const step of this.steps) step.run(run);
  }

  retain(): void {
    this.references++;
  }

  release(): void {
    if (--this.references > 0) return;
    for (const commandBuffer of this.commandBuffers) cl.releaseCommandBufferKHR(commandBuffer);
    for (const object of this.kept) object.release();
  }

  private openCommandBuffer(queue: QueueHandle): CommandBufferHandle {
    const commandBuffer = cl.createCommandBufferKHR([queue], properties);
    this.commandBuffers.push(commandBuffer);
    this.steps.push({
      run(run) {
        // A driver can refuse a command in the middle of the buffer.
        run.hasBegun = true;
        run.follow(cl.enqueueCommandBufferKHR([run.queue.handle], commandBuffer, run.waitList, true));
      },
    });
    this.open = commandBuffer;
    return commandBuffer;
  }

  private keep(step: Step): void {
    this.open = null;
    this.steps.push(step);
    for (const object of step.keeps ?? []) {
      object.retain();
      this.kept.push(object);
    }
  }
}
