import { CLError } from '../../common/error';
import { type Language, parametersOf } from '../prototypes';
import { describeArguments, describeValue } from './describe';

export interface CallRecord {
  /** Calls are counted from 1, as they begin. */
  readonly number: number;
  readonly entryPoint: string;
  readonly arguments: string;
  /** The status, and then the result or the reason for the refusal. */
  readonly outcome: string;
  /** From `performance.now()`. */
  readonly start: number;
  readonly end: number;
  /** Whether it returned a promise, so that other calls may overlap it. */
  readonly awaited: boolean;
}

export interface Tracer {
  called(call: CallRecord): void;
}

type AnyFunction = (...args: never[]) => unknown;

let begun = 0;
let running: number | null = null;

/** The number of the call that has not yet returned, if any. */
export function runningCall(): number | null {
  return running;
}

/** Arguments are described once the call has ended, so that out-parameters show what they received. */
export function traced(
  entryPoint: string,
  language: Language,
  implementation: AnyFunction,
  tracer: Tracer,
): AnyFunction {
  const parameters = parametersOf(entryPoint, language);
  return (...args) => {
    const number = ++begun;
    const start = performance.now();
    let awaited = false;
    const record = (outcome: string): void => {
      const end = performance.now();
      tracer.called({
        number,
        entryPoint,
        arguments: describeArguments(parameters, args),
        outcome,
        start,
        end,
        awaited,
      });
    };
    const succeed = (value: unknown): unknown => {
      record(value === undefined || value === 0 ? 'CL_SUCCESS' : `CL_SUCCESS, ${describeValue(value)}`);
      return value;
    };
    const fail = (error: unknown): never => {
      record(
        error instanceof CLError ? `${error.codeName}: ${error.reason}` : `threw ${describeValue(error)}`,
      );
      throw error;
    };

    const outer = running;
    let result: unknown;
    try {
      running = number;
      result = implementation(...args);
    } catch (error) {
      fail(error);
    } finally {
      running = outer;
    }
    if (!(result instanceof Promise)) return succeed(result);
    awaited = true;
    return result.then(succeed, fail);
  };
}
