/** Commands run as they are submitted, on the caller's thread, so every event is already over. */
import type { CLError } from '../../common/error';
import { nanoseconds } from '../../host/clock';
import { CL } from '../../spec/constants';
import type { BackendEvent, BackendQueue, EventTimes } from '../backend';
import type { Command } from '../command';
import { attempt, runTransfer } from '../in-memory/transfers';

class NullEvent implements BackendEvent {
  readonly fallible = false;

  constructor(
    private readonly error: CLError | null,
    private readonly queued: bigint,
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
    const { queued, ended } = this;
    return { queued, submitted: queued, started: queued, ended, completed: ended };
  }

  hold(): void {}

  release(): void {}
}

export class NullQueue implements BackendQueue {
  private readonly profiling: boolean;

  constructor(properties: number) {
    this.profiling = (properties & CL.QUEUE_PROFILING_ENABLE) !== 0;
  }

  submit(
    command: Command,
    _waitFor: readonly BackendEvent[],
    _blocking: boolean,
    wantEvent: boolean,
  ): NullEvent | null {
    const queued = this.now();
    const error = attempt(() => run(command));
    return wantEvent || error ? new NullEvent(error, queued, this.now()) : null;
  }

  awaitReadsInto(): void {}

  flush(): void {}

  finish(): void {}

  release(): void {}

  private now(): bigint {
    return this.profiling ? nanoseconds() : 0n;
  }
}

function run(command: Command): void {
  if (command.kind === 'replay') command.commands.forEach(run);
  else if (command.kind !== 'launch') runTransfer(command);
}
