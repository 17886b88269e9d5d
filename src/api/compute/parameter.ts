import type { MutableDispatchConfig } from '../../frontend/entry-points';
import type { CommandBufferHandle, MutableCommandHandle } from '../../objects/handle';
import { LocalAccessor } from './accessor';
import { type CoreArgument, isPlace, plainArgument, requireElements } from './arguments';
import { mismatch } from './checks';
import { cl } from './core';
import { refusal } from './errors';
import type { GraphBody } from './graph-body';
import type { KernelInfo, ParameterInfo } from './kernel-info';
import { isMemory } from './memory';
import { type Plan, requireUsable } from './plan';

/** An argument of a kernel that takes the parameter, in however many launches. */
interface Slot {
  readonly kernel: KernelInfo;
  readonly index: number;
  /** Shared by the configs of those launches. */
  readonly args: (CoreArgument & { readonly index: number })[];
}

/** A kernel argument in a graph that can change between replays: a plain value, a buffer or an image. */
export class Parameter<T> {
  readonly #graph: GraphBody;
  readonly #slots = new Map<ParameterInfo, Slot>();
  readonly #configs = new Map<CommandBufferHandle, MutableDispatchConfig[]>();
  #value: T;

  /** @internal */
  constructor(graph: GraphBody, value: T) {
    requireWhole(value);
    this.#graph = graph;
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  /** Counts from the next replay on. A refused value changes nothing. */
  set value(value: T) {
    this.#graph.requireFinalized();
    requireWhole(value);
    // An update is all or nothing for one command buffer only, so every slot is checked before the first.
    for (const slot of this.#slots.values()) this.#fill(slot, value);
    for (const [commandBuffer, configs] of this.#configs) cl.updateMutableCommandsKHR(commandBuffer, configs);
    this.#value = value;
  }

  /** @internal */
  argumentFor(plan: Plan, parameter: ParameterInfo): CoreArgument {
    if (plan.graph !== this.#graph) {
      const reason = plan.graph ? 'of another graph' : 'of a graph, which a queue cannot take';
      throw refusal(`${parameter.name} is given a parameter ${reason}`, 'CL_INVALID_ARG_VALUE');
    }
    if (parameter.kind === 'buffer' || parameter.kind === 'image' || isMemory(this.#value)) {
      plan.accesses.push(() => (isMemory(this.#value) ? [this.#value.whole.access(parameter.usage)] : []));
    }
    return this.#argumentOf(this.#value, parameter);
  }

  /** @internal */
  attach(
    commandBuffer: CommandBufferHandle,
    command: MutableCommandHandle,
    kernel: KernelInfo,
    index: number,
  ): void {
    const parameter = kernel.parameters[index]!;
    if (!this.#slots.has(parameter)) this.#slots.set(parameter, { kernel, index, args: [] });
    if (!this.#configs.has(commandBuffer)) this.#configs.set(commandBuffer, []);
    this.#configs.get(commandBuffer)!.push({ command, args: this.#slots.get(parameter)!.args });
  }

  /** Checks and packs the value by setting it on the kernel. That is harmless, since each launch sets all arguments. */
  #fill({ kernel, index, args }: Slot, given: T): void {
    const { type, value } = this.#argumentOf(given, kernel.parameters[index]!);
    cl.setKernelArg(kernel.object.expose(), index, type, value);
    const bound = kernel.object.bindings.arguments[index]!;
    args[0] = bound.kind === 'value' ? { index, type: 'struct', value: bound.bytes } : { index, type, value };
  }

  #argumentOf(value: unknown, parameter: ParameterInfo): CoreArgument {
    if (!isMemory(value)) return plainArgument(parameter, value);
    requireUsable(this.#graph.contextState, value.whole, parameter.name);
    if (parameter.kind === 'buffer') requireElements(parameter, value.type);
    return { type: 'cl_mem', value: value.handle };
  }
}

function requireWhole(value: unknown): void {
  const isRefused =
    (isPlace(value) && !isMemory(value)) || value instanceof LocalAccessor || value instanceof Parameter;
  if (isRefused) throw mismatch("a parameter's value", 'a plain value, or a whole buffer or image', value);
}
