import type { BackendQueue } from '../../backends/backend';
import { MAX_BYTES_IN_FLIGHT } from '../../backends/in-flight';
import { untilAborted } from '../../common/abort';
import { fullTurn } from '../../host/clock';

const MAX_HELD_COMMANDS = 2 ** 15;

/** Those who await room in one context. They are let in one by one, so that each sees what the one before enqueued. */
export class RoomWaiters {
  private last: Promise<void> | null = null;
  /** What is held behind user events, where no back end sees it. */
  private readonly held = { commands: 0, bytes: 0 };
  private onProgress: (() => void) | null = null;

  /** Counts a held command, until the returned function is called. */
  countHeld(bytes: number): () => void {
    const { held } = this;
    held.commands++;
    held.bytes += bytes;
    return () => {
      held.commands--;
      held.bytes -= bytes;
      this.onProgress?.();
      this.onProgress = null;
    };
  }

  /** @param signal Gives up the place in the line. */
  async enter(queue: BackendQueue, bytes: number, signal?: AbortSignal): Promise<void> {
    const before = this.last;
    let letNextIn!: () => void;
    const own = new Promise<void>((resolve) => {
      letNextIn = resolve;
    });
    this.last = own;
    try {
      await before;
      const progress = () => this.progressOfHeld(bytes) ?? queue.progressTowardsRoom?.(bytes);
      for (let pending = progress(); pending; pending = progress()) await untilAborted(pending, signal);
    } finally {
      void fullTurn().then(() => {
        if (this.last === own) this.last = null;
        letNextIn();
      });
    }
  }

  private progressOfHeld(bytes: number): Promise<void> | null {
    const { held } = this;
    const hasRoom = held.bytes === 0 || held.bytes + bytes <= MAX_BYTES_IN_FLIGHT;
    if (hasRoom && held.commands < MAX_HELD_COMMANDS) return null;
    return new Promise((resolve) => {
      this.onProgress = resolve;
    });
  }
}
