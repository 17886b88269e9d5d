/** Commands run as they are submitted, on the caller's thread, so every event is already over. */
import { CLError } from '../../common/error';
import { nanoseconds } from '../../host/clock';
import { CL } from '../../spec/constants';
import type { BackendEvent, BackendKernel, BackendQueue, EventTimes } from '../backend';
import type { Command, Launch } from '../command';
import { runTransfer } from './transfers';

export interface InMemoryKernel extends BackendKernel {
  /** @param onStart Call it once the kernel has been translated and its memory bound. */
  run(launch: Launch, onStart: () => void): void;
}

class InMemoryEvent implements BackendEvent {
  readonly fallible = false;

  constructor(
    private readonly error: CLError | null,
    private readonly queued: bigint,
    private readonly started: bigint,
    private readonly ended: bigint,
  ) {}

  status(): number {
    return this.error?.code ?? CL.COMPLETE;
  }

  failure(): CLError | null {
    return this.error;
  }

  wait(): void {}

  async settled(): Promise<void> {}

  times(): EventTimes {
    const { queued, started, ended } = this;
    return { queued, submitted: queued, started, ended, completed: ended };
  }

  hold(): void {}

  release(): void {}
}

export class InMemoryQueue implements BackendQueue {
  private readonly profiling: boolean;

  constructor(properties: number) {
    this.profiling = (properties & CL.QUEUE_PROFILING_ENABLE) !== 0;
  }

  submit(
    command: Command,
    _waitFor: readonly BackendEvent[],
    _blocking: boolean,
    wantEvent: boolean,
  ): InMemoryEvent | null {
    const queued = this.now();
    let started = queued;
    const onStart = (): void => {
      if (command.kind === 'launch') started = this.now();
    };
    const error = attempt(command, onStart);
    return wantEvent || error ? new InMemoryEvent(error, queued, started, this.now()) : null;
  }

  awaitReadsInto(): void {}

  flush(): void {}

  finish(): void {}

  release(): void {}

  private now(): bigint {
    return this.profiling ? nanoseconds() : 0n;
  }
}

function run(command: Command, onStart: () => void): void {
  if (command.kind === 'launch') (command.kernel as InMemoryKernel).run(command, onStart);
  else if (command.kind === 'replay') for (const each of command.commands) run(each, onStart);
  else runTransfer(command);
}

function attempt(command: Command, onStart: () => void): CLError | null {
  try {
    run(command, onStart);
    return null;
  } catch (error) {
    if (error instanceof CLError) return error;
    // The engine's own limits, of stack depth or array size.
    if (error instanceof RangeError) return new CLError('CL_OUT_OF_RESOURCES', error.message);
    throw error;
  }
}
