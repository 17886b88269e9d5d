import { CLError } from '../../common/error';
import type { ErrorName } from '../../spec/errors';

/** A refused call or a failed command. Its message holds the reason, the status and any build log. */
export class ComputeError extends Error {
  override readonly name = 'ComputeError';
  readonly code: number;
  /** Such as `CL_INVALID_VALUE`. */
  readonly codeName: string;
  /** Set when a build failed. */
  readonly log: string | undefined;

  /** @internal */
  constructor({ code, codeName, reason, log }: CLError, entryPoint?: string) {
    const status = entryPoint ? `${codeName} from ${entryPoint}` : codeName;
    super(`${reason} (${status})${log ? `\n${log.trimEnd()}` : ''}`);
    this.code = code;
    this.codeName = codeName;
    this.log = log;
  }
}

/** @internal */
export function refusal(reason: string, status: ErrorName = 'CL_INVALID_VALUE'): ComputeError {
  return new ComputeError(new CLError(status, reason));
}

/** @internal Runs a helper of the front end, and turns its `CLError` into a `ComputeError`. */
export function withComputeErrors<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof CLError ? new ComputeError(error) : error;
  }
}
