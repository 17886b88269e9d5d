import type { DeviceHandle } from '../../objects/handle';
import { mismatch, requireCount, requireNoMore } from './checks';
import { type ArrayType, type PlainArray, requireArrayType, type TypedArray } from './elements';
import { launchSteps } from './launch';
import type { DeviceBuffer } from './memory';
import type { Plan } from './plan';
import type { Kernel, KernelCall } from './program';
import { decodeRange, type NDRange, type Range } from './range';
import { sharedProgram } from './shared-programs';
import type { Step } from './step';

/** Launches that run in order as one action, with what a library needs for them. */
export class Sequence {
  readonly #plan: Plan;
  readonly #steps: Step[];

  /** @internal */
  constructor(plan: Plan, steps: Step[]) {
    this.#plan = plan;
    this.#steps = steps;
  }

  get device(): DeviceHandle {
    return this.#plan.contextState.device.handle;
  }

  /** The kernels of a source, which is built once for the context, without warnings. */
  kernels<Names extends string = string>(source: string): { readonly [Name in Names]: Kernel } {
    this.#plan.requireOpen();
    if (typeof source !== 'string') throw mismatch('source', 'a string', source);
    return sharedProgram(this.#plan, source).kernels as Record<Names, Kernel>;
  }

  /** A pooled buffer of at least `length` undefined elements, for this submission alone. */
  scratch<T extends TypedArray>(type: ArrayType<T>, length: number): DeviceBuffer<PlainArray<T>> {
    this.#plan.requireOpen();
    const buffer = this.#plan.takeScratch(requireArrayType(type, 'type'), requireCount(length, 'length'));
    return buffer as DeviceBuffer<PlainArray<T>>;
  }

  /** A buffer for which the group has accessors can be passed whole, and counts as used only where they say. */
  parallelFor(range: Range | NDRange, call: KernelCall, ...surplus: []): void {
    const plan = this.#plan;
    plan.requireOpen();
    requireNoMore(surplus, 'parallelFor(range, kernel(...))');
    const earlier = plan.accesses.length;
    this.#steps.push(...launchSteps(plan, decodeRange(range), call));
    for (const access of plan.accesses.splice(earlier)) {
      const isDeclared =
        typeof access !== 'function' &&
        plan.declared.some(
          ({ allocation, writes }) => allocation === access.allocation && (writes || !access.writes),
        );
      if (!isDeclared) plan.accesses.push(access);
    }
  }
}
