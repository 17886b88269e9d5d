/** Refusals that carry what C returns beside the status. */
import { CLError } from '../common/error';
import type { ProgramHandle } from '../objects/handle';

export class BinaryFailure extends CLError {
  /** @param statuses One for each binary: 0, or why it was refused. */
  constructor(
    cause: CLError,
    readonly statuses: readonly number[],
  ) {
    super(cause.code, `binaries[${statuses.findIndex(Boolean)}]: ${cause.reason}`);
  }
}

export class LinkFailure extends CLError {
  /** @param takeProgram Makes a program that holds the failed link's status and log, for the caller to release. */
  constructor(
    cause: CLError,
    readonly takeProgram: () => ProgramHandle,
  ) {
    super(cause.code, cause.reason);
    this.log = cause.log;
  }
}
