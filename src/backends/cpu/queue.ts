import { nanoseconds } from '../../host/clock';
import type { BackendEvent, BackendQueue, Deferral, Supervisor } from '../backend';
import type { Command } from '../command';
import { allocate, copyBytes } from '../in-memory/storage';
import { attempt } from '../in-memory/transfers';
import { runsOnCaller } from './compiled-variant';
import type { CpuKernel } from './kernel';
import { isRead, type Step, Task } from './task';
import { timeline } from './timeline';

/** The reads that have yet to deliver into each block of host memory, oldest first. */
const reads = new WeakMap<ArrayBufferLike, Task[]>();

/** Every queue is in order, which an out-of-order one is allowed to be. */
export class CpuQueue implements BackendQueue, Deferral {
  readonly deferral = this;
  private supervisor: Supervisor | null = null;
  private last: Task | null = null;

  /** @param owner Its context. */
  constructor(
    private readonly owner: object,
    private readonly profiling: boolean,
  ) {}

  submit(
    command: Command,
    _waitFor: readonly BackendEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ): Task | null {
    const task = new Task([], this.owner, this.supervisor, timeline);
    if (this.profiling) task.clock = { queued: nanoseconds(), started: 0n, ended: 0n };
    task.error = attempt(() => {
      task.steps = stepsOf(command);
    });
    const mustRunNow = blocking || task.error !== null || task.steps.some(copiesHostMemory);
    if (!timeline.isIdle) {
      if (mustRunNow || timeline.isFull) timeline.complete();
      else if ('host' in command && !isRead(command)) this.awaitReadsInto(command.host);
      if (task.supervisor?.mayRun() === false) task.skip();
    }
    if (timeline.isIdle && (mustRunNow || task.steps.every(isQuick))) {
      timeline.runNow(task);
      return wantEvent || task.error || task.started === 0 ? task : null;
    }
    this.defer(task);
    return task;
  }

  private defer(task: Task): void {
    const [first] = task.steps;
    if (first && 'host' in first && isRead(first)) {
      if (!reads.has(first.host.buffer)) reads.set(first.host.buffer, []);
      const earlier = reads.get(first.host.buffer)!;
      if (earlier.at(-1)?.state === 'ended') earlier.length = 0;
      earlier.push(task);
    } else if (first && 'host' in first) {
      const host = allocate(first.host.length);
      copyBytes(host, first.host);
      task.steps = [{ ...first, host }];
      task.heldBytes = host.length;
    }
    timeline.add(task);
    this.last = task;
  }

  supervise(supervisor: Supervisor | null): void {
    this.supervisor = supervisor;
  }

  catchUp(): void {
    timeline.complete();
  }

  awaitReadsInto({ buffer, byteOffset, length }: Uint8Array): void {
    const overlaps = ({ target }: Task): boolean =>
      target !== null &&
      target.byteOffset < byteOffset + length &&
      byteOffset < target.byteOffset + target.length;
    reads.get(buffer)?.findLast(overlaps)?.wait();
  }

  flush(): void {
    timeline.advance();
  }

  finish(): void {
    this.last?.wait();
  }

  release(): void {
    this.flush();
  }
}

function stepsOf(command: Command): Step[] {
  if (command.kind === 'replay') return command.commands.flatMap(stepsOf);
  return [
    command.kind === 'launch'
      ? { kind: 'launch', ...(command.kernel as CpuKernel).prepare(command) }
      : command,
  ];
}

const isQuick = (step: Step): boolean => step.kind !== 'launch' || runsOnCaller(step);

const copiesHostMemory = (step: Step): boolean =>
  step.kind === 'copySvm' && (step.src instanceof Uint8Array || step.dst instanceof Uint8Array);
