/** The steps in which the host takes part. */
import type { EventHandle } from '../../objects/handle';
import { CL } from '../../spec/constants';
import { errorCodes } from '../../spec/errors';
import { cl } from './core';
import { newArray, type TypedArray } from './elements';
import { firstFailure } from './ledger';
import type { Region } from './memory';
import { eventOf, type Run, type Step } from './step';
import { transfer } from './transfers';

export function readStep(source: Region, array: TypedArray): Step {
  return {
    keeps: [source.memory.object],
    run(run) {
      transfer(run, 'Read', source, array);
      run.hostMayChange = true;
    },
  };
}

/** Takes the array as it is when submitted, or in a replay as the earlier steps leave it. */
export function writeStep(target: Region, array: TypedArray): Step {
  return {
    keeps: [target.memory.object],
    run(run) {
      if (run.hostMayChange) holdUntil(run, () => {});
      transfer(run, 'Write', target, run.isHeld && !run.hostMayChange ? copyOf(array) : array);
    },
  };
}

/** A `Buffer`'s own `slice` would share its memory. */
function copyOf({ buffer, byteOffset, byteLength }: TypedArray): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength).slice();
}

export interface HostOperand {
  readonly region: Region;
  readonly writes: boolean;
}

/** The task works on copies. Even one that it only writes starts as the memory is, so that a partial write loses nothing. */
export function hostTaskStep(
  task: (...arrays: TypedArray[]) => unknown,
  operands: readonly HostOperand[],
): Step {
  return {
    keeps: operands.map(({ region }) => region.memory.object),
    run(run) {
      const arrays = operands.map(({ region }) => newArray(region.memory.type, region.length));
      for (const [at, { region }] of operands.entries()) transfer(run, 'Read', region, arrays[at]!);
      holdUntil(run, () => task(...arrays));
      for (const [at, { region, writes }] of operands.entries()) {
        if (writes) transfer(run, 'Write', region, arrays[at]!);
      }
      run.hostMayChange = true;
    },
  };
}

/** Runs a task once the commands so far have completed, and holds back the later ones until it has. */
function holdUntil(run: Run, task: () => unknown): void {
  // Out of order, a marker with nothing to wait for would wait for everything.
  if (!run.queue.outOfOrder) run.mark();
  const done = cl.createUserEvent(run.queue.context.handle);
  void perform(run, run.waitList, task, done);
  run.waitList = [done];
  run.mark();
}

async function perform(run: Run, waitList: readonly EventHandle[], task: () => unknown, done: EventHandle) {
  const { ledger, outcome } = run;
  const earlier = waitList.map(eventOf);
  const statuses = await Promise.all(earlier.map((event) => event.settled()));
  let failure = outcome.failure ?? (await ledger.spoilerOf(outcome));
  if (statuses.some((status) => status < 0)) failure ??= firstFailure(earlier);
  try {
    if (!failure) await task();
  } catch (error) {
    failure = { error };
    ledger.insistOnReport();
  }
  outcome.failure ??= failure ?? null;
  cl.setUserEventStatus(done, failure ? errorCodes.CL_INVALID_OPERATION : CL.COMPLETE);
  cl.releaseEvent(done);
}
