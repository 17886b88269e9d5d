import { coreCount } from '../../../host/system';
import { MessageChannel, startThread } from '../../../host/workers';
import type { SharedCopy } from '../shared-copy';
import { script } from './copy-helper.script';

/** One core copies a fraction of what the bus brings. With the worker and the host, this many keep up with it. */
const MAX_HELPERS = 4;
const YOUNG_HEAP_MB = 1;

/** Threads that join in large copies. They only start for a program that has large buffers. */
export class CopyHelpers {
  private readonly starting = new Set<Promise<void>>();
  private areStarted = false;

  constructor(private readonly copy: SharedCopy) {}

  /** Until then the worker, whose end stops them, must not be stopped: koffi aborts the process if that hits its loading. */
  get areReady(): boolean {
    return this.starting.size === 0;
  }

  ready(): Promise<unknown> {
    return Promise.all(this.starting);
  }

  start(): void {
    if (this.areStarted) return;
    this.areStarted = true;
    try {
      for (let left = Math.min(MAX_HELPERS, Math.floor(coreCount() / 2) - 1); left > 0; left--)
        this.startOne();
    } catch {
      // A limit on threads. Those that there are do the copying.
    }
  }

  private startOne(): void {
    const { port1, port2 } = new MessageChannel();
    const setup = { port: port2, memory: this.copy.memory };
    const thread = startThread(script, setup, YOUNG_HEAP_MB);
    const ready = new Promise<void>((resolve) => {
      const end = (): void => {
        port1.close();
        this.starting.delete(ready);
        resolve();
      };
      port1.once('message', end);
      // One that fails as it starts has claimed no piece.
      thread.on('error', end).unref();
    });
    this.starting.add(ready);
  }
}
