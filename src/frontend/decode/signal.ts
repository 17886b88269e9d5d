import { CLError } from '../../common/error';
import { describe } from './argument-error';
import { isRecord } from './is-record';

export interface WaitOptions {
  /** Rejects the wait with its reason. The work that was waited for goes on. */
  readonly signal?: AbortSignal | undefined;
}

/** Throws the signal's reason if it has aborted already. */
export function decodeSignal(options: unknown): AbortSignal | undefined {
  // `queues.map(finishAsync)` passes an index, which is an argument too many.
  if (options === undefined || options === null || typeof options === 'number') return undefined;
  if (!isRecord(options)) throw refusal(`the options must be { signal }, but are ${describe(options)}`);
  const unknown = Object.keys(options).find((key) => key !== 'signal');
  if (unknown !== undefined)
    throw refusal(`the options have the key "${unknown}", but their only key is signal`);
  const { signal } = options as WaitOptions;
  if (signal === undefined || signal === null) return undefined;
  // Not `instanceof`: a test environment such as jsdom has a class of its own.
  if (typeof signal.aborted !== 'boolean' || typeof signal.addEventListener !== 'function')
    throw refusal(`signal must be an AbortSignal, but is ${describe(signal)}`);
  if (signal.aborted) throw signal.reason;
  return signal;
}

function refusal(reason: string): CLError {
  return new CLError('CL_INVALID_VALUE', reason);
}
