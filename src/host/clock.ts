/** The clock of profiling times. */
export function nanoseconds(): bigint {
  return process.hrtime.bigint();
}

// These two come from Node's modules, because a test runner's fake timers replace the globals of the same names.
let clock: { now(): number } | undefined;

/** For deadlines. */
export function milliseconds(): number {
  clock ??= (require('node:perf_hooks') as typeof import('node:perf_hooks')).performance;
  return clock.now();
}

/** Lets the event loop run once. */
export function nextTurn(): Promise<void> {
  return (require('node:timers/promises') as typeof import('node:timers/promises')).setImmediate();
}

/** Lets timers and I/O run too, which they may not have by the first immediate. */
export async function fullTurn(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** Calls `work` from the event loop after that many milliseconds, unless the process has nothing else to do by then. */
export function inBackground(delay: number, work: () => void): void {
  const { setImmediate, setTimeout } = require('node:timers') as typeof import('node:timers');
  (delay > 0 ? setTimeout(work, delay) : setImmediate(work)).unref();
}
