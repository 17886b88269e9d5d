import type { CLError } from '../../common/error';

export interface LastError {
  /** The function that failed, such as `clCreateBuffer`. */
  readonly entryPoint: string;
  readonly code: number;
  readonly codeName: string;
  readonly reason: string;
  /** All of the above in one line. */
  readonly message: string;
  /** The build log, when a build, compile or link failed. */
  readonly log?: string;
}

/** Each thread loads this module anew, and so has its own. */
let lastError: LastError | null = null;

/** Why this thread's latest failed call failed, or null if none has. As with `errno`, a success leaves it alone. */
export function getLastError(): LastError | null {
  return lastError;
}

export function recordError(entryPoint: string, { code, codeName, reason, log }: CLError): void {
  const message = `${entryPoint}: ${codeName}: ${reason}`;
  lastError = { entryPoint, code, codeName, reason, message, ...(log === undefined ? {} : { log }) };
}
