/** A command group becomes a list of steps. A queue runs them at once, and a graph stores them. */

import type { WaitOptions } from '../../frontend/decode/signal';
import type { Queue } from '../../objects/command-queue';
import type { Context } from '../../objects/context';
import type { Device } from '../../objects/device';
import type { Event } from '../../objects/event';
import {
  type CommandBufferHandle,
  type EventHandle,
  type MemoryHandle,
  objectOfHandle,
  type QueueHandle,
} from '../../objects/handle';
import type { Completion } from '../../objects/queue/completion';
import type { Dataflow } from '../../objects/queue/scheduler';
import { cl } from './core';
import { type Lane, laneOf } from './history';
import type { Program } from './program';

/** What the objects of one `Context` share. */
export interface ContextState {
  readonly context: Context;
  readonly device: Device;
  /** The programs of reductions, by their defines, and of sequences, by their source. */
  readonly programs: Map<string, Program>;
}

export interface Step {
  run(run: Run): void;
  /** Absent if a command buffer cannot hold the step. */
  record?(commandBuffer: CommandBufferHandle): void;
  warmUp?(queue: QueueHandle, options: WaitOptions): Promise<void>;
  /** For a step without `record`: what a graph must keep alive for it. */
  readonly keeps?: readonly Retainable[];
}

export interface Retainable {
  retain(): void;
  release(): void;
}

/** One submission's steps on their way into a queue. Each command waits for the one before, and fails with it. */
export class Run implements Dataflow {
  readonly events: Event[] = [];
  /** Whether an earlier step may change host arrays after this call has returned. */
  hostMayChange = false;
  /** Whether a refusal would now leave some of the commands running. */
  hasBegun = false;

  /**
   * @param waitList What the next command follows.
   * @param inputs What it fails with.
   */
  constructor(
    readonly queue: Queue,
    public waitList: readonly EventHandle[],
    public inputs: readonly Completion[],
  ) {}

  get lane(): Lane {
    return laneOf(this.queue);
  }

  get last(): Event {
    return this.events.at(-1)!;
  }

  /** Whether the next command would wait in the front end for a user event. */
  get isHeld(): boolean {
    return this.queue.scheduler.isHolding || this.waitList.some((event) => eventOf(event).gated);
  }

  /** Takes over the event of a command that was enqueued with `waitList`. */
  follow(handle: EventHandle | undefined): void {
    const event = eventOf(handle!);
    // Keeps the handle usable without a user reference, so that nobody must release it and it is no leak.
    event.hold();
    event.expose();
    cl.releaseEvent(event.handle);
    this.events.push(event);
    this.waitList = [event.handle];
    this.inputs = [event.completion];
    this.hasBegun = true;
  }

  mark(): void {
    this.follow(cl.enqueueMarkerWithWaitList(this.queue.handle, this.waitList, true));
  }
}

export function eventOf(handle: EventHandle): Event {
  return objectOfHandle(handle) as Event;
}

/** Registers a new memory object, to be released once the group's commands have been enqueued or recorded. */
export type Temporary = (handle: MemoryHandle) => MemoryHandle;
