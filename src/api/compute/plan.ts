import type { MemoryHandle } from '../../objects/handle';
import { type Access, isWriting, type Usage } from './access';
import { Accessor } from './accessor';
import { mismatch } from './checks';
import { cl } from './core';
import type { ArrayType } from './elements';
import { refusal } from './errors';
import { type DeviceBuffer, isMemory, Region } from './memory';
import type { ScratchPool } from './scratch';
import type { ContextState, Step, Temporary } from './step';

/** What a command group has asked for. */
export class Plan {
  /** Those that change with a graph's parameters are functions. */
  readonly accesses: (Access | (() => readonly Access[]))[] = [];
  /** Those of the accesses that accessors and scratch buffers stand for. */
  readonly declared: Access[] = [];
  readonly scratch: DeviceBuffer[] = [];
  /** As the user gave them: a queue and a graph take different kinds. */
  readonly dependencies: unknown[] = [];
  steps: readonly Step[] = [];
  isBarrier = false;
  isRehearsal = false;
  private action: string | null = null;
  private isClosed = false;
  private readonly temporaries: MemoryHandle[] = [];

  /** @param graph What stands for the graph that is being recorded, or null on a queue. */
  constructor(
    readonly contextState: ContextState,
    readonly graph: object | null,
    readonly pool: ScratchPool,
  ) {}

  readonly temporary: Temporary = (handle) => {
    this.temporaries.push(handle);
    return handle;
  };

  /** Sets the group's action. A refusal leaves the group without one. */
  act(name: string, makeSteps: () => readonly Step[]): void {
    this.requireOpen();
    if (this.action) {
      const reason = `a command group has one action, but this one has ${name} after ${this.action}`;
      throw refusal(reason, 'CL_INVALID_OPERATION');
    }
    // Set first, since a sequence's function could ask the group for another action.
    this.action = name;
    try {
      this.steps = makeSteps();
    } catch (error) {
      this.action = null;
      throw error;
    }
  }

  /** Accessors without an action mostly mean that a kernel call was never passed to `parallelFor`. */
  requireActionForAccessors(): void {
    if (this.action || this.accesses.length === 0) return;
    const reason =
      'the command group has accessors but no action, such as group.parallelFor(range, kernel(...))';
    throw refusal(reason, 'CL_INVALID_OPERATION');
  }

  requireOpen(): void {
    if (!this.isClosed) return;
    throw refusal('a command group serves only until its function returns', 'CL_INVALID_OPERATION');
  }

  /** Notes a use of memory, unless an accessor has declared it. */
  use(operand: unknown, name: string, usage: Usage): Region {
    const region = this.regionOf(operand, name);
    const writes = isWriting(usage);
    if (operand instanceof Accessor && operand.mode === (writes ? 'read' : 'write')) {
      throw refusal(
        `${name} is ${writes ? 'written' : 'only read'}, but is given a ${operand.mode} accessor`,
      );
    }
    // No accessor can promise that every byte is written.
    if (!(operand instanceof Accessor) || usage === 'overwrite') this.accesses.push(region.access(usage));
    return region;
  }

  /** It counts as overwritten, so that no failure of an earlier user spreads through it. */
  takeScratch(type: ArrayType, length: number): DeviceBuffer {
    const buffer = this.pool.take(this.contextState, this.scratch.length, type, length);
    this.scratch.push(buffer);
    this.declared.push(this.use(buffer, 'scratch', 'overwrite').access('overwrite'));
    return buffer;
  }

  currentAccesses(): readonly Access[] {
    return currentOf(this.accesses);
  }

  regionOf(operand: unknown, name: string): Region {
    if (operand instanceof Accessor && !operand.isOf(this)) {
      throw refusal(`${name} is an accessor of another command group`);
    }
    const place = operand instanceof Accessor ? operand.region : operand;
    const region = isMemory(place) ? place.whole : place;
    if (!(region instanceof Region))
      throw mismatch(name, 'a buffer, an image, a region or an accessor', operand);
    requireUsable(this.contextState, region, name);
    return region;
  }

  /** Once its commands are enqueued or recorded, or it is given up. */
  close(): void {
    this.isClosed = true;
    for (const handle of this.temporaries) cl.releaseMemObject(handle);
    for (const buffer of this.scratch) buffer.dispose();
  }
}

export function currentOf(accesses: Plan['accesses']): readonly Access[] {
  if (accesses.every((access) => typeof access !== 'function')) return accesses;
  return accesses.flatMap((access) => (typeof access === 'function' ? access() : access));
}

export function requireUsable(contextState: ContextState, { memory }: Region, name: string): void {
  if (memory.isDisposed) throw refusal(`${name} has been disposed`, 'CL_INVALID_MEM_OBJECT');
  if (memory.object.context !== contextState.context)
    throw refusal(`${name} belongs to another context`, 'CL_INVALID_CONTEXT');
}
