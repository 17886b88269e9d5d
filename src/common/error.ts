import { type ErrorName, errorCodes } from '../spec/errors';

const namesByCode = new Map<number, string>(Object.entries(errorCodes).map(([name, code]) => [code, name]));

/** A refusal with an OpenCL status. The public APIs turn it into their own convention. */
export class CLError extends Error {
  readonly code: number;
  readonly codeName: string;
  /** The build log, when a build, compile or link failed. */
  log?: string;

  /** @param status A number serves for a driver's status, which may be a vendor's own. */
  constructor(
    status: ErrorName | number,
    readonly reason: string,
  ) {
    super(reason);
    this.code = typeof status === 'number' ? status : errorCodes[status];
    this.codeName = namesByCode.get(this.code) ?? `CL_UNKNOWN_ERROR(${this.code})`;
  }
}
