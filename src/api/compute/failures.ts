/** Turns the record of failures into rejections, and makes sure that a host task's is never lost. */

import { inspect } from 'node:util';
import { untilAborted } from '../../common/abort';
import { CLError } from '../../common/error';
import { Failure, type FailureKind, unreportedFailures } from '../../objects/queue/failures';
import { ComputeError } from './errors';

/** A failure that JavaScript threw. Its submissions reject with the thrown value, whatever that is. */
export class ThrownFailure extends Failure {
  constructor(
    readonly thrown: unknown,
    subject: string,
    kind: FailureKind,
  ) {
    super(new CLError('CL_INVALID_OPERATION', `${subject} threw ${describeThrown(thrown)}`), kind);
  }
}

function describeThrown(thrown: unknown): string {
  return thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : inspect(thrown);
}

const errors = new WeakMap<Failure, ComputeError>();

/** Reports a failure, by returning what to reject with. That is the same object every time. */
export function rejectionFor(failure: Failure): unknown {
  failure.markReported();
  if (failure instanceof ThrownFailure) return failure.thrown;
  // The status of a user event is any negative number, and names no error.
  if (!errors.has(failure))
    errors.set(
      failure,
      new ComputeError(failure.kind === 'cancellation' ? failure.waitError : failure.error),
    );
  return errors.get(failure);
}

/** For each host task that has started and not ended, the function that fails it. */
const runningTasks = new Set<(error: ComputeError) => void>();
let awaitedSubmissions = 0;
let isListening = false;

/** Resolves with the task's failure, or with null. */
export function runHostTask(task: () => unknown): Promise<Failure | null> {
  if (!isListening) process.on('beforeExit', reportAtEnd);
  isListening = true;
  return new Promise((resolve) => {
    const end = (failure: Failure | null) => {
      runningTasks.delete(fail);
      resolve(failure);
    };
    const fail = (thrown: unknown) => end(new ThrownFailure(thrown, 'a host task', 'error'));
    runningTasks.add(fail);
    (async () => task())().then(() => end(null), fail);
  });
}

export async function awaitSubmission(settled: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  awaitedSubmissions++;
  try {
    await untilAborted(settled, signal);
  } finally {
    awaitedSubmissions--;
  }
}

/** The event loop is empty, so nothing can end a running task or await a failed one any more. */
function reportAtEnd(): void {
  const [failOldest] = runningTasks;
  if (failOldest && awaitedSubmissions > 0) {
    const reason =
      'a host task can never end. It may await a submission that waits for the task, such as a later one on its in-order queue';
    setImmediate(failOldest, new ComputeError(new CLError('CL_INVALID_OPERATION', reason)));
    return;
  }
  const lost = unreportedFailures().find((failure) => failure instanceof ThrownFailure && !failure.seen);
  if (lost) throw rejectionFor(lost);
}
