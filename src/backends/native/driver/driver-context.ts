import type { Api, Pointer } from './functions';

/** A `cl_context`, as the objects made in it see it. */
export interface DriverContext {
  readonly api: Api;
  readonly handle: Pointer;
  /** Keeps the driver's context until a matching `release`. */
  hold(): void;
  release(): void;
  /** Calls `action`, which frees about so many bytes, now or as soon as the driver would not make it wait. */
  free(bytes: number, action: () => void): void;
  /** Calls `action` once every command submitted so far has ended. */
  afterSubmittedWork(action: () => void): void;
}
