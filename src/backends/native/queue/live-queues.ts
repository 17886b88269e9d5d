import { EXIT_GRACE_MS, finishAtNaturalEnd, onThreadExit, pollUntil } from '../../../host/thread-exit';
import { isMainThread } from '../../../host/workers';
import { skipDestructors } from '../driver/exit';
import type { NativeEvent } from './event';
import type { NativeQueue } from './queue';

interface Marker {
  readonly event: NativeEvent | null;
  /** How many commands the queue had taken by then. */
  readonly commandCount: number;
}

/** The queues that the user holds, or that still have work. Their commands are waited for as the thread ends. */
export class LiveQueues {
  private readonly lastMarkers = new Map<NativeQueue, Marker | null>();

  add(queue: NativeQueue): void {
    this.lastMarkers.set(queue, null);
    finishAtNaturalEnd(this.flushAll);
    onThreadExit(this.drain);
  }

  delete(queue: NativeQueue): void {
    this.lastMarkers.delete(queue);
  }

  all(): NativeQueue[] {
    return [...this.lastMarkers.keys()];
  }

  private readonly flushAll = (): (() => boolean) => {
    const events = this.all().flatMap((queue) => this.markerAfterWork(queue) ?? []);
    return () => events.every((event) => event.hasEnded());
  };

  private readonly drain = (code: number): void => {
    // A worker thread waits without a limit: the process goes on, and nobody else would know of its commands.
    if (!pollUntil(this.flushAll(), isMainThread ? EXIT_GRACE_MS : Infinity)) skipDestructors(code);
  };

  /** Reuses the last marker if no command has followed it. A new one each time would keep the thread alive for ever. */
  private markerAfterWork(queue: NativeQueue): NativeEvent | null {
    const last = this.lastMarkers.get(queue);
    if (last?.commandCount === queue.commandCount) return last.event;
    const event = queue.markSubmittedWork();
    this.lastMarkers.set(queue, { event, commandCount: queue.commandCount });
    return event;
  }
}
