/**
 * A typed array that one submission fills can be the source of the next. So the unfinished uses of arrays are tracked
 * too.
 */
import type { Context } from '../../objects/context';
import type { Event } from '../../objects/event';
import type { Completion } from '../../objects/queue/completion';
import { type Allocation, newAllocation } from './access';
import type { TypedArray } from './elements';
import type { Run } from './step';

const arraysByContext = new WeakMap<Context, WeakMap<ArrayBufferLike, Allocation>>();

/** Calls `enqueue`, whose commands fill the array, and orders them after the earlier uses of its bytes. */
export function orderFill(run: Run, array: TypedArray, enqueue: () => void): void {
  const { context } = run.queue;
  if (!arraysByContext.has(context)) arraysByContext.set(context, new WeakMap());
  const arrays = arraysByContext.get(context)!;
  if (!arrays.has(array.buffer)) arrays.set(array.buffer, newAllocation());
  const allocation = arrays.get(array.buffer)!;
  orderUse(run, allocation, array, true, enqueue);
  allocation.writers.replace(bytesOf(array), run.last.completion);
}

/**
 * Calls `enqueue`, whose commands read the array. They wait for the submissions that are still filling it, and fail
 * with them. Returns false, and does nothing, if there are none. A failure that the program has seen no longer counts.
 */
export function readAfterFills(run: Run, array: TypedArray, enqueue: () => void): boolean {
  const allocation = arraysByContext.get(run.queue.context)?.get(array.buffer);
  if (!allocation) return false;
  const writers = new Set<Completion>();
  allocation.writers.collect(bytesOf(array), writers);
  const fills = [...writers].filter((fill) => (!fill.poll() || fill.failure) && !fill.failure?.seen);
  if (fills.length === 0) return false;
  run.inputs = [...run.inputs, ...fills];
  orderUse(run, allocation, array, false, enqueue);
  return true;
}

function orderUse(
  run: Run,
  { history }: Allocation,
  array: TypedArray,
  writes: boolean,
  enqueue: () => void,
): void {
  const waits: Event[] = [];
  const [start = 0, end = 0] = bytesOf(array);
  const span = history.plan({ start, end, writes }, run.lane, waits);
  run.waitList = [...run.waitList, ...waits.map(({ handle }) => handle)];
  enqueue();
  history.note(span, run.last, run.lane);
}

function bytesOf({ byteOffset, byteLength }: TypedArray): number[] {
  return byteLength === 0 ? [] : [byteOffset, byteOffset + byteLength];
}
