/**
 * Sees to the commands that are in flight as a thread ends. C's `exit()` runs the driver's static destructors, and PoCL
 * crashes if one of its threads is still compiling a kernel then.
 */

import koffi from 'koffi';
import { operatingSystem } from '../../../host/system';
import { EXIT_GRACE_MS, finishAtNaturalEnd, onThreadExit, pollUntil } from '../../../host/thread-exit';
import { isMainThread } from '../../../host/workers';
import { NULL } from '../driver/functions';
import type { NativeEvent } from './event';
import { liveQueues } from './live-queues';
import type { NativeQueue } from './queue';

export function drainAtExit(): void {
  finishAtNaturalEnd(flushAll);
  onThreadExit(drain);
}

/** Each queue's last marker, with the number of commands that the queue had taken by then. */
const markers = new WeakMap<NativeQueue, { readonly event: NativeEvent | null; readonly commands: number }>();

/** A marker is itself a command, so a new one for every look would keep the thread alive for ever. */
function markerAfterWork(queue: NativeQueue): NativeEvent | null {
  if (markers.get(queue)?.commands !== queue.commandCount)
    markers.set(queue, { event: queue.markSubmittedWork(), commands: queue.commandCount });
  return markers.get(queue)!.event;
}

function flushAll(): () => boolean {
  const events = [...liveQueues].flatMap((queue) => markerAfterWork(queue) ?? []);
  return () => events.every((event) => event.hasEnded());
}

function drain(code: number): void {
  // The process goes on after a worker thread, and nobody else would know of its commands.
  if (!pollUntil(flushAll(), isMainThread ? EXIT_GRACE_MS : Infinity)) skipDestructors(code);
}

/** Makes `_exit` the first of C's exit handlers. Node's own listeners and clean-up still run before it. */
function skipDestructors(code: number): void {
  // Windows stops a process's other threads before it runs the destructors of a DLL.
  if (operatingSystem() === 'win32') return;
  const libc = koffi.load(null);
  libc.func('int fflush(void *)')(NULL);
  try {
    // Only glibc has this form, which also sees a status that a later listener sets.
    libc.func('int on_exit(void *, void *)')(libc.symbol('_exit'), NULL);
  } catch {
    libc.func('int __cxa_atexit(void *, intptr_t, void *)')(libc.symbol('_exit'), code, NULL);
  }
}
