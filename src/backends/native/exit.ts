/**
 * Makes it safe for the process to end with commands in flight. `exit()` runs the driver's static destructors, and PoCL
 * crashes if one of its threads is still compiling a kernel then.
 */
import { isMainThread } from 'node:worker_threads';
import koffi from 'koffi';
import { onThreadExit } from '../../common/thread-exit';
import { NULL } from './functions';
import { liveQueues } from './live-queues';

/** Long enough for ordinary work and its `printf` output, and short enough that an endless kernel cannot hold the exit. */
const GRACE_MS = 1000;

export function drainAtExit(): void {
  onThreadExit(drain);
}

function drain(code: number): void {
  const markers = [...liveQueues].flatMap((queue) => queue.markSubmittedWork() ?? []);
  // The process goes on after a worker thread, and nobody else would know of its commands.
  const deadline = isMainThread ? performance.now() + GRACE_MS : Infinity;
  const pause = new Int32Array(new SharedArrayBuffer(4));
  while (!markers.every((marker) => marker.hasEnded())) {
    if (performance.now() > deadline) {
      skipDestructors(code);
      return;
    }
    Atomics.wait(pause, 0, 0, 1);
  }
}

/** Makes `_exit` the first of C's exit handlers. Node's own listeners and clean-up still run before it. */
function skipDestructors(code: number): void {
  // Windows stops a process's other threads before it runs the destructors of a DLL.
  if (process.platform === 'win32') return;
  const libc = koffi.load(null);
  libc.func('int fflush(void *)')(NULL);
  try {
    // Only glibc has this form, which also sees a status that a later listener sets.
    libc.func('int on_exit(void *, void *)')(libc.symbol('_exit'), NULL);
  } catch {
    libc.func('int __cxa_atexit(void *, intptr_t, void *)')(libc.symbol('_exit'), code, NULL);
  }
}
