/**
 * Keeps the GPU worker from being stopped while Dawn is at work, which aborts the process.
 *
 * When a thread is terminated, Node stops the threads that it has started, and runs none of its code first. But a thread
 * in a native call only stops when the call returns. So a host that can be terminated starts a shield thread, and that
 * starts the worker. The shield thread spends its time waiting on a native condition variable, and cannot return from
 * the wait while the worker holds the mutex. Whenever it runs JavaScript, and so may stop, the mutex is its own.
 */
import { optionalKoffi } from '../../../host/addons';

/** Room for libuv's mutex or condition variable on any system. */
const PRIMITIVE_BYTES = 128;
/** How long a busy worker may put off a termination, before it waits for the GPU to go idle and allows one. */
const LONGEST_HOLD_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 0.1;

/** Node exports its libuv. Null where koffi cannot load or finds none. */
function bindLibuv() {
  try {
    const node = optionalKoffi()!.load(null);
    return {
      initMutex: node.func('int uv_mutex_init(void *)'),
      tryLock: node.func('int uv_mutex_trylock(void *)'),
      unlock: node.func('void uv_mutex_unlock(void *)'),
      initCondition: node.func('int uv_cond_init(void *)'),
      signal: node.func('void uv_cond_signal(void *)'),
      timedWait: node.func('int uv_cond_timedwait(void *, void *, uint64_t)'),
    };
  } catch {
    return null;
  }
}

export class Shield {
  private readonly mutex: Uint8Array;
  private readonly condition: Uint8Array;
  /** Counts the shield thread's returns to JavaScript. */
  private readonly rounds: Int32Array;
  private raisedAt = 0;

  private constructor(
    private readonly libuv: NonNullable<ReturnType<typeof bindLibuv>>,
    readonly memory: SharedArrayBuffer,
  ) {
    this.mutex = new Uint8Array(memory, 0, PRIMITIVE_BYTES);
    this.condition = new Uint8Array(memory, PRIMITIVE_BYTES, PRIMITIVE_BYTES);
    this.rounds = new Int32Array(memory, 2 * PRIMITIVE_BYTES, 1);
  }

  /** For the shield thread, which then has the mutex. Null if there can be no shield. */
  static create(): Shield | null {
    const libuv = bindLibuv();
    if (!libuv) return null;
    const shield = new Shield(libuv, new SharedArrayBuffer(2 * PRIMITIVE_BYTES + 4));
    libuv.initMutex(shield.mutex);
    libuv.initCondition(shield.condition);
    libuv.tryLock(shield.mutex);
    return shield;
  }

  /** For the worker, which is then protected. */
  static join(memory: SharedArrayBuffer): Shield {
    const shield = new Shield(bindLibuv()!, memory);
    shield.raise();
    shield.libuv.signal(shield.condition);
    return shield;
  }

  /** For the shield thread. Returns after that time or once the worker has joined, but only when it may be stopped. */
  guard(milliseconds: number): void {
    this.libuv.timedWait(this.condition, this.mutex, milliseconds * 1e6);
    Atomics.add(this.rounds, 0, 1);
    Atomics.notify(this.rounds, 0);
  }

  get isPauseDue(): boolean {
    return performance.now() - this.raisedAt > LONGEST_HOLD_MILLISECONDS;
  }

  /** Gives the shield thread one chance to stop. Dawn must have nothing under way. */
  pause(): void {
    const round = Atomics.load(this.rounds, 0);
    this.lower();
    Atomics.wait(this.rounds, 0, round);
    this.raise();
  }

  /** Polls, because a native wait for the mutex would never end if the shield thread has stopped with it. */
  raise(): void {
    while (this.libuv.tryLock(this.mutex) !== 0)
      Atomics.wait(this.rounds, 0, Atomics.load(this.rounds, 0), RETRY_MILLISECONDS);
    this.raisedAt = performance.now();
  }

  /** Dawn must have nothing under way. */
  lower(): void {
    this.libuv.unlock(this.mutex);
  }
}
