import { CLError } from '../common/error';
import type { UserEvent } from '../objects/event';
import { CL } from '../spec/constants';

export function validateUserEventStatus(event: UserEvent, status: number): void {
  if ((status | 0) !== status || status > CL.COMPLETE) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `status must be CL_COMPLETE or a negative integer, but is ${status}`,
    );
  }
  if (!event.gated) throw new CLError('CL_INVALID_OPERATION', 'the status of this user event is already set');
}

export function validateCallbackStatus(status: number): void {
  if (status === CL.SUBMITTED || status === CL.RUNNING || status === CL.COMPLETE) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `status must be CL_SUBMITTED, CL_RUNNING or CL_COMPLETE, but is ${status}`,
  );
}
