/** The steps in which the host takes part. */
import type { Event, UserEvent } from '../../objects/event';
import { Completion } from '../../objects/queue/completion';
import { CL } from '../../spec/constants';
import { cl } from './core';
import { newArray, type TypedArray } from './elements';
import { runHostTask } from './failures';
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
  const done = eventOf(cl.createUserEvent(run.queue.context.handle)) as UserEvent;
  const inputs = Completion.all(run.inputs);
  void perform(run.waitList.map(eventOf), inputs, task, done);
  run.waitList = [done.handle];
  run.inputs = [inputs, done.completion];
  run.mark();
}

async function perform(earlier: readonly Event[], inputs: Completion, task: () => unknown, done: UserEvent) {
  await Promise.all(earlier.map((event) => event.settled()));
  inputs.poll(true);
  const failure = inputs.failure ? null : await runHostTask(task);
  if (failure) done.end(failure);
  else cl.setUserEventStatus(done.handle, CL.COMPLETE);
  cl.releaseEvent(done.handle);
}
