/** The steps in which the host takes part. */
import type { Event, UserEvent } from '../../objects/event';
import { Completion } from '../../objects/queue/completion';
import { firstOverlap } from './access';
import { cl } from './core';
import { type HostArray, newArray, type TypedArray } from './elements';
import { refusal } from './errors';
import { runHostTask } from './failures';
import { orderFill, readAfterFills } from './host-arrays';
import type { Region } from './memory';
import { eventOf, type Run, type Step } from './step';
import { hostArrayOf, isStruct, packStructs } from './structs';
import { transfer } from './transfers';

export function readStep(source: Region, array: TypedArray): Step {
  return {
    keeps: [source.memory.object],
    run(run) {
      orderFill(run, array, () => transfer(run, 'Read', source, array));
      run.hostMayChange = true;
    },
  };
}

/** Takes the array as it is when submitted, or as the earlier steps and the copies into it leave it. */
export function writeStep(target: Region, array: TypedArray): Step {
  return {
    keeps: [target.memory.object],
    run(run) {
      if (run.hostMayChange) holdUntil(run, () => {});
      if (readAfterFills(run, array, () => transfer(run, 'Write', target, array))) return;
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
  task: (...arrays: HostArray[]) => unknown,
  operands: readonly HostOperand[],
): Step {
  const overlap = firstOverlap(
    operands.map(({ region, writes }) => region.access(writes ? 'overwrite' : 'read')),
  );
  if (overlap) {
    throw refusal(
      `accessors[${overlap[0]}] and accessors[${overlap[1]}] write the same elements, so storing one array would undo the other`,
    );
  }
  return {
    keeps: operands.map(({ region }) => region.memory.object),
    run(run) {
      const arrays = operands.map(({ region }) => newArray(region.memory.type, region.length));
      for (const [at, { region }] of operands.entries()) transfer(run, 'Read', region, arrays[at]!);
      holdUntil(run, () => callWithObjects(task, operands, arrays));
      for (const [at, { region, writes }] of operands.entries()) {
        if (writes) transfer(run, 'Write', region, arrays[at]!);
      }
      run.hostMayChange = true;
    },
  };
}

/** The task sees structs as objects, which are packed again when it has ended. */
async function callWithObjects(
  task: (...arrays: HostArray[]) => unknown,
  operands: readonly HostOperand[],
  arrays: readonly TypedArray[],
): Promise<void> {
  const given = operands.map(({ region }, at) => hostArrayOf(region.memory.type, arrays[at]!));
  await task(...given);
  for (const [at, { region, writes }] of operands.entries()) {
    const { type } = region.memory;
    if (writes && isStruct(type))
      (arrays[at] as Uint8Array).set(packStructs(type, given[at], region.length, `accessors[${at}]`));
  }
}

/** Runs a task once the commands so far have completed, and holds back the later ones until it has. */
function holdUntil(run: Run, task: () => unknown): void {
  // Out of order, a marker with nothing to wait for would wait for everything.
  if (!run.queue.outOfOrder) run.mark();
  const done = eventOf(cl.createUserEvent(run.queue.context.handle)) as UserEvent;
  const inputs = Completion.all(run.inputs);
  void runWhenReady(run.waitList.map(eventOf), inputs, task, done);
  run.waitList = [done.handle];
  run.inputs = [inputs, done.completion];
  run.mark();
}

async function runWhenReady(
  earlier: readonly Event[],
  inputs: Completion,
  task: () => unknown,
  done: UserEvent,
) {
  await Promise.all(earlier.map((event) => event.settled()));
  inputs.poll(true);
  // Not through entry points: a sandbox can make those throw, and here nobody could catch that.
  done.end(inputs.failure ? null : await runHostTask(task));
  done.release();
}
