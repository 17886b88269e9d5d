import { nanoseconds } from '../../host/clock';
import type { Deferral, Supervisor } from '../backend';
import type { Command } from '../command';
import { attempt } from '../in-memory/transfers';
import type { InnerQueue } from '../translating/compiling-queue';
import { awaitWaitingReadsInto, copiesHostMemory, isRead } from '../translating/waiting-commands';
import { runsOnCaller } from './compiled-variant';
import type { CpuKernel } from './kernel';
import { type Step, Task } from './task';
import { timeline } from './timeline';

/** Every queue is in order, which an out-of-order one is allowed to be. */
export class CpuQueue implements InnerQueue, Deferral {
  readonly deferral = this;
  private supervisor: Supervisor | null = null;
  private last: Task | null = null;

  /** @param owner Its context. */
  constructor(
    private readonly owner: object,
    private readonly profiling: boolean,
  ) {}

  submit(command: Command, blocking: boolean, wantEvent: boolean, mayDefer: boolean): Task | null {
    const task = new Task([], this.owner, this.supervisor, timeline);
    if (this.profiling) task.clock = { queued: nanoseconds(), started: 0n, ended: 0n };
    task.error = attempt(() => {
      task.steps = stepsOf(command, mayDefer);
    });
    const mustRunNow = blocking || task.error !== null || copiesHostMemory(command);
    if (!timeline.isIdle) {
      if (mustRunNow || timeline.isFull) timeline.complete();
      else if ('host' in command && !isRead(command)) awaitWaitingReadsInto(command.host);
      if (task.supervisor?.mayRun() === false) task.skip();
    }
    if (timeline.isIdle && (mustRunNow || task.steps.every(isQuick))) {
      timeline.runNow(task);
      return wantEvent || task.error || task.started === 0 ? task : null;
    }
    task.defer(command);
    timeline.add(task);
    this.last = task;
    return task;
  }

  /** What a kernel cannot do is found as it runs, like a fault. */
  prepare(command: Command): void {
    attempt(() => stepsOf(command, true));
  }

  get isIdle(): boolean {
    return timeline.isIdle;
  }

  progressTowardsRoom(bytes: number): Promise<void> | null {
    return timeline.progressTowardsRoom(bytes);
  }

  supervise(supervisor: Supervisor | null): void {
    this.supervisor = supervisor;
  }

  catchUp(): void {
    timeline.complete();
  }

  awaitReadsInto(host: Uint8Array): void {
    awaitWaitingReadsInto(host);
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

function stepsOf(command: Command, mayDefer: boolean): Step[] {
  if (command.kind === 'replay') return command.commands.flatMap((each) => stepsOf(each, mayDefer));
  if (command.kind !== 'launch') return [command];
  return [{ kind: 'launch', ...(command.kernel as CpuKernel).prepare(command, mayDefer) }];
}

const isQuick = (step: Step): boolean => step.kind !== 'launch' || runsOnCaller(step);
