import { closeSync, openSync } from 'node:fs';
import { koffiWithLargeStacks } from './koffi-stacks';

const LOCK_EX = 2;

/**
 * Runs `start` in one thread of the process at a time. While one thread initialises PoCL, the others see no devices, or
 * half-made ones. Threads share no memory that we could lock, and Node closes the file even of a terminated thread.
 */
export function oneThreadAtATime<Result>(start: () => Result): Result {
  let file: number;
  try {
    file = openSync('/proc/self', 'r');
  } catch {
    return start();
  }
  try {
    koffiWithLargeStacks().load(null).func('int flock(int, int)')(file, LOCK_EX);
    return start();
  } finally {
    closeSync(file);
  }
}
