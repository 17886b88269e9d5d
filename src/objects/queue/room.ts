import type { BackendQueue } from '../../backends/backend';
import { fullTurn } from '../../host/clock';

/** Those who await room in one context. They are let in one by one, so that each sees what the one before enqueued. */
export class RoomWaiters {
  private last: Promise<void> | null = null;

  async enter(queue: BackendQueue, bytes: number): Promise<void> {
    const before = this.last;
    let letNextIn!: () => void;
    const own = new Promise<void>((resolve) => {
      letNextIn = resolve;
    });
    this.last = own;
    try {
      await before;
      for (
        let progress = queue.progressTowardsRoom?.(bytes);
        progress;
        progress = queue.progressTowardsRoom!(bytes)
      )
        await progress;
    } finally {
      void fullTurn().then(() => {
        if (this.last === own) this.last = null;
        letNextIn();
      });
    }
  }
}
