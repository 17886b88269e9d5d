import { types } from 'node:util';
import type { EventHandle } from '../../objects/handle';
import { type AccessMode, Accessor, LocalAccessor, type Source, type Target } from './accessor';
import { choose, mismatch, requireCount, requireFunction, requireNoMore } from './checks';
import { cl } from './core';
import {
  type ArrayType,
  type ElementOf,
  type HostArray,
  requireArray,
  requireElementType,
  type TypedArray,
} from './elements';
import { refusal } from './errors';
import { type Graph, type GraphNode, replaySteps } from './graph';
import { hostTaskStep, readStep, writeStep } from './host-steps';
import { launchSteps } from './launch';
import { type DeviceBuffer, type DeviceImage, isMemory, type Place, type Region } from './memory';
import type { Plan } from './plan';
import { KernelCall } from './program';
import { decodeRange, type NDRange, type Range } from './range';
import { type Reduction, reduceSteps } from './reduce';
import { Sequence } from './sequence';
import type { Step } from './step';
import { isStruct, packStructs } from './structs';
import type { Submission } from './submission';
import { type Advice, advice, copyStep, fillSteps, migrateStep } from './transfers';

/** On a queue, a submission or an event of the same context. In a graph, one of its nodes. */
export type Dependency = Submission<unknown> | EventHandle | GraphNode;
/** An element, or the four components of an image's colour. */
export type FillValue<T extends HostArray> = ElementOf<T> | readonly number[];

type ArraysOf<Operands> = {
  -readonly [At in keyof Operands]: Operands[At] extends Accessor<infer T> ? T : never;
};

/**
 * Collects one action and what it depends on. Memory that an action is given without an accessor is declared for it:
 * as read where it is a source, a `const` or `constant` pointer or a `read_only` image, and otherwise as written.
 */
export class CommandGroup {
  readonly #plan: Plan;

  /** @internal */
  constructor(plan: Plan) {
    this.#plan = plan;
  }

  read<T extends HostArray>(place: Place<T>, ...surplus: []): Accessor<T, 'read'> {
    return this.#access(place, 'read', surplus);
  }

  /** What the action does not write keeps its value. */
  write<T extends HostArray>(place: Place<T>, ...surplus: []): Accessor<T, 'write'> {
    return this.#access(place, 'write', surplus);
  }

  readWrite<T extends HostArray>(place: Place<T>, ...surplus: []): Accessor<T, 'readWrite'> {
    return this.#access(place, 'readWrite', surplus);
  }

  /** For a kernel's `local` pointer. */
  local<T extends HostArray>(type: ArrayType<T>, length: number): LocalAccessor<T> {
    return new LocalAccessor(requireElementType(type, 'type'), requireCount(length, 'length'));
  }

  dependsOn(...dependencies: readonly (Dependency | readonly Dependency[])[]): void {
    this.#plan.requireOpen();
    for (const dependency of dependencies.flat()) this.#plan.dependencies.push(dependency);
  }

  parallelFor(range: Range | NDRange, call: KernelCall, ...surplus: []): void {
    requireNoMore(surplus, 'parallelFor(range, kernel(...))');
    this.#plan.act('parallelFor', () => launchSteps(this.#plan, decodeRange(range), call));
  }

  singleTask(call: KernelCall, ...surplus: []): void {
    requireNoMore(surplus, 'singleTask(kernel(...))');
    this.#plan.act('singleTask', () =>
      launchSteps(this.#plan, { global: [1], local: [1], offset: null }, call),
    );
  }

  /** Calls `describe` at once. Its launches run in order. */
  sequence(describe: (sequence: Sequence) => void, ...surplus: []): void {
    requireNoMore(surplus, 'sequence(sequence => ...)');
    requireFunction(describe, 'the sequence');
    this.#plan.act('sequence', () => {
      const steps: Step[] = [];
      requireFinished(describe(new Sequence(this.#plan, steps)), 'a sequence');
      return steps;
    });
  }

  /** Into structs, from as many structs or objects, or from their bytes. */
  copy<S extends object>(source: NoInfer<Source<S[]> | readonly S[]> | Uint8Array, target: Target<S[]>): void;
  copy(source: Source<object[]>, bytes: Uint8Array): void;
  /** Between two places of the same type and length, or between a place and a typed array. */
  copy<T extends TypedArray>(source: Source<T> | T, target: Target<T> | T, ...surplus: []): void;
  copy(source: unknown, target: unknown, ...surplus: []): void {
    requireNoMore(surplus, 'copy(source, target)');
    const plan = this.#plan;
    plan.act('copy', () => {
      if (isHostData(source)) {
        const to = plan.use(target, 'target', 'overwrite');
        return [writeStep(to, hostData(plan, source, to, 'source'))];
      }
      const from = plan.use(source, 'source', 'read');
      if (!isHostData(target)) return [copyStep(from, plan.use(target, 'target', 'overwrite'))];
      return [readStep(from, hostData(plan, target, from, 'target'))];
    });
  }

  fill<T extends HostArray>(target: Target<T>, value: FillValue<T>, ...surplus: []): void {
    requireNoMore(surplus, 'fill(target, value)');
    const plan = this.#plan;
    plan.act('fill', () =>
      fillSteps(plan.contextState, plan.use(target, 'target', 'overwrite'), value, plan.temporary),
    );
  }

  /** Stores the result in `target`, which is one element. A sum is computed in that element's type. */
  reduce(reduction: Reduction, source: Source, target: Target, ...surplus: []): void {
    requireNoMore(surplus, 'reduce(reduction, source, target)');
    const plan = this.#plan;
    plan.act('reduce', () =>
      reduceSteps(
        plan,
        reduction,
        plan.use(source, 'source', 'read'),
        plan.use(target, 'target', 'overwrite'),
      ),
    );
  }

  /**
   * Runs `task` on the event loop with an array for each accessor, and stores those that may be written.
   * Commands that depend on the task wait for its promise.
   */
  hostTask<const Operands extends readonly Accessor<HostArray>[]>(
    task: (...arrays: NoInfer<ArraysOf<Operands>>) => unknown,
    ...accessors: Operands
  ): void {
    this.#plan.act('hostTask', () => {
      requireFunction(task, 'task');
      const operands = accessors.map((accessor, at) => {
        const name = `accessors[${at}]`;
        if (!(accessor instanceof Accessor))
          throw mismatch(name, 'from group.read, write or readWrite', accessor);
        return { region: this.#plan.regionOf(accessor, name), writes: accessor.mode !== 'read' };
      });
      return [hostTaskStep(task as (...arrays: unknown[]) => unknown, operands)];
    });
  }

  /** Starts moving the memory to the device. */
  prefetch(memory: DeviceBuffer<HostArray> | DeviceImage): void {
    this.advise(memory, 'device');
  }

  /** Says where the memory is needed next. After `discard`, its contents are undefined until written. */
  advise(memory: DeviceBuffer<HostArray> | DeviceImage, next: Advice): void {
    this.#plan.act('advise', () => {
      if (!isMemory(memory)) throw mismatch('memory', 'a whole buffer or image', memory);
      const flags = choose(advice, next, 'the advice');
      return [migrateStep(this.#plan.use(memory, 'memory', next === 'discard' ? 'write' : 'move'), flags)];
    });
  }

  /** Waits for all earlier submissions of the queue, and all later ones wait for it. */
  barrier(...surplus: []): void {
    requireNoMore(surplus, 'barrier()');
    this.#plan.act('barrier', () => [barrierStep]);
    this.#plan.isBarrier = true;
  }

  /** In a recorder, this nests the graph. */
  replay(graph: Graph, ...surplus: []): void {
    requireNoMore(surplus, 'replay(graph)');
    this.#plan.act('replay', () => replaySteps(this.#plan, graph));
  }

  #access<T extends HostArray, Mode extends AccessMode>(
    place: Place<T>,
    mode: Mode,
    surplus: [],
  ): Accessor<T, Mode> {
    this.#plan.requireOpen();
    requireNoMore(surplus, `${mode}(place)`);
    if (place instanceof Accessor)
      throw refusal(`${mode} takes a buffer, an image or a region, but is given an accessor`);
    const region = this.#plan.use(place, 'place', mode) as Region<HostArray> as Region<T>;
    this.#plan.declared.push(region.access(mode));
    return new Accessor(this.#plan, region, mode);
  }
}

/** @internal Checks what a function that describes commands has returned. */
export function requireFinished(returned: unknown, subject: string): void {
  if (returned instanceof KernelCall) throw returned.notLaunched();
  if (!types.isPromise(returned)) return;
  // The async function will reject when it uses the closed group. The error below already explains why.
  returned.catch(() => {});
  throw refusal(`${subject} cannot be an async function: use hostTask`, 'CL_INVALID_OPERATION');
}

/** A plain array counts, so that its refusal asks for a typed one. */
function isHostData(operand: unknown): operand is TypedArray {
  return ArrayBuffer.isView(operand) || Array.isArray(operand);
}

/** Structs travel as their bytes. Objects are packed at once, so they cannot be filled or read again later. */
function hostData(
  plan: Plan,
  data: TypedArray,
  { memory, length }: Region,
  name: 'source' | 'target',
): TypedArray {
  const { type } = memory;
  if (!isStruct(type)) return requireArray(data, type, length, name);
  if (!Array.isArray(data)) return requireArray(data, Uint8Array, length * type.BYTES_PER_ELEMENT, name);
  if (name === 'target') throw refusal('a copy fills no objects: use queue.read, or a host task');
  if (plan.graph) throw refusal('a graph would not see later changes to objects: write them in a host task');
  return packStructs(type, data, length, name);
}

const barrierStep: Step = {
  run(run) {
    // With a wait list, a barrier would wait for that alone.
    if (run.waitList.length > 0) run.mark();
    run.follow(cl.enqueueBarrierWithWaitList(run.queue.handle, null, true));
  },
  // A graph runs in the order of its recording.
  record() {},
};
