import { refusal } from './errors';

/** Owns one reference to an object. One that is never disposed is freed when it is collected. */
export abstract class Resource<Handle> implements Disposable {
  readonly #noun: string;
  readonly #release: (handle: Handle) => void;
  #handle: Handle | null;

  /** @internal */
  constructor(noun: string, handle: Handle, release: (handle: Handle) => void) {
    this.#noun = noun;
    this.#handle = handle;
    this.#release = release;
  }

  /** For the package's other imports. Retain it to keep it past `dispose`. */
  get handle(): Handle {
    if (this.#handle) return this.#handle;
    throw refusal(`the ${this.#noun} has been disposed`, 'CL_INVALID_OPERATION');
  }

  /** @internal */
  get isDisposed(): boolean {
    return this.#handle === null;
  }

  /** Commands and graphs that already use the object still work. Disposing twice does nothing. */
  dispose(): void {
    const handle = this.#handle;
    this.#handle = null;
    if (handle) this.#release(handle);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
