import { CLError } from '../common/error';
import { observed } from './observe';

export type AnyFunction = (...args: never[]) => unknown;

/** How a public API reports the outcome of a call. */
export interface Convention {
  result(value: unknown, entryPoint: string): unknown;
  /** Throws, or returns what the call should return. */
  refusal(error: CLError, entryPoint: string, args: readonly unknown[]): unknown;
}

/**
 * The call that is under way. Reading its arguments can run the user's code, in a getter or a Proxy, and a call from
 * there could free or change what has already been checked.
 */
let running: string | null = null;

/** These take nothing away, so a lazy getter may use them. */
const harmless = /^cl(Get|Create)/;

/**
 * The one wrapper that every public call passes. A promise's outcome is reported like a direct one.
 * @param entryPoint Its name in C, such as `clCreateBuffer`.
 */
export function publicCall(
  entryPoint: string,
  implementation: AnyFunction,
  convention: Convention,
): AnyFunction {
  const observedImplementation = observed(entryPoint, implementation);
  const mayNest = harmless.test(entryPoint);
  const run = (...args: never[]): unknown => {
    const outer = running;
    if (outer !== null && !mayNest) throw nestedCall(outer);
    running = entryPoint;
    try {
      return observedImplementation(...args);
    } finally {
      running = outer;
    }
  };
  const refuse = (error: unknown, args: readonly unknown[]): unknown => {
    if (error instanceof CLError) return convention.refusal(error, entryPoint, args);
    throw error;
  };
  const call = (...args: never[]): unknown => {
    try {
      return convention.result(run(...args), entryPoint);
    } catch (error) {
      return refuse(error, args);
    }
  };
  const callAsync = async (...args: never[]): Promise<unknown> => {
    try {
      return convention.result(await run(...args), entryPoint);
    } catch (error) {
      return refuse(error, args);
    }
  };
  return entryPoint.endsWith('Async') ? callAsync : call;
}

function nestedCall(outer: string): CLError {
  // A call that is interrupted, as by Ctrl+C in the REPL, skips its `finally`. None can be running in a microtask.
  queueMicrotask(() => {
    running = null;
  });
  return new CLError(
    'CL_INVALID_OPERATION',
    `${outer} has not returned: a getter, setter or Proxy in its arguments may only query and create objects`,
  );
}

/** `clCreateBuffer` for `createBuffer`. */
export function nameInC(name: string): string {
  return `cl${name[0]!.toUpperCase()}${name.slice(1)}`;
}

/** Wraps a set of functions that are named as in `strictcl`. */
export function publicCalls(
  implementations: Record<string, AnyFunction>,
  convention: Convention,
): Record<string, AnyFunction> {
  const calls = Object.entries(implementations).map(([name, implementation]) => {
    const call = publicCall(nameInC(name), implementation, convention);
    return [name, Object.defineProperty(call, 'name', { value: name })];
  });
  return Object.fromEntries(calls);
}
