/** Hands a command to the back end when its turn has come, or skips it, and enters the result in the record of failures. */
import type { BackendEvent, Supervisor } from '../../backends/backend';
import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import { Completion } from './completion';
import { Failure } from './failures';
import { submitForeign } from './foreign-transfers';
import { submitMap, submitUnmap } from './map-commands';
import type { ScheduledEvent, ScheduledQueue } from './participants';
import {
  type AnyWork,
  barrier,
  type CommandSink,
  marker,
  onlyReads,
  type QueueCommand,
  waitsForAll,
} from './work';

const noEvents: readonly BackendEvent[] = [];

/** Its methods take the completion of the command's event, or null if it has none. */
export class Dispatcher {
  constructor(private readonly queue: ScheduledQueue) {}

  submit(
    work: AnyWork,
    waitList: readonly ScheduledEvent[],
    inputs: readonly Completion[],
    completion: Completion | null,
  ): void {
    const inherited = this.failureBefore(work, waitList, inputs);
    if (!inherited) {
      this.send(work, waitList, inputs, false, completion);
      return;
    }
    const skipped = completion ?? new Completion(this.queue.failures);
    skipped.inherit(inherited);
    this.skip(work, waitList, skipped);
  }

  /** Its enqueue call has already returned, so an error cannot be thrown, and fails the command instead. */
  submitHeld(
    work: AnyWork,
    waitList: readonly ScheduledEvent[],
    inputs: readonly Completion[],
    completion: Completion,
    hostViews: readonly Uint8Array[],
  ): void {
    try {
      if (hostViews.some((view) => view.length === 0) && !this.failureBefore(work, waitList, inputs)) {
        throw new CLError(
          'CL_INVALID_VALUE',
          'the host memory of a command was detached or shrunk while the command waited for a user event',
        );
      }
      this.submit(work, waitList, inputs, completion);
      this.queue.backend.flush();
    } catch (error) {
      const refusal = error instanceof CLError ? error : new CLError('CL_OUT_OF_RESOURCES', String(error));
      completion.fail(failureOf(work, refusal));
      if (!completion.backend) this.skip(work, waitList, completion);
    }
  }

  /** Blocks until the command has ended. */
  run(
    work: AnyWork,
    waitList: readonly ScheduledEvent[],
    inputs: readonly Completion[],
    given: Completion | null,
  ): void {
    const { backend, failures } = this.queue;
    backend.deferral?.catchUp();
    const inherited = knownFailureOf(inputs);
    failures.throwUnreported();
    if (inherited) {
      inherited.markReported();
      throw inherited.waitError;
    }
    const completion = this.send(work, waitList, inputs, true, given);
    this.queue.context.mirrors?.update();
    if (completion?.poll(true) && completion.failure) {
      completion.failure.markReported();
      throw completion.error;
    }
    failures.poll();
    failures.throwUnreported();
  }

  finish(): void {
    const { backend, failures } = this.queue;
    try {
      backend.finish();
    } finally {
      this.queue.context.mirrors?.update();
      // If a command failed, its error replaces the less specific one from `finish`.
      failures.poll();
      failures.throwUnreported();
    }
  }

  private failureBefore(
    work: AnyWork,
    waitList: readonly ScheduledEvent[],
    inputs: readonly Completion[],
  ): Failure | null {
    const { failures, outOfOrder } = this.queue;
    return knownFailureOf(inputs) ?? failures.blockingFault(!outOfOrder || waitsForAll(work, waitList));
  }

  /** A command without an event gets a completion only if it could fail later, so that the failure is recorded. */
  private send(
    work: AnyWork,
    waitList: readonly ScheduledEvent[],
    inputs: readonly Completion[],
    blocking: boolean,
    given: Completion | null,
  ): Completion | null {
    const { command } = work;
    const { context, failures, timed } = this.queue;
    const backend = context.mirrors?.isInUse
      ? context.mirrors.around(this.queue.backend)
      : this.queue.backend;
    const waitFor = backendEventsOf(waitList);
    let completion = given;
    const { deferral } = this.queue.backend;
    deferral?.supervise(
      this.supervisorOf(work, waitList, inputs, () => (completion ??= new Completion(failures))),
    );
    let event: BackendEvent | null;
    try {
      event = submit(this.queue, backend, command, waitFor, blocking, given !== null);
    } finally {
      // It would keep the queue from the collector.
      deferral?.supervise(null);
    }
    if (!event && inputs.length === 0) return null;

    completion ??= new Completion(failures);
    completion.start(event, inputs, timed && given !== null);
    const error = event?.failure();
    if (error) {
      completion.fail(failureOf(work, error));
      failures.blockLaterCommands(completion, false);
    }
    failures.watch(completion);
    return completion;
  }

  /** Gives a failure that is found late the same meaning as one found at submission. */
  private supervisorOf(
    work: AnyWork,
    waitList: readonly ScheduledEvent[],
    inputs: readonly Completion[],
    completionOf: () => Completion,
  ): Supervisor {
    const { failures } = this.queue;
    return {
      failed(error) {
        completionOf().fail(failureOf(work, error));
        failures.blockLaterCommands(completionOf(), false);
      },
      cancelled: (error) => completionOf().fail(new Failure(error, 'cancellation')),
      mayRun: () => {
        const inherited = this.failureBefore(work, waitList, inputs);
        if (!inherited) return true;
        completionOf().inherit(inherited);
        failures.blockLaterCommands(completionOf(), work.type === CL.COMMAND_BARRIER);
        return false;
      },
    };
  }

  /** Submits a marker in place of a failed command, so that later commands still run after those that it waited for. */
  private skip(work: AnyWork, waitList: readonly ScheduledEvent[], completion: Completion): void {
    const { failures } = this.queue;
    const isBarrier = work.type === CL.COMMAND_BARRIER;
    failures.blockLaterCommands(completion, isBarrier);
    try {
      this.send(isBarrier ? barrier : marker, waitList, [], false, completion);
    } catch (error) {
      if (!(error instanceof CLError)) throw error;
      // A queue that takes no marker has lost its device, and runs nothing more.
      completion.end(null);
    }
  }
}

function submit(
  queue: ScheduledQueue,
  sink: CommandSink,
  command: QueueCommand,
  waitFor: readonly BackendEvent[],
  blocking: boolean,
  wantEvent: boolean,
): BackendEvent | null {
  if (command.kind === 'map') return submitMap(sink, command, waitFor, blocking, wantEvent);
  if (command.kind === 'unmap') return submitUnmap(sink, command, waitFor, blocking, wantEvent);
  if (command.kind === 'foreignTransfer')
    return submitForeign(queue, sink, command, waitFor, blocking, wantEvent);
  return sink.submit(command, waitFor, blocking, wantEvent);
}

function failureOf(work: AnyWork, error: CLError): Failure {
  return new Failure(error, onlyReads(work) ? 'error' : 'fault');
}

function knownFailureOf(inputs: readonly Completion[]): Failure | null {
  let first: Completion | null = null;
  for (let at = 0; at < inputs.length; at++) {
    const input = inputs[at]!;
    if (input.knownFailure() && (!first || input.serial < first.serial)) first = input;
  }
  return first?.failure ?? null;
}

function backendEventsOf(waitList: readonly ScheduledEvent[]): readonly BackendEvent[] {
  return waitList.length === 0 ? noEvents : waitList.flatMap(({ completion }) => completion.backend ?? []);
}
