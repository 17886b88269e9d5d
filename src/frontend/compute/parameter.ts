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

/** A recorded launch that takes the parameter. */
interface Use {
  readonly command: MutableCommandHandle;
  readonly index: number;
  readonly kernel: KernelInfo;
}

/** A kernel argument in a graph that can change between replays: a plain value, a buffer or an image. */
export class Parameter<T> {
  readonly #graph: GraphBody;
  readonly #uses = new Map<CommandBufferHandle, Use[]>();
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
    // An update is all or nothing for one command buffer only, and a graph may have several.
    if (this.#uses.size > 1) this.#tryOut(value);
    for (const commandBuffer of this.#uses.keys()) this.#update(commandBuffer, value);
    this.#value = value;
  }

  /** @internal */
  argumentFor(plan: Plan, parameter: ParameterInfo): CoreArgument {
    if (plan.graph !== this.#graph) {
      const reason = plan.graph ? 'of another graph' : 'of a graph, which a queue cannot take';
      throw refusal(`${parameter.name} is given a parameter ${reason}`, 'CL_INVALID_ARG_VALUE');
    }
    if (parameter.kind === 'buffer' || parameter.kind === 'image' || isMemory(this.#value)) {
      plan.changingAccesses.push(() =>
        isMemory(this.#value) ? [this.#value.whole.access(parameter.mayWrite)] : [],
      );
    }
    return this.#argumentOf(this.#value, parameter);
  }

  /** @internal */
  attach(commandBuffer: CommandBufferHandle, use: Use): void {
    if (!this.#uses.has(commandBuffer)) this.#uses.set(commandBuffer, []);
    this.#uses.get(commandBuffer)!.push(use);
  }

  /** Every launch sets all of its kernel's arguments, so this disturbs none. */
  #tryOut(value: T): void {
    for (const { kernel, index } of [...this.#uses.values()].flat()) {
      const argument = this.#argumentOf(value, kernel.parameters[index]!);
      cl.setKernelArg(kernel.object.expose(), index, argument.type, argument.value);
    }
  }

  #update(commandBuffer: CommandBufferHandle, value: T): void {
    const configs = this.#uses.get(commandBuffer)!.map(({ command, index, kernel }) => {
      const argument = this.#argumentOf(value, kernel.parameters[index]!);
      return { command, args: [{ index, type: argument.type, value: argument.value }] };
    });
    cl.updateMutableCommandsKHR(commandBuffer, configs);
  }

  #argumentOf(value: unknown, parameter: ParameterInfo): CoreArgument {
    if (!isMemory(value)) return plainArgument(parameter, value);
    requireUsable(this.#graph.home, value.whole, parameter.name);
    if (parameter.kind === 'buffer') requireElements(parameter, value.type);
    return { type: 'cl_mem', value: value.handle };
  }
}

function requireWhole(value: unknown): void {
  const isRefused =
    (isPlace(value) && !isMemory(value)) || value instanceof LocalAccessor || value instanceof Parameter;
  if (isRefused) throw mismatch("a parameter's value", 'a plain value, or a whole buffer or image', value);
}
